"""Matrices, which have the ranges inside their cells, split into one table per column."""

from dataclasses import replace
from itertools import groupby

from encounters_app.common.text import DASHES
from encounters_app.importers.grid import Grid, Line
from encounters_app.importers.headings import ColumnRole, classify_heading
from encounters_app.importers.range_columns import (
    RANGE_THEN_TEXT_PATTERN,
    find_mixed_columns,
    parse_column_ranges,
)
from encounters_app.importers.ranges import (
    expand_ranges,
    find_dice,
    is_mostly_consecutive,
    parse_range,
)
from encounters_app.importers.sections import select_columns


def split_matrix(grid: Grid) -> list[Grid]:
    """Return the tables of `grid` if it is a matrix, otherwise an empty list."""
    if len(grid.header or []) < 2:
        return []
    tables = _split_range_columns(grid) or _split_mixed_columns(grid)
    if not tables and _may_have_range_rows(grid):
        tables = _split_range_columns(_transpose_grid(grid))
    for table in tables[1:]:
        table.notes, table.ignored_lines, table.aliases = [], [], []
    return tables


def _is_empty_cell(cell: str) -> bool:
    return cell.strip(f"{DASHES}.·").casefold() in ("", "n/a", "x")


def _has_only_ranges(grid: Grid, column: int) -> bool:
    role = classify_heading((grid.header or [])[column])
    # “Low” and “High” name tables, not bounds, if their cells have both bounds.
    is_variant = role in (ColumnRole.FROM, ColumnRole.TO) and any(
        roll_range.low < roll_range.high for roll_range in parse_column_ranges(grid, column)
    )
    return (is_variant or role in (ColumnRole.UNKNOWN, ColumnRole.ROLL)) and all(
        parse_range(line.cells[column])
        or _is_empty_cell(line.cells[column])
        or len(line.nonempty_cells) == 1  # A subheading or a footnote.
        for line in grid.lines
    )


def _covers_die(grid: Grid, column: int) -> bool:
    """Return whether the ranges in `column`, in any order, continue each other from a low face."""
    ranges = sorted(expand_ranges(parse_column_ranges(grid, column)), key=lambda item: item.start)
    return (
        bool(ranges)
        and ranges[0].low <= 11
        and (
            len(ranges) == 1
            or (is_mostly_consecutive(ranges) and len(set(ranges)) * 4 > len(ranges) * 3)
        )
    )


def _split_range_columns(grid: Grid) -> list[Grid]:
    """Split a grid that has adjacent columns of ranges, which share the other columns."""
    header = grid.header or []
    if len(header) < 3:
        return []
    is_unlabeled = not any(header) and len(header) > 3 and not parse_column_ranges(grid)
    blocks = [
        list(columns)
        for has_ranges, columns in groupby(
            range(len(header)),
            lambda column: (
                (bool(header[column]) or is_unlabeled) and _has_only_ranges(grid, column)
            ),
        )
        if has_ranges
    ]
    if len(blocks) != 1 or not 1 < len(columns := blocks[0]) < len(header):
        return []
    has_spans = any(
        not (roll_range := parse_range(line.cells[column])) or roll_range.low < roll_range.high
        for line in grid.lines
        for column in columns
    )
    if (
        not has_spans
        or sum(_covers_die(grid, column) for column in columns) <= len(columns) * 2 / 3
    ):
        return []
    shared_columns = [column for column in range(len(header)) if column not in columns]
    tables = [
        _build_table(
            replace(grid, lines=[line for line in grid.lines if parse_range(line.cells[column])]),
            column,
            shared_columns,
        )
        for column in columns
        if parse_column_ranges(grid, column)
    ]
    used_ids = {
        id(line)
        for line in grid.lines
        if any(parse_range(line.cells[column]) for column in columns)
    }
    tables[0].ignored_lines += [line for line in grid.lines if id(line) not in used_ids]
    return tables


def _build_table(grid: Grid, range_column: int, other_columns: list[int]) -> Grid:
    table = select_columns(grid, [range_column, *other_columns])
    header = table.header or []
    table.name_suffix = header[0] or f"Column {range_column + 1}"
    header[0] = next(map(str, find_dice(" ".join(header[:2]))), "Roll")
    if classify_heading(header[1]) is ColumnRole.ROLL:
        header[1] = ""
    return table


def _split_mixed_columns(grid: Grid) -> list[Grid]:
    """Split a grid in which every cell has a range and a text, such as “1–3 Bats”."""
    header = grid.header or []
    if len(find_mixed_columns(grid)) < len(header):
        return []
    tables = []
    for column, heading in enumerate(header):
        lines = [
            Line(
                line.number,
                list(match.groups())
                if (match := RANGE_THEN_TEXT_PATTERN.fullmatch(cell))
                else ["", cell],
            )
            for line in grid.lines
            if not _is_empty_cell(cell := line.cells[column])
        ]
        tables.append(_build_table(replace(grid, header=[heading, ""], lines=lines), 0, [1]))
    return tables


def _may_have_range_rows(grid: Grid) -> bool:
    """Return whether the first line of `grid` continues its ranges from left to right."""
    ranges = [roll_range for cell in grid.lines[0].cells[1:] if (roll_range := parse_range(cell))]
    return (
        len(grid.lines) > 1
        and all(grid.header or [""])
        and is_mostly_consecutive(ranges)
        and (classify_heading((grid.header or [""])[0]) is not ColumnRole.ROLL)
    )


def _transpose_grid(grid: Grid) -> Grid:
    header, *rows = zip(grid.header or [], *(line.cells for line in grid.lines), strict=True)
    labels = [f"{header[0]} {label}" if parse_range(label) else label for label in header[1:]]
    lines = [Line(grid.lines[0].number, list(cells)) for cells in rows]
    return replace(grid, header=["Result", *labels], lines=lines)
