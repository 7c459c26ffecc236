"""Writing a `DungeonDraft` to a new or an existing dungeon."""

from collections.abc import Iterator
from contextlib import contextmanager
from zlib import crc32

import msgspec
from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.db import transaction
from django.shortcuts import get_object_or_404

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import TableDraft, find_unused_name, get_name_key
from encounters_app.models import EncounterTable
from encounters_app.selectors.tables import get_tables_by_key
from encounters_app.services.imports import ConflictPolicy, ImportItem, save_import
from sessions_app.domain.daylight import find_day_night_pair
from sessions_app.importers.dungeons.drafts import (
    DungeonDraft,
    validate_notes_length,
)
from sessions_app.importers.dungeons.images import ImageDraft
from sessions_app.models import Area, Campaign, Connection, Dungeon, Level, MapImage
from sessions_app.models.maps import MAX_CONNECTIONS
from sessions_app.selectors.snapshots import read_snapshot
from sessions_app.services.areas import update_areas
from sessions_app.services.campaigns import create_campaign, create_dungeon
from sessions_app.services.dungeon_imports.changes import ImportChanges
from sessions_app.services.dungeon_imports.image_targets import list_image_targets
from sessions_app.services.dungeon_imports.planning import (
    ImportPlan,
    plan_import,
    retarget_area_links,
)
from sessions_app.services.locking import lock_campaign
from sessions_app.services.map_images import create_map_image, replace_image_content

_UPDATED_AREA_FIELDS = ["name", "notes", "shape_json", "position", "is_archived"]
_CONNECTION_FIELDS = ("source_id", "target_id", "kind", "doorway_json")


@contextmanager
def _lock_destination(
    name: str,
    campaign: Campaign | None,
    dungeon: Dungeon | None,
    owner: AbstractBaseUser | AnonymousUser | None,
    system_key: str,
) -> Iterator[tuple[Dungeon, ImportChanges]]:
    """Lock `campaign` and yield `dungeon`. Either is created with `name`, for `owner`, if None."""
    changes = ImportChanges()
    with transaction.atomic():
        if not campaign:
            assert owner
            campaign = create_campaign(owner=owner, name=name, system_key=system_key)
            changes.add_created([campaign])
        with lock_campaign(campaign.pk):
            if dungeon:
                dungeon = get_object_or_404(Dungeon, pk=dungeon.pk)
            else:
                used_keys = set(map(get_name_key, campaign.dungeons.values_list("name", flat=True)))
                dungeon = create_dungeon(campaign, find_unused_name(name, used_keys))
                changes.add_created([dungeon])
            yield dungeon, changes


def save_dungeon_draft(
    draft: DungeonDraft,
    *,
    campaign: Campaign | None,
    dungeon: Dungeon | None = None,
    owner: AbstractBaseUser | AnonymousUser | None = None,
    system_key: str = "",
    is_undoable: bool = True,
) -> Dungeon:
    """Save `draft` in one transaction, and return its dungeon.

    Args:
        draft: The areas, connections and tables.
        campaign: The dungeon's campaign, or None to create one for `owner`.
        dungeon: The dungeon to update by key, or None to create one.
        owner: Needed only without `campaign`.
        system_key: The game system of a new campaign. See `create_campaign`.
        is_undoable: Whether to store the record that `undo_import` needs.

    Raises:
        InputError: A limit would be exceeded. Nothing is stored.
    """
    plan, planned_version = _plan_update(draft, dungeon)
    with _lock_destination(draft.name, campaign, dungeon, owner, system_key) as (target, changes):
        if planned_version is not None and target.campaign.version != planned_version + 1:
            plan = plan_import(draft, target)  # Another write came before the lock.
        summary = plan.summary
        validate_notes_length(plan.notes)
        new_levels = [level for level in plan.levels.values() if level and not level.pk]
        for level in new_levels:
            level.dungeon = target
            level.save()
        changes.add_created(new_levels)
        if new_names := _write_tables(target, draft, plan, changes):
            retarget_area_links(plan, new_names)
        _write_areas(target, plan, changes)
        _write_connections(target, draft, plan, changes)
        changes.set_fields(target, notes=plan.notes)
        target.save(update_fields=["notes"])
        if is_undoable:
            changes.save(target, summary)
    return target


