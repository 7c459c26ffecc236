"""Restoring an item from the trash.

Rows get their old ids back, so bookmarks work again and crawls recognize used once-only rows.
"""

from io import BytesIO
from itertools import batched

from django.db import IntegrityError, transaction
from django.db.models import Model
from django.http import Http404

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import find_unused_name, get_name_key
from encounters_app.models import EncounterTable
from encounters_app.selectors.access import get_readable_tables
from encounters_app.selectors.tables import get_tables_by_key
from encounters_app.services.signals import notify_tables_changed
from sessions_app.models import Campaign, Crawl, Dungeon, TrashItem
from sessions_app.models.crawls import MAX_CRAWLS
from sessions_app.models.dungeons import MAX_DUNGEONS
from sessions_app.services.archive import insertion, table_names
from sessions_app.services.archive.file_format import read_file
from sessions_app.services.archive.references import remap_row
from sessions_app.services.archive.schema import MODELS, SPECS_BY_MODEL
from sessions_app.services.archive.selection import find_lookup
from sessions_app.services.archive.specs import RowsBySpec, get_target
from sessions_app.services.campaigns import validate_campaign_count
from sessions_app.services.locking import lock_campaign
from sessions_app.services.trash.deletion import MODELS_BY_KIND


class _IdChanges(dict[tuple[type[Model], int], int]):
    """An `IdMapper` that holds the new id of each row that could not keep its old one."""

    def __call__(self, model: type[Model], old_id: int) -> int:
        return self.get((model, old_id), old_id)


def restore_item(item: TrashItem) -> Model:
    """Restore and return the object in `item`, after the tables or the dungeon that it needs.

    A name or a crawl number that is now in use is replaced with an unused one.

    Raises:
        InputError: A limit or a concurrent change prevents it. `item` stays in the trash.
        Http404: Another request restored or removed `item`.
    """
    model, id_changes = MODELS_BY_KIND[item.kind], _IdChanges()
    try:
        _restore_with_dependencies(
            item, item.campaign.owner_id if item.campaign else item.owner_id, id_changes
        )
    except IntegrityError as error:
        raise InputError(f"“{item}” conflicts with a change made just now. Try again.") from error
    return model._base_manager.get(pk=id_changes(model, item.object_id))


def _restore_with_dependencies(
    item: TrashItem, owner_id: int | None, id_changes: _IdChanges
) -> None:
    """Restore `item` for `owner_id`. A library table stays in the trash, and the GM gets a copy."""
    rows = read_file(BytesIO(item.content), is_portable=False)
    is_copy = item.kind == TrashItem.Kind.TABLE and item.owner_id != owner_id
    _resolve_conflicts(item, rows, owner_id)
    for kind, object_id in item.dependencies_json:
        items = TrashItem.objects.filter(kind=kind, object_id=object_id)
        for dependency in items.filter(campaign=item.campaign if kind == "dungeon" else None):
            if dependency.owner_id in (None, owner_id):
                _restore_with_dependencies(dependency, owner_id, id_changes)
    if item.campaign:
        _renumber_crawls(item.campaign, rows)
    _replace_used_ids(rows, id_changes, should_replace_all=is_copy)
    if id_changes:
        for spec in MODELS:
            rows[spec] = [remap_row(spec, row, id_changes) for row in rows[spec]]
    _drop_missing_references(item, rows, owner_id)
    inserts = [insert for spec in MODELS for insert in insertion.prepare_inserts(spec, rows[spec])]
    with lock_campaign(item.campaign_id) if item.campaign_id else transaction.atomic():
        items = TrashItem.objects.filter(pk=item.pk).only("kind")
        if not items.select_for_update():
            raise Http404
        insertion.execute_inserts(inserts)
        _restore_relations(item, rows, owner_id, id_changes)
        if not is_copy:
            items.delete()


def _resolve_conflicts(item: TrashItem, rows: RowsBySpec, owner_id: int | None) -> None:
    """Give `rows` unused names, or raise `InputError` if they exceed a limit."""
    if item.kind == TrashItem.Kind.TABLE:
        _rename_table(rows, owner_id)
    elif item.campaign:
        dungeons, crawls = rows[SPECS_BY_MODEL[Dungeon]], rows[SPECS_BY_MODEL[Crawl]]
        used_keys = {get_name_key(dungeon.name) for dungeon in item.campaign.dungeons.all()}
        crawl_count = item.campaign.crawls.count() + len(crawls)
        if len(used_keys) + len(dungeons) > MAX_DUNGEONS or crawl_count > MAX_CRAWLS:
            raise InputError(
                f"A campaign holds at most {MAX_DUNGEONS:,} dungeons and {MAX_CRAWLS:,} crawls."
            )
        for dungeon in dungeons:
            dungeon["name"] = find_unused_name(dungeon["name"], used_keys)
    elif owner_id:
        validate_campaign_count(owner_id)
        if item.needs_new_link:
            del rows[SPECS_BY_MODEL[Campaign]][0]["player_token"]


