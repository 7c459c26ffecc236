"""Changes to several areas or connections at once. Each needs the campaign's lock."""

from collections.abc import Collection, Iterable

from django.db.models import Max, Q

from encounters_app.common.errors import InputError
from sessions_app.domain.area_keys import get_key_order
from sessions_app.models import Area, Connection, Dungeon, Level
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.models.maps import MAX_CONNECTIONS
from sessions_app.services.map_images import delete_map_image


def update_areas(areas: Iterable[Area], field_names: list[str]) -> None:
    """Store `field_names` of `areas`. An upsert takes linear time, unlike `bulk_update`."""
    Area.objects.bulk_create(
        areas, update_conflicts=True, unique_fields=["id"], update_fields=field_names
    )


def append_areas(dungeon: Dungeon, areas: list[Area]) -> None:
    """Insert the unsaved `areas` after the other areas of `dungeon`."""
    last_position = dungeon.areas.aggregate(value=Max("position", default=0))["value"]
    for position, area in enumerate(areas, start=last_position + 1):
        area.dungeon, area.position = dungeon, position
    Area.objects.bulk_create(areas)


def validate_unique_keys(areas: Collection[Area], level_id: int | None) -> None:
    """Raise `InputError` unless the keys of `areas`, of one dungeon, are unused on `level_id`.

    Archived areas count, since they can be restored.
    """
    others = Area.objects.filter(dungeon=next(iter(areas)).dungeon_id, level=level_id)
    others = others.exclude(pk__in=[area.pk for area in areas])
    owners = {area.key.casefold(): area for area in others.only("key", "name", "is_archived")}
    for area in areas:
        if area.key and (owner := owners.setdefault(area.key.casefold(), area)) is not area:
            suffix = ", which is archived" if owner.is_archived else ""
            message = f"On that level, the key {area.key} is used by “{owner}”{suffix}."
            raise InputError(message, "key")


def validate_level_change(areas: Collection[Area], level: Level | None) -> None:
    """Raise `InputError` unless `areas`, of one dungeon, fit on `level`."""
    dungeon, level_id = next(iter(areas)).dungeon, level.pk if level else None
    validate_unique_keys(areas, level_id)
    image_level_ids = set(dungeon.map_images.values_list("level", flat=True))
    for area in areas:
        if (
            area.shape_json
            and area.level_id != level_id
            and image_level_ids & {area.level_id, level_id}
        ):
            raise InputError(
                f"“{area}” is drawn on its level’s map, and its shape does not fit another. "
                "Clear its rectangles or remove the image first."
            )


def move_areas(dungeon: Dungeon, areas: list[Area], level: Level | None) -> None:
    """Put `areas` on `level`. If they are all the rooms of a level, its map goes with them."""
    ids, old_level_ids = [area.pk for area in areas], {area.level_id for area in areas}
    others = dungeon.areas.exclude(pk__in=ids)
    if len(old_level_ids) == 1 and not others.filter(
        level=areas[0].level_id, is_corridor=False, shape_json__isnull=False
    ):
        ids += others.filter(level=areas[0].level_id, is_corridor=True).values_list("pk", flat=True)
        has_map = dungeon.map_images.filter(level=level).exists() or others.filter(
            level=level, shape_json__isnull=False
        )
        if any(area.shape_json for area in areas) and not has_map:
            dungeon.map_images.filter(level=areas[0].level_id).update(level=level)
            for area in areas:
                area.level = level
    validate_level_change(areas, level)
    dungeon.areas.filter(pk__in=ids).update(level=level)


def detach_level_areas(level: Level) -> None:
    """Prepare the areas of `level` for its deletion, which leaves them without a level."""
    dungeon = level.dungeon
    for image in level.map_images.only("dungeon", "level"):
        delete_map_image(image)
    if dungeon.map_images.filter(level=None).exists():
        level.areas.update(shape_json=None)
    used_keys = {
        key.casefold() for key in dungeon.areas.filter(level=None).values_list("key", flat=True)
    }
    duplicates = [
        area for area in level.areas.all() if area.key and area.key.casefold() in used_keys
    ]
    for area in duplicates:
        area.key, area.name = "", area.title[:MAX_NAME_LENGTH]
    update_areas(duplicates, ["key", "name"])


def shift_areas(dungeon: Dungeon, ids: Collection[int], *, is_upward: bool) -> None:
    """Move each of `ids` past its unselected neighbor on its level."""
    areas = list(dungeon.areas.all())
    previous_indexes: dict[int | None, int] = {}
    for index in range(len(areas)) if is_upward else reversed(range(len(areas))):
        if (area := areas[index]).is_corridor or area.is_archived:
            continue
        other = previous_indexes.get(area.level_id)
        if area.pk in ids and other is not None and areas[other].pk not in ids:
            areas[index], areas[other] = areas[other], area
        previous_indexes[area.level_id] = index
    _store_order(areas)


def sort_areas(dungeon: Dungeon) -> None:
    """Order the areas of `dungeon` by level and key, with the unkeyed ones last."""
    areas = list(dungeon.areas.all())
    areas.sort(key=lambda area: (area.level_id or 0, not area.key, get_key_order(area.key)))
    _store_order(areas)


def connect_areas(source: Area, target: Area | None, kind: str) -> None:
    """Join `source` to `target`, or to the outside if None, or change the `kind` of their join."""
    connections = source.dungeon.connections
    if source == target:
        raise InputError("Choose two different areas.")
    condition = Q(source=source, target=target) | Q(source=target, target=source)
    if target and (existing := connections.filter(condition).first()):
        connections.filter(pk=existing.pk).update(kind=kind)
    elif connections.count() >= MAX_CONNECTIONS:
        raise InputError(f"A dungeon has at most {MAX_CONNECTIONS:,} connections.")
    else:
        Connection.objects.create(dungeon=source.dungeon, source=source, target=target, kind=kind)


def _store_order(areas: list[Area]) -> None:
    moved_areas = []
    for position, area in enumerate(areas, start=1):
        if area.position != position:
            area.position = position
            moved_areas.append(area)
    update_areas(moved_areas, ["position"])
