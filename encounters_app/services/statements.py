"""Bulk statements whose parameters are computed before the write lock is taken.

The ORM takes about ten times as long for each row, all of it inside the transaction.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

type Parameters = Iterable[tuple[Any, ...]]


def build_insert_sql(model: type[Model], columns: Sequence[str], row_count: int = 1) -> str:
    """Return an INSERT of `row_count` rows into `columns` of `model`, valid on both databases."""
    quote_name = connection.ops.quote_name
    names = ", ".join(map(quote_name, columns))
    placeholders = ", ".join(["%s"] * len(columns))
    values = ", ".join([f"({placeholders})"] * row_count)
    return f"INSERT INTO {quote_name(model._meta.db_table)} ({names}) VALUES {values}"


def insert_many(model: type[Model], columns: Sequence[str], parameters: Parameters) -> None:
    """Insert a row of `model` for each tuple of values of `columns` in `parameters`."""
    execute_many(build_insert_sql(model, columns), parameters)


def update_many(
    model: type[Model],
    columns: Sequence[str],
    parameters: Parameters,
    *,
    filter_columns: Sequence[str] = ("id",),
) -> None:
    """Update `model`. Each tuple in `parameters` has values of `columns`, then `filter_columns`."""
    assignments = ", ".join(map(_format_equality, columns))
    condition = " AND ".join(map(_format_equality, filter_columns))
    execute_many(f"UPDATE {model._meta.db_table} SET {assignments} WHERE {condition}", parameters)


def delete_many(model: type[Model], ids: Iterable[int], *, column: str = "id") -> None:
    """Delete the rows of `model` whose `column` is one of `ids`. No deletion cascades."""
    sql = f"DELETE FROM {model._meta.db_table} WHERE {_format_equality(column)}"
    execute_many(sql, ((pk,) for pk in ids))


def _format_equality(column: str) -> str:
    return f"{connection.ops.quote_name(column)} = %s"


def execute_many(sql: str, parameters: Parameters) -> None:
    """Run `sql` once for each tuple in `parameters`."""
    if parameter_list := list(parameters):
        with connection.cursor() as cursor:
            cursor.executemany(sql, parameter_list)
