"""Splitting of a grid into sections at its header rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from encounters_app.common.text import DASHES
from encounters_app.domain.drafts import MAX_ROWS
from encounters_app.importers.grid import Grid, Line
from encounters_app.importers.headings import ColumnRole, are_variant_labels, classify_heading
from encounters_app.importers.limits import MAX_TABLE_LINES, validate_dimensions
from encounters_app.importers.ranges import RollRange, find_dice, is_mostly_consecutive, parse_range

type Section = tuple[Grid, list[Line]]


def split_at_headers(grid: Grid) -> Iterator[Section]:
    """Yield each section of `grid` that has one header, with the lines above that header."""
    lines = [line for line in grid.lines if any(line.cells)]
    if grid.header is not None:
        yield replace(grid, lines=lines), []
        return
    part, lines_above = replace(grid, lines=[], header=[]), list[Line]()
    header: Line | None = None
    last_range: RollRange | None = None
    ascending_count = 0
    _validate_line_count(grid, lines)
    for index, line in enumerate(lines):
        next_lines = lines[index + 1 : index + 4]
        if not _is_header(line, next_lines, last_range, is_first=header is None):
            part.lines.append(line)
            if roll_range := _parse_leading_range(line):
                ascending_count = (
                    ascending_count + 1 if last_range and roll_range.start > last_range.start else 1
                )
                last_range = roll_range
            if ascending_count > MAX_ROWS:
                raise grid.build_row_limit_error(line)
            continue
        next_range = next_lines and _parse_leading_range(next_lines[0])
        if (
            header
            and last_range
            and next_range
            and line.cells == header.cells
            and next_range.start > last_range.high
        ):
            continue  # The header is repeated at the top of a page.
        title_lines = pop_titles(part.lines, should_pop_all=not (header or last_range))
        if part.lines:
            yield part, lines_above
            part, lines_above = (
                replace(part, lines=[], notes=[], ignored_lines=[], aliases=[]),
                title_lines,
            )
        else:
            lines_above += [header, *title_lines] if header else title_lines
        part.header, header, last_range = line.cells, line, None
    if not header and last_range:
        first_row_index = next(
            index for index, line in enumerate(part.lines) if _parse_leading_range(line)
        )
        if first_row_index < 4 and all(
            len(line.nonempty_cells) == 1 for line in part.lines[:first_row_index]
        ):
            ranges = [
                roll_range for line in part.lines if (roll_range := _parse_leading_range(line))
            ]
            if is_mostly_consecutive(ranges):
                lines_above, part.lines = part.lines[:first_row_index], part.lines[first_row_index:]
    elif not header and len(part.lines) > 3:
        widths = [len(line.nonempty_cells) for line in part.lines]
        if widths[0] == 1 and min(widths[1:]) > 1:
            lines_above, part.lines = part.lines[:1], part.lines[1:]
    if part.lines:
        yield part, lines_above


def _validate_line_count(grid: Grid, lines: list[Line]) -> None:
    """Reject over `MAX_TABLE_LINES` lines unless they show evidence of several tables."""
    sample = lines[:MAX_TABLE_LINES]
    if len(lines) == len(sample) or any(
        classify_heading(cell) is ColumnRole.TABLE for line in sample[:9] for cell in line.cells
    ):
        return
    for column in range(3):
        starts = [
            roll_range.start
            for line in sample
            if (roll_range := parse_range(line.get_cell(column)))
        ]
        if starts != sorted(starts):
            return
    if not any(
        classify_heading(line.nonempty_cells[0]) is ColumnRole.RESULT for line in sample[9:]
    ):
        raise grid.build_row_limit_error(lines[MAX_ROWS])


def pop_titles(lines: list[Line], *, should_pop_all: bool = False) -> list[Line]:
    """Remove and return the trailing `lines` that belong to the next table.

    With `should_pop_all`, a list of fewer than 10 lines is removed entirely.
    """
    start = 0 if should_pop_all and len(lines) < 10 else len(lines)
    is_numbered = bool(lines and _parse_leading_range(lines[0]))
    while start > 1 and not _parse_leading_range(line := lines[start - 1]):
        is_after_gap = line.number > lines[start - 2].number + 1
        if not (is_after_gap or (is_numbered and len(line.nonempty_cells) == 1)):
            break
        start -= 1
        if is_after_gap:
            break
    title_lines, lines[start:] = lines[start:], []
    return title_lines


def normalize_width(grid: Grid, lines_above: list[Line]) -> Section:
    """Return `grid` and `lines_above` padded to one width, without the empty columns."""
    header = Line(0, grid.header or [])
    used_columns = sorted(
        {index for line in (header, *grid.lines) for index, cell in enumerate(line.cells) if cell}
    )
    validate_dimensions(len(grid.lines), len(used_columns), len(used_columns) * len(grid.lines))
    # A title above an empty column moves to the next retained column.
    bounds = list(zip([-1, *used_columns], [*used_columns[:-1], None], strict=False))
    title_lines = [
        Line(
            line.number,
            [
                " ".join(
                    filter(
                        None,
                        line.cells[previous + 1 : None if last_column is None else last_column + 1],
                    )
                )
                for previous, last_column in bounds
            ],
        )
        for line in lines_above
    ]
    return select_columns(grid, used_columns), title_lines


def select_columns(grid: Grid, columns: Sequence[int]) -> Grid:
    """Return a copy of `grid` with only `columns`, without the lines that become empty."""
    header = Line(0, grid.header or [])
    lines = [Line(line.number, [line.get_cell(index) for index in columns]) for line in grid.lines]
    return replace(
        grid,
        header=[header.get_cell(index) for index in columns],
        lines=[line for line in lines if any(line.cells)],
        notes=list(grid.notes),
        ignored_lines=list(grid.ignored_lines),
    )


def _parse_leading_range(line: Line) -> RollRange | None:
    return parse_range(next(filter(None, line.cells)))


def _is_header(
    line: Line, next_lines: list[Line], last_range: RollRange | None, *, is_first: bool
) -> bool:
    if _parse_leading_range(line):
        return False
    if line.is_header:
        return True

    cells = line.nonempty_cells
    first_column = line.cells.index(cells[0])
    roles = [classify_heading(cell) for cell in cells]
    if roles[0] is ColumnRole.ROLL and (
        (next_lines and parse_range(next_lines[0].get_cell(first_column)))
        or (is_first and ColumnRole.RESULT in roles)
    ):
        return True
    if any(map(parse_range, cells)) or not cells[0].strip(DASHES):
        return False
    known_heading_count = sum(
        role is not ColumnRole.UNKNOWN and not find_dice(cell)
        for role, cell in zip(roles, cells, strict=True)
    )
    if known_heading_count >= 2 or (
        known_heading_count
        and is_first
        and not last_range
        and (len(cells) > 1 or roles[0] is ColumnRole.RESULT)
    ):
        return True
    if is_first and not last_range and are_variant_labels(cells):
        return True
    if not next_lines or len(cells) < 2 or (cells[0][0].isdecimal() and not find_dice(cells[0])):
        return False
    if next_range := _parse_leading_range(next_lines[0]):
        return next_range.start < last_range.start if last_range else is_first
    columns = (
        [parse_range(next_line.get_cell(index)) for next_line in next_lines]
        for index in range(len(line.cells))
    )
    if cells[0] == next_lines[0].get_cell(first_column):
        return False
    # A word above a column of numbers is its heading.
    return (
        is_first
        and not last_range
        and any(
            all(ranges)
            and (
                is_mostly_consecutive(list(filter(None, ranges)))
                or (len(ranges) > 2 and cell[:1].isupper() and not find_dice(cell))
            )
            for cell, ranges in zip(line.cells, columns, strict=True)
        )
    )