def _plan_update(draft: DungeonDraft, dungeon: Dungeon | None) -> tuple[ImportPlan, int | None]:
    """Return the plan for `dungeon`, and the version of its campaign that the plan is for."""
    if not dungeon:
        return plan_import(draft, None), None
    with read_snapshot():
        dungeon = get_object_or_404(Dungeon.objects.select_related("campaign"), pk=dungeon.pk)
        return plan_import(draft, dungeon), dungeon.campaign.version


def save_image_draft(
    draft: ImageDraft,
    name: str,
    *,
    campaign: Campaign | None,
    dungeon: Dungeon | None,
    target_key: str,
    owner: AbstractBaseUser | AnonymousUser,
    system_key: str = "",
) -> MapImage:
    """Save and return `draft` as the image of the `ImageTarget` whose key is `target_key`.

    A new dungeon or level is called `name`. The other arguments are those of `save_dungeon_draft`.

    Raises:
        InputError: That target no longer exists, or cannot take `draft`.
    """
    with _lock_destination(name, campaign, dungeon, owner, system_key) as (dungeon, changes):
        targets = {item.key: item for item in list_image_targets(draft, dungeon, name)}
        if not (target := targets.get(target_key)) or target.refusal:
            raise InputError("That level has changed since the preview. Check it again.")
        if target.level and not target.level.pk:
            target.level.save()
            changes.add_created([target.level])
        if not (image := target.image):
            changes.add_created([image := create_map_image(dungeon, target.level, draft)])
        elif (old_content := bytes(image.content)) == draft.content:
            return image
        else:
            changes.replaced_image = (image.pk, old_content)
            replace_image_content(image, draft, is_for_players=False)
        changes.image_checksum = crc32(draft.content)
        changes.save(dungeon, "a map image")
    return image


def _write_areas(dungeon: Dungeon, plan: ImportPlan, changes: ImportChanges) -> None:
    for area in plan.unmapped_areas:
        changes.set_fields(area, shape_json=None, is_archived=area.is_archived or area.is_corridor)
    # A stored area keeps its order, and a new one follows the area before it in the file.
    stored_areas = [*plan.other_areas, *(item.area for item in plan.areas if item.area.pk)]
    followers: dict[int | None, list[Area]] = {}
    previous_id = None
    for item in plan.areas:
        if item.area.pk:
            changes.set_fields(item.area, **item.new_values)
            previous_id = item.area.pk
        else:
            item.area.dungeon, item.area.level = dungeon, plan.levels[item.draft.level]
            followers.setdefault(previous_id, []).append(item.area)
    ordered_areas = []
    for area in sorted(stored_areas, key=lambda area: (area.position, area.pk)):
        ordered_areas += [area, *followers.get(area.pk, [])]
    leaders = followers.get(None, [])
    ordered_areas = [*leaders, *ordered_areas] if previous_id else [*ordered_areas, *leaders]
    for position, area in enumerate(ordered_areas if followers else [], start=1):
        if area.pk:
            changes.set_fields(area, position=position)
        area.position = position
    changed_areas = [area for area in stored_areas if area.pk in changes.updates.get("Area", {})]
    update_areas(changed_areas, _UPDATED_AREA_FIELDS)
    changes.add_created(Area.objects.bulk_create(area for area in ordered_areas if not area.pk))


