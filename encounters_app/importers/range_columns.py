"""Detection of a grid's range columns, and rejection of matrix layouts."""

import re
from dataclasses import replace
from itertools import pairwise

from encounters_app.common.errors import InputError
from encounters_app.common.text import DASHES
from encounters_app.importers.grid import Grid, Line
from encounters_app.importers.headings import (
    ColumnRole,
    are_variant_labels,
    classify_heading,
    strip_dice,
)
from encounters_app.importers.ranges import (
    RANGE_PATTERN,
    RollRange,
    find_dice,
    is_mostly_consecutive,
    normalize_dice_notation,
    parse_range,
)
from encounters_app.importers.sections import select_columns

RANGE_THEN_TEXT_PATTERN = re.compile(rf"({RANGE_PATTERN})[.):]?\s+(\S.*)")
_SAMPLE_LINE_COUNT = 200


def parse_column_ranges(grid: Grid, column: int = 0) -> list[RollRange]:
    """Return the ranges in `column` of `grid`, skipping cells that are not ranges."""
    return [roll_range for line in grid.lines if (roll_range := parse_range(line.get_cell(column)))]


def build_matrix_error(grid: Grid, evidence: str) -> InputError:
    """Return the `InputError` that rejects `grid` as a matrix, citing `evidence`."""
    return grid.build_error(
        grid.lines[0],
        f"this is a matrix, with {evidence}, which cannot be read as one list of rows. "
        "Paste one column of ranges with its results at a time.",
    )


def transpose_if_horizontal(grid: Grid) -> Grid:
    """Return `grid` transposed if its ranges are in the header row, otherwise unchanged."""
    header = grid.header or []
    ranges = [roll_range for cell in header[1:] if (roll_range := parse_range(cell))]
    is_horizontal = (
        len(ranges) == len(header) - 1
        and is_mostly_consecutive(ranges)
        and not parse_column_ranges(grid)
    )
    if not (is_horizontal and classify_heading(header[0]) is ColumnRole.ROLL):
        return grid
    new_header, *new_rows = zip(header, *(line.cells for line in grid.lines), strict=True)
    lines = [Line(grid.lines[0].number, list(cells)) for cells in new_rows]
    return replace(grid, header=list(new_header), lines=lines)


def reject_matrix(grid: Grid, range_columns: list[int]) -> None:
    """Raise `InputError` if `grid` is a matrix, given the `range_columns` detected in it."""
    header = grid.header or []
    if len(header) > 2 and all(map(parse_range, header[1:])):
        if len(re.findall(r"(?<![+\d])(?<!\+ )\d*d\d", normalize_dice_notation(header[0]))) > 1:
            raise build_matrix_error(grid, "one die down the side and another across the top")
        grid.notes.append("The headings are numbers. If they are a second die, roll it yourself.")
    candidate_columns = [
        column
        for column, heading in enumerate(header[1:], start=1)
        if heading
        and classify_heading(heading) is ColumnRole.UNKNOWN
        and parse_column_ranges(grid, column)
        if all(
            parse_range(line.cells[column]) or not line.cells[column].strip(DASHES)
            for line in grid.lines
        )
    ]
    has_ranges = any(
        roll_range.low < roll_range.high
        for column in candidate_columns
        for roll_range in parse_column_ranges(grid, column)
    )
    has_no_results = len(candidate_columns) == len(header) - 1
    if (
        len(candidate_columns) > 1
        and (has_no_results or 0 not in range_columns)
        and (has_ranges or are_variant_labels([header[index] for index in candidate_columns]))
    ):
        raise build_matrix_error(grid, "the ranges inside its cells")


def find_range_columns(grid: Grid) -> list[int]:
    """Return the indexes of the columns of `grid` that hold roll ranges."""
    header = grid.header or []
    range_columns: list[int] = []
    for column in range(len(header)):
        if _is_range_column(grid, column, range_columns):
            range_columns.append(column)
    is_declared = (
        len(range_columns) > 1 and classify_heading(header[range_columns[1]]) is ColumnRole.ROLL
    )
    return (
        range_columns[1:]
        if is_declared and is_index_column(grid, range_columns[0], range_columns[1:])
        else range_columns
    )


