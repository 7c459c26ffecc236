"""Parsing of a pasted timeline: lines or table rows that each have a time and an event."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from encounters_app.common.errors import InputError
from encounters_app.importers.formats.markdown import split_pipe_cells
from encounters_app.importers.grid import Line, build_line_error, quote_text
from sessions_app.domain.events import MAX_EVENTS
from sessions_app.importers.event_timing import EventTiming, parse_event_timing
from sessions_app.importers.lists import (
    LINE_PREFIX,
    ONLY_MARKUP,
    clean_text,
    split_lines,
    split_rows,
)

_MAX_TIMING_LENGTH = 70
_MAX_LINE_COUNT = 10 * MAX_EVENTS
_TIME_HEADING = re.compile(
    r"(?:time|when|at|after|clock|elapsed|time of day)(?: ?\((\w+)\))?"
    r"|(stretch|turn|minute|min|hour)(?:e?s)?",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r":(?![0-9]{2})|:(?<![0-9]:)|\s-+\s|[–—→|;,]|[-=]>|\s=\s|(?<=[a-z])\.\s")
_SEPARATOR_CHARACTERS = " :–—→|;,"
_ITEM_NUMBER = re.compile(r"^(?:[0-9]{1,3}[.)]\s++|\[[ xX]\]\s++)")
_HEADING = re.compile(r"#{1,6}\s++(.+?):?|(.+):")
_TRIGGER_HEADING = re.compile(r"(?:trigger:?|when|once|if|after) (.+)", re.IGNORECASE)
_LATER_DAY = re.compile(r"(?:day|night) ?(?!1\b)[0-9]+\b", re.IGNORECASE)
# A number or dice with no unit. Without a separator it counts creatures: “1 hour 2 guards come”.
_TRAILING_COUNT = re.compile(
    r"(?:^|(?<!stretch)(?<!turn)(?<!hour)(?<!minute) |(?<=[0-9] hour) )"
    r"(?:[0-9]{1,3}|[0-9]*d[0-9]+(?:[-+][0-9]+)?|two|three|four|five|six|seven|eight|nine|ten)$",
    re.IGNORECASE,
)
_TRAILING_TIMING = re.compile(r"\s(?=[(\[@]|(?:at|after|in|on|every|each)\s)", re.IGNORECASE)

type _TimingParser = Callable[[str], EventTiming | None]


class TimelineEvent(NamedTuple):
    line_number: int
    text: str
    timing: EventTiming
    trigger: str


@dataclass
class Timeline:
    """The events of a timeline, and its titles and headings that are not part of any event."""

    events: list[TimelineEvent] = field(default_factory=list)
    ignored_lines: list[str] = field(default_factory=list)


def read_timeline(text: str, named_minutes: dict[str, int]) -> Timeline:
    """Return the timeline in `text`, or raise an `InputError` that names the invalid line.

    `named_minutes` maps lowercase names of times, such as “dusk”, to their minute.
    """
    parse_timing = partial(parse_event_timing, named_minutes=named_minutes)
    timeline, trigger, unit = Timeline(), "", ""
    rows = list(_split_timeline(text))
    for row in rows:
        cells = row.nonempty_cells
        line = ", ".join(cells)
        if _LATER_DAY.match(line.lstrip("# ")):
            cause = "an event cannot be set for a later day. Give the time from the start: 30 h."
            raise build_line_error(row.number, cause)
        if heading_match := _match_header(cells):
            unit = heading_match[1] or heading_match[2] or ""
        elif event := _split_cells(cells, unit, parse_timing) or _split_line(line, parse_timing):
            timeline.events.append(TimelineEvent(row.number, event[1], event[0], trigger))
        elif parse_timing(line.strip("#: ")):
            raise build_line_error(row.number, f"nothing happens at {quote_text(line)}.")
        elif match := _HEADING.fullmatch(line):
            heading = match[1] or match[2]
            trigger = match[1] if (match := _TRIGGER_HEADING.fullmatch(heading)) else ""
            timeline.ignored_lines += [] if trigger else [heading]
        elif row is rows[0] and len(cells) == 1 and not re.search(r"[0-9:]", line):
            timeline.ignored_lines.append(line)
        else:
            cause = f"{quote_text(line)} does not say when. Try 30 min, stretch 12 or 23:00."
            raise build_line_error(row.number, cause)
    if not timeline.events:
        raise InputError("No line says when it happens. Try “30 min: the bell rings”.")
    return timeline


def _split_timeline(text: str) -> Iterator[Line]:
    """Yield the cells of each row of `text` that has content. A plain line is one cell."""
    lines = [LINE_PREFIX.sub("", line).strip(" ") for line in split_lines(text.rstrip())]
    if len(lines) > _MAX_LINE_COUNT:
        raise InputError(f"A timeline has at most {_MAX_LINE_COUNT:,} lines.")
    lines = [
        "\t".join(split_pipe_cells(line)) if line.startswith("|") else line
        for line in (_ITEM_NUMBER.sub("", line) for line in lines)
    ]
    delimiter = next((char for char in "\t;," if _has_delimiter(lines, char)), None)
    rows = (
        split_rows(lines, delimiter)
        if delimiter
        else (Line(number, [clean_text(line)]) for number, line in enumerate(lines, start=1))
    )
    return (row for row in rows if not ONLY_MARKUP.fullmatch("".join(row.cells)))


def _has_delimiter(lines: list[str], delimiter: str) -> bool:
    """Commas and semicolons also occur in prose, so they need a header row or a quoted cell."""
    if delimiter == "\t":
        return any("\t" in line.strip() for line in lines)
    return any(
        re.search(rf'^"[^"]*"{delimiter}|\S{delimiter}"', line)
        or _match_header([cell.strip('" ') for cell in line.split(delimiter)])
        for line in lines
    )


def _match_header(cells: list[str]) -> re.Match[str] | None:
    if len(cells) < 2 or re.search(r"[0-9]", "".join(cells)):
        return None
    return next(filter(None, map(_TIME_HEADING.fullmatch, cells)), None)


def _split_cells(
    cells: list[str], unit: str, parse_timing: _TimingParser
) -> tuple[EventTiming, str] | None:
    """Read one of `cells` as the timing, in `unit` if it is a bare number, and the rest as text."""
    # A leading number is the row's own if another cell has a timing.
    if len(cells) > 2 and cells[0].isdigit() and any(map(parse_timing, cells[1:3])):
        cells = cells[1:]
    for index, cell in enumerate(cells[:3] if len(cells) > 1 else ()):
        has_no_unit = unit and re.fullmatch(r"[0-9]+(?:[.,][0-9]+)?", cell)
        if timing := parse_timing(f"{cell} {unit}" if has_no_unit else cell.rstrip(":")):
            return timing, ", ".join(cells[:index] + cells[index + 1 :])
    return None


def _split_line(line: str, parse_timing: _TimingParser) -> tuple[EventTiming, str] | None:
    """Split `line` after its longest leading timing, or else before its trailing one."""
    line = line.lstrip("# ")
    head = line[:_MAX_TIMING_LENGTH]
    splits = [(match.start(), match.end()) for match in _SEPARATOR.finditer(head)]
    # At a space, only where no separator follows a timing: “1 hour: 30 min later it stops”.
    word_splits = [
        match.span()
        for match in re.finditer(" ", head)
        if not _TRAILING_COUNT.search(head[: match.start()])
    ]
    if parse_timing(line.strip(_SEPARATOR_CHARACTERS)):
        return None
    candidates = [(line[:start], line[end:]) for start, end in [*splits[::-1], *word_splits[::-1]]]
    tail_start = max(0, len(line) - _MAX_TIMING_LENGTH)
    for pattern in (_TRAILING_TIMING, _SEPARATOR):
        candidates += [
            (line[match.end() :].rstrip("."), line[: match.start()])
            for match in pattern.finditer(line, tail_start)
            if not _TRAILING_COUNT.search(line[match.end() :].strip(" .()"))
        ]
    for timing_text, text in candidates:
        text = clean_text(text.strip(_SEPARATOR_CHARACTERS))
        if text and (timing := parse_timing(timing_text.strip())):
            return timing, text
    return None