def _renumber_crawls(campaign: Campaign, rows: RowsBySpec) -> None:
    crawls = rows[SPECS_BY_MODEL[Crawl]]
    used_numbers = set(campaign.crawls.values_list("number", flat=True))
    last_number = max([0, *used_numbers, *(crawl["number"] for crawl in crawls)])
    for crawl in crawls:
        if crawl["number"] in used_numbers:
            crawl["number"] = last_number = last_number + 1


def _rename_table(rows: RowsBySpec, owner_id: int | None) -> None:
    [table] = tables = rows[table_names.TABLE_SPEC]
    resolve_old = table_names.create_file_resolver(tables)
    old_name, name = table["name"], find_unused_name(table["name"], get_tables_by_key(owner_id))
    table |= {"name": name, "key": get_name_key(name), "owner": owner_id}
    if name != old_name:
        rows[table_names.TABLE_ROW_SPEC] = [
            table_names.rewrite_links(row, lambda link: name if resolve_old(link) else None)
            for row in rows[table_names.TABLE_ROW_SPEC]
        ]


def _replace_used_ids(
    rows: RowsBySpec, id_changes: _IdChanges, *, should_replace_all: bool
) -> None:
    """Reserve new ids for each model of which a live row has one of the ids in `rows`."""
    for spec in MODELS:
        if not (ids := [row["id"] for row in rows[spec]]):
            continue
        insertion.advance_sequence(spec.model, max(ids))
        if should_replace_all or any(
            spec.model._base_manager.filter(pk__in=batch).exists()
            for batch in batched(ids, 10_000, strict=False)
        ):
            new_ids = insertion.reserve_ids(spec.model, len(ids))
            id_changes.update(zip(((spec.model, pk) for pk in ids), new_ids, strict=True))


def _drop_missing_references(item: TrashItem, rows: RowsBySpec, owner_id: int | None) -> None:
    """Apply `on_delete` for each row outside `rows` that was deleted or is inaccessible."""
    for spec in MODELS:
        for key in spec.foreign_keys:
            target = get_target(key)
            if not rows[spec] or target not in SPECS_BY_MODEL:
                continue
            if target is Campaign and item.campaign_id:
                for row in rows[spec]:
                    row[key.name] = item.campaign_id
            live_ids = {row["id"] for row in rows[SPECS_BY_MODEL[target]]}
            if target is EncounterTable:
                live_ids.update(get_readable_tables(owner_id).values_list("pk", flat=True))
            elif item.campaign_id and not live_ids and (lookup := find_lookup(target, Campaign)):
                targets = target._base_manager.filter(**{lookup: item.campaign_id})
                live_ids.update(targets.values_list("pk", flat=True))
            rows[spec] = insertion.apply_on_delete(key, rows[spec], live_ids)
    if not rows[SPECS_BY_MODEL[MODELS_BY_KIND[item.kind]]]:
        raise InputError(f"“{item}” cannot be restored, because its dungeon no longer exists.")


def _restore_relations(
    item: TrashItem, rows: RowsBySpec, owner_id: int | None, id_changes: _IdChanges
) -> None:
    """Restore what referred to the object from outside `rows`."""
    if item.kind == TrashItem.Kind.TABLE:
        notify_tables_changed({owner_id})
    elif item.kind == TrashItem.Kind.CAMPAIGN:
        campaign_id = id_changes(Campaign, item.object_id)
        with lock_campaign(campaign_id):
            Campaign.objects.get(pk=campaign_id).co_gms.set(item.co_gms.all())
            TrashItem.objects.filter(container=item).update(campaign=campaign_id, container=None)
    elif item.campaign_id and item.old_current_crawl_id:
        crawl_id = id_changes(Crawl, item.old_current_crawl_id)
        if any(crawl["id"] == crawl_id for crawl in rows[SPECS_BY_MODEL[Crawl]]):
            # Unless the GM has since shown players another crawl.
            campaigns = Campaign.objects.filter(pk=item.campaign_id)
            campaigns.filter(current_crawl=item.new_current_crawl_id).update(current_crawl=crawl_id)
