"""Storing the mentions of saved tables, and the GM's corrections of their matches."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q

from encounters_app.domain.mentions.storage import encode_mentions
from encounters_app.models import EncounterTable, MatchCorrection, TableMentions, TableRow
from encounters_app.selectors.matches import load_mentions
from encounters_app.services.signals import notify_tables_changed


def store_mentions(*, owner_ids: set[int | None], **kwargs: Any) -> None:
    """Store the mentions of each table of `owner_ids` that was saved since they were last stored.

    This receives `tables_changed`, so the parsing happens after the write lock is released.
    """
    owners = Q(*(Q(owner=owner_id) for owner_id in owner_ids), _connector=Q.OR)
    tables = EncounterTable.objects.filter(owners).filter(
        Q(mentions=None) | ~Q(mentions__table_edited_at=F("edited_at"))
    )
    results = []
    for pk, edited_at, mentions_id in tables.values_list("pk", "edited_at", "mentions"):
        texts = TableRow.objects.filter(table=pk).values_list("text", flat=True)
        encoded = encode_mentions(texts, load_mentions(pk) if mentions_id else {})
        results.append(TableMentions(table_id=pk, table_edited_at=edited_at, mentions_json=encoded))
    TableMentions.objects.bulk_create(
        results,
        update_conflicts=True,
        update_fields=["table_edited_at", "mentions_json"],
        unique_fields=["table"],
    )


@transaction.atomic
def correct_match(row: TableRow, *, written_name: str, creature_name: str | None) -> None:
    """Set `written_name` in `row` to `creature_name`: “” is no creature, and None is automatic."""
    # The new `edited_at` invalidates the cached table, and the update serializes corrections.
    row.table.save(update_fields=["edited_at"])
    row.corrections.filter(written_name=written_name).delete()
    if creature_name is not None:
        row.corrections.create(written_name=written_name, creature_name=creature_name)
    notify_tables_changed({row.table.owner_id})


def copy_corrections(source: EncounterTable, target: EncounterTable) -> None:
    """Give the rows of `target`, a new copy of `source`, the corrections of their originals."""
    old_ids, new_ids = (table.rows.values_list("pk", flat=True) for table in (source, target))
    row_ids = dict(zip(old_ids, new_ids, strict=False))
    MatchCorrection.objects.bulk_create(
        MatchCorrection(
            row_id=row_ids[item.row_id],
            written_name=item.written_name,
            creature_name=item.creature_name,
        )
        for item in MatchCorrection.objects.filter(row__in=row_ids)
    )
