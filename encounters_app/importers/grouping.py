"""Splitting of a grid into tables by a column, such as Region, that names each row's table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from encounters_app.domain.drafts import get_name_key
from encounters_app.importers.grid import Grid, Line, quote_text
from encounters_app.importers.headings import ColumnRole, classify_heading
from encounters_app.importers.limits import validate_table_count
from encounters_app.importers.numbering import find_weight_column, is_total_line, parse_weight
from encounters_app.importers.range_columns import parse_column_ranges
from encounters_app.importers.ranges import is_mostly_consecutive, parse_range
from encounters_app.importers.sections import select_columns

_SAMPLE_LINE_COUNT = 50
_SCOPE_HEADING = re.compile(
    r"(\w+[ _])?(region|terrain|biome|environment|habitat|area|zone|location|place|district|dungeon"
    r"|level|floor|depth|tier|season|time( of day)?)([ _](name|type|id))?",
    re.IGNORECASE,
)


def label_percentage_column(grid: Grid) -> None:
    """Head a column of `grid` as weights if it has no other odds and the column sums to 100."""
    header = grid.header or []
    columns = [
        column
        for column in range(len(header))
        if all(parse_weight(line.cells[column]) for line in grid.lines[:3])
    ]
    roles = [classify_heading(heading) for heading in header]
    if (
        len(columns) != 1
        or not 1 < len(header) < 6
        or roles[column := columns[0]] is not ColumnRole.UNKNOWN
        or any(role in (ColumnRole.ROLL, ColumnRole.WEIGHT) for role in roles)
        or (column and parse_column_ranges(grid))
    ):
        return
    ranges = parse_column_ranges(replace(grid, lines=grid.lines[:_SAMPLE_LINE_COUNT]), column)
    if is_mostly_consecutive(ranges) or (ranges and not column and ranges == sorted(set(ranges))):
        return
    other_columns = [index for index in range(len(header)) if index != column]
    for group_columns in ([], *([index] for index in other_columns if len(header) > 2)):
        groups = _group_lines(grid, group_columns).values()
        if all(_sum_weights(lines, column) == 100 for lines in groups):
            if not any(header):
                header[next(index for index in other_columns if index not in group_columns)] = (
                    "Result"
                )
                for index in group_columns:
                    header[index] = "Table"
            header[column] = "Weight"
            grid.notes.append(f"Column {column + 1} sums to 100, so it was read as the odds.")
            return


def _sum_weights(lines: list[Line], column: int | None) -> Fraction:
    weights = (parse_weight(line.cells[column]) for line in lines if column is not None)
    return sum(filter(None, weights), Fraction())


def split_by_group(grid: Grid, *, is_single_table: bool) -> list[Grid]:
    """Return the tables that a column of `grid` names, or an empty list if none does.

    With `is_single_table`, only a column headed “Table” splits the grid.
    """
    header = grid.header or []
    roles = [classify_heading(heading) for heading in header]
    if ColumnRole.TABLE in roles and len(roles) > 2 and ColumnRole.RESULT in roles:
        return list(_split_by_columns(grid, [roles.index(ColumnRole.TABLE)]))
    if is_single_table or len(header) < 3:
        return []
    candidates = [
        column
        for column in range(1, len(header))
        if roles[column] in (ColumnRole.DETAIL, ColumnRole.UNKNOWN)
    ]
    total_lines = [line for line in grid.lines[-1:] if is_total_line(line)]
    grid = replace(
        grid,
        lines=grid.lines[: len(grid.lines) - len(total_lines)],
        ignored_lines=[*grid.ignored_lines, *total_lines],
    )
    find_columns = _find_restart_columns if parse_column_ranges(grid) else _find_weight_groups
    if not (columns := find_columns(grid, candidates)):
        return []
    for line in grid.lines:
        for column in columns:
            if parse_range(line.cells[column]):
                line.cells[column] = f"{header[column]} {line.cells[column]}".strip()
    if find_columns is _find_weight_groups:
        headings = " and ".join(quote_text(header[column]) for column in columns)
        grid.notes.append(f"The rows were split into one table for each value of {headings}.")
    return list(_split_by_columns(grid, columns))


def _list_group_names(grid: Grid, columns: Sequence[int]) -> list[str]:
    """Return each line's values in `columns`. An empty cell repeats the value above it."""
    names, values = [], [""] * len(columns)
    for line in grid.lines:
        values = [
            line.cells[column] or value for column, value in zip(columns, values, strict=True)
        ]
        names.append(": ".join(filter(None, values)))
    return names


