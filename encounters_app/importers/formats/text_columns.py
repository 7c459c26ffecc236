"""Multi-column text, which is reordered if unambiguous and rejected otherwise."""

import re
from collections import Counter
from itertools import pairwise

from encounters_app.common.errors import InputError
from encounters_app.common.text import DASHES
from encounters_app.domain.drafts import MAX_ROW_LENGTH
from encounters_app.importers.formats.numbered_lists import NumberedItem
from encounters_app.importers.formats.sublists import can_introduce_sublist
from encounters_app.importers.formats.text_lines import TextLine
from encounters_app.importers.grid import Grid, Line, build_line_error, quote_text
from encounters_app.importers.headings import are_variant_labels, strip_dice
from encounters_app.importers.ranges import (
    RANGE_PATTERN,
    RollRange,
    are_consecutive,
    is_mostly_consecutive,
    parse_range,
)

_CELL = rf"(?:\d++(?:[{DASHES}]\d++)?+|[{DASHES}])"
_RANGE_BEFORE_TEXT = re.compile(rf"({_CELL}) ")
_RANGES_AFTER_TEXT = re.compile(rf" {_CELL} ({_CELL})$")
_INNER_RANGE = re.compile(rf"(?<=\s)\(?({RANGE_PATTERN})([.):]?)\s(?=\S)")
_MULTI_TABLE_HEADER = re.compile(r"\b(\w+) \d+\S* \1 \d|\bday night\b", re.IGNORECASE)
_RANGE_WITHIN_TEXT = re.compile(rf"\D {_CELL} ")
_ROW_TEXT_START = re.compile(r"[A-Z]|\d*d\d")
_DIE_LABEL = re.compile(r"(?:^|(?<= ))\d?d(?:\d++|%)(?= )", re.IGNORECASE)
_UNSEPARATED_RANGE = re.compile(rf"(\d{{1,4}}+)(?:[{DASHES}]\d++d\d|(?:[{DASHES}]\d++)?[A-Z][a-z])")
_SAMPLE_LINE_COUNT = 200

type _InnerRange = tuple[RollRange, re.Match[str]]


def resolve_text_columns(grid: Grid, items: list[NumberedItem], header: TextLine | None) -> None:
    """Split the lines of `grid`, parsed from `items` under `header`, into columns or rows.

    Raises:
        InputError: The text is a matrix or has interleaved tables.
    """
    if (
        header
        and len(header.aligned_cells) > 2
        and all(len(item.line.aligned_cells) == len(header.aligned_cells) for item in items)
    ):
        _split_aligned_columns(grid, items, header)
    elif _has_alternating_numbers(items) or (header and _MULTI_TABLE_HEADER.search(header.text)):
        raise _build_interleaved_error(grid)
    elif len(items) == 1:
        grid.lines = _split_inline_rows(grid.lines[0], items[0].roll_range)
    else:
        reject_text_matrix(grid)
        _split_two_column_lines(grid, items)
        if len(grid.lines) == len(items) and (
            _has_inner_table(grid, items)
            or _has_slash_columns(grid)
            or _has_second_die_column(grid, header)
        ):
            raise _build_interleaved_error(grid)
        if header and are_variant_labels(strip_dice(header.text).split()):
            grid.notes.append(
                f"If {quote_text(header.text)} heads several columns, each row holds them all. "
                "Copy one column at a time."
            )


def reject_side_by_side_headers(lines: list[TextLine]) -> None:
    """Raise `InputError` if one of `lines` heads several tables, as “d6 Cellar d8 Loft” does."""
    for index, line in enumerate(lines):
        if line.roll_range or len(line.aligned_cells) > 2 or not _DIE_LABEL.match(line.text):
            continue
        labels = {label.strip().casefold() for label in _DIE_LABEL.split(line.text)[1:]}
        rows = lines[index + 1 : index + 4]
        mixed_count = sum(
            bool(_RANGE_BEFORE_TEXT.match(row.text) and _RANGE_WITHIN_TEXT.search(row.text))
            for row in rows
        )
        if len(labels) > 1 and all(labels) and mixed_count > 1:
            raise _build_interleaved_error(Grid([line.to_line()]))


