"""Writing tables in two phases, so that only the statements run under the write lock."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import TableDraft, clean_draft, get_name_key
from encounters_app.models import EncounterTable, MatchCorrection
from encounters_app.selectors.access import get_owned_tables
from encounters_app.services.links import LinkChanges, prepare_link_changes, write_link_changes
from encounters_app.services.rows import RowChanges, compare_rows, write_row_changes
from encounters_app.services.signals import notify_tables_changed
from encounters_app.services.statements import update_many


class StaleTableError(InputError):
    """The table was changed or deleted after the submitted version was read."""

    def __init__(self) -> None:
        super().__init__(
            "Not saved: this table was changed somewhere else since you opened it. "
            "Look at it in another tab, or save again to overwrite that change."
        )


class DuplicateNameError(InputError):
    """The owner already has `table`, whose name key is the same."""

    def __init__(self, table: EncounterTable) -> None:
        prefix = "There is already" if table.owner_id else "The library already has"
        article = "an archived" if table.is_archived else "a"
        super().__init__(f"{prefix} {article} table named “{table.name}”.", "name")


@dataclass(frozen=True)
class TableWrite:
    # Holds the new field values, and the `edited_at` that the changes were computed from.
    table: EncounterTable
    old_owner_id: int | None
    row_changes: RowChanges
    link_changes: LinkChanges


def prepare_write(
    draft: TableDraft, *, owner_id: int | None, existing: EncounterTable | None, version: str | None
) -> TableWrite:
    """Validate `draft` and return its changes. The arguments and errors are `save_table`'s."""
    draft = clean_draft(draft)
    table, link_changes = EncounterTable(owner_id=owner_id), LinkChanges()
    if existing:
        current = EncounterTable.objects.filter(pk=existing.pk).first()
        if not current or version not in (None, current.version):
            raise StaleTableError
        table = current
        draft, link_changes = prepare_link_changes(table, draft, owner_id=owner_id)
    validate_unique_name(draft.name, owner_id=owner_id, excluded_id=table.pk)
    old_rows, corrected_ids = [], set()
    if existing:
        old_rows = [row.to_row() for row in table.rows.all()]
        corrections = MatchCorrection.objects.filter(row__table=table)
        corrected_ids = set(corrections.values_list("row", flat=True))
    row_changes = compare_rows(old_rows, draft.rows, corrected_ids=corrected_ids)
    old_owner_id = table.owner_id
    table.name, table.die, table.owner_id = draft.name, draft.die, owner_id
    table.key = get_name_key(draft.name)
    return TableWrite(table, old_owner_id, row_changes, link_changes)


def commit_writes(writes: Sequence[TableWrite]) -> None:
    """Store all of `writes` in one transaction, or raise `InputError` and store none."""
    new_tables = [write.table for write in writes if not write.table.pk]
    stored_tables = [write.table for write in writes if write.table.pk]
    try:
        with transaction.atomic():
            _update_tables(stored_tables)
            EncounterTable.objects.bulk_create(new_tables)
            write_row_changes({write.table.pk: write.row_changes for write in writes})
            for write in writes:
                if write.link_changes.parameters:
                    write_link_changes(write.link_changes)
    except IntegrityError as error:
        message = "Not saved: another table has just taken that name. Save again."
        raise InputError(message, "name") from error
    notify_tables_changed(
        {owner_id for write in writes for owner_id in (write.old_owner_id, write.table.owner_id)}
    )


def validate_unique_name(name: str, *, owner_id: int | None, excluded_id: int | None) -> None:
    """Raise `DuplicateNameError` if a table of `owner_id` other than `excluded_id` has `name`."""
    duplicates = get_owned_tables(owner_id).filter(key=get_name_key(name))
    if duplicate := duplicates.exclude(pk=excluded_id or 0).first():
        raise DuplicateNameError(duplicate)


def _update_tables(tables: Sequence[EncounterTable]) -> None:
    """Lock and update `tables`, or raise `StaleTableError` if one changed since it was read."""
    expected = {table.pk: table.edited_at for table in tables}
    locked_tables = EncounterTable.objects.select_for_update().filter(pk__in=expected)
    if dict(locked_tables.order_by("pk").values_list("pk", "edited_at")) != expected:
        raise StaleTableError
    now = timezone.now()
    stored_now = connection.ops.adapt_datetimefield_value(now)
    for table in tables:
        table.edited_at = now
    update_many(
        EncounterTable,
        ["name", "key", "die", "owner_id", "edited_at"],
        (
            (table.name, table.key, table.die, table.owner_id, stored_now, table.pk)
            for table in tables
        ),
    )
