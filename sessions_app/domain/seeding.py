"""Deterministic dice: each roll has its own generator, seeded by the crawl's seed and a key."""

from enum import StrEnum, unique
from random import Random


@unique
class DicePurpose(StrEnum):
    """What a roll decides. The values are part of the seed, so they must never change."""

    # Keyed by (completed stretch count, purpose, check ordinal, reroll count).
    CHECK = "check"
    PARANORMAL_TABLE = "omen"
    ENCOUNTER_CHANCE = "follows"
    ENCOUNTER_TARGET = "finds"
    ENCOUNTER_TABLE = "table"
    REACTION = "reaction"
    DISTANCE = "distance"
    PARTY_SURPRISE = "surprise Party"
    FOE_SURPRISE = "surprise Foes"
    # Keyed by (completed stretch count, purpose, ordinal from `CrawlState.roll_counts`).
    ENTERED_TEXT = "words"
    FREE_ROLL = "dice"
    AREA_LOOT = "area loot"
    TIMER_DURATION = "duration"
    REST_DURATION = "length"
    EVENT_TIME = "event"
    CHARACTER_INITIATIVE = "initiative"
    FOE_INITIATIVE = "foe initiative"
    SIDE_INITIATIVE = "side initiative"
    FOE_COUNT = "foe count"
    FOE_HIT_POINTS = "foe hit points"
    HIT_POINT_CHANGE = "damage"
    ATTACK = "attack"
    MORALE = "morale"
    # Keyed by (stretch number, purpose, hashes of texts).
    ACTIVITY = "activity"
    RESULT = "result"
    NOTE = "note"
    # Keyed by (PLANNED_EVENT, the event's id, PLANNED_DELAY or PLANNED_INTERVAL).
    PLANNED_EVENT = "planned"
    PLANNED_DELAY = "after"
    PLANNED_INTERVAL = "every"
    # Keyed by (stretch number, purpose, the number of entries of loot in that stretch).
    TYPED_LOOT = "loot"


def create_seeded_rng(seed: str, *key: int | DicePurpose) -> Random:
    """Return the generator for `seed` and `key`. A move repeated after undo gets the same dice."""
    return Random(":".join(map(str, (seed, *key))))
