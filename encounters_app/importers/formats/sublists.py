"""Detection of a numbered list inside a row, in text that has lost its indentation."""

from collections.abc import Iterator, Sequence

from encounters_app.importers.formats.text_lines import TextLine
from encounters_app.importers.ranges import RollRange, find_dice


def find_sublist_indexes(lines: Sequence[TextLine]) -> Iterator[int]:
    """Yield the index of each of `lines` that belongs to a list that the row above introduces."""
    index = 0
    while index < len(lines):
        length = _measure_sublist(lines, index)
        yield from range(index + 1, index + 1 + length)
        index += 1 + length


def can_introduce_sublist(row: TextLine) -> bool:
    """Return whether `row` ends in a colon or asks for a roll."""
    return row.text.endswith(":") or "roll" in row.remainder.lower()


def _measure_sublist(lines: Sequence[TextLine], row_index: int) -> int:
    """Return the number of lines in the list below `lines[row_index]`, or 0 if it has none."""
    row = lines[row_index]
    if not row.roll_range or not can_introduce_sublist(row):
        return 0
    die_maxima = {die.maximum for die in find_dice(row.remainder)}
    ranges: list[RollRange] = []
    for index in range(row_index + 1, len(lines)):
        line = lines[index]
        if not line.roll_range or line.indent > row.indent + 1:
            break
        if not (ranges[-1].is_followed_by(line.roll_range) if ranges else line.roll_range.low == 1):
            break
        ranges.append(line.roll_range)
        # The outer list may go on with the very next number, so only the die marks the end.
        if line.roll_range.high in die_maxima:
            break
    if len(ranges) < 2:
        return 0
    next_index = row_index + 1 + len(ranges)
    next_range = lines[next_index].roll_range if next_index < len(lines) else None
    is_resumed = next_range and row.roll_range.is_followed_by(next_range)
    is_announced = row.text.endswith(":") and ranges[-1].high in die_maxima
    return len(ranges) if is_resumed or (is_announced and row.roll_range.low > 1) else 0
