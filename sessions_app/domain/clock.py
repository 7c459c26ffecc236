"""Dungeon time: conversion between stretches, lengths of time and times of day."""

import re
from dataclasses import dataclass

from encounters_app.common.errors import InputError
from encounters_app.common.text import collapse_whitespace, format_count

MINUTES_PER_STRETCH = 10
STRETCHES_PER_HOUR = 6
STRETCHES_PER_DAY = 24 * STRETCHES_PER_HOUR
MINUTES_PER_DAY = STRETCHES_PER_DAY * MINUTES_PER_STRETCH

_TIME_OF_DAY_PATTERN = re.compile(
    r"([0-9]{1,2})(?:[:.h]?([0-5][0-9])(?::00)?|h)? ?(?:([ap])\.?(?:m\.?)?)?"
)
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "0:00", "24:00": "0:00"}


def parse_time_of_day(text: str) -> int:
    """Return `text`, such as 21:30, 9:30 pm or noon, in minutes after midnight.

    Raises:
        InputError: `text` is not a time of day.
    """
    normalized = collapse_whitespace(text.lower())
    normalized = _NAMED_TIMES.get(normalized.removeprefix("12 "), normalized)
    if match := _TIME_OF_DAY_PATTERN.fullmatch(normalized):
        hour, minute, meridiem = int(match[1]), int(match[2] or 0), match[3]
        if meridiem and 1 <= hour <= 12:
            return (hour % 12 + (12 if meridiem == "p" else 0)) * 60 + minute
        if not meridiem and hour < 24:
            return hour * 60 + minute
    raise InputError(f"“{text[:40]}” is not a time of day. Try 21:30, 9:30 pm or midnight.")


def format_duration(stretch_count: int) -> str:
    """Return `stretch_count` as a length of time, such as “2 h 30 min”."""
    days, remainder = divmod(stretch_count, STRETCHES_PER_DAY)
    hours, minutes = divmod(remainder * MINUTES_PER_STRETCH, 60)
    parts = [
        days and format_count(days, "day"),
        hours and f"{hours} h",
        minutes and f"{minutes} min",
    ]
    return " ".join(part for part in parts if part) or "0 min"


def format_stretches_with_duration(stretch_count: int) -> str:
    """Return `stretch_count` in both units, such as “6 stretches (1 h)”."""
    stretches = format_count(stretch_count, "stretch", "stretches")
    return f"{stretches} ({format_duration(stretch_count)})"


@dataclass(frozen=True)
class Clock:
    """The time of day in a crawl that starts `start_minute` after midnight on `start_day`."""

    start_minute: int
    start_day: int = 1

    def get_day(self, completed_stretch_count: int) -> int:
        """Return the number of the day, from 1, after `completed_stretch_count` stretches."""
        return self.get_minute(completed_stretch_count) // MINUTES_PER_DAY + self.start_day

    def format_time(self, completed_stretch_count: int) -> str:
        """Return the time of day after `completed_stretch_count` stretches, as “09:30”."""
        hour, minute = divmod(self.get_minute(completed_stretch_count) % MINUTES_PER_DAY, 60)
        return f"{hour:02}:{minute:02}"

    def format_day_and_time(self, completed_stretch_count: int) -> str:
        """Return the time after `completed_stretch_count` stretches, as “Day 1, 09:30”."""
        day = self.get_day(completed_stretch_count)
        return f"Day {day}, {self.format_time(completed_stretch_count)}"

    def format_progress(self, completed_stretch_count: int) -> str:
        """Return the time and `completed_stretch_count`, as “Day 1, 09:30 · 3 stretches done”."""
        progress = "not begun"
        if completed_stretch_count:
            progress = f"{format_count(completed_stretch_count, 'stretch', 'stretches')} done"
        return f"{self.format_day_and_time(completed_stretch_count)} · {progress}"

    def find_next_stretch_at(self, minute: int, completed_stretch_count: int) -> int:
        """Return the first stretch after `completed_stretch_count` that reaches time `minute`."""
        delay = (minute - self.get_minute(completed_stretch_count) - 1) % MINUTES_PER_DAY + 1
        return completed_stretch_count + -(-delay // MINUTES_PER_STRETCH)

    def advance_start(self, completed_stretch_count: int) -> Clock:
        """Return the clock that starts when this one has run for `completed_stretch_count`."""
        minute = self.get_minute(completed_stretch_count) % MINUTES_PER_DAY
        return Clock(minute, self.get_day(completed_stretch_count))

    def get_minute(self, completed_stretch_count: int) -> int:
        """Return the time after `completed_stretch_count`, in minutes since `start_day` began."""
        return self.start_minute + completed_stretch_count * MINUTES_PER_STRETCH