def _write_connections(
    dungeon: Dungeon, draft: DungeonDraft, plan: ImportPlan, changes: ImportChanges
) -> None:
    """Add the connections of `draft`. Those of geometry replace the ones of the old geometry."""
    ids: dict[str | None, int] = {item.draft.key: item.area.pk for item in plan.areas}
    connections = [
        Connection(
            dungeon=dungeon,
            source_id=ids[item.source_key],
            target_id=ids.get(item.target_key),
            kind=item.kind.value,
            doorway_json=item.doorway and list(msgspec.structs.astuple(item.doorway)),
        )
        for item in draft.connections
    ]
    stored = list(dungeon.connections.all())
    get_identity = _get_signature if draft.has_geometry else _get_ends
    if draft.has_geometry:
        mapped_ids = {*ids.values(), *(area.pk for area in plan.unmapped_areas)}
        signatures, ends = set(map(_get_signature, connections)), set(map(_get_ends, connections))
        redrawn_ids = {
            pk
            for pk, values in changes.updates.get("Area", {}).items()
            if values.get("shape_json", [None])[0]
        }
        outdated = [
            connection
            for connection in stored
            if connection.source_id in mapped_ids
            and _get_signature(connection) not in signatures
            and (
                connection.doorway_json
                or _get_ends(connection) in ends
                or connection.source_id in redrawn_ids
            )
        ]
        changes.deleted_connections = [
            {name: getattr(connection, name) for name in ("id", *_CONNECTION_FIELDS)}
            for connection in outdated
        ]
        dungeon.connections.filter(pk__in=[connection.pk for connection in outdated]).delete()
    identities = set(map(get_identity, stored))
    connections = [item for item in connections if get_identity(item) not in identities]
    if len(stored) - len(changes.deleted_connections) + len(connections) > MAX_CONNECTIONS:
        raise InputError(f"A dungeon has at most {MAX_CONNECTIONS:,} connections.")
    changes.add_created(Connection.objects.bulk_create(connections))


def _get_ends(connection: Connection) -> object:
    return frozenset((connection.source_id, connection.target_id))


def _get_signature(connection: Connection) -> object:
    return _get_ends(connection), connection.kind, connection.doorway


def _write_tables(
    dungeon: Dungeon, draft: DungeonDraft, plan: ImportPlan, changes: ImportChanges
) -> dict[str, str]:
    """Save and attach the tables. Another dungeon may use a stored one, so none is overwritten.

    Returns the stored name of each table that has another than in `draft`, by its old name key.
    """
    if not draft.tables:
        return {}
    owner_id = dungeon.campaign.owner_id
    stored_tables = list(get_tables_by_key(owner_id).values())
    tables = {table.name: _find_equal_table(table, stored_tables) for table in draft.tables}
    items = [
        ImportItem(table, table.name, ConflictPolicy.RENAME)
        for table in draft.tables
        if not tables[table.name]
    ]
    new_tables = save_import(items, owner_id=owner_id) if items else []
    changes.add_created(new_tables)
    tables |= {item.source_name: table for item, table in zip(items, new_tables, strict=True)}
    names, ids = list(tables), [table and table.pk for table in tables.values()]
    for level_name, table_name in draft.table_names_by_level.items():
        if not level_name or level_name in plan.levels:
            holder: Level | Dungeon = (level_name and plan.levels[level_name]) or dungeon
            index = names.index(table_name)
            if pair := find_day_night_pair(names, index):
                index = pair[0]
                changes.set_fields(holder, night_table_id=ids[pair[1]])
            changes.set_fields(holder, table_id=ids[index])
            holder.save(update_fields=["table", "night_table"])
    return {
        get_name_key(name): table.name
        for name, table in tables.items()
        if table and table.name != name
    }


def _find_equal_table(draft: TableDraft, tables: list[EncounterTable]) -> EncounterTable | None:
    for table in tables:
        if table.name.startswith(draft.name) and table.die == draft.die and not table.is_archived:
            rows = [(row.low, row.high, row.text) for row in table.to_draft().rows]
            if rows == [(row.low, row.high, row.text) for row in draft.rows]:
                return table
    return None
