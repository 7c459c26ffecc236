"""Making the players' pages of two campaigns comparable."""

import re

from sessions_app.streams import compute_message_digest


def redact_token(text, player_token):
    """Return `text` without `player_token`, or the digest of its own timeline, which covers it."""
    if match := re.search(r"(?s)</aside>\n  (.*</main>\n)", text):
        text = text.replace(compute_message_digest(match[1].encode()), "DIGEST")
    return text.replace(player_token, "TOKEN")
