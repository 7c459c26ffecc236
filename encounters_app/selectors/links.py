"""Resolving the `[[links]]` in rows to stored tables."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import Q, QuerySet

from encounters_app.domain.drafts import get_name_key
from encounters_app.domain.links import LIBRARY_PREFIX, find_links
from encounters_app.domain.row_parser import Link
from encounters_app.domain.tables import Table
from encounters_app.models import EncounterTable, TableRow
from encounters_app.selectors.access import get_readable_tables

# An owner's id (None for the library) and a name key.
type TableKey = tuple[int | None, str]
type TableIndex = Mapping[TableKey, EncounterTable]


def build_table_index(tables: Iterable[EncounterTable]) -> TableIndex:
    """Index `tables` by owner and name key, for `resolve_link`."""
    return {(table.owner_id, table.key): table for table in tables}


def resolve_link(link: Link, owner_id: int | None, index: TableIndex) -> EncounterTable | None:
    """Return the table in `index` that `link` refers to when it occurs in a table of `owner_id`."""
    return next((index[key] for key in _get_candidate_keys(link, owner_id) if key in index), None)


def find_linked_table(source: Table, link: Link) -> Table | None:
    """Return the target of `link` among the tables that the owner of `source` may read."""
    name_keys = [name_key for _, name_key in _get_candidate_keys(link, source.owner_id)]
    candidates = get_readable_tables(source.owner_id).filter(key__in=name_keys)
    target = resolve_link(link, source.owner_id, build_table_index(candidates))
    return target.to_table() if target else None


def get_link_candidates(owner_id: int | None) -> QuerySet[EncounterTable]:
    """Return every table that can compete with a table of `owner_id` as a link's target."""
    tables = get_readable_tables(owner_id) if owner_id else EncounterTable.objects.all()
    return tables.only("owner", "key")


def get_rows_with_links(owner_id: int | None) -> QuerySet[TableRow]:
    """Return the rows that can link to a table of `owner_id`. Any row can link to the library."""
    rows = TableRow.objects.filter(Q(text__contains="[[") | Q(sequel__contains="[["))
    return (rows.filter(table__owner=owner_id) if owner_id else rows).select_related("table")


def find_linking_tables(
    targets: Collection[EncounterTable],
) -> dict[EncounterTable, list[EncounterTable]]:
    """Return, for each of `targets`, the tables outside `targets` that link to it, by name."""
    sources: dict[EncounterTable, set[EncounterTable]] = {target: set() for target in targets}
    owner_ids = {target.owner_id for target in targets}
    # The library's candidates and rows are a superset of every owner's.
    for owner_id in {None} if None in owner_ids else owner_ids:
        index = build_table_index(get_link_candidates(owner_id))
        for row in get_rows_with_links(owner_id):
            for link in find_links([row.to_row()]):
                target = resolve_link(link, row.table.owner_id, index)
                if target and target in sources and row.table not in sources:
                    sources[target].add(row.table)
    return {target: sorted(tables, key=str) for target, tables in sources.items()}


def find_broken_links(table: Table) -> set[Link]:
    """Return the links in `table` that match no table that its owner may read."""
    if not (links := find_links(table.rows)):
        return set()
    index = build_table_index(get_readable_tables(table.owner_id).only("owner", "key"))
    return {link for link in links if not resolve_link(link, table.owner_id, index)}


def _get_candidate_keys(link: Link, owner_id: int | None) -> list[TableKey]:
    """Return the keys that `link` can match, in order of precedence."""
    keys = [
        (owner, get_name_key(name)) for name in link.candidate_names for owner in (owner_id, None)
    ]
    if link.target.startswith(LIBRARY_PREFIX):
        keys.insert(0, (None, get_name_key(link.target.removeprefix(LIBRARY_PREFIX))))
    return keys
