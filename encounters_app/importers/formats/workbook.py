"""Excel workbooks, streamed so that memory use does not depend on a sheet's dimensions."""

import io
import warnings
from collections.abc import Callable, Iterator
from datetime import date
from zipfile import ZipFile

lazy import openpyxl

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.importers.formats.delimited import unescape_cell
from encounters_app.importers.grid import Grid, Line
from encounters_app.importers.limits import (
    validate_dimensions,
    validate_size,
    validate_table_count,
)

# Includes blank cells, of which a sheet with a formatted column has over a million.
_MAX_SCANNED_CELLS = 2_000_000


def read_workbook(data: bytes, clean_cell: Callable[[str], str] = normalize_line) -> Iterator[Grid]:
    """Return a grid for each sheet of the xlsx `data`, with `clean_cell` applied to its text.

    Raises:
        InputError: `data` is damaged or exceeds a limit.
    """
    try:
        _validate_archive(data)
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns about unsupported styles.
            return iter(list(_read_sheets(data, clean_cell)))
    except InputError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl share no error class.
        raise InputError(
            "This xlsx file is damaged. Open it and save it again, or as CSV."
        ) from error


def _validate_archive(data: bytes) -> None:
    with ZipFile(io.BytesIO(data)) as archive:
        validate_size(sum(member.file_size for member in archive.infolist()), "Unpacked, this file")
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise InputError(
                "This is not an xlsx workbook. Save it as xlsx or CSV, or paste the table."
            )
        for member in archive.infolist():
            with archive.open(member) as part:
                # Expat permits entity expansion to 100 times the size that was just validated.
                if b"<!ENTITY" in part.read(member.file_size).replace(b"\x00", b""):
                    raise InputError("This xlsx file holds XML that no spreadsheet writes.")
            if member.filename.endswith("workbook.xml"):
                validate_table_count(archive.read(member).count(b"sheetId"))


def _read_sheets(data: bytes, clean_cell: Callable[[str], str]) -> Iterator[Grid]:
    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    cell_count = character_count = 0
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()
        title = normalize_line(sheet.title)
        has_default_title = title.rstrip("0123456789 ") in ("Sheet", "Feuil", "Tabelle", "Hoja")
        grid = Grid([], name="" if has_default_title else title, line_label=f"Sheet “{title}”, row")
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            if (cell_count := cell_count + len(values) + 1) > _MAX_SCANNED_CELLS:
                validate_dimensions(0, 0, cell_count)
            if values and (
                used_columns := [index for index, value in enumerate(values) if value is not None]
            ):
                validate_dimensions(number, used_columns[-1] + 1)
                grid.lines.append(
                    Line(
                        number,
                        [
                            _format_cell(value, clean_cell)
                            for value in values[: used_columns[-1] + 1]
                        ],
                    )
                )
                # Many cells can reference one shared string, which the archive stores once.
                character_count += sum(map(len, grid.lines[-1].cells))
                validate_size(character_count, "Unpacked, this file")
        yield grid


def _format_cell(value: object, clean_cell: Callable[[str], str]) -> str:
    if isinstance(value, date):
        return f"{value.year}-{value.month:02}-{value.day:02}"
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else unescape_cell(clean_cell(str(value)))
