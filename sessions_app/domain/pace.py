"""The pace of a stretch. It is apart from `state`, so that the models load no rules."""

from enum import StrEnum


class Pace(StrEnum):
    """How a stretch is spent. `SAFE` time is outside the dungeon, and has no checks."""

    EXPLORING = "exploring"
    RESTING = "resting"
    SAFE = "safe"
