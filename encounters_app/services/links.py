"""Keeping links valid when their target is renamed."""

from dataclasses import dataclass, field, replace

from django.utils import timezone

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import MAX_ROW_LENGTH, TableDraft, get_name_key
from encounters_app.domain.links import LIBRARY_PREFIX, retarget_links
from encounters_app.domain.row_parser import Link
from encounters_app.domain.tables import Row
from encounters_app.models import EncounterTable, TableRow
from encounters_app.selectors.links import (
    build_table_index,
    get_link_candidates,
    get_rows_with_links,
    resolve_link,
)
from encounters_app.services.statements import update_many


@dataclass
class LinkChanges:
    table_ids: set[int] = field(default_factory=set)
    # The new text and sequel, the row's id, and the old text and sequel.
    parameters: list[tuple[object, ...]] = field(default_factory=list)


def prepare_link_changes(
    table: EncounterTable, draft: TableDraft, *, owner_id: int | None
) -> tuple[TableDraft, LinkChanges]:
    """Retarget the links to `table`, which is about to become `draft` and belong to `owner_id`.

    Returns:
        `draft` with its links to itself rewritten, and the changes to other tables.

    Raises:
        InputError: A rewritten row would exceed `MAX_ROW_LENGTH`.
    """
    changes, new_key = LinkChanges(), get_name_key(draft.name)
    if new_key == table.key:
        return draft, changes
    index = build_table_index(get_link_candidates(table.owner_id))

    def rewrite_row(row: Row, source_owner_id: int | None) -> Row:
        def get_new_name(link: Link) -> str | None:
            if resolve_link(link, source_owner_id, index) != table:
                return None
            is_shadowed = source_owner_id and not owner_id and (source_owner_id, new_key) in index
            return LIBRARY_PREFIX + draft.name if is_shadowed else draft.name

        row = retarget_links(row, get_new_name)
        if max(len(row.text), len(row.sequel)) > MAX_ROW_LENGTH:
            raise InputError("That name would make a row that links here too long.", "name")
        return row

    for stored_row in get_rows_with_links(table.owner_id).exclude(table=table):
        old_row = stored_row.to_row()
        if (row := rewrite_row(old_row, stored_row.table.owner_id)) is not old_row:
            changes.table_ids.add(stored_row.table_id)
            changes.parameters.append((row.text, row.sequel, row.id, old_row.text, old_row.sequel))
    return replace(draft, rows=[rewrite_row(row, table.owner_id) for row in draft.rows]), changes


def write_link_changes(changes: LinkChanges) -> None:
    """Store `changes`, except in rows that were edited since `prepare_link_changes`."""
    EncounterTable.objects.filter(pk__in=changes.table_ids).update(edited_at=timezone.now())
    update_many(
        TableRow, ["text", "sequel"], changes.parameters, filter_columns=["id", "text", "sequel"]
    )
