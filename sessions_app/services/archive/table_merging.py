"""Adding a file's tables to a GM's, without changing what any link of either refers to."""

from collections import defaultdict
from collections.abc import Callable

from django.db.models import Model

from encounters_app.domain.drafts import get_name_key
from encounters_app.models import EncounterTable, TableRow
from encounters_app.selectors.access import get_readable_tables
from encounters_app.selectors.links import build_table_index
from sessions_app.services.archive import table_names
from sessions_app.services.archive.insertion import get_default_value
from sessions_app.services.archive.selection import iterate_rows
from sessions_app.services.archive.specs import Row, RowsBySpec
from sessions_app.services.archive.table_names import (
    AREA_SPEC,
    TABLE_ROW_SPEC,
    TABLE_SPEC,
    LinkResolver,
)

_COMPARED_COLUMNS = [
    column
    for column in TABLE_ROW_SPEC.get_stored_fields(is_portable=True)
    if column.name not in ("id", "table")
]


def merge_tables(rows: RowsBySpec, *, owner_id: int) -> dict[type[Model], dict[int, int]]:
    """Remove from `rows` each table that `owner_id` can already read, and rename the conflicting.

    Returns:
        The stored id for the file's id of each removed table and table row.
    """
    stored_tables = list(get_readable_tables(owner_id))
    index = build_table_index(stored_tables)
    resolve_in_file = table_names.create_file_resolver(rows[TABLE_SPEC])
    annotated_table_ids = _find_annotated_tables(rows)
    candidates = {
        table["id"]: stored
        for table in rows[TABLE_SPEC]
        for key in [get_name_key(table["name"])]
        if (stored := index.get((owner_id, key)) or index.get((None, key)))
        and (stored.name, stored.die) == (table["name"], table.get("die"))
        and table["id"] not in annotated_table_ids
    }
    table_ids, row_ids = _match_tables(
        rows[TABLE_ROW_SPEC],
        candidates,
        resolve_in_file,
        lambda table: table_names.create_resolver(index, table.owner_id),
    )
    new_tables = [table for table in rows[TABLE_SPEC] if table["id"] not in table_ids]
    table_names.assign_unused_names(new_tables, {table.key for table in stored_tables})
    # Stored tables that the file lacks get negative ids, which differ from all of the file's.
    file_ids = {stored_id: file_id for file_id, stored_id in table_ids.items()}
    merged_index = build_table_index(
        EncounterTable(pk=file_ids.get(table.pk, -table.pk), owner_id=table.owner_id, key=table.key)
        for table in stored_tables
    )
    resolve_new = table_names.create_resolver(
        {**merged_index, **table_names.build_row_index(new_tables, owner_id)}, owner_id
    )
    names = {table["id"]: table["name"] for table in rows[TABLE_SPEC]}
    rows[TABLE_SPEC] = [table | {"key": get_name_key(table["name"])} for table in new_tables]
    rows[TABLE_ROW_SPEC] = [
        table_names.preserve_links(
            row, resolve_old=resolve_in_file, resolve_new=resolve_new, names=names
        )
        for row in rows[TABLE_ROW_SPEC]
        if row["table"] not in table_ids
    ]
    rows[AREA_SPEC] = [
        table_names.preserve_area_links(
            area, resolve_old=resolve_in_file, resolve_new=resolve_new, names=names
        )
        for area in rows[AREA_SPEC]
    ]
    return {EncounterTable: table_ids, TableRow: row_ids}


def _find_annotated_tables(rows: RowsBySpec) -> set[int]:
    """Return the ids of the tables whose rows have child rows, which matching does not compare."""
    parent_ids = {
        row[str(spec.parent)]
        for spec in rows
        if spec.parent_model is TableRow
        for row in rows[spec]
    }
    return {row["table"] for row in rows[TABLE_ROW_SPEC] if row["id"] in parent_ids}


def _match_tables(
    file_rows: list[Row],
    candidates: dict[int, EncounterTable],
    resolve_in_file: LinkResolver,
    create_resolver: Callable[[EncounterTable], LinkResolver],
) -> tuple[dict[int, int], dict[int, int]]:
    """Return the ids of `candidates`, and of their rows, that equal the file's, links too."""
    rows_by_table = _group_by_table(file_rows)
    queryset = TableRow.objects.filter(table__in=candidates.values())
    stored_rows = _group_by_table(list(iterate_rows(TABLE_ROW_SPEC, queryset, is_portable=True)))
    table_ids = {file_id: table.pk for file_id, table in candidates.items()}

    def is_equal(file_id: int) -> bool:
        table = candidates[file_id]
        file_values = _get_values(
            rows_by_table[file_id],
            lambda link: (target := resolve_in_file(link)) and table_ids.get(target, -1),
        )
        return file_values == _get_values(stored_rows[table.pk], create_resolver(table))

    # Rejecting a table can reject those that link to it.
    while different_ids := [file_id for file_id in table_ids if not is_equal(file_id)]:
        for file_id in different_ids:
            del table_ids[file_id]
    return table_ids, {
        row["id"]: stored_row["id"]
        for file_id, stored_id in table_ids.items()
        for row, stored_row in zip(rows_by_table[file_id], stored_rows[stored_id], strict=True)
    }


def _group_by_table(rows: list[Row]) -> dict[int, list[Row]]:
    rows_by_table = defaultdict(list)
    for row in rows:
        rows_by_table[row["table"]].append(row)
    return rows_by_table


def _get_values(rows: list[Row], resolve: LinkResolver) -> list[list[object]]:
    """Return the comparable values of `rows`, with the target's id in place of each link's name."""
    normalized_rows = (
        table_names.rewrite_links(row, lambda link: f"id {pk}" if (pk := resolve(link)) else None)
        for row in rows
    )
    return [
        [row.get(column.name, get_default_value(column)) for column in _COMPARED_COLUMNS]
        for row in normalized_rows
    ]
