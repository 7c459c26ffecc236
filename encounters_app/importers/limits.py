"""Size limits of one import."""

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import MAX_ROWS

MAX_BYTES = 5 * 2**20
MAX_TABLES = 500
MAX_LINES = 250_000
MAX_COLUMNS = 200
# Ten for each of `MAX_TOTAL_ROWS`. Counting cells rejects a wide sheet before its rows are built.
MAX_CELLS = 100_000
# Includes wrapped lines. Counting lines rejects an oversized list before it is parsed.
MAX_TABLE_LINES = 5 * MAX_ROWS


def validate_size(size: int, subject: str = "This") -> None:
    """Raise `InputError` about `subject` if `size` exceeds `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise InputError(f"{subject} is over the limit of {MAX_BYTES // 2**20} MB.")


def validate_table_count(count: int) -> None:
    """Raise `InputError` if `count` exceeds `MAX_TABLES`."""
    if count > MAX_TABLES:
        raise InputError(f"This holds more than {MAX_TABLES} tables, the limit for one import.")


def validate_grid_count(count: int) -> None:
    """Raise `InputError` if `count` exceeds twice `MAX_TABLES`, since not every grid is a table."""
    validate_table_count(count - MAX_TABLES)


def validate_dimensions(line_count: int, column_count: int = 0, cell_count: int = 0) -> None:
    """Raise `InputError` if `line_count`, `column_count` or `cell_count` exceeds its limit."""
    limits = (
        (line_count, MAX_LINES, "lines"),
        (column_count, MAX_COLUMNS, "columns"),
        (cell_count, MAX_CELLS, "cells"),
    )
    for count, maximum, unit in limits:
        if count > maximum:
            raise InputError(f"This has more than {maximum:,} {unit}, the limit for one import.")
