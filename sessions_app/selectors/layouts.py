"""A dungeon's `Layout`, cached until `Campaign.layout_token` changes."""

from functools import lru_cache

from sessions_app.domain.geometry import ConnectionKind
from sessions_app.domain.layout import Layout, LayoutArea, LayoutConnection, LayoutLevel, LevelImage
from sessions_app.models import Area, Campaign, Connection, Level, MapImage


def load_layout(dungeon_id: int, campaign: Campaign) -> Layout:
    """Return the layout of the dungeon `dungeon_id`, which belongs to `campaign`."""
    return _load_layout(dungeon_id, campaign.layout_token)


@lru_cache(maxsize=64)
def _load_layout(dungeon_id: int, _layout_token: str) -> Layout:
    areas = {
        area.pk: LayoutArea(
            area.pk,
            area.key,
            area.name,
            area.notes,
            area.level_id,
            area.is_corridor,
            area.is_archived,
            shape if (shape := area.shape) and shape.rectangles else None,
        )
        for area in Area.objects.filter(dungeon=dungeon_id)
    }
    active_ids = {None, *(area.id for area in areas.values() if not area.is_archived)}
    connections = [
        LayoutConnection(
            row.pk, row.source_id, row.target_id, ConnectionKind(row.kind), row.doorway
        )
        for row in Connection.objects.filter(dungeon=dungeon_id)
        if {row.source_id, row.target_id} <= active_ids
    ]
    image_rows = MapImage.objects.filter(dungeon=dungeon_id).values_list(
        "level", *LevelImage._fields
    )
    images: dict[int | None, LevelImage] = {row[0]: LevelImage(*row[1:]) for row in image_rows}
    level_rows = Level.objects.filter(dungeon=dungeon_id, is_archived=False).values_list(
        "pk", "name"
    )
    names: dict[int | None, str] = {None: "Other areas" if level_rows else "Map"}
    names.update(level_rows)
    levels = [LayoutLevel(pk, name, images.get(pk)) for pk, name in names.items()]
    return Layout(dungeon_id, areas, connections, [*levels[1:], levels[0]])
