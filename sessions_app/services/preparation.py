"""Writes of the preparation pages. Each runs inside `lock_instance`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db.models import Max, Model, Q
from django.shortcuts import get_object_or_404

from encounters_app.common.errors import InputError
from sessions_app.domain.lifecycle import format_start_text
from sessions_app.domain.log import LogKind
from sessions_app.models import Area, Campaign, Character, Crawl, Dungeon, Level
from sessions_app.models.campaigns import NamedModel
from sessions_app.selectors.preparation import get_parent_lookup, get_root_campaign
from sessions_app.services.areas import detach_level_areas
from sessions_app.services.crawl_lifecycle import (
    publish_latest_played_crawl,
    set_crawl_finished,
    unpublish_crawl,
)
from sessions_app.services.locking import lock_campaign


@contextmanager
def lock_instance[M: Model](instance: M) -> Iterator[M]:
    """Lock the campaign of `instance`, and yield a reloaded copy of it or raise `Http404`."""
    with lock_campaign(get_root_campaign(instance).pk):
        yield get_object_or_404(type(instance), pk=instance.pk)


def create_children(
    model: type[Model], parent: Campaign | Dungeon, *, rows: Iterable[Mapping[str, Any]]
) -> None:
    """Insert one `model` instance under `parent` for each mapping of field values in `rows`."""
    parent_lookup = get_parent_lookup(parent)
    model._default_manager.bulk_create(model(**parent_lookup, **row) for row in rows)


def create_characters(campaign: Campaign, *, rows: Iterable[Mapping[str, Any]]) -> None:
    """Insert a character for each of `rows` at the end of the marching order of `campaign`."""
    max_position = campaign.characters.aggregate(value=Max("position"))["value"] or 0
    positioned_rows = (
        {**row, "position": position} for position, row in enumerate(rows, max_position + 1)
    )
    create_children(Character, campaign, rows=positioned_rows)


def apply_change(instance: Model, change: str) -> None:
    """Apply the one-click `change` to `instance`, or raise `InputError` if it does not apply."""
    match instance, change:
        case NamedModel(), "archive" | "restore":
            _set_archived(instance, is_archived=change == "archive")
        case Crawl(), "finish" | "resume":
            set_crawl_finished(instance, is_finished=change == "finish")
        case Crawl(), "unpublish":
            unpublish_crawl(instance)
        case Character(), "present" | "absent":
            instance.is_present = change == "present"
            instance.save(update_fields=["is_present"])
        case Character(), "forward" | "back":
            _shift_character(instance, offset=-1 if change == "forward" else 1)
        case _:
            raise InputError(f"{type(instance).__name__} does not support the change {change!r}.")


def update_start_entry(crawl: Crawl) -> None:
    """Rewrite the first log entry of `crawl` with the crawl's current name."""
    crawl.log_entries.filter(kind=LogKind.START).update(text=format_start_text(crawl.name))


def delete_instance(instance: Model) -> None:
    """Delete `instance` and its children.

    If that deletes the campaign's current crawl, the latest played crawl becomes current.
    """
    if isinstance(instance, Dungeon):
        instance.crawls.all().delete()
    elif isinstance(instance, Level):
        detach_level_areas(instance)
    instance.delete()
    if isinstance(instance, Crawl | Dungeon):
        publish_latest_played_crawl(Campaign.objects.get(pk=instance.campaign_id))


def _set_archived(instance: NamedModel, *, is_archived: bool) -> None:
    if instance.is_archived == is_archived:
        return
    instance.is_archived = is_archived
    instance.save(update_fields=["is_archived"])
    if isinstance(instance, Area):
        instance.is_archived_with_level = False
        instance.save(update_fields=["is_archived_with_level"])
    elif isinstance(instance, Level) and is_archived:
        instance.areas.update(is_archived=True, is_archived_with_level=Q(is_archived=False))
    elif isinstance(instance, Level):
        areas = instance.areas.filter(is_archived_with_level=True)
        areas.update(is_archived=False, is_archived_with_level=False)


def _shift_character(character: Character, *, offset: int) -> None:
    party = list(character.campaign.characters.filter(is_archived=False))
    if character in party:
        index = party.index(character)
        party.insert(max(0, index + offset), party.pop(index))
    for position, member in enumerate(party, start=1):
        member.position = position
    Character.objects.bulk_update(party, ["position"])
