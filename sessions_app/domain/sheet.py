"""The layout of the tracking sheet, which the dashboard, the players' page and print share."""

from collections.abc import Iterable, Mapping
from enum import Enum
from itertools import batched
from typing import NamedTuple

from sessions_app.domain.clock import STRETCHES_PER_HOUR, Clock
from sessions_app.domain.pace import Pace

_PAST_ROW_COUNT = 2


class SheetMark(Enum):
    """A symbol in a cell, with its accessible `label` and the name of its `color`."""

    # U+FE0E selects the text glyph, which CSS can color, rather than the emoji.
    CHECK = ("check", "◇", "muted")
    ENCOUNTER = ("encounter", "⚔\ufe0e", "danger")
    FIGHT = ("fight", "⚔\ufe0e", "danger")
    PARANORMAL = ("paranormal activity", "☾", "info")
    TIMER_END = ("runs out", "▼", "accent")
    EVENT = ("event", "⚑", "info")
    NOTE = ("note", "✎", "muted")

    def __init__(self, label: str, glyph: str, color: str) -> None:
        self.label, self.glyph, self.color = label, glyph, color


class SheetCell(NamedTuple):
    """One stretch."""

    number: int
    is_completed: bool
    is_current: bool
    marks: tuple[SheetMark, ...]
    pace: str
    check_face: int | None

    @property
    def description(self) -> str:
        parts = [
            f"Stretch {self.number}",
            "done" if self.is_completed else "now" * self.is_current,
            self.pace if self.pace != Pace.EXPLORING else "",
            "" if self.check_face is None else f"check {self.check_face}",
            *(mark.label for mark in self.marks),
        ]
        return ", ".join(filter(None, parts))


class SheetRow(NamedTuple):
    """One hour, which starts at `time` on `day`."""

    time: str
    day: int
    cells: tuple[SheetCell, ...]


def get_sheet_range(current_stretch: int, row_count: int) -> range:
    """Return the stretch numbers of `row_count` rows of the sheet around `current_stretch`."""
    first_row_index = max(0, (current_stretch - 1) // STRETCHES_PER_HOUR - _PAST_ROW_COUNT)
    first_stretch = first_row_index * STRETCHES_PER_HOUR + 1
    return range(first_stretch, first_stretch + row_count * STRETCHES_PER_HOUR)


def build_sheet(
    stretch_numbers: range,
    clock: Clock,
    *,
    completed_stretch_count: int,
    current_stretch: int,
    marks: Iterable[tuple[int, SheetMark]] = (),
    completed_stretches: Mapping[int, tuple[str, int | None]] | None = None,
) -> tuple[SheetRow, ...]:
    """Return the rows of the sheet.

    Args:
        stretch_numbers: The stretches to include, from the start of a row.
        clock: Gives the time of each row.
        completed_stretch_count: The number of the last completed stretch.
        current_stretch: The number of the stretch to highlight.
        marks: Pairs of a stretch number and a mark. A cell keeps the first mark of each glyph.
        completed_stretches: The pace and the check's face, by stretch number.
    """
    marks_by_stretch: dict[int, dict[str, SheetMark]] = {}
    for number, mark in marks:
        marks_by_stretch.setdefault(number, {}).setdefault(mark.glyph, mark)
    completed_stretches = completed_stretches or {}
    cells = [
        SheetCell(
            number,
            number <= completed_stretch_count,
            number == current_stretch,
            tuple(marks_by_stretch.get(number, {}).values()),
            *completed_stretches.get(number, ("", None)),
        )
        for number in stretch_numbers
    ]
    return tuple(
        SheetRow(clock.format_time(row[0].number - 1), clock.get_day(row[0].number - 1), row)
        for row in batched(cells, STRETCHES_PER_HOUR, strict=False)
    )
