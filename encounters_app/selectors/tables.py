"""Loading and searching tables, and finding the objects that use one."""

from collections.abc import Iterator

from django.db.models import RESTRICT, Exists, F, Func, Model, OuterRef, Q, QuerySet

from encounters_app.domain.drafts import get_name_key
from encounters_app.domain.tables import Table
from encounters_app.models import EncounterTable, TableRow
from encounters_app.selectors.access import get_owned_tables, get_readable_tables


def load_table(table_id: int | None) -> Table | None:
    """Return the table with `table_id`, or None. Access is not checked: pass only stored ids."""
    table = EncounterTable.objects.filter(pk=table_id).first() if table_id else None
    return table.to_table() if table else None


def get_tables_by_key(owner_id: int | None) -> dict[str, EncounterTable]:
    """Return the tables of `owner_id` (None for the library), indexed by name key."""
    return {table.key: table for table in get_owned_tables(owner_id)}


def search_tables(tables: QuerySet[EncounterTable], query: str) -> QuerySet[EncounterTable]:
    """Filter `tables` to those with `query` in the name or a row. An empty query matches all."""
    if not query:
        return tables
    rows = TableRow.objects.filter(table=OuterRef("pk"), text__icontains=query)
    return tables.filter(Q(key__contains=get_name_key(query)) | Exists(rows))


def annotate_row_count(tables: QuerySet[EncounterTable]) -> QuerySet[EncounterTable]:
    """Return `tables` with a `row_count` annotation."""
    # A subquery is evaluated only for the current page; a join would count every table's rows.
    rows = TableRow.objects.filter(table=OuterRef("pk")).order_by()
    return tables.annotate(row_count=rows.values(count=Func("pk", function="COUNT")))


def get_table_list(
    user_id: int | None, *, query: str, is_archived: bool
) -> QuerySet[EncounterTable]:
    """Return the tables readable by `user_id` that match `query` and `is_archived`, own first."""
    tables = get_readable_tables(user_id).filter(is_archived=is_archived)
    tables = annotate_row_count(search_tables(tables, query))
    return tables.order_by(F("owner").asc(nulls_last=True), "key")


def _iterate_restricting_objects(table: EncounterTable) -> Iterator[QuerySet[Model]]:
    # This app cannot import dungeons, levels or areas, so it inspects the reverse relations.
    querysets = (
        getattr(table, relation.related_name or "").all()
        for relation in table._meta.related_objects
        if relation.on_delete is RESTRICT
    )
    return (queryset for queryset in querysets if queryset.exists())


def get_restricting_objects(table: EncounterTable) -> list[QuerySet[Model]]:
    """Return one non-empty queryset for each relation that prevents the deletion of `table`."""
    return list(_iterate_restricting_objects(table))


def is_table_in_use(table: EncounterTable) -> bool:
    """Return whether any relation prevents the deletion of `table`."""
    return next(_iterate_restricting_objects(table), None) is not None
