"""ORM queries that are compiled to SQL once and then executed with different parameters.

Compiling one of our querysets takes several times as long as executing it, and a move executes a
dozen. Use `CompiledQuery` for those; elsewhere use the ORM directly.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import FETCH_RAISE, BooleanField, Expression, Field, Func, Model, QuerySet
from django.db.models.query import RelatedPopulator, get_related_populators


class QueryParameter(Expression):
    """A placeholder for the keyword argument `name` of the fetch methods of `CompiledQuery`.

    The value is sent to the database unconverted, so pass only integers, strings and `None`.
    """

    def __init__(self, name: str) -> None:
        super().__init__(Field())
        self.name = name

    def as_sql(self, compiler: object, connection: object) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class IsInList(Func):
    """Whether an integer field is in a `QueryParameter` whose value is a JSON array of integers.

    Unlike `__in`, its SQL does not depend on the length of the list. Filter by the list's
    bounds too, since SQLite may not use the list as an index key.
    """

    arity = 2
    output_field = BooleanField()
    template = "(%(expressions)s)))"
    arg_joiner = " IN (SELECT value FROM json_each("

    def as_postgresql(self, compiler: Any, connection: Any, **options: Any) -> Any:
        # A constant array, so that the planner can estimate the row count.
        template = "(%(expressions)s, '[]', '{}')::integer[]))"
        return self.as_sql(compiler, connection, template=template, arg_joiner=" = ANY(translate(")


class CompiledQuery[M: Model]:
    """The queryset that `build_queryset` returns, compiled on first use per database vendor."""

    def __init__(self, build_queryset: Callable[[], QuerySet[M, Any]]) -> None:
        self.build_queryset = build_queryset
        self._statements: dict[str, _Statement[M]] = {}

    def fetch_objects(self, **values: object) -> list[M]:
        """Return the model instances that match `values`, with any `select_related` objects.

        They have the fetch mode `FETCH_RAISE`: reading any other relation raises
        `FieldFetchBlocked`, so that no unplanned query is added to a move.
        """
        statement = self._get_statement()
        return [statement.build_instance(row) for row in statement.fetch_rows(values)]

    def fetch_first(self, **values: object) -> M | None:
        """Return the first result of `fetch_objects(**values)`, or `None`."""
        return next(iter(self.fetch_objects(**values)), None)

    def fetch_rows(self, **values: object) -> list[tuple[Any, ...]]:
        """Return the tuples of a `values_list` queryset that match `values`."""
        return self._get_statement().fetch_rows(values)

    def _get_statement(self) -> _Statement[M]:
        vendor = connection.vendor
        if vendor not in self._statements:
            self._statements[vendor] = _Statement(self.build_queryset())
        return self._statements[vendor]


class _Statement[M: Model]:
    """The SQL of `queryset`, and the conversion of its rows. Shared between threads."""

    def __init__(self, queryset: QuerySet[M, Any]) -> None:
        self._model = queryset.model
        self._field_names = [field.attname for field in self._model._meta.concrete_fields]
        # `connection` is a proxy, so the compiler is not bound to the thread that created it.
        compiler = queryset.query.get_compiler(connection=connection)
        self._compiler = compiler
        self._sql, self._constants = name_placeholders(*compiler.as_sql())
        self._converters = compiler.get_converters([column for column, *_ in compiler.select])

    def fetch_rows(self, values: Mapping[str, Any]) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(self._sql, {**self._constants, **values})
            rows: Iterable[tuple[Any, ...]] = cursor.fetchall()
        if self._converters:
            rows = map(tuple, self._compiler.apply_converters(rows, self._converters))
        return list(rows)

    def build_instance(self, row: Sequence[Any]) -> M:
        own_columns = row[: len(self._field_names)]
        instance = self._model.from_db(
            DEFAULT_DB_ALIAS, self._field_names, own_columns, fetch_mode=FETCH_RAISE
        )
        for populator in self._related_populators:
            populator.populate(row, instance)
        return instance

    @cached_property
    def _related_populators(self) -> list[RelatedPopulator]:
        compiler = self._compiler
        return get_related_populators(
            compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS, FETCH_RAISE
        )


def name_placeholders(sql: str, parameters: Sequence[object]) -> tuple[str, dict[str, Any]]:
    """Return `sql` with `%(name)s` for each `%s`, and the values of the constant `parameters`.

    Django's SQLite backend converts named placeholders faster than positional ones.
    """
    constants, placeholders = {}, []
    for index, parameter in enumerate(parameters):
        if isinstance(parameter, QueryParameter):
            name = parameter.name
        else:
            name = f"constant_{index}"
            constants[name] = parameter
        placeholders.append(f"%({name})s")
    # Formatting unescapes `%%`, so escape it once more.
    return sql.replace("%%", "%%%%") % tuple(placeholders), constants
