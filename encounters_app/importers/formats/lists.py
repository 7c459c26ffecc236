"""Conversion of numbered, bulleted and unmarked lists to grids."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from encounters_app.importers.formats.numbered_lists import NumberedItem
from encounters_app.importers.formats.text_columns import (
    pair_ranges_with_results,
    reject_text_matrix,
    resolve_text_columns,
)
from encounters_app.importers.formats.text_lines import TextLine
from encounters_app.importers.grid import Grid, Line, format_line_references
from encounters_app.importers.headings import ColumnRole, classify_heading, strip_dice
from encounters_app.importers.ranges import (
    RANGE_PATTERN,
    is_mostly_consecutive,
    parse_range,
)
from encounters_app.importers.readings import Reading

_PERCENTAGE_FIRST = re.compile(r"(?P<odds>[\d.]++) ?%[ :–-]++(?P<text>.+)")
_PERCENTAGE_LAST = re.compile(r"(?P<text>.*?[^ :–-])[ :–-]{1,3}\(?(?P<odds>[\d.]{1,6}+) ?%\)?")
_RANGE_LAST = re.compile(rf"(?P<text>.*?[^ :.])[ :.]{{1,3}}\(?(?P<odds>{RANGE_PATTERN})\)?")


def build_numbered_grid(
    items: list[NumberedItem], header: TextLine | None, reading: Reading
) -> Grid:
    """Return a grid with one line for each of `items`, and headings parsed from `header`.

    Columns within the text are detected unless `reading` is `NUMBERED`.
    """
    if paired_grid := pair_ranges_with_results(items):
        return replace(paired_grid, header=_split_header(header))
    grid = Grid([], header=_split_header(header))
    joined_lines: list[Line] = []
    for item in items:
        continuation_lines = _collect_continuation_lines(
            item, header, grid, is_last=item is items[-1]
        )
        # A capitalized continuation line may be a page footer, so it is reported in a note.
        is_detached = (
            bool(continuation_lines)
            and continuation_lines[0].is_after_blank
            and bool(items[0].line.remainder)
        )
        ambiguous_lines = (
            continuation_lines if item.line.remainder or is_detached else continuation_lines[1:]
        )
        joined_lines += [
            line.to_line()
            for line in ambiguous_lines
            if not (line.is_continuation or line.indent > item.line.indent)
        ]
        grid.lines.append(
            Line(
                item.line.number,
                [item.line.range_text, _join_lines(item.line.remainder, continuation_lines)],
            )
        )
        grid.last_line_number = max((line.number for line in continuation_lines), default=0)
    if joined_lines:
        grid.notes.append(
            f"Read as the rest of the row above: {format_line_references(joined_lines)}."
        )
    if len(items) > 1 and all(
        item.line.range_text == "1" and item.line.separator for item in items
    ):
        for number, line in enumerate(grid.lines, start=1):
            line.cells[0] = str(number)  # Markdown numbers such a list automatically.
    elif reading is not Reading.NUMBERED:
        resolve_text_columns(grid, items, header)
    return grid


def _split_header(header: TextLine | None) -> list[str]:
    """Return the range and result headings. In “d8 Forest folk”, the latter is “Forest folk”."""
    if not header:
        return ["", ""]
    result_heading = " ".join(dict.fromkeys(strip_dice(header.text).strip(": ").split()))
    return [
        header.text,
        ""
        if result_heading.lower().startswith("roll")
        or classify_heading(result_heading) is not ColumnRole.UNKNOWN
        else result_heading,
    ]


def _collect_continuation_lines(
    item: NumberedItem, header: TextLine | None, grid: Grid, *, is_last: bool
) -> list[TextLine]:
    continuation_lines: list[TextLine] = []
    has_gap = has_annotation = False
    # A row that is a paragraph of its own may have further paragraphs.
    is_paragraph = item.line.is_after_blank and (
        not item.line.remainder or item.line.text.endswith((".", ":"))
    )
    header_flags = [bool(header and line.text == header.text) for line in item.trailing_lines]
    for index, line in enumerate(item.trailing_lines):
        if header_flags[index]:
            continue
        is_required = not (item.line.remainder or continuation_lines)
        is_footer = line.is_header_or_footer or (
            any(header_flags[index : index + 3]) and not line.is_continuation
        )
        # The lines after a footnote continue that footnote.
        has_annotation = has_annotation or (
            line.is_annotation
            and line.indent <= item.line.indent
            and not is_required
            and (is_last or line.is_footnote or line.is_description)
            and (is_last or not line.text.lower().startswith("note"))
        )
        has_gap = has_gap or line.is_after_blank
        is_attached = (
            not has_gap
            or line.indent > item.line.indent + 1
            or (line.is_continuation and not is_last)
            or (is_paragraph and not is_last and line.text.endswith((".", "]", ")")))
        )
        if is_required or (is_attached and not is_footer and not has_annotation):
            continuation_lines.append(line)
        else:
            grid.ignored_lines.append(line.to_line())
    return continuation_lines


def _join_lines(first_text: str, continuation_lines: list[TextLine]) -> str:
    fragments = [first_text]
    for line in continuation_lines:
        if fragments[-1].endswith("-") and fragments[-1][-2:-1].isalpha() and line.is_continuation:
            fragments.append(line.text)  # Keep the hyphen, which may be part of the word.
        else:
            fragments.append(
                f"{'; ' if line.is_bullet and fragments[-1][-1:].isalnum() else ' '}{line.text}"
            )
    return "".join(fragments).strip()


def group_bullet_lines(lines: list[TextLine]) -> Iterator[tuple[bool, list[TextLine]]]:
    """Return consecutive groups of `lines`, each with whether it is a bulleted list."""
    is_inside_list = False

    def is_list_line(line: TextLine) -> bool:
        nonlocal is_inside_list
        is_inside_list = line.is_bullet or (
            is_inside_list
            and (line.indent > 1 or (line.is_continuation and not line.is_after_blank))
        )
        return is_inside_list

    return ((is_list, list(group)) for is_list, group in groupby(lines, is_list_line))


def build_unnumbered_grid(lines: list[TextLine], reading: Reading) -> Grid:
    """Return a grid of `lines`. Unless `reading` is `LINES`, nested bullets join their rows."""
    if reading is Reading.LINES:
        return Grid(
            [Line(line.number, ["", line.text]) for line in lines],
            header=["", ""],
            is_normalized=True,
        )
    rows: list[list[TextLine]] = []
    for line in lines:
        if (
            rows
            and lines[0].is_bullet
            and (not line.is_bullet or line.indent > lines[0].indent + 1)
        ):
            rows[-1].append(line)
        else:
            rows.append([line])
    grid = Grid(
        [Line(row[0].number, ["", _join_lines(row[0].text, row[1:])]) for row in rows],
        header=["", ""],
        last_line_number=lines[-1].number,
    )
    reject_text_matrix(grid)
    _extract_odds_column(grid)
    grid.is_normalized = grid.header == ["", ""] and not grid.lines[0].cells[0]
    return grid


def _extract_odds_column(grid: Grid) -> None:
    """Move a percentage or a trailing range that every line of `grid` has to its own column."""
    texts = [line.cells[1] for line in grid.lines]
    percentage_matches = [
        _PERCENTAGE_FIRST.fullmatch(text) or _PERCENTAGE_LAST.fullmatch(text) for text in texts
    ]
    range_matches = [match for text in texts if (match := _RANGE_LAST.fullmatch(text))]
    ranges = [roll_range for match in range_matches if (roll_range := parse_range(match["odds"]))]
    if all(percentage_matches):
        grid.header = ["", "", "Weight"]
        for line, match in zip(grid.lines, filter(None, percentage_matches), strict=True):
            line.cells[1:] = match["text"], match["odds"]
    elif (
        len(ranges) == len(texts)
        and is_mostly_consecutive(ranges)
        and any(bounds.low < bounds.high for bounds in ranges)
    ):
        for line, match in zip(grid.lines, range_matches, strict=True):
            line.cells[:] = match["odds"], match["text"]
