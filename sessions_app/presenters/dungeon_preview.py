"""Template variables of the preview of a dungeon import."""

from base64 import b64encode
from typing import Any

from sessions_app.domain.daylight import find_day_night_pair
from sessions_app.domain.image_cropping import create_thumbnail
from sessions_app.domain.map_drawing import MapArea, MapDrawing, MapPassage, draw_map
from sessions_app.importers.dungeons.drafts import DungeonDraft
from sessions_app.importers.dungeons.images import ImageDraft
from sessions_app.models import Dungeon, Level
from sessions_app.services.dungeon_imports.image_targets import (
    choose_image_target,
    list_image_targets,
)
from sessions_app.services.dungeon_imports.planning import AreaPlan, ImportPlan

_FIELD_LABELS = {"name": "name", "notes": "text", "shape_json": "shape"}


def build_preview_variables(draft: DungeonDraft, plan: ImportPlan) -> dict[str, Any]:
    """Return the variables of `campaigns/dungeon_preview.html` for `draft` and its `plan`."""
    rooms = [item for item in plan.areas if not item.draft.is_corridor]
    return {
        "draft": draft,
        "plan": plan,
        "rows": [(item.draft, _describe_change(item)) for item in rooms],
        "corridor_count": len(plan.areas) - len(rooms),
        "kept_titles": [area.title for area in plan.other_areas if not area.is_corridor],
        "unmapped_count": sum(not area.is_corridor for area in plan.unmapped_areas),
        "levels_by_table_name": _map_tables_to_levels(draft),
        "drawing": _draw_draft(draft),
    }


def build_image_preview_variables(
    draft: ImageDraft, name: str, dungeon: Dungeon | None, level: Level | None
) -> dict[str, Any]:
    """Return the variables of `campaigns/image_preview.html` for `draft`, meant for `level`."""
    targets = list_image_targets(draft, dungeon, name)
    thumbnail = b64encode(create_thumbnail(draft.content)).decode()
    return {
        "draft": draft,
        "name": name,
        "targets": targets,
        "selected_target": choose_image_target(targets, level),
        "thumbnail_url": f"data:image/webp;base64,{thumbnail}",
    }


def _map_tables_to_levels(draft: DungeonDraft) -> dict[str, str]:
    names = [table.name for table in draft.tables]
    return {
        names[index]: level
        for level, name in draft.table_names_by_level.items()
        for index in find_day_night_pair(names, names.index(name)) or [names.index(name)]
    }


def _describe_change(item: AreaPlan) -> str:
    if not item.area.pk:
        return "new"
    labels = [label for name, label in _FIELD_LABELS.items() if name in item.new_values]
    change = f"changes {', '.join(labels)}" if labels else "unchanged"
    if "name" in item.new_values:
        change += f" (was “{item.area.name}”)"
    return change + ", archived" * item.area.is_archived


def _draw_draft(draft: DungeonDraft) -> MapDrawing | None:
    shapes = {area.key: area.shape for area in draft.areas if area.shape}
    areas = [MapArea(area.shape, area.stored_key, area.name) for area in draft.areas if area.shape]
    passages = [
        MapPassage(
            item.kind, item.doorway, shapes[item.source_key], shapes.get(item.target_key or "")
        )
        for item in draft.connections
        if item.source_key in shapes
    ]
    return draw_map(areas, passages) if areas else None
