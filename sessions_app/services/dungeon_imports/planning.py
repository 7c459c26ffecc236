"""What an import will change in a dungeon. The preview shows the plan, and saving applies it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_count
from encounters_app.domain.drafts import get_name_key
from encounters_app.domain.links import find_new_name, retarget_text_links
from sessions_app.importers.dungeons.drafts import AreaDraft, DungeonDraft, validate_area_count
from sessions_app.models import Area, Dungeon, Level
from sessions_app.models.dungeons import MAX_LEVELS

_LATER_LEVEL = re.compile(r"(?i)\b(?:[2-9]|[1-9][0-9]|two|three|four|second|third|ii|iii|iv)\b")


@dataclass
class AreaPlan:
    draft: AreaDraft
    # Unsaved if the area is new.
    area: Area
    # The new value of each field of a stored `area` that changes.
    new_values: dict[str, Any] = field(default_factory=dict)


@dataclass
class ImportPlan:
    # By the draft's level name. A new level is unsaved.
    levels: dict[str | None, Level | None]
    areas: list[AreaPlan]
    # The stored areas that the draft lacks.
    other_areas: list[Area]
    # Those of `other_areas` that were on the map that the draft's geometry replaces.
    unmapped_areas: list[Area]
    notes: str

    @property
    def summary(self) -> str:
        plans = [plan for plan in self.areas if not plan.draft.is_corridor]
        new_count = sum(not plan.area.pk for plan in plans)
        changed_count = sum(bool(plan.new_values) for plan in plans)
        counts = {"changed": changed_count, "unchanged": len(plans) - new_count - changed_count}
        parts = [f"{count:,} {label}" for label, count in counts.items() if count]
        return ", ".join([format_count(new_count, "new area"), *parts])


def plan_import(draft: DungeonDraft, dungeon: Dungeon | None) -> ImportPlan:
    """Match the areas of `draft` by level and key to those of `dungeon`, which is None if new.

    Raises:
        InputError: The result would exceed a limit, or put geometry on a level that has an image.
    """
    stored_areas = list(dungeon.areas.all()) if dungeon else []
    levels = _match_levels(draft, list(dungeon.levels.all()) if dungeon else [], stored_areas)
    level_ids = {name: level.pk or -1 if level else None for name, level in levels.items()}
    mapped_level_ids = {level_ids[area.level] for area in draft.areas if area.shape}
    if dungeon and mapped_level_ids & set(dungeon.map_images.values_list("level", flat=True)):
        raise InputError("This level’s map is an image. Remove it, or import into another level.")
    # Of two areas with one key, an unarchived one is matched.
    unmatched = {
        (area.level_id, _get_identity(area.key, area.name, area.is_corridor and area.shape)): area
        for area in sorted(stored_areas, key=lambda area: not area.is_archived)
    }
    if draft.level_names == [None] and not draft.has_geometry:
        key_counts = Counter(identity for _, identity in unmatched)
        unmatched = {
            (level_ids[None] if key_counts[identity] == 1 else level_id, identity): area
            for (level_id, identity), area in unmatched.items()
        }
    plans = []
    for item in draft.areas:
        identity = _get_identity(item.stored_key, item.name, item.is_corridor and item.shape)
        plans.append(_plan_area(item, unmatched.pop((level_ids[item.level], identity), None)))
    matched_ids = {plan.area.pk for plan in plans}
    other_areas = [area for area in stored_areas if area.pk not in matched_ids]
    validate_area_count(len(plans) + len(other_areas))
    unmapped_areas = [
        area for area in other_areas if area.shape_json and area.level_id in mapped_level_ids
    ]
    notes = _merge_notes(dungeon.notes if dungeon else "", draft.notes)
    return ImportPlan(levels, plans, other_areas, unmapped_areas, notes)


def retarget_area_links(plan: ImportPlan, new_names: Mapping[str, str]) -> None:
    """Point the links in the imported text of `plan` to `new_names`, keyed by old name key."""
    for item in plan.areas:
        if item.new_values.get("notes", item.area.notes) == item.draft.text:
            text = retarget_text_links(item.draft.text, partial(find_new_name, new_names))
            if item.area.pk:
                item.new_values["notes"] = text
            else:
                item.area.notes = text


def _get_identity(key: str, name: str, corridor_shape: object) -> object:
    return corridor_shape or (key.casefold(), "" if key else get_name_key(name))


def _match_levels(
    draft: DungeonDraft, stored_levels: list[Level], stored_areas: list[Area]
) -> dict[str | None, Level | None]:
    levels_by_key = {get_name_key(level.name): level for level in stored_levels}
    used_level_ids = {area.level_id for area in stored_areas if area.key}
    levels: dict[str | None, Level | None] = {}
    for name in draft.level_names:
        if name is None:
            # A file without levels updates a dungeon's only level.
            only_levels = (level for level in stored_levels if used_level_ids == {level.pk})
            levels[name] = next(only_levels, None) if len(draft.level_names) == 1 else None
        elif (
            not levels
            and None in used_level_ids
            and None not in draft.level_names
            and get_name_key(name) not in levels_by_key
            and not _LATER_LEVEL.search(name)
        ):
            levels[name] = None  # A first level updates the areas that have no level.
        else:
            levels[name] = levels_by_key.setdefault(get_name_key(name), Level(name=name))
    if len(levels_by_key) > MAX_LEVELS:
        raise InputError(f"This has more than {MAX_LEVELS} levels, a dungeon’s limit.")
    return levels


def _plan_area(item: AreaDraft, area: Area | None) -> AreaPlan:
    shape_json = msgspec.json.decode(msgspec.json.encode(item.shape))
    values = {"name": item.name, "notes": item.text, "shape_json": shape_json}
    if not area:
        return AreaPlan(item, Area(key=item.stored_key, is_corridor=item.is_corridor, **values))
    if not item.shape:
        del values["shape_json"]
    elif not item.text or (area.notes and not area.shape_json):
        del values["name"], values["notes"]  # A generator's placeholders never replace a key.
    if not item.text:
        values.pop("notes", None)
    if item.is_corridor:
        values["is_archived"] = False
    changes = {name: value for name, value in values.items() if getattr(area, name) != value}
    return AreaPlan(item, area, changes)


def _merge_notes(old_notes: str, new_notes: str) -> str:
    """Return `old_notes`, followed by the paragraphs of `new_notes` that they lack."""
    old_paragraphs = set(old_notes.replace("\r\n", "\n").split("\n\n"))
    additions = [text for text in new_notes.split("\n\n") if text not in old_paragraphs]
    return "\n\n".join(filter(None, [old_notes, *additions]))
