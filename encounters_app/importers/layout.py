"""Detection of the tables in a grid, whether side by side or stacked."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from encounters_app.domain.drafts import MAX_NAME_LENGTH, MAX_ROWS
from encounters_app.importers.formats.text_lines import TextLine
from encounters_app.importers.grid import Grid, Line, quote_text
from encounters_app.importers.grouping import label_percentage_column, split_by_group
from encounters_app.importers.headings import ColumnRole, classify_heading
from encounters_app.importers.limits import validate_table_count
from encounters_app.importers.matrices import split_matrix
from encounters_app.importers.range_columns import (
    build_matrix_error,
    find_range_columns,
    is_index_column,
    normalize_range_column,
    parse_column_ranges,
    reject_matrix,
    transpose_if_horizontal,
)
from encounters_app.importers.ranges import find_dice, is_mostly_consecutive, parse_range
from encounters_app.importers.sections import (
    normalize_width,
    pop_titles,
    select_columns,
    split_at_headers,
)


def find_tables(grids: Iterable[Grid]) -> list[Grid]:
    """Return one grid for each table in `grids`, with its ranges, if any, in the first column."""
    tables: list[Grid] = []
    unused_lines: list[Line] = []
    for grid in grids:
        source_lines, ignored_lines = list(grid.lines), list(grid.ignored_lines)
        candidates = []
        for candidate in [grid] if grid.is_normalized else _split_grid(grid):
            candidates.append(candidate)
            previous = next(
                (
                    table
                    for table in reversed(tables)
                    if table.name_suffix == candidate.name_suffix or not candidate.name_suffix
                ),
                None,
            )
            if previous and _is_continuation(previous, candidate):
                _append_grid(previous, candidate)
            else:
                tables.append(candidate)
            validate_table_count(len(tables))
        unused_lines += _find_unused_lines(source_lines, candidates)
        if not candidates:
            unused_lines += ignored_lines
            unused_lines += [
                Line(line.number, [grid.name]) for line in source_lines[:1] if grid.name
            ]
    if tables:
        tables[-1].ignored_lines = [*tables[-1].ignored_lines, *unused_lines]
    return tables


def _find_unused_lines(lines: list[Line], tables: list[Grid]) -> list[Line]:
    """Return those of `lines` that are in no row, header, name or warning of `tables`."""
    numbers = {line.number for table in tables for line in (*table.lines, *table.ignored_lines)}
    labels = {
        label.removesuffix(":")
        for table in tables
        for label in (table.name, table.parent_heading, table.name_suffix, *(table.header or []))
    }
    return [
        line
        for line in lines
        if line.number not in numbers
        and any(line.cells)
        and labels.isdisjoint(cell.removesuffix(":") for cell in line.nonempty_cells)
        and classify_heading(line.nonempty_cells[0]) not in (ColumnRole.ROLL, ColumnRole.RESULT)
        and not (line.is_header and tables)
    ]


def _split_grid(grid: Grid) -> Iterator[Grid]:
    for section, lines_above in split_at_headers(grid):
        if section.lines:
            for column_group in _split_horizontally(*normalize_width(section, lines_above)):
                is_single_table = grid.header is not None or bool(column_group.name_suffix)
                yield from _split_vertically(column_group, is_single_table=is_single_table)


def _split_horizontally(grid: Grid, lines_above: list[Line]) -> Iterator[Grid]:
    if matrix_tables := split_matrix(grid):
        for table in matrix_tables:
            yield _apply_title(table, lines_above)
        return
    label_percentage_column(grid)
    grid = normalize_range_column(transpose_if_horizontal(grid))
    header = grid.header or []
    range_columns = find_range_columns(grid)
    reject_matrix(grid, range_columns)
    if len(range_columns) < 2:
        other_columns = [
            index
            for index in range(len(header))
            if index not in range_columns and not is_index_column(grid, index, range_columns)
        ]
        # An unnumbered table gets an empty first column.
        yield _apply_title(
            select_columns(grid, [*(range_columns or [len(header)]), *other_columns]), lines_above
        )
        return
    if range_columns[0] or any(
        right - left < 2 for left, right in pairwise([*range_columns, len(header)])
    ):
        raise build_matrix_error(grid, "ranges in several columns for one result")
    if _has_nested_roll(grid, range_columns[1]):
        raise build_matrix_error(grid, "a second roll within each row")
    for start, stop in pairwise([*range_columns, len(header)]):
        part = select_columns(grid, range(start, stop))
        if start:
            part.notes, part.ignored_lines, part.aliases = [], [], []
        title_lines = [Line(line.number, line.cells[start:stop]) for line in lines_above]
        if part.lines:
            yield _apply_title(part, [line for line in title_lines if any(line.cells)])


def _has_nested_roll(grid: Grid, column: int) -> bool:
    """Return whether the numbers in `column` restart under each range of the first column."""
    inner_starts = [roll_range.start for roll_range in parse_column_ranges(grid, column)]
    outer_cells = [line.cells[0] for line in grid.lines]
    has_merged_cells = any(
        current and previous in ("", current) for previous, current in pairwise(outer_cells)
    )
    return has_merged_cells and inner_starts != sorted(inner_starts)


def _apply_title(grid: Grid, lines_above: list[Line]) -> Grid:
    """Name `grid` after the first single-cell line in `lines_above`, and return it."""
    title = next(
        (
            line
            for line in lines_above
            if len(set(line.nonempty_cells)) == 1
            and len(line.nonempty_cells[0]) <= MAX_NAME_LENGTH
            and not TextLine(line.number, line.nonempty_cells[0]).is_annotation
        ),
        None,
    )
    if title:
        grid.parent_heading, grid.name = (
            grid.name or grid.parent_heading,
            title.nonempty_cells[0].removesuffix(":"),
        )
    grid.preceding_text = " ".join(
        [grid.preceding_text, *(" ".join(line.nonempty_cells) for line in lines_above)]
    )
    grid.ignored_lines = [*grid.ignored_lines, *(line for line in lines_above if line is not title)]
    return grid


def _split_vertically(grid: Grid, *, is_single_table: bool) -> Iterator[Grid]:
    """Split tables that share a header, by a Table column or where the numbering restarts."""
    if groups := split_by_group(grid, is_single_table=is_single_table):
        yield from groups
        return
    ranges = parse_column_ranges(grid)
    if is_single_table or not ranges or not is_mostly_consecutive(ranges):
        yield grid
        return
    part, last_range = replace(grid, lines=[]), None
    remaining_ranges = iter(ranges[1:])
    for line in grid.lines:
        roll_range = parse_range(line.cells[0])
        next_range = next(remaining_ranges, None) if roll_range else None
        is_resumed = last_range and next_range and last_range.is_followed_by(next_range)
        if (
            roll_range
            and last_range
            and roll_range.start <= ranges[0].low < last_range.start
            and not is_resumed
        ):
            title_lines = pop_titles(part.lines)
            yield part
            part = _apply_title(
                replace(grid, lines=[], notes=[], ignored_lines=[], aliases=[]), title_lines
            )
            if not title_lines:
                part.notes.append(
                    f"{grid.line_label} {line.number}: the numbers start again, as in a new table."
                )
        part.lines.append(line)
        last_range = roll_range or last_range
    yield part


def _is_continuation(first: Grid, second: Grid) -> bool:
    """Return whether `second` continues `first` from the next column or page."""
    first_header, second_header = first.header or [], second.header or []
    if len(first_header) != len(second_header) or first.line_label != second.line_label:
        return False
    if any(
        second_heading and first_heading.casefold() != second_heading.casefold()
        for first_heading, second_heading in zip(first_header, second_header, strict=True)
    ):
        return False
    second_ranges = parse_column_ranges(second)
    if not second_ranges or (second_ranges[0].zero_alias and len(second_ranges) > 1):
        return False
    last_range = parse_range(first.lines[-1].cells[0])
    if last_range and last_range.zero_alias and len(first.lines) > 1:
        return False  # The first table ends on “00”.
    if last_range and last_range.is_followed_by(second_ranges[0]):
        return True
    if not (first_ranges := parse_column_ranges(first)):
        return False
    if max(first_ranges, key=lambda roll_range: roll_range.high).is_followed_by(second_ranges[0]):
        return True
    first_lows = {roll_range.low for roll_range in first_ranges}
    return (
        second_ranges[0].start > first_ranges[0].start
        and first_lows.isdisjoint(roll_range.low for roll_range in second_ranges)
        and second.name in ("", first.name)
        and (
            is_mostly_consecutive(sorted(first_ranges + second_ranges))
            or bool(find_dice(first_header[0]))
        )
    )


def _append_grid(target: Grid, continuation: Grid) -> None:
    target.lines += continuation.lines
    if len(target.lines) > MAX_ROWS and len(parse_column_ranges(target)) > MAX_ROWS:
        raise target.build_row_limit_error(continuation.lines[-1])
    target.notes += continuation.notes
    target.ignored_lines += continuation.ignored_lines
    target.aliases += continuation.aliases
    if continuation.name not in ("", target.name):
        target.notes.append(
            f"{quote_text(continuation.name)} carries on the numbering, "
            "so it was read as part of this table."
        )