def reject_unseparated_cells(lines: list[TextLine]) -> None:
    """Raise `InputError` for `lines` such as “1Acolyte1d8”, whose cell boundaries were lost."""
    sample = lines[:_SAMPLE_LINE_COUNT]
    starts = [
        (int(match[1]), line.number)
        for line in sample
        if not line.roll_range and (match := _UNSEPARATED_RANGE.match(line.text))
    ]
    ascending_count = sum(previous[0] < current[0] for previous, current in pairwise(starts))
    if ascending_count * 2 >= len(starts) > sum(bool(line.roll_range) for line in sample):
        raise build_line_error(
            starts[0][1],
            "the ranges run into the text. Put a space after each, or import the saved page.",
        )


def _has_slash_columns(grid: Grid) -> bool:
    """Return whether “ / ” splits nearly all rows of `grid` into as many cells, over two."""
    counts = Counter(line.cells[1].count(" / ") for line in grid.lines[:_SAMPLE_LINE_COUNT])
    [(slash_count, row_count)] = counts.most_common(1)
    return slash_count > 1 and row_count > max(3, counts.total() * 0.8)


def _has_second_die_column(grid: Grid, header: TextLine | None) -> bool:
    """Return whether `header` names two dice and the first rows of `grid` have a second range."""
    return bool(
        header
        and len(_DIE_LABEL.findall(header.text)) > 1
        and all(_RANGE_WITHIN_TEXT.search(line.cells[1]) for line in grid.lines[:2])
    )


def _has_inner_table(grid: Grid, items: list[NumberedItem]) -> bool:
    """Return whether ranges within the rows' text count up like the rows of a shorter table."""
    runs: dict[int, list[RollRange]] = {}
    for line, item in zip(grid.lines[:_SAMPLE_LINE_COUNT], items, strict=False):
        if can_introduce_sublist(item.line) and any(row.roll_range for row in item.trailing_lines):
            continue
        for roll_range, match in _find_inner_ranges(line, items[0].line.separator):
            is_row_like = _ROW_TEXT_START.match(match.string, match.end())
            if is_row_like and (
                roll_range.low in runs or roll_range.low <= 2 or roll_range.low < roll_range.high
            ):
                runs[roll_range.high + 1] = [*runs.pop(roll_range.low, []), roll_range]
    return any(
        len(run) * 3 >= len(items)
        and len(run) > (2 if any(roll_range.low < roll_range.high for roll_range in run) else 3)
        for run in runs.values()
    )


def pair_ranges_with_results(items: list[NumberedItem]) -> Grid | None:
    """Return a grid if `items` list all ranges before all results, as PDFs may, or else None."""
    if (
        len(items) < 3
        or any(item.line.remainder for item in items)
        or any(item.trailing_lines for item in items[:-1])
    ):
        return None
    results = items[-1].trailing_lines
    results = results[1:] if results and results[0].is_header else results
    grid = Grid([Line(item.line.number, [item.line.range_text]) for item in items], header=["", ""])
    if len(results) != len(items):
        raise grid.build_error(
            grid.lines[0],
            f"{len(items)} ranges come first, then {len(results)} lines of text. "
            "Put each result beside its range.",
        )
    for line, result in zip(grid.lines, results, strict=True):
        line.cells.append(result.text)
    grid.notes.append("All the ranges came before the results, so they were paired in order.")
    return grid


def reject_text_matrix(grid: Grid) -> None:
    """Raise `InputError` if the result text of `grid` starts or ends with a column of ranges."""
    texts = [line.cells[1] for line in grid.lines]
    leading_ranges = [match[1] for text in texts if (match := _RANGE_BEFORE_TEXT.match(text))]
    trailing_ranges = [
        match[1] for text in texts if (match := _RANGES_AFTER_TEXT.search(text[-30:]))
    ]
    # In an unnumbered list, a range before the text is a creature count.
    for cells in (
        (leading_ranges, trailing_ranges) if grid.lines[0].cells[0] else (trailing_ranges,)
    ):
        ranges = list(filter(None, map(parse_range, cells)))
        if (
            len(cells) * 3 > len(texts) * 2
            and is_mostly_consecutive(ranges)
            and any(bounds.low < bounds.high for bounds in ranges)
        ):
            raise grid.build_error(
                grid.lines[0],
                "this is a matrix, with several ranges for each result. Keep one column of ranges.",
            )


