"""The record of what one import wrote."""

from collections.abc import Iterable
from typing import Any
from zlib import crc32

import msgspec
from django.db.models import Model

from encounters_app.models import EncounterTable
from sessions_app.models import Area, Connection, Dungeon, DungeonImport, Level

# The old and the new value, by field name.
type FieldChanges = dict[str, tuple[Any, Any]]

_CHECKED_MODELS: tuple[type[Model], ...] = (Area, Connection, Level, EncounterTable)
# Reordering and archiving create nothing that undo could lose.
_UNCHECKED_FIELDS = {"position", "is_archived", "is_archived_with_level"}


class ImportChanges(msgspec.Struct):
    """`created_ids`, `updates` and `checksums` are by model name."""

    created_ids: dict[str, list[int]] = {}
    updates: dict[str, dict[int, FieldChanges]] = {}
    deleted_connections: list[dict[str, Any]] = []
    # The id and the old content of an image that was replaced.
    replaced_image: tuple[int, bytes] | None = None
    # The CRC-32 of the imported image.
    image_checksum: int = 0
    # Of each created row as the import left it, by id.
    checksums: dict[str, dict[int, int]] = {}

    def add_created(self, instances: Iterable[Model]) -> None:
        """Record that the import inserted `instances`."""
        for instance in instances:
            self.created_ids.setdefault(type(instance).__name__, []).append(instance.pk)

    def get_created_ids(self, model: type[Model]) -> list[int]:
        """Return the ids of the rows of `model` that the import inserted."""
        return self.created_ids.get(model.__name__, [])

    def find_edited_ids(self, model: type[Model]) -> set[int]:
        """Return the ids of the inserted rows of `model` that were edited after the import."""
        old_checksums = self.checksums.get(model.__name__, {})
        return {pk for pk, _ in self._load_checksums(model).items() - old_checksums.items()}

    def set_fields(self, instance: Model, **values: Any) -> None:
        """Assign `values` to `instance` without saving it, and record those that differ."""
        for name, value in values.items():
            if (old_value := getattr(instance, name)) != value:
                updates = self.updates.setdefault(type(instance).__name__, {})
                updates.setdefault(instance.pk, {})[name] = (old_value, value)
                setattr(instance, name, value)

    def save(self, dungeon: Dungeon, summary: str) -> None:
        """Store this as the latest import into `dungeon`, unless it changed nothing."""
        if self == ImportChanges():
            return
        # A new dungeon goes to the trash whole, so its rows need no checksums.
        for model in (EncounterTable,) if self.get_created_ids(Dungeon) else _CHECKED_MODELS:
            self.checksums[model.__name__] = self._load_checksums(model)
        DungeonImport.objects.filter(dungeon=dungeon).delete()
        changes = msgspec.json.encode(self)
        DungeonImport.objects.create(dungeon=dungeon, summary=summary, changes=changes)

    def _load_checksums(self, model: type[Model]) -> dict[int, int]:
        names = sorted({field.name for field in model._meta.concrete_fields} - _UNCHECKED_FIELDS)
        rows = model._default_manager.filter(pk__in=self.get_created_ids(model))
        return {
            row[0]: crc32(msgspec.json.encode(row, order="sorted"))
            for row in rows.values_list("pk", *names)
        }
