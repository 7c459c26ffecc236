"""Inserting rows. Ids and parameters are prepared first, so that the write lock is held briefly."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import batched, chain, groupby
from typing import Any, NamedTuple

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.models import Field, Model
from django.utils import timezone

from encounters_app.services.statements import build_insert_sql, execute_many
from sessions_app.services.archive.references import decode_raw
from sessions_app.services.archive.specs import ModelSpec, Row

_SEQUENCE = "pg_get_serial_sequence(%s, 'id')"
# SQLite writes to the log's search index after every statement.
_ROWS_PER_STATEMENT = 200
# The database drivers take the values of these fields as they are.
_PLAIN_FIELDS = (
    models.BooleanField,
    models.CharField,
    models.ForeignKey,
    models.IntegerField,
    models.TextField,
)


class PreparedInsert(NamedTuple):
    sql: str
    parameters: list[tuple[Any, ...]]


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Return `count` ascending primary keys of `model` that the database will never assign."""
    if not count:
        return ()
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            last_id = _update_sqlite_sequence(table, "seq + %s", count)
            return range(last_id - count + 1, last_id + 1)
        cursor.execute(f"SELECT nextval({_SEQUENCE}) FROM generate_series(1, %s)", [table, count])
        return sorted(pk for (pk,) in cursor.fetchall())


def advance_sequence(model: type[Model], last_id: int) -> None:
    """Ensure that the database assigns `model` only primary keys above `last_id`."""
    table = model._meta.db_table
    if connection.vendor == "sqlite":
        _update_sqlite_sequence(table, "max(seq, %s)", last_id)
    elif reserve_ids(model, 1)[0] < last_id:
        connection.cursor().execute(f"SELECT setval({_SEQUENCE}, %s)", [table, last_id])


def get_default_value(column: Field[Any, Any]) -> Any:
    """Return the value of `column` for a row that omits it."""
    is_timestamp = getattr(column, "auto_now", False) or getattr(column, "auto_now_add", False)
    return timezone.now() if is_timestamp else column.get_default()


def prepare_inserts(spec: ModelSpec, rows: Iterable[Row]) -> list[PreparedInsert]:
    """Return the statements that insert `rows` of `spec` with their own ids."""
    columns = spec.columns
    converters = [
        (index, converter)
        for index, column in enumerate(columns)
        if (converter := _get_converter(column))
    ]

    def prepare_values(row: Row) -> list[Any]:
        values = [
            row[column.name] if column.name in row else get_default_value(column)
            for column in columns
        ]
        for index, convert in converters:
            if values[index] is not None:
                values[index] = convert(values[index])
        return values

    has_binary_column = any(isinstance(column, models.BinaryField) for column in columns)
    batch_size = 1 if has_binary_column else _ROWS_PER_STATEMENT
    batches = batched(map(prepare_values, rows), batch_size, strict=False)
    return [
        PreparedInsert(
            build_insert_sql(spec.model, [str(column.column) for column in columns], row_count),
            [tuple(chain.from_iterable(batch)) for batch in group],
        )
        for row_count, group in groupby(batches, len)
    ]


@transaction.atomic
def execute_inserts(inserts: Iterable[PreparedInsert]) -> None:
    """Run `inserts` in one transaction. Foreign keys are checked when that commits."""
    for insert in inserts:
        execute_many(insert.sql, insert.parameters)


def apply_on_delete(
    key: models.ForeignKey[Any, Any], rows: list[Row], live_ids: set[int]
) -> list[Row]:
    """Return `rows` as they would be had each target of `key` outside `live_ids` been deleted."""
    kept_rows = []
    for row in rows:
        if row.get(key.name) is None or row[key.name] in live_ids:
            kept_rows.append(row)
        elif key.null and key.remote_field.on_delete is not models.CASCADE:
            kept_rows.append(row | {key.name: None})
    return kept_rows


def _get_converter(column: Field[Any, Any]) -> Callable[[Any], Any] | None:
    """Return the function that makes a value of `column` a query parameter, if it needs one."""
    if isinstance(column, models.JSONField):
        return _encode_json
    if isinstance(column, _PLAIN_FIELDS):
        return None
    return partial(column.get_db_prep_save, connection=connections[DEFAULT_DB_ALIAS])


def _encode_json(value: Any) -> str | None:
    """Like the field, this stores JSON's null as NULL."""
    value = decode_raw(value)
    return None if value is None else msgspec.json.encode(value).decode()


@transaction.atomic
def _update_sqlite_sequence(table: str, expression: str, value: int) -> int:
    with connection.cursor() as cursor:
        # SQLite adds a table's row only at the first insertion.
        cursor.execute(
            "INSERT INTO sqlite_sequence SELECT %s, 0 "
            "WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = %s)",
            [table, table],
        )
        cursor.execute(
            f"UPDATE sqlite_sequence SET seq = {expression} WHERE name = %s", [value, table]
        )
        cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table])
        return int(cursor.fetchone()[0])
