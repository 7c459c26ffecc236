"""Undoing the latest import into a dungeon, without losing what was done since."""

from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

import msgspec
from django.db.models import Model, RestrictedError
from django.shortcuts import get_object_or_404

from encounters_app.common.text import format_count
from encounters_app.models import EncounterTable
from encounters_app.services.tables import delete_tables
from sessions_app.importers.dungeons.images import ImageDraft
from sessions_app.models import (
    Area,
    AreaAssignment,
    AreaOutcome,
    Campaign,
    Connection,
    Dungeon,
    DungeonImport,
    Level,
    MapImage,
)
from sessions_app.services.dungeon_imports.changes import FieldChanges, ImportChanges
from sessions_app.services.locking import lock_campaign
from sessions_app.services.map_images import delete_map_image, replace_image_content
from sessions_app.services.trash.deletion import move_to_trash


class UnacceptedLossError(Exception):
    """Undoing would remove later work, which the message describes. Nothing was changed."""


class UndoResult(NamedTuple):
    # The nearest of the dungeon and its campaign that still exists.
    remaining: Campaign | Dungeon | None
    # What the import created and was kept for its later edits or visits, such as “2 areas”.
    kept_items: list[str]


def undo_import(record: DungeonImport, *, is_owner: bool, accepted_loss: str = "") -> UndoResult:
    """Revert `record`. What was edited or visited since is kept, an area as an archived one.

    A new dungeon goes to the trash, with its new campaign if `is_owner` and that is unused.

    Raises:
        UnacceptedLossError: Later work cannot be kept, and `accepted_loss` is not its message.
    """
    changes = msgspec.json.decode(record.changes, type=ImportChanges)
    dungeon, campaign = record.dungeon, record.dungeon.campaign
    remaining: Campaign | Dungeon | None = dungeon
    kept_counts = {}
    if changes.get_created_ids(Dungeon):
        _validate_loss(_describe_played_crawls(dungeon), accepted_loss)
        is_unused = campaign.dungeons.count() == 1 and not campaign.characters.exists()
        is_removed = is_owner and is_unused and changes.get_created_ids(Campaign)
        remaining = None if is_removed else campaign
        move_to_trash(dungeon if remaining else campaign)
    else:
        with lock_campaign(campaign.pk):
            get_object_or_404(DungeonImport, pk=record.pk).delete()
            _revert_images(changes, accepted_loss)
            kept_counts = _revert_rows(dungeon, changes)
    kept_counts["table"] = _delete_unedited_tables(changes, campaign.owner_id)
    return UndoResult(
        remaining, [format_count(count, noun) for noun, count in kept_counts.items() if count]
    )


def _validate_loss(loss: str, accepted_loss: str) -> None:
    if loss and loss != accepted_loss:
        raise UnacceptedLossError(loss)


def _describe_played_crawls(dungeon: Dungeon) -> str:
    if not (count := dungeon.crawls.filter(last_move_number__gt=0).count()):
        return ""
    crawls = format_count(count, "crawl")
    return f"“{dungeon}” goes to the trash for 30 days, with {crawls} that you have played in it."


def _revert_images(changes: ImportChanges, accepted_loss: str) -> None:
    for image in MapImage.objects.filter(pk__in=changes.get_created_ids(MapImage)):
        drawn_areas = image.dungeon.areas.filter(level=image.level_id, shape_json__isnull=False)
        losses = []
        if count := drawn_areas.count():
            losses.append(f"the rectangles of {format_count(count, 'area')}")
        if image.player_content:
            losses.append("the players’ image")
        if changes.image_checksum != crc32(image.content):
            losses.append("the image that you replaced it with")
        if losses:
            loss = f"The image is removed for good, with {' and '.join(losses)}."
            _validate_loss(loss, accepted_loss)
        delete_map_image(image)
    if changes.replaced_image:
        image_id, old_content = changes.replaced_image
        for image in MapImage.objects.filter(pk=image_id):
            if changes.image_checksum != crc32(image.content):
                loss = "The image that you have uploaded since is removed for good."
                _validate_loss(loss, accepted_loss)
            draft = ImageDraft(old_content, image.width, image.height)
            replace_image_content(image, draft, is_for_players=False)


def _revert_rows(dungeon: Dungeon, changes: ImportChanges) -> dict[str, int]:
    """Return the number of created rows that were kept, by noun."""
    area_ids, connection_ids, level_ids = map(changes.find_edited_ids, (Area, Connection, Level))
    for model in (Dungeon, Level, Area):
        updates = changes.updates.get(model.__name__, {})
        for instance in model.objects.filter(pk__in=updates):
            _revert_fields(instance, updates[instance.pk])
    dungeon.connections.filter(
        pk__in={*changes.get_created_ids(Connection)} - connection_ids
    ).delete()
    new_areas = dungeon.areas.filter(pk__in=changes.get_created_ids(Area))
    # Deleting an area would delete these rows, or empty their reference to it.
    for rows, field_name in (
        (AreaAssignment.objects, "area"),
        (AreaOutcome.objects, "area"),
        (dungeon.connections, "source"),
        (dungeon.connections, "target"),
    ):
        references = rows.filter(**{f"{field_name}__in": new_areas})
        area_ids.update(references.values_list(field_name, flat=True))
    new_areas.filter(pk__in=area_ids).update(is_archived=True)
    new_areas.exclude(pk__in=area_ids).delete()
    new_levels = dungeon.levels.filter(pk__in=changes.get_created_ids(Level))
    new_levels.filter(areas=None, map_images=None).exclude(pk__in=level_ids).delete()
    live_ids = {None, *dungeon.areas.values_list("pk", flat=True)}
    Connection.objects.bulk_create(
        Connection(dungeon=dungeon, **values)
        for values in changes.deleted_connections
        if {values["source_id"], values["target_id"]} <= live_ids
    )
    return {
        "archived area": len(area_ids),
        "connection": len(connection_ids),
        "level": new_levels.count(),
    }


def _delete_unedited_tables(changes: ImportChanges, owner_id: int) -> int:
    """Return the number of created tables that were kept."""
    tables = EncounterTable.objects.filter(
        pk__in=changes.get_created_ids(EncounterTable), owner=owner_id
    )
    for table in tables.exclude(pk__in=changes.find_edited_ids(EncounterTable)):
        with suppress(RestrictedError):  # It has since been attached to something else.
            delete_tables([table])
    return tables.count()


def _revert_fields(instance: Model, field_changes: FieldChanges) -> None:
    old_values = {
        name: old_value
        for name, (old_value, new_value) in field_changes.items()
        if getattr(instance, name) == new_value
    }
    for name in old_values.keys() & {"table_id", "night_table_id"}:
        if not EncounterTable.objects.filter(pk=old_values[name]).exists():
            old_values[name] = None
    type(instance)._default_manager.filter(pk=instance.pk).update(**old_values)
