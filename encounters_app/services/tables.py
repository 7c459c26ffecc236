"""Saving, copying, archiving and deleting tables, for the editor, the admin and imports."""

from collections.abc import Collection
from dataclasses import replace
from typing import cast

from django.db import transaction
from django.db.models import Model

from encounters_app.domain.drafts import TableDraft, find_unused_name
from encounters_app.models import EncounterTable
from encounters_app.selectors.tables import get_tables_by_key
from encounters_app.services.matches import copy_corrections
from encounters_app.services.signals import notify_tables_changed, tables_deleting
from encounters_app.services.table_writes import commit_writes, prepare_write


def save_table(
    draft: TableDraft,
    *,
    owner_id: int | None,
    existing: EncounterTable | None = None,
    version: str | None = None,
) -> EncounterTable:
    """Validate and store `draft`, and return the stored table.

    Args:
        draft: The name, die and rows.
        owner_id: The owner after saving, or None for the library.
        existing: The table to overwrite, or None to create one.
        version: The version of `existing` that the user saw, or None to skip that check.

    Raises:
        StaleTableError: `existing` is deleted or no longer has `version`.
        InputError: `draft` is invalid, or its name is in use.
    """
    write = prepare_write(draft, owner_id=owner_id, existing=existing, version=version)
    commit_writes([write])
    return write.table


def copy_table(table: EncounterTable, *, owner_id: int | None) -> EncounterTable:
    """Return a new copy of `table` for `owner_id`, with a numbered name if the name is in use."""
    name = find_unused_name(table.name, get_tables_by_key(owner_id))
    copied_table = save_table(replace(table.to_draft(), name=name), owner_id=owner_id)
    copy_corrections(table, copied_table)
    return copied_table


def delete_tables(tables: Collection[EncounterTable]) -> None:
    """Move `tables` to the trash, or raise `RestrictedError` and move none if one is in use."""
    queryset = EncounterTable.objects.filter(pk__in=[table.pk for table in tables])
    versions = list(queryset.values_list("pk", "edited_at"))
    responses = tables_deleting.send(EncounterTable, tables=list(queryset))
    with transaction.atomic():
        if list(queryset.select_for_update().values_list("pk", "edited_at")) != versions:
            responses = tables_deleting.send(EncounterTable, tables=list(queryset))
        queryset.delete()
        for _, instances in responses:
            for instance in cast(list[Model], instances):
                instance.save()
    notify_tables_changed({table.owner_id for table in tables})


def set_tables_archived(tables: Collection[EncounterTable], *, is_archived: bool) -> None:
    """Set `is_archived` on `tables`. Their versions are unchanged, so open editors can save."""
    changed_ids = [table.pk for table in tables if table.is_archived != is_archived]
    EncounterTable.objects.filter(pk__in=changed_ids).update(is_archived=is_archived)
