"""Opening a second database, and copying every row between SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import batched
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model
from django.db.utils import ConnectionHandler

from crawl_site.database.config import build_sqlite_config
from encounters_app.services.statements import build_insert_sql

_BATCH_SIZE = 1000


@contextmanager
def connect_to_sqlite_file(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """Yield a Django connection to the file at `path`, registered for this thread only."""
    alias = "backup"
    config: dict[str, Any] = build_sqlite_config(path) | {"OPTIONS": {}}
    connections[alias] = database = ConnectionHandler({"default": {}, alias: config})[alias]
    try:
        yield database
    finally:
        database.close()
        del connections[alias]


def replace_rows(
    models: list[type[Model]], *, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    """Atomically replace the rows of `models` in `target` with those in `source`."""
    models = [model for model in models if not model._meta.proxy]
    table_names = [model._meta.db_table for model in models]
    with transaction.atomic(target.alias), target.cursor() as cursor:
        # Even new tables need this, because migrations insert rows.
        target.ops.execute_sql_flush(target.ops.sql_flush(no_style(), table_names))
        for model in models:
            _copy_rows(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_rows(
    model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    """Insert with raw SQL, because `bulk_create` would overwrite `auto_now` fields."""
    fields = model._meta.local_concrete_fields
    insert_sql = build_insert_sql(model, [str(field.column) for field in fields])
    queryset = model._base_manager.using(source.alias).order_by("pk")
    rows = (
        [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
        for row in queryset.values_list(*(field.attname for field in fields)).iterator(_BATCH_SIZE)
    )
    with target.cursor() as cursor:
        for batch in batched(rows, _BATCH_SIZE, strict=False):
            cursor.executemany(insert_sql, batch)
