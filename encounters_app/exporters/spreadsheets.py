"""CSV for spreadsheets, in which no text is read as a formula, number or date."""

import csv
import io
import re
from collections.abc import Iterable

from encounters_app.importers.formats.delimited import FORMULA_ESCAPE_PATTERN


def format_csv(rows: Iterable[Iterable[object]]) -> str:
    """Return `rows` as CSV. The caller applies `escape_cell` to each cell of text."""
    output = io.StringIO()
    output.write("\ufeff")  # Without a BOM, Excel decodes the file with the system code page.
    csv.writer(output).writerows(rows)
    return output.getvalue()


def escape_cell(cell: str) -> str:
    """Return `cell`, with a leading apostrophe if a spreadsheet would not read it as text."""
    return (
        f"'{cell}"
        if FORMULA_ESCAPE_PATTERN.match(cell) and not re.fullmatch("[0-6]", cell)
        else cell
    )