def _is_range_column(grid: Grid, column: int, earlier_columns: list[int]) -> bool:
    """Distinguish ranges from counts, ratings and page numbers by heading and order."""
    header = grid.header or []
    heading, ranges = header[column], parse_column_ranges(grid, column)
    role = classify_heading(heading)
    is_leading = column == 0 and len(header) > 1
    if (
        is_leading
        and find_dice(heading)
        and (ranges or (role is ColumnRole.ROLL and grid.lines[0].cells[0]))
    ):
        return True
    if (column, role, earlier_columns) == (1, ColumnRole.RESULT, [0]) and classify_heading(
        header[0]
    ) is ColumnRole.ROLL:
        return False  # The results of a quantity table are also ranges.
    is_mostly_ranges = len(ranges) * 2 > sum(len(line.nonempty_cells) > 1 for line in grid.lines)
    has_ranges = any(roll_range.low < roll_range.high for roll_range in ranges)
    is_consecutive = is_mostly_consecutive(ranges)
    is_ascending = is_consecutive or (
        len(ranges) > 1
        and all(previous.high < current.start for previous, current in pairwise(ranges))
    )
    is_repeated_heading = (
        heading == header[0] and column - 1 not in earlier_columns and column < len(header) - 1
    )
    if role is ColumnRole.ROLL:
        return bool(ranges) and (
            column == 0
            or is_ascending
            or (is_mostly_ranges and (is_repeated_heading or not earlier_columns))
        )
    if role in (ColumnRole.UNKNOWN, ColumnRole.RESULT):
        return (
            (is_leading and is_mostly_ranges)
            or (is_ascending and has_ranges)
            or (is_consecutive and (is_repeated_heading or not earlier_columns))
        )
    if role is ColumnRole.WEIGHT:
        return is_consecutive and has_ranges
    is_index_heading = role is ColumnRole.NUMBER or heading.casefold() in ("id", "index")
    return is_index_heading and is_consecutive and is_repeated_heading


def is_index_column(grid: Grid, column: int, range_columns: list[int]) -> bool:
    """Return whether `column` is a line counter directly before the first of `range_columns`."""
    heading = (grid.header or [""])[0].casefold()
    if column or not range_columns or heading not in ("", "#", "id", "index", "no", "no."):
        return False
    cells = [line.cells[0] for line in grid.lines]
    is_sequential = any(
        cells == [str(start + offset) for offset in range(len(cells))] for start in (0, 1)
    )
    return is_sequential and range_columns[0] == 1


def normalize_range_column(grid: Grid) -> Grid:
    """Return `grid` with From and To columns merged, or with ranges split from their text."""
    header = grid.header or []
    roles = [classify_heading(heading) for heading in header]
    if (pair := _find_bound_columns(grid, roles)) is not None:
        low, high = pair
        for line in grid.lines:
            if line.cells[low] and line.cells[high]:
                line.cells[low] = " to ".join(
                    re.sub(r"[.,]0+$", "", line.cells[index]) for index in pair
                )
            line.cells[low], line.cells[high] = line.cells[low] or line.cells[high], ""
        header[low] = next(map(str, find_dice(f"{header[low]} {header[high]}")), "Roll")
        header[high] = ""
        return select_columns(grid, [index for index in range(len(header)) if index != high])
    mixed_columns = find_mixed_columns(grid)
    if len(mixed_columns) > 1:
        raise build_matrix_error(grid, "the ranges inside its cells")
    if mixed_columns == [0]:
        for line in grid.lines:
            match = RANGE_THEN_TEXT_PATTERN.fullmatch(line.cells[0])
            line.cells[:1] = match.groups() if match else ("", line.cells[0])
        header[:1] = [next(map(str, find_dice(header[0])), "Roll"), strip_dice(header[0])]
    return grid


def find_mixed_columns(grid: Grid) -> list[int]:
    """Return the indexes of the columns of `grid` whose cells hold a range and then a text."""
    return [
        column
        for column, heading in enumerate(grid.header or [])
        if classify_heading(heading) is not ColumnRole.SEQUEL
        and _has_ranges_with_text(grid, column)
    ]


def _has_ranges_with_text(grid: Grid, column: int) -> bool:
    cells = [
        cell
        for line in grid.lines[:_SAMPLE_LINE_COUNT]
        if (cell := line.cells[column].strip(DASHES))
    ]
    matches = (RANGE_THEN_TEXT_PATTERN.match(cell[:40]) for cell in cells if not parse_range(cell))
    ranges = [roll_range for match in matches if match and (roll_range := parse_range(match[1]))]
    # Next to a range column, “1 ogre” and “2 goblins” are creature counts.
    return (
        len(ranges) * 4 > len(cells) * 3
        and is_mostly_consecutive(ranges)
        and (
            column == 0
            or not parse_column_ranges(grid)
            or any(roll_range.low < roll_range.high for roll_range in ranges)
        )
    )


def _find_bound_columns(grid: Grid, roles: list[ColumnRole]) -> tuple[int, int] | None:
    if ColumnRole.FROM in roles and ColumnRole.TO in roles:
        low, high = roles.index(ColumnRole.FROM), roles.index(ColumnRole.TO)
        # Next to a roll or weight column, Min and Max are the number appearing.
        has_other_odds = ColumnRole.WEIGHT in roles or any(
            role is ColumnRole.ROLL and parse_column_ranges(grid, index)
            for index, role in enumerate(roles)
        )
        return None if has_other_odds and low else (low, high)
    if len(roles) > 2 and (grid.header or [])[1] in ("", (grid.header or [])[0]):
        pairs = [
            (parse_range(line.cells[0]), parse_range(line.cells[1] or line.cells[0]))
            for line in grid.lines
        ]
        ranges = [
            RollRange(lower.low, upper.start)
            for lower, upper in pairs
            if lower and upper and lower.high <= upper.start == max(upper.high, upper.start)
        ]
        if len(ranges) == len(pairs) and is_mostly_consecutive(ranges):
            return 0, 1
    return None
