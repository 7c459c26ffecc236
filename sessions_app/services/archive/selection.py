"""Reading an object's rows from the database."""

from collections.abc import Collection, Iterator
from typing import Any

import msgspec
from django.db.models import Model, Q, QuerySet, TextField
from django.db.models.functions import Cast

from sessions_app.services.archive.schema import MODELS, SPECS_BY_MODEL
from sessions_app.services.archive.specs import ModelSpec, Row, get_target


def find_lookup(model: type[Model], ancestor: type[Model]) -> str | None:
    """Return the query path from `model` to the id of `ancestor`, or None if it is no ancestor."""
    if model is ancestor:
        return "pk"
    spec = SPECS_BY_MODEL[model]
    if spec.parent_model and (lookup := find_lookup(spec.parent_model, ancestor)):
        return f"{spec.parent}__{lookup}"
    return None


def select_subtree(model: type[Model], ids: Collection[int]) -> dict[ModelSpec, QuerySet[Any]]:
    """Return a queryset per spec for the `model` rows with `ids` and all that they contain."""
    querysets = {model: model._base_manager.filter(pk__in=ids)}
    for spec in MODELS:
        conditions = [
            Q(**{f"{key.name}__in": querysets[get_target(key)]})
            for key in spec.parent_keys
            if get_target(key) in querysets
        ]
        if conditions:
            querysets[spec.model] = spec.model._base_manager.filter(Q(*conditions, _connector=Q.OR))
    return {SPECS_BY_MODEL[key]: queryset.order_by("pk") for key, queryset in querysets.items()}


def find_referenced_ids(querysets: dict[ModelSpec, QuerySet[Any]], model: type[Model]) -> set[int]:
    """Return the ids of the `model` rows to which a foreign key in `querysets` refers."""
    return {
        pk
        for spec, queryset in querysets.items()
        for key in spec.foreign_keys
        if get_target(key) is model
        for pk in queryset.order_by().values_list(key.name, flat=True).distinct()
        if pk
    }


def iterate_rows(spec: ModelSpec, queryset: QuerySet[Any], *, is_portable: bool) -> Iterator[Row]:
    """Yield the rows of `queryset`, without the local fields of `spec` if `is_portable`."""
    names = [column.name for column in spec.get_stored_fields(is_portable=is_portable)]
    # msgspec decodes the text several times faster than the field would.
    columns = [Cast(name, TextField()) if name in spec.json_types else name for name in names]
    for values in queryset.values_list(*columns).iterator(chunk_size=200):
        row = dict(zip(names, values, strict=True))
        for name in spec.json_types:
            row[name] = row[name] and msgspec.json.decode(row[name])
        for name in spec.pk_fallback_fields:
            row[name] = row[name] or row["id"]
        yield row
