"""CSV and TSV, from a file or from a spreadsheet's clipboard."""

import calendar
import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import Any

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.importers.grid import Grid, Line, build_line_error
from encounters_app.importers.limits import validate_dimensions
from encounters_app.importers.range_columns import RANGE_THEN_TEXT_PATTERN
from encounters_app.importers.ranges import parse_range

_LITERAL_KEYWORDS = "|".join(
    [*calendar.month_name[1:], "sept", *calendar.month_abbr[1:], "[ap]m", "e", "true", "false"]
)
# Text that needs a leading apostrophe, or a spreadsheet parses it as a formula, number or date.
FORMULA_ESCAPE_PATTERN = re.compile(
    rf"'*+(?:[=+\-@]|(?:[\d\W]++|(?i:{_LITERAL_KEYWORDS})(?![^\W\d]))++$)"
)


def read_delimited(
    text: str, delimiter: str, clean_cell: Callable[[str], str] = normalize_line
) -> Grid:
    """Return the grid of `text`, split at `delimiter`, with `clean_cell` applied to each cell."""
    try:
        return Grid(_read_lines(text, delimiter, clean_cell, is_quoted=True))
    except InputError:
        if delimiter != "\t":
            raise
        # Word processors and browsers copy cells without quoting them.
        return Grid(_read_lines(text, delimiter, clean_cell, is_quoted=False))


def _read_lines(
    text: str, delimiter: str, clean_cell: Callable[[str], str], *, is_quoted: bool
) -> list[Line]:
    quoting = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    records = split_records(text, delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    lines = []
    cell_count = 0
    for number, cells, _ in records:
        while cells and not cells[-1]:
            cells.pop()
        cell_count += len(cells)
        validate_dimensions(number, len(cells), cell_count)
        lines.append(Line(number, [unescape_cell(clean_cell(cell)) for cell in cells]))
    _split_undelimited_rows(lines)
    return lines


def _split_undelimited_rows(lines: list[Line]) -> None:
    """Split a cell such as “3 Bats”, typed without the delimiter, if it fills a gap in `lines`."""
    for index, line in enumerate(lines):
        match = len(line.cells) == 1 and RANGE_THEN_TEXT_PATTERN.fullmatch(line.cells[0])
        if not match or not (roll_range := parse_range(match[1])):
            continue
        previous, following = (
            parse_range(lines[other].get_cell(0)) if 0 <= other < len(lines) else None
            for other in (index - 1, index + 1)
        )
        if (
            roll_range.is_followed_by(following)
            if following
            else (previous and previous.is_followed_by(roll_range) and not match[2][0].islower())
        ):
            line.cells[:] = match.groups()


def split_records(
    text: str, delimiter: str, *, first_line_number: int = 1, error_cause: str = "", **dialect: Any
) -> Iterator[Line]:
    """Yield the raw cells of each record in `text`, with the number of its first line.

    Args:
        text: Delimited text with LF line endings. A quoted cell may span lines.
        delimiter: The character between cells.
        first_line_number: The number of the first line of `text` in its source.
        error_cause: Replaces the default description of a parse error.
        dialect: Formatting parameters for `csv.reader`.

    Raises:
        InputError: A cell exceeds the `csv` field size limit, or violates strict quoting.
    """
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, **dialect)
    number = first_line_number
    try:
        for cells in reader:
            yield Line(number, cells)
            number = first_line_number + reader.line_num
    except csv.Error as error:
        cause = (
            "a cell is too long"
            if "limit" in str(error)
            else "a quotation mark is not closed where its cell ends"
        )
        raise build_line_error(
            number, error_cause or f"{cause}, so this cannot be read as CSV."
        ) from error


def unescape_cell(cell: str) -> str:
    """Return `cell` without the leading apostrophe that escapes a formula, number or date."""
    return cell[1:] if cell.startswith("'") and FORMULA_ESCAPE_PATTERN.match(cell, 1) else cell