def _group_lines(grid: Grid, columns: Sequence[int]) -> dict[str, list[Line]]:
    groups: dict[str, list[Line]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for name, line in zip(_list_group_names(grid, columns), grid.lines, strict=True):
        groups[spellings.setdefault(get_name_key(name), name)].append(line)
    return groups


def _get_scope_columns(grid: Grid, candidates: list[int]) -> list[int]:
    return [
        column for column in candidates if _SCOPE_HEADING.fullmatch((grid.header or [])[column])
    ]


def _find_restart_columns(grid: Grid, candidates: list[int]) -> list[int]:
    """Return the columns whose value changes exactly where the numbering restarts."""
    ranges = parse_column_ranges(grid)
    restarts = [current.start < previous.start for previous, current in pairwise(ranges)]
    if len(ranges) != len(grid.lines) or not any(restarts) or not is_mostly_consecutive(ranges):
        return []
    for columns in (*([column] for column in candidates), _get_scope_columns(grid, candidates)):
        names = _list_group_names(grid, columns)
        changes = [previous != current for previous, current in pairwise(names)]
        if names[0] and changes == restarts and len(set(names)) == sum(restarts) + 1:
            return columns
    return []


def _find_weight_groups(grid: Grid, candidates: list[int]) -> list[int]:
    """Return the columns whose groups each sum to 100%, or else those that name a place or time."""
    weight_column = find_weight_column(grid)

    def is_sum_complete(lines: list[Line]) -> bool:
        total = _sum_weights(lines, weight_column)
        return abs(total - 100) <= 1 or (abs(total - 1) <= 0.01 and len(lines) > 1)

    scope_columns = _get_scope_columns(grid, candidates)
    roles = [classify_heading(heading) for heading in grid.header or []]
    first_result_column = roles.index(ColumnRole.RESULT) if ColumnRole.RESULT in roles else 2
    options = [
        [column for column in scope_columns if column < first_result_column],
        *([column] for column in scope_columns),
        scope_columns,
        *([column] for column in candidates),
    ]
    groupings = [
        (columns, list(groups.values()))
        for columns in options
        if "" not in (groups := _group_lines(grid, columns))
        and 1 < len(groups) <= len(grid.lines) * 2 / 3
        and len(columns) + bool(weight_column) < len(grid.header or []) - 1
    ]
    for columns, line_groups in groupings:
        if sum(map(is_sum_complete, line_groups)) * 2 > len(line_groups):
            return columns
    if is_sum_complete(grid.lines):
        return []
    # Unless weights show otherwise, a scope column names tables only if it precedes the results.
    for columns, line_groups in groupings:
        if set(columns) <= set(scope_columns) and (
            columns[0] < first_result_column
            or (
                weight_column
                and min(map(len, line_groups)) > 1
                and "level" not in (grid.header or [])[columns[0]].lower()
            )
        ):
            return columns
    # Under any other heading, a repeated value before the result and its weight is a scope too.
    return next(
        (
            columns
            for columns, line_groups in groupings
            if columns == [1]
            and weight_column
            and roles[1] is ColumnRole.UNKNOWN
            and ColumnRole.RESULT in roles
            and min(map(len, line_groups)) > 1
        ),
        [],
    )


def _split_by_columns(grid: Grid, columns: list[int]) -> Iterator[Grid]:
    groups = _group_lines(grid, columns)
    validate_table_count(len(groups))
    other_columns = [index for index in range(len(grid.header or [])) if index not in columns]
    for name, lines in groups.items():
        part = select_columns(
            replace(grid, name=name or grid.name, parent_heading=grid.name, lines=lines),
            other_columns,
        )
        if part.lines:
            yield part
            grid = replace(grid, notes=[], ignored_lines=[], aliases=[])
