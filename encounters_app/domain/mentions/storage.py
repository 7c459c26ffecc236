"""The stored form of a table's mentions: a JSON object keyed by the text of each row."""

from collections.abc import Iterable

import msgspec

from encounters_app.domain.mentions import Mention
lazy from encounters_app.domain.mentions.scanner import find_mentions

type MentionsByText = dict[str, tuple[Mention, ...]]


def encode_mentions(texts: Iterable[str], known: MentionsByText) -> str:
    """Return the mentions of each of `texts` as JSON, parsing only those that `known` lacks."""
    mentions = {text: known[text] if text in known else find_mentions(text) for text in {*texts}}
    return msgspec.json.encode(mentions, order="sorted").decode()


def decode_mentions(mentions_json: str | None) -> MentionsByText:
    """Return the mentions in `mentions_json`, a result of `encode_mentions` or None."""
    return msgspec.json.decode(mentions_json or "{}", type=dict[str, tuple[Mention, ...]])
