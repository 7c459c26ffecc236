"""Encounter difficulty: XP by challenge rating, and XP budgets by level.

The figures are from the System Reference Document 5.2.1 by Wizards of the Coast LLC, CC BY 4.0.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum


class Rating(IntEnum):
    TRIVIAL = 1
    CHALLENGING = 2
    DEADLY = 3

    @property
    def label(self) -> str:
        return self.name.capitalize()


RATING_CHOICES = [(rating.value, rating.label) for rating in Rating]

# fmt: off
_BUDGETS_BY_LEVEL = (
    (50, 75, 100), (100, 150, 200), (150, 225, 400), (250, 375, 500), (500, 750, 1100),
    (600, 1000, 1400), (750, 1300, 1700), (1000, 1700, 2100), (1300, 2000, 2600),
    (1600, 2300, 3100), (1900, 2900, 4100), (2200, 3700, 4700), (2600, 4200, 5400),
    (2900, 4900, 6200), (3300, 5400, 7800), (3800, 6100, 9800), (4500, 7200, 11700),
    (5000, 8700, 14200), (5500, 10700, 17200), (6400, 13200, 22000),
)
_XP_FROM_CR_1 = (
    200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10000, 11500, 13000,
    15000, 18000, 20000, 22000, 25000, 33000, 41000, 50000, 62000, 75000, 90000, 105000, 120000,
    135000, 155000,
)
XP_BY_CR = {
    "0": 10, "1/8": 25, "1/4": 50, "1/2": 100,
    "⅛": 25, "¼": 50, "½": 100, "0.125": 25, "0.25": 50, "0.5": 100,
    **{str(cr): xp for cr, xp in enumerate(_XP_FROM_CR_1, start=1)},
}
# fmt: on
MAX_LEVEL = len(_BUDGETS_BY_LEVEL)
CHALLENGE_RATINGS = ("0", "1/8", "1/4", "1/2", *map(str, range(1, len(_XP_FROM_CR_1) + 1)))


def normalize_challenge_rating(text: str) -> str:
    """Return the item of `CHALLENGE_RATINGS` that `text` spells, such as “1/4” for “¼”, or “”."""
    xp = XP_BY_CR.get(text.strip())
    return next((rating for rating in CHALLENGE_RATINGS if XP_BY_CR[rating] == xp), "")


@dataclass(frozen=True)
class Budget:
    """The XP thresholds of a whole party."""

    low: int
    moderate: int
    high: int

    def rate_xp(self, xp: int) -> Rating:
        """Return the `Rating` of an encounter worth `xp`."""
        if xp <= self.low:
            return Rating.TRIVIAL
        return Rating.CHALLENGING if xp <= self.moderate else Rating.DEADLY


def compute_party_budget(levels: Iterable[int]) -> Budget | None:
    """Return the `Budget` of characters with these `levels`, or None if there are none."""
    budgets = [_BUDGETS_BY_LEVEL[level - 1] for level in levels]
    return Budget(*map(sum, zip(*budgets, strict=True))) if budgets else None
