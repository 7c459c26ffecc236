"""Writing a campaign, and the tables and creatures that it uses, to a file."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import IO, Any

from django.db.models import Model, QuerySet
from django.shortcuts import get_object_or_404

from encounters_app.domain.drafts import get_name_key
from encounters_app.domain.links import find_text_links
from encounters_app.models import EncounterTable, TableRow
from encounters_app.selectors.access import get_readable_tables
from encounters_app.selectors.links import build_table_index
from sessions_app.models import Campaign
from sessions_app.selectors.snapshots import read_snapshot
from sessions_app.services.archive import table_names
from sessions_app.services.archive.creatures import CREATURE_SPEC, collect_creatures
from sessions_app.services.archive.file_format import write_file
from sessions_app.services.archive.references import IdMap, remap_row
from sessions_app.services.archive.schema import MODELS
from sessions_app.services.archive.selection import (
    find_referenced_ids,
    iterate_rows,
    select_subtree,
)
from sessions_app.services.archive.specs import ModelSpec, Row
from sessions_app.services.archive.table_names import (
    AREA_SPEC,
    TABLE_ROW_SPEC,
    TABLE_SPEC,
    LinkResolver,
)


def export_campaign(campaign_id: int, output: IO[bytes]) -> None:
    """Write the campaign `campaign_id` to `output`, or raise `Http404` if it was deleted.

    Ids are renumbered from 1, so equal campaigns give equal files on every server.
    """
    with read_snapshot():
        querysets = select_subtree(Campaign, [campaign_id])
        campaign = get_object_or_404(Campaign, pk=campaign_id)
        rows: dict[ModelSpec, Iterable[Row]] = {CREATURE_SPEC: collect_creatures(campaign.owner_id)}
        get_resolver = cache(_load_resolver)
        resolve_area_link = get_resolver(campaign.owner_id)
        tables, rows[TABLE_ROW_SPEC] = _collect_tables(
            _find_used_table_ids(querysets, resolve_area_link), get_resolver
        )
        rows[TABLE_SPEC], names = tables, {table["id"]: table["name"] for table in tables}
        for spec, queryset in select_subtree(EncounterTable, list(names)).items():
            if spec not in rows:
                querysets[spec] = queryset
        ids: dict[type[Model], Iterable[int]] = {
            spec.model: [row["id"] for row in rows[spec]] for spec in rows
        }
        for spec, queryset in querysets.items():
            ids[spec.model] = queryset.values_list("pk", flat=True).iterator()
            rows[spec] = iterate_rows(spec, queryset, is_portable=True)
        resolve_new = table_names.create_file_resolver(tables)
        rows[AREA_SPEC] = (
            table_names.preserve_area_links(
                area, resolve_old=resolve_area_link, resolve_new=resolve_new, names=names
            )
            for area in rows[AREA_SPEC]
        )
        id_map = IdMap(
            {model: {pk: index for index, pk in enumerate(ids[model], 1)} for model in ids}
        )

        def remap_rows(spec: ModelSpec) -> Iterator[Row]:
            return (remap_row(spec, row, id_map) for row in rows.get(spec, ()))

        write_file(output, ((spec, remap_rows(spec)) for spec in MODELS))


def _load_resolver(owner_id: int | None) -> LinkResolver:
    index = build_table_index(get_readable_tables(owner_id).only("owner", "key"))
    return table_names.create_resolver(index, owner_id)


def _find_used_table_ids(
    querysets: dict[ModelSpec, QuerySet[Any]], resolve_area_link: LinkResolver
) -> set[int]:
    """Return the ids of the tables that `querysets` refer to, or that their areas link to."""
    texts = querysets[AREA_SPEC].filter(notes__contains="[[").values_list("notes", flat=True)
    linked_ids = filter(None, map(resolve_area_link, find_text_links(texts.iterator())))
    return find_referenced_ids(querysets, EncounterTable).union(linked_ids)


def _collect_tables(
    table_ids: set[int], get_resolver: Callable[[int | None], LinkResolver]
) -> tuple[list[Row], list[Row]]:
    """Return the tables `table_ids` and those that they link to, uniquely named, and their rows."""
    owner_ids: dict[int, int | None] = {}
    rows: list[Row] = []
    pending_ids = table_ids
    while pending_ids:
        owner_ids |= EncounterTable.objects.filter(pk__in=pending_ids).values_list("pk", "owner")
        queryset = TableRow.objects.filter(table__in=pending_ids)
        rows += (new_rows := list(iterate_rows(TABLE_ROW_SPEC, queryset, is_portable=True)))
        linked_ids = (
            get_resolver(owner_ids[row["table"]])(link)
            for row in new_rows
            for link in table_names.get_row_links(row)
        )
        pending_ids = set(filter(None, linked_ids)) - owner_ids.keys()
    stored_tables = EncounterTable.objects.filter(pk__in=owner_ids).order_by("pk")
    tables = list(iterate_rows(TABLE_SPEC, stored_tables, is_portable=True))
    # A GM's table keeps a name that a library table also has.
    tables.sort(key=lambda table: owner_ids[table["id"]] is None)
    table_names.assign_unused_names(tables, ())
    tables.sort(key=lambda table: get_name_key(table["name"]))
    names = {table["id"]: table["name"] for table in tables}
    resolve_new = table_names.create_file_resolver(tables)
    rows.sort(key=lambda row: get_name_key(names[row["table"]]))
    return tables, [
        table_names.preserve_links(
            row,
            resolve_old=get_resolver(owner_ids[row["table"]]),
            resolve_new=resolve_new,
            names=names,
        )
        for row in rows
    ]
