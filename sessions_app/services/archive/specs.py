"""The declaration of how one model is serialized."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Field, ForeignKey, Model

# Values by field name. A foreign key holds the id.
type Row = dict[str, Any]
type RowsBySpec = dict[ModelSpec, list[Row]]

# A row of a replaced course has this key set instead of its `parent`.
_ALTERNATE_PARENT = "replaced_course"


@dataclass(frozen=True, eq=False)
class ModelSpec:
    """A serialized model. Every field is included unless it is listed here.

    Attributes:
        model: The model.
        parent: The foreign key to the row that contains this one, or None if a user owns it.
        json_types: The msgspec type of each `JSONField`.
        local_fields: Fields that the trash keeps but a campaign file omits.
        derived_fields: Fields that are never stored, and get a new value on insertion.
        pk_fallback_fields: Nullable fields that mean the primary key when null.
    """

    model: type[Model]
    parent: str | None
    json_types: Mapping[str, Any] = field(default_factory=dict)
    local_fields: tuple[str, ...] = ()
    derived_fields: tuple[str, ...] = ()
    pk_fallback_fields: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.model._meta.label_lower

    @cached_property
    def columns(self) -> list[Field[Any, Any]]:
        return [column for column in self.model._meta.concrete_fields if not column.generated]

    @cached_property
    def foreign_keys(self) -> list[ForeignKey[Any, Any]]:
        return [column for column in self.columns if isinstance(column, ForeignKey)]

    @cached_property
    def parent_model(self) -> type[Model] | None:
        return next((get_target(key) for key in self.foreign_keys if key.name == self.parent), None)

    @cached_property
    def parent_keys(self) -> list[ForeignKey[Any, Any]]:
        """The keys that can lead to the containing row. Each row sets exactly one."""
        return [key for key in self.foreign_keys if key.name in (self.parent, _ALTERNATE_PARENT)]

    def get_stored_fields(self, *, is_portable: bool) -> list[Field[Any, Any]]:
        """Return the columns that are stored: in a campaign file if `is_portable`, else locally."""
        omitted = (*self.derived_fields, *(self.local_fields if is_portable else ()))
        return [column for column in self.columns if column.name not in omitted]


def get_target(key: Field[Any, Any]) -> type[Model]:
    """Return the model that the relation `key` refers to."""
    assert isinstance(key.related_model, type)
    return key.related_model
