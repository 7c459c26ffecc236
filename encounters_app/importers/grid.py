"""The intermediate representation that every file format is parsed into."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import MAX_ROWS
from encounters_app.domain.tables import format_range
from encounters_app.importers.readings import Reading

_MAX_EXCERPT_COUNT = 12


class Line(NamedTuple):
    """One row of cells, with its 1-based line `number` in the source."""

    number: int
    cells: list[str]
    is_header: bool = False

    @property
    def nonempty_cells(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def get_cell(self, column: int) -> str:
        """Return the cell at index `column`, or an empty string past the end of the line."""
        return self.cells[column] if column < len(self.cells) else ""


@dataclass
class Grid:
    """Lines of cells that may contain one or more tables."""

    lines: list[Line]
    name: str = ""
    # The enclosing heading, which disambiguates tables with the same name.
    parent_heading: str = ""
    # Text such as “Roll a d8”, which may declare the die.
    preceding_text: str = ""
    # Block ids by which links in the same file refer to this grid.
    aliases: list[str] = field(default_factory=list)
    # Set by a format that guarantees that `lines` are the rows of exactly one table.
    header: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    ignored_lines: list[Line] = field(default_factory=list)
    # The term for a line in error messages and notes.
    line_label: str = "Line"
    # The column heading that is appended to `name`, for a table split from a matrix.
    name_suffix: str = ""
    # Whether this is one table, with any ranges in the first column, so no layout is detected.
    is_normalized: bool = False
    # The number of the last source line, if the last row spans several.
    last_line_number: int = 0
    # A reading whose score was close to that of the reading used.
    alternative_reading: Reading | None = None

    def build_error(self, line: Line, cause: str) -> InputError:
        """Return an `InputError` that reports `cause` at `line`."""
        return build_line_error(line.number, cause, self.line_label)

    def build_row_limit_error(self, line: Line) -> InputError:
        """Return the `InputError` for a table that exceeds `MAX_ROWS` at `line`."""
        return build_row_limit_error(line.number, self.line_label)


def build_line_error(line_number: int, cause: str, line_label: str = "Line") -> InputError:
    """Return an `InputError` that reports `cause` after `line_label` and `line_number`."""
    return InputError(f"{line_label} {line_number}: {cause}")


def build_row_limit_error(line_number: int, line_label: str = "Line") -> InputError:
    """Return the `InputError` for a table that exceeds `MAX_ROWS` at `line_number`."""
    cause = f"a table can have {MAX_ROWS:,} rows at most. Split it in two."
    return build_line_error(line_number, cause, line_label)


def quote_text(text: str, max_length: int = 40) -> str:
    """Return `text` in quotation marks, truncated to `max_length` characters."""
    return f"“{text[:max_length]}…”" if len(text) > max_length else f"“{text}”"


def format_line_references(lines: Sequence[Line], line_label: str = "Line") -> str:
    """Return the number and an excerpt of each of `lines`, prefixed with `line_label`."""
    label = line_label[0].lower() + line_label[1:]
    references = ", ".join(
        f"{label} {line.number} {quote_text(' '.join(line.nonempty_cells))}"
        for line in lines[:_MAX_EXCERPT_COUNT]
    )
    if other_lines := lines[_MAX_EXCERPT_COUNT:]:
        numbers = format_range(other_lines[0].number, other_lines[-1].number)
        return f"{references} and {len(other_lines):,} more ({numbers})"
    return references
