"""Assigning a table to a dungeon, a level or an area."""

from django.db.models import Model

from encounters_app.models import EncounterTable
from sessions_app.services.preparation import lock_instance


def assign_table(instance: Model, field_name: str, table: EncounterTable) -> None:
    """Store `table` in the field `field_name` of `instance`, and write no other field."""
    with lock_instance(instance) as locked_instance:
        setattr(locked_instance, field_name, table)
        locked_instance.save(update_fields=[field_name])
    setattr(instance, field_name, table)
