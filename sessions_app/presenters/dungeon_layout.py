"""Template variables for the maps, the connections and the latest import of a dungeon."""

from typing import Any

from sessions_app.domain.area_keys import format_area_title
from sessions_app.forms.areas import CONNECTION_LABELS
from sessions_app.models import Dungeon, DungeonImport, MapImage
from sessions_app.presenters.maps import draw_levels
from sessions_app.selectors.courses import get_expiry_cutoff
from sessions_app.selectors.layouts import load_layout


def build_layout_variables(dungeon: Dungeon) -> dict[str, Any]:
    """Return the variables of `campaigns/dungeon.html` for the layout of `dungeon`."""
    level_names = dict(dungeon.levels.values_list("pk", "name"))
    areas = dungeon.areas.filter(is_archived=False).values_list(
        "pk", "key", "name", "level", "is_corridor", named=True
    )
    has_many_levels = len({area.level for area in areas}) > 1
    titles = {
        area.pk: format_area_title(area.key, area.name)
        + (f" ({level_names[area.level]})" if has_many_levels and area.level else "")
        for area in areas
    }
    room_titles = {area.pk: titles[area.pk] for area in areas if not area.is_corridor}
    connections = [
        (pk, titles[source_id], titles.get(target_id, "Way out"), kind)
        for pk, source_id, target_id, kind in dungeon.connections.values_list(
            "pk", "source", "target", "kind"
        )
        if source_id in titles and (not target_id or target_id in titles)
        # Where one part of a corridor meets the next, there is nothing to edit.
        if kind != "open" or source_id in room_titles or target_id in room_titles
    ]
    levels = draw_levels(load_layout(dungeon.pk, dungeon.campaign))
    imports = DungeonImport.objects.filter(dungeon=dungeon, imported_at__gt=get_expiry_cutoff())
    return {
        "room_titles": room_titles,
        "connections": connections,
        "connection_labels": CONNECTION_LABELS,
        "drawn_levels": [level for level in levels if level.drawing],
        "last_import": imports.defer("changes").first(),
    }


def build_image_variables(image: MapImage) -> dict[str, Any]:
    """Return the variables of `campaigns/map_image.html`, with the areas of `image` in order."""
    areas = image.dungeon.areas.filter(level=image.level_id, is_archived=False).defer("notes")
    return {
        "campaign": image.dungeon.campaign,
        "dungeon": image.dungeon,
        "image": image,
        "has_player_image": bool(image.player_content),
        "areas": [
            {
                "id": area.pk,
                "key": area.key,
                "title": area.title,
                "rectangles": (area.shape_json or {}).get("rectangles", []),
            }
            for area in areas
        ],
    }
