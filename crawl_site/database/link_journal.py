"""A record of the players' links that were replaced or turned off, and of ended invitations.

It is a file beside the database, so that it outlives a restore and a corrupt database.
"""

import hashlib
import logging
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings

logger = logging.getLogger(__name__)

JOURNAL_FILENAME = "link-history"


def hash_token(token: str) -> str:
    """Return the key under which the journal stores `token`."""
    return hashlib.sha256(token.encode()).hexdigest()


def record_link_states(states: Mapping[str, str], **_: Any) -> None:
    """Append `states`, which maps each token to "on", "off", "replaced" or "revoked"."""
    # The leading newline separates each record from one that a crash truncated.
    text = "".join(f"\n{hash_token(token)} {state}" for token, state in states.items())
    try:
        with open(_get_journal_path(), "a", opener=partial(os.open, mode=0o600)) as file:
            file.write(text)
    except OSError as error:
        logger.warning("Cannot write %s (%s).", _get_journal_path(), error.strerror)


def read_link_states() -> dict[str, str]:
    """Return the latest recorded state for each `hash_token` key."""
    path = _get_journal_path()
    lines = path.read_text(errors="replace").splitlines() if path.exists() else []
    return {key: state for key, _, state in (line.partition(" ") for line in lines)}


def _get_journal_path() -> Path:
    return Path(settings.DATA_DIR, JOURNAL_FILENAME)
