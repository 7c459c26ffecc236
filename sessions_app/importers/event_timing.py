"""Parsing of when an event occurs, such as “30 min”, “stretch 12”, “23:00” or “every hour”."""

import re
from contextlib import suppress
from typing import NamedTuple

from encounters_app.common.errors import InputError
from sessions_app.domain.clock import parse_time_of_day
from sessions_app.domain.durations import parse_duration

# The length of the duration columns of a planned event.
MAX_DURATION_LENGTH = 40

_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# Applied in order to lowercase text.
_SUBSTITUTIONS = {
    r"^[(\[*_`~]+|[)\]*_`]+$": "",
    rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b": lambda match: str(_NUMBER_WORDS.index(match[0]) + 2),
    r"\bhourly\b": "every hour",
    r"\bdaily\b": "every day",
    r"\b(?:each|once an?|once per|once every|repeats? every)\b": "every",
    r"\bevery (?:other|second)(?= )": "every 2",
    r"\bevery third\b": "every 3",
    r"\bevery half[ -](?:an )?hour\b": "every 30 min",
    r"\bevery (?=[a-z]+\b(?! ?[0-9]))(?!one |d%)": "every 1 ",
    r"(?<=[0-9])(?:st|nd|rd|th)\b": "",
    r"\b(stretch|turn|hour|minute) ?#?([0-9]+)$": r"\2 \1",
    r"\b([0-9]+) (stretch|turn|hour|minute)$": lambda match: (
        f"{match[1]} {match[2]}{'' if match[1] == '1' else 'es' if match[2] == 'stretch' else 's'}"
    ),
}
_COMPILED_SUBSTITUTIONS = [(re.compile(key), value) for key, value in _SUBSTITUTIONS.items()]
_CLOCK_PATTERN = re.compile(
    r"[0-9]{1,2}(?:[:.][0-9]{2}(?::00)?)? ?[ap]\.?m\.?|[0-9]{1,2}[:.][0-9]{2}(?::00)?"
    r"|[01][0-9][0-5][0-9]|2[0-3][0-5][0-9]|(?:12 )?(?:noon|midday|midnight)"
)
_START_PATTERN = re.compile(
    r"(?:(?P<relative>(?:after|in) |t? ?\+ ?)|(?P<absolute>(?:at|on|by) |@ ?))?"
    r"(?:(?:the )?end of )?(?:the )?(?P<value>.+?)(?: in| mark)?"
)
_START_THEN_INTERVAL = re.compile(r"(?P<start>.+?),?(?: and)?(?: then)? every (?P<interval>.+)")
_INTERVAL_THEN_START = re.compile(
    r"every (?P<interval>.+?)(?:,? (?:from |starting |(?=at |after ))(?P<start>.+))?"
)


class EventTiming(NamedTuple):
    """The fields of a planned event that say when it occurs."""

    delay: str = ""
    at_minute: int | None = None
    interval: str = ""


def parse_event_timing(text: str, named_minutes: dict[str, int]) -> EventTiming | None:
    """Return the timing that all of `text` states, or None.

    `named_minutes` maps further lowercase names of times, such as “dusk”, to their minute.
    """
    text = text.lower()
    for pattern, replacement in _COMPILED_SUBSTITUTIONS:
        text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    match = _INTERVAL_THEN_START.fullmatch(text) or _START_THEN_INTERVAL.fullmatch(text)
    if not match:
        return _parse_start(text, named_minutes)
    start = _parse_start(match["start"], named_minutes) if match["start"] else EventTiming()
    if start is None or not _is_duration(match["interval"]):
        return None
    return start._replace(interval=match["interval"])


def _parse_start(text: str, named_minutes: dict[str, int]) -> EventTiming | None:
    if not (match := _START_PATTERN.fullmatch(text)):
        return None
    value = match["value"]
    if not match["relative"]:
        if value in named_minutes:
            return EventTiming(at_minute=named_minutes[value])
        is_hour = match["absolute"] and re.fullmatch(r"[0-9]{1,2}h[0-9]{2}", value)
        if is_hour or _CLOCK_PATTERN.fullmatch(value):
            with suppress(InputError):
                return EventTiming(at_minute=parse_time_of_day(value))
            return None
    return EventTiming(delay=value) if _is_duration(value) else None


def _is_duration(text: str) -> bool:
    try:
        parse_duration(text)
    except InputError:
        return False
    return len(text) <= MAX_DURATION_LENGTH
