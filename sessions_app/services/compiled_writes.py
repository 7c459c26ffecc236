"""The writes of every move, whose SQL is built once like that of a `CompiledQuery`."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, cast

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model, QuerySet
from django.db.models.sql import DeleteQuery, Query, UpdateQuery

from encounters_app.services.statements import build_insert_sql
from sessions_app.selectors.compiled_query import name_placeholders


class _CompiledWrite:
    def __init__(self, build_query: Callable[[], Query]) -> None:
        self._build_query = build_query
        self._statements: dict[str, tuple[str, Mapping[str, Any]]] = {}

    def _get_statement(self) -> tuple[str, Mapping[str, Any]]:
        vendor = connection.vendor
        if vendor not in self._statements:
            compiler = self._build_query().get_compiler(connection=connection)
            self._statements[vendor] = name_placeholders(*compiler.as_sql())
        return self._statements[vendor]


class CompiledUpdate(_CompiledWrite):
    """Assigns `changes` in the rows of `build_queryset()`. Both may hold a `QueryParameter`."""

    def __init__(self, build_queryset: Callable[[], QuerySet[Any]], **changes: object) -> None:
        def build_query() -> Query:
            query = cast("UpdateQuery", build_queryset().query.chain(UpdateQuery))
            query.add_update_values(changes)
            return query

        super().__init__(build_query)

    def update_rows(self, **values: int) -> int:
        """Execute the update with the parameters `values`, and return the number of rows."""
        sql, constants = self._get_statement()
        with connection.cursor() as cursor:
            cursor.execute(sql, {**constants, **values})
            return int(cursor.rowcount)


class CompiledDelete(_CompiledWrite):
    """Deletes the rows of `build_queryset()`. It does not cascade, and sends no signal."""

    def __init__(self, build_queryset: Callable[[], QuerySet[Any]]) -> None:
        super().__init__(lambda: build_queryset().query.chain(DeleteQuery))

    def delete_rows(self, value_sets: Iterable[Mapping[str, int]]) -> None:
        """Execute the deletion once for each set of parameters in `value_sets`."""
        sql, constants = self._get_statement()
        _execute_many(sql, [{**constants, **values} for values in value_sets])


def insert_instances(instances: Iterable[Model]) -> None:
    """Insert `instances` of one model, like `bulk_create`, but leave their primary keys unset."""
    if not (instances := list(instances)):
        return
    sql, fields = _build_insert(type(instances[0]))
    _execute_many(sql, [_prepare_row(instance, fields) for instance in instances])


def insert_copies(instance: Model, field_name: str, values: Iterable[int]) -> None:
    """Insert `instance` once for each of `values`, which `field_name` takes in turn."""
    sql, fields = _build_insert(type(instance))
    row, index = _prepare_row(instance, fields), [field.name for field in fields].index(field_name)
    _execute_many(sql, [[*row[:index], value, *row[index + 1 :]] for value in values])


def _prepare_row(instance: Model, fields: list[Field[Any, Any]]) -> list[Any]:
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(field.pre_save(instance, True), database) for field in fields]


def _execute_many(sql: str, rows: list[Any]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(sql, rows)


@cache
def _build_insert(model: type[Model]) -> tuple[str, list[Field[Any, Any]]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    return build_insert_sql(model, [str(field.column) for field in fields]), fields
