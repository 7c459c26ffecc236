"""Replacing the primary keys in a row: in foreign keys, in subjects and inside JSON."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import msgspec
from django.db.models import Model
from msgspec import inspect

from sessions_app.services.archive import schema
from sessions_app.services.archive.specs import ModelSpec, Row, get_target

type IdMapper = Callable[[type[Model], int], int]
# Takes a JSON value, which it may modify, and returns it with its ids replaced.
type _Remapper = Callable[[Any, IdMapper], Any]

_SUBJECT_PATTERN = re.compile(r"(\w+):(-?[0-9]{1,18})")
_struct_remappers: dict[type, _Remapper | None] = {}


class IdMap:
    """An `IdMapper` that gives each id missing from `ids` a distinct negative value.

    History can refer to deleted rows. A negative id never matches a row, whoever owns it.
    """

    def __init__(self, ids: dict[type[Model], dict[int, int]]) -> None:
        self._ids = ids
        self._missing_ids: dict[tuple[type[Model], int], int] = {}

    def __call__(self, model: type[Model], old_id: int) -> int:
        if new_id := self._ids.get(model, {}).get(old_id):
            return new_id
        return self._missing_ids.setdefault((model, old_id), -len(self._missing_ids) - 1)


def remap_row(spec: ModelSpec, row: Row, map_id: IdMapper) -> Row:
    """Replace each id in `row` of `spec` with the result of `map_id`, and return `row`."""
    for name, remap in _get_row_remappers(spec):
        if value := row.get(name):
            row[name] = remap(decode_raw(value), map_id)
    return row


def decode_raw(value: Any) -> Any:
    """Return `value`, decoded if it is `msgspec.Raw`."""
    return msgspec.json.decode(value) if isinstance(value, msgspec.Raw) else value


@cache
def _get_row_remappers(spec: ModelSpec) -> list[tuple[str, _Remapper]]:
    remappers = []
    for column in spec.columns:
        remap: _Remapper | None
        if column.primary_key or column.is_relation:
            model = get_target(column) if column.is_relation else spec.model
            remap = partial(_remap_ids, model) if model in schema.SPECS_BY_MODEL else None
        else:
            info = inspect.type_info(spec.json_types.get(column.name, Any))
            remap = _build_field_remapper(spec.model, column.name, info)
        if remap:
            remappers.append((column.name, remap))
    return remappers


def _build_field_remapper(owner: type, name: str, info: inspect.Type) -> _Remapper | None:
    references, nested = schema.JSON_REFERENCES, _build_remapper(info)
    if name in schema.SUBJECT_FIELDS:
        return _compose_remappers([nested, _remap_subjects])
    model = references.get(f"{owner.__name__}.{name}", references.get(name))
    return _compose_remappers([nested, partial(_remap_ids, model) if model else None])


def _build_remapper(info: inspect.Type) -> _Remapper | None:
    """Return None if no value of the type `info` can contain an id."""
    match info:
        case inspect.StructType():
            return _build_struct_remapper(info)
        case inspect.Metadata():
            return _build_remapper(info.type)
        case inspect.UnionType():
            return _compose_remappers([_build_remapper(option) for option in info.types])
        case inspect.CollectionType() if remap_item := _build_remapper(info.item_type):
            return lambda value, map_id: (
                [remap_item(item, map_id) for item in value] if isinstance(value, list) else value
            )
        case inspect.DictType() if remap := _build_remapper(info.value_type):
            return lambda value, map_id: (
                {key: remap(item, map_id) for key, item in value.items()}
                if isinstance(value, dict)
                else value
            )
    return None


def _build_struct_remapper(info: inspect.StructType) -> _Remapper | None:
    if info.cls in _struct_remappers:
        return _struct_remappers[info.cls]
    steps: list[tuple[str, _Remapper]] = []

    def remap_struct(value: Any, map_id: IdMapper) -> Any:
        if isinstance(value, dict) and value.get(info.tag_field, info.tag) == info.tag:
            for key, remap in steps:
                if item := value.get(key):
                    value[key] = remap(item, map_id)
        return value

    _struct_remappers[info.cls] = remap_struct  # Set first, since a struct can be recursive.
    for field in info.fields:
        if field_remapper := _build_field_remapper(info.cls, field.name, field.type):
            steps.append((field.encode_name, field_remapper))
    _struct_remappers[info.cls] = remap_struct if steps else None
    return _struct_remappers[info.cls]


def _compose_remappers(candidates: list[_Remapper | None]) -> _Remapper | None:
    remappers = [remap for remap in candidates if remap]
    if len(remappers) <= 1:
        return remappers[0] if remappers else None

    def remap_all(value: Any, map_id: IdMapper) -> Any:
        for remap in remappers:
            value = remap(value, map_id)
        return value

    return remap_all


def _remap_ids(model: type[Model], value: Any, map_id: IdMapper) -> Any:
    if isinstance(value, list):
        return [_remap_ids(model, item, map_id) for item in value]
    if isinstance(value, dict):
        return {str(map_id(model, int(key))): item for key, item in value.items()}
    return map_id(model, value) if value else value


def _remap_subjects(value: Any, map_id: IdMapper) -> Any:
    if isinstance(value, list):
        return [_remap_subjects(item, map_id) for item in value]
    if isinstance(value, dict):
        return {_remap_subjects(key, map_id): item for key, item in value.items()}
    match = _SUBJECT_PATTERN.fullmatch(value)
    if match and (model := schema.SUBJECT_MODELS.get(match[1])):
        return f"{match[1]}:{map_id(model, int(match[2]))}"
    return value


# Built on import, so that no thread sees an incomplete entry of `_struct_remappers`.
for _spec in schema.MODELS:
    _get_row_remappers(_spec)