def _split_aligned_columns(grid: Grid, items: list[NumberedItem], header: TextLine) -> None:
    grid.header = list(header.aligned_cells)
    for index, item in enumerate(items):
        cells = list(item.line.aligned_cells)
        cells[-1] += grid.lines[index].cells[1].removeprefix(item.line.remainder)
        grid.lines[index] = Line(item.line.number, cells)


def _build_interleaved_error(grid: Grid) -> InputError:
    return grid.build_error(
        grid.lines[0],
        "several tables or columns are side by side or interleaved line by line, "
        "and cannot be told apart. Copy one column at a time.",
    )


def _has_alternating_numbers(items: list[NumberedItem]) -> bool:
    """Return whether at least two of `items`, and at least a third, repeat a number."""
    lows = [item.roll_range.low for item in items]
    repeat_count = len(lows) - len(set(lows))
    if len(lows) > 3 and lows[0] == lows[1]:
        repeat_count = sum(
            previous.roll_range.high >= current.roll_range.low
            for previous, current in pairwise(items)
        )
    return repeat_count > 1 and repeat_count * 3 >= len(lows)


def _split_two_column_lines(grid: Grid, items: list[NumberedItem]) -> None:
    """Split lines that hold two rows of one table, and reject lines that hold two tables."""
    for start in _find_inner_ranges(grid.lines[0], items[0].line.separator)[:5]:
        chain = _collect_inner_sequence(start, grid, items)
        if len(chain) < max(2, len(items) - 1):
            continue
        second_ranges = [roll_range for roll_range, _ in chain]
        ranges = sorted(
            [item.roll_range for item in items] + second_ranges,
            key=lambda roll_range: roll_range.start,
        )
        is_row_like = bool(start[1][2]) or all(
            _ROW_TEXT_START.match(match.string, match.end()) for _, match in chain
        )
        if are_consecutive(ranges) and (is_row_like or len(chain) > 2):
            for line, (_, match) in zip(list(grid.lines), chain, strict=False):
                grid.lines.append(Line(line.number, [match[1], line.cells[1][match.end() :]]))
                line.cells[1] = line.cells[1][: match.start()].strip()
            if any(
                ranges[-1].is_followed_by(roll_range)
                for row in grid.lines
                for roll_range, _ in _find_inner_ranges(row, start[1][2])
            ):
                raise _build_interleaved_error(grid)  # There is a third column.
            grid.notes.append("Each line held two rows, as in a table printed in two columns.")
            return
        if (
            is_row_like
            and are_consecutive(second_ranges)
            and (len(chain) > 2 or second_ranges[0].low == items[0].roll_range.low)
        ):
            raise _build_interleaved_error(grid)


def _collect_inner_sequence(
    start: _InnerRange, grid: Grid, items: list[NumberedItem]
) -> list[_InnerRange]:
    """Return each line's inner range that follows the previous one or the line's own range."""
    chain = [start]
    for line, item in zip(grid.lines[1:], items[1:], strict=True):
        inner_ranges = _find_inner_ranges(line, item.line.separator)
        successors = [
            candidate
            for candidate in inner_ranges
            if chain[-1][0].is_followed_by(candidate[0])
            or item.roll_range.is_followed_by(candidate[0])
        ]
        if not successors:
            break
        chain.append(successors[0])
    return chain


def _find_inner_ranges(line: Line, separator: str) -> list[_InnerRange]:
    """Return the ranges inside the text of `line` that are followed by `separator`."""
    matches = _INNER_RANGE.finditer(line.cells[1][:MAX_ROW_LENGTH])
    return [
        (roll_range, match)
        for match in matches
        if match[2] == separator.strip("-") and (roll_range := parse_range(match[1]))
    ]


def _split_inline_rows(line: Line, roll_range: RollRange) -> list[Line]:
    text, range_text, position = line.cells[1], line.cells[0], 0
    lines = []
    for match in _INNER_RANGE.finditer(text):
        if (inner_range := parse_range(match[1])) and roll_range.is_followed_by(inner_range):
            lines.append(
                Line(line.number, [range_text, text[position : match.start()].strip(" ,;")])
            )
            roll_range, range_text, position = inner_range, match[1], match.end()
    return [*lines, Line(line.number, [range_text, text[position:]])] if len(lines) > 1 else [line]
