"""Durations as users enter them, such as 6, 90 min, 1h30 or 1d6+6."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from string import ascii_lowercase

from encounters_app.common.errors import InputError
from encounters_app.common.text import collapse_whitespace
from encounters_app.domain.dice import Dice, Roll, parse_dice
from sessions_app.domain.clock import (
    MINUTES_PER_STRETCH,
    STRETCHES_PER_DAY,
    format_stretches_with_duration,
)

MAX_DURATION = 365 * STRETCHES_PER_DAY

_MAX_TEXT_LENGTH = 100
_MINUTES_BY_UNIT = {
    spelling: Fraction(minutes)
    for spellings, minutes in {
        "s sec secs second seconds": "1/60",
        "round rounds": "1/10",
        "m min mins minute minutes": "1",
        "stretch stretches t turn turns": "10",
        "h hr hrs hour hours": "60",
        "d day days": "1440",
        "w week weeks": "10080",
    }.items()
    for spelling in spellings.split()
}
_AMOUNT_PATTERN = re.compile(r"([0-9]++(?:[.,][0-9]++)?+|\.[0-9]++) ?([a-z]*+)[ ,.]*+(?:and )?")
# Applied in order, these rewrite other spellings of numbers to what `_AMOUNT_PATTERN` matches.
_SUBSTITUTIONS = {
    r"^half (?:an? )?": "0.5 ",
    r"^(?:an?|one) ": "1 ",
    r"(?<=[0-9]),(?=[0-9]{3}\b)": "",
    r"^([0-9]+):([0-5][0-9])$": r"\1h\2",
    r"^([0-9]*) ?(?:½|and a half)": r"\1.5",
    r"^([0-9]+) ([a-z]+) and a half$": r"\1.5 \2",
}


@dataclass(frozen=True)
class Duration:
    """A length of time: `minutes`, multiplied by the total of `dice` if set.

    `is_in_rounds` is True if it was entered in rounds.
    """

    minutes: Fraction
    dice: Dice | None = None
    is_in_rounds: bool = False

    @cached_property
    def bounds(self) -> tuple[int, int]:
        """The minimum and the maximum length in stretches."""
        low, high = (self.dice.minimum, self.dice.maximum) if self.dice else (1, 1)
        return _round_to_stretches(low * self.minutes), _round_to_stretches(high * self.minutes)

    def roll(self, create_rng: Callable[[], Random]) -> tuple[int, tuple[Roll, ...]]:
        """Return the length in stretches and its rolls. Only dice call `create_rng`."""
        minutes, rolls = self._roll_minutes(create_rng)
        return _round_to_stretches(minutes), rolls

    def roll_rounds(self, create_rng: Callable[[], Random]) -> tuple[int, tuple[Roll, ...]]:
        """Return the length in rounds and its rolls. Only dice call `create_rng`."""
        minutes, rolls = self._roll_minutes(create_rng)
        return max(1, int(minutes / _MINUTES_BY_UNIT["round"])), rolls

    def _roll_minutes(self, create_rng: Callable[[], Random]) -> tuple[Fraction, tuple[Roll, ...]]:
        if not self.dice:
            return self.minutes, ()
        roll = self.dice.roll(create_rng(), "Length")
        return roll.total * self.minutes, (roll,)

    def __str__(self) -> str:
        low, high = self.bounds
        if low == high:
            return format_stretches_with_duration(low)
        return f"{low} to {high} stretches, by the dice"


@lru_cache(maxsize=1024)
def parse_duration(text: str) -> Duration:
    """Return the `Duration` in `text`, or raise `InputError` if invalid or over `MAX_DURATION`."""
    normalized = collapse_whitespace(text.lower()) if len(text) <= _MAX_TEXT_LENGTH else ""
    for pattern, replacement in _SUBSTITUTIONS.items():
        normalized = re.sub(pattern, replacement, normalized)
    has_dice = re.search(r"d[0-9%]", normalized)
    duration = _parse_dice_duration(normalized) if has_dice else _parse_fixed_duration(normalized)
    if not duration:
        raise InputError(
            f"“{text[:40]}” is not a length of time. Try 6, 90 min, 1h30, 8 hours or 1d6+6."
        )
    if duration.bounds[1] > MAX_DURATION:
        raise InputError(f"“{text[:40]}” is more than a year.")
    return replace(duration, is_in_rounds="round" in normalized)


def _parse_dice_duration(text: str) -> Duration | None:
    notation = text.rstrip(ascii_lowercase)
    unit_minutes = _MINUTES_BY_UNIT.get(text[len(notation) :] or "stretch")
    return Duration(unit_minutes, parse_dice(notation)) if unit_minutes else None


def _parse_fixed_duration(text: str) -> Duration | None:
    if not text or _AMOUNT_PATTERN.sub("", text):
        return None
    minutes = Fraction()
    amounts = _AMOUNT_PATTERN.findall(text)
    default_unit_minutes = Fraction(MINUTES_PER_STRETCH) if len(amounts) == 1 else None
    for amount, unit in amounts:
        if not (unit_minutes := _MINUTES_BY_UNIT.get(unit) if unit else default_unit_minutes):
            return None
        minutes += Fraction(amount.replace(",", ".")) * unit_minutes
        # A bare number after hours is in minutes, as in 1h30.
        default_unit_minutes = Fraction(1) if unit_minutes == 60 else None
    return Duration(minutes)


def _round_to_stretches(minutes: Fraction) -> int:
    return max(1, int(minutes / MINUTES_PER_STRETCH + Fraction(1, 2)))
