"""Every failure here is fixed in sessions_app/services/archive/schema.py."""

import re

import pytest
from django.apps import apps
from django.db.models import JSONField
from msgspec import inspect

from sessions_app.models import Campaign, Crawl, Dungeon
from sessions_app.services.archive import schema
from sessions_app.services.archive.row_types import FIELD_TYPES, INTEGER_RANGES
from sessions_app.services.archive.selection import find_lookup

each_spec = pytest.mark.parametrize("spec", schema.MODELS, ids=lambda spec: spec.label)


def iterate_types(info, visited_classes):
    """Yield `info` and every type nested in it."""
    if getattr(info, "cls", None) in visited_classes:
        return
    yield info
    if hasattr(info, "fields"):
        visited_classes.add(info.cls)
    children = [field.type for field in getattr(info, "fields", ())]
    children += [*getattr(info, "types", ()), *getattr(info, "item_types", ())]
    children += [getattr(info, name, None) for name in ("type", "item_type", "value_type")]
    for child in filter(None, children):
        yield from iterate_types(child, visited_classes)


def is_undeclared_reference(owner, name):
    if re.search(r"(^|_)subjects?$", name):
        return name not in schema.SUBJECT_FIELDS
    is_declared = {name, f"{owner.__name__}.{name}"} & schema.JSON_REFERENCES.keys()
    return bool(re.search(r"(^|_)(id|pk)s?$", name)) and not is_declared


def test_schema_covers_or_excludes_every_model():
    models = {
        model
        for app_label in ("sessions_app", "encounters_app")
        for model in apps.get_app_config(app_label).get_models()
    }
    assert models - {*schema.SPECS_BY_MODEL, *schema.EXCLUDED_MODELS} == set()


@each_spec
def test_schema_covers_every_field(spec):
    assert spec.model._meta.pk.name == "id"
    json_names = {column.name for column in spec.columns if isinstance(column, JSONField)}
    assert json_names - {*spec.derived_fields} == spec.json_types.keys(), "Declare `json_types`."
    assert {field.name for field in spec.model._meta.many_to_many} <= {*spec.local_fields}
    for column in spec.get_stored_fields(is_portable=True):
        assert column.get_internal_type() in {*FIELD_TYPES, *INTEGER_RANGES}, column
        if column.is_relation:
            assert column.related_model in schema.SPECS_BY_MODEL, f"{column} is a local field."
        elif not column.primary_key:
            assert not is_undeclared_reference(spec.model, column.name), column


@each_spec
def test_schema_declares_every_id_inside_json(spec):
    for json_type in spec.json_types.values():
        for info in iterate_types(inspect.type_info(json_type), set()):
            assert not isinstance(info, inspect.AnyType), f"{json_type} is not fully typed."
            for field in getattr(info, "fields", ()):
                name = f"{info.cls.__name__}.{field.name}"
                assert not is_undeclared_reference(info.cls, field.name), f"Declare {name}."
                if schema.JSON_REFERENCES.get(name, schema.JSON_REFERENCES.get(field.name)):
                    assert isinstance(info, inspect.StructType), f"{name} must be in a struct."
                    assert not info.array_like, f"{name} must be in a JSON object."


@each_spec
def test_schema_lists_model_after_its_required_targets(spec):
    earlier_models = [other.model for other in schema.MODELS[: schema.MODELS.index(spec)]]
    for key in spec.foreign_keys:
        assert key.null or key.name in spec.local_fields or key.related_model in earlier_models
    assert all(key.related_model in earlier_models for key in spec.parent_keys)
    assert spec.parent_model or "owner" in spec.local_fields


@pytest.mark.parametrize("root", [Campaign, Dungeon, Crawl])
def test_deletion_affects_no_row_outside_the_serialized_subtree(root):
    incoming_keys = {
        str(key)
        for spec in schema.MODELS
        for key in spec.foreign_keys
        if key.related_model in schema.SPECS_BY_MODEL
        and find_lookup(key.related_model, root)
        and not find_lookup(spec.model, root)
    }
    assert incoming_keys <= {"sessions_app.Campaign.current_crawl"}, "Choose a deeper `parent`."
