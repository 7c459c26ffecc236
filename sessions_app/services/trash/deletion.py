"""Moving objects to the trash, and removing them from it for good."""

from collections.abc import Collection
from io import BytesIO
from typing import Any

from django.db.models import Max, Model
from django.shortcuts import get_object_or_404

from encounters_app.models import EncounterTable
from sessions_app.models import Campaign, Crawl, Dungeon, TrashItem
from sessions_app.selectors.courses import get_expiry_cutoff
from sessions_app.selectors.snapshots import read_snapshot
from sessions_app.services.archive import selection
from sessions_app.services.archive.file_format import write_file
from sessions_app.services.archive.insertion import advance_sequence
from sessions_app.services.archive.schema import SPECS_BY_LABEL
from sessions_app.services.courses import delete_expired_courses
from sessions_app.services.locking import lock_campaign
from sessions_app.services.preparation import delete_instance

MODELS_BY_KIND: dict[str, type[Model]] = {
    TrashItem.Kind.CAMPAIGN: Campaign,
    TrashItem.Kind.DUNGEON: Dungeon,
    TrashItem.Kind.CRAWL: Crawl,
    TrashItem.Kind.TABLE: EncounterTable,
}
_KINDS_BY_MODEL = {model: kind for kind, model in MODELS_BY_KIND.items()}


def move_to_trash(instance: Campaign | Dungeon | Crawl) -> TrashItem:
    """Delete `instance` and all that it contains, and return the item that can restore it.

    Raises:
        Http404: `instance` was already deleted.
    """
    purge_trash()
    campaign_id = instance.pk if isinstance(instance, Campaign) else instance.campaign_id
    campaigns = Campaign.objects.filter(pk=campaign_id)
    with read_snapshot():
        serialized_version = get_object_or_404(campaigns).version
        item = _build_item(type(instance), instance.pk)
    with lock_campaign(campaign_id):
        campaign = campaigns.get()
        if campaign.version != serialized_version + 1:  # Another write came before the lock.
            item = _build_item(type(instance), instance.pk)
        if isinstance(instance, Campaign):
            item.owner_id = campaign.owner_id
            item.save()
            item.co_gms.set(campaign.co_gms.all())
            TrashItem.objects.filter(campaign=campaign).update(campaign=None, container=item)
            delete_instance(campaign)
        else:
            delete_instance(instance)
            item.campaign, item.old_current_crawl_id = campaign, campaign.current_crawl_id
            item.new_current_crawl_id = campaigns.get().current_crawl_id
            item.save()
    return item


def build_table_items(*, tables: Collection[EncounterTable], **kwargs: Any) -> list[TrashItem]:
    """Return an unsaved item for each of `tables`. This receives the signal `tables_deleting`."""
    with read_snapshot():
        return [_build_item(EncounterTable, table.pk, owner_id=table.owner_id) for table in tables]


def discard_item(item: TrashItem) -> None:
    """Delete `item` for good. Its content stays, unlisted, while another item depends on it."""
    TrashItem.objects.filter(pk=item.pk).update(is_discarded=True)
    purge_trash()


def purge_trash() -> None:
    """Delete the expired items and courses, and the discarded items that no other item needs."""
    items = TrashItem.objects.only("kind", "object_id")
    # An item is deleted after those that depend on it, so it also expires after them.
    if (expired_items := items.filter(deleted_at__lte=get_expiry_cutoff())).exists():
        expired_items.delete()
    delete_expired_courses()
    while discarded_items := list(items.filter(is_discarded=True)):
        lists = TrashItem.objects.values_list("dependencies_json", flat=True)
        needed_keys = {tuple(key) for dependencies in lists for key in dependencies}
        ids = [
            item.pk for item in discarded_items if (item.kind, item.object_id) not in needed_keys
        ]
        if not ids:
            break
        items.filter(pk__in=ids).delete()


def reserve_trashed_ids() -> None:
    """Keep the ids of trashed rows unused. Call this after sequences were reset."""
    last_ids: dict[str, int] = {}
    for last_ids_json in TrashItem.objects.values_list("last_ids_json", flat=True):
        for label, last_id in last_ids_json.items():
            last_ids[label] = max(last_id, last_ids.get(label, 0))
    for label, last_id in last_ids.items():
        if spec := SPECS_BY_LABEL.get(label):
            advance_sequence(spec.model, last_id)


def _build_item(model: type[Model], pk: int, **fields: Any) -> TrashItem:
    instance = get_object_or_404(model, pk=pk)
    querysets = selection.select_subtree(model, [pk])
    sections = (
        (spec, selection.iterate_rows(spec, queryset, is_portable=False))
        for spec, queryset in querysets.items()
    )
    write_file(output := BytesIO(), sections)
    table_ids = selection.find_referenced_ids(querysets, EncounterTable)
    dependencies = [
        [TrashItem.Kind.TABLE, table_id] for table_id in table_ids if model is not EncounterTable
    ]
    if isinstance(instance, Crawl):
        dependencies.append([TrashItem.Kind.DUNGEON, instance.dungeon_id])
    return TrashItem(
        kind=_KINDS_BY_MODEL[model],
        object_id=pk,
        name=str(instance),
        content=output.getvalue(),
        dependencies_json=dependencies,
        last_ids_json={
            spec.label: queryset.aggregate(last_id=Max("pk", default=0))["last_id"]
            for spec, queryset in querysets.items()
        },
        **fields,
    )
