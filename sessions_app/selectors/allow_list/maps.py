"""The players' map. It is computed from the public areas alone, so it tells nothing of the rest.

Coordinates are relative to what is shown, shapes are sorted by position, and corridors are merged,
since an import splits them at secret doors.
"""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from sessions_app.domain.context import PartyMember
from sessions_app.domain.exploration import Exploration, find_read_aloud, group_names_by_area
from sessions_app.domain.geometry import ConnectionKind, Rectangle, Shape, merge_cells
from sessions_app.domain.layout import Layout, LayoutArea, LayoutLevel
from sessions_app.domain.map_drawing import (
    MapArea,
    MapDrawing,
    MapPassage,
    Marker,
    draw_map,
    locate_area,
    place_markers,
)
from sessions_app.domain.outlines import get_bounds
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.exploration import load_exploration, load_map_overrides


class PublicLevel(NamedTuple):
    """`image_version` is empty for geometry. It changes with the image or its shown rectangles."""

    drawing: MapDrawing
    markers: tuple[Marker, ...]
    image_version: str
    # The titles that the GM has shown.
    titles: tuple[str, ...]


class VisibleLevel(NamedTuple):
    """A level and its public areas. This is an input of the allow-list, and is never sent."""

    level: LayoutLevel
    areas: tuple[LayoutArea, ...]

    @property
    def rectangles(self) -> tuple[Rectangle, ...]:
        return tuple(item for area in self.areas if area.shape for item in area.shape.rectangles)


def list_visible_levels(context: CrawlContext, exploration: Exploration) -> list[VisibleLevel]:
    """Return the levels that have public areas in `exploration`: none if the map is off."""
    if not context.crawl.dungeon.is_map_public:
        return []
    return list(_group_areas_by_level(context.layout, frozenset(exploration.public_area_ids)))


@lru_cache(maxsize=32)
def _group_areas_by_level(layout: Layout, public_ids: frozenset[int]) -> tuple[VisibleLevel, ...]:
    areas = [area for area in layout.active_areas if area.shape and area.id in public_ids]
    areas.sort(key=_get_position)
    levels = (
        VisibleLevel(level, tuple(area for area in areas if area.level_id == level.id))
        for level in layout.levels
    )
    return tuple(level for level in levels if level.areas)


def get_read_aloud_text(context: CrawlContext) -> str:
    """Return the plain text that the GM is showing the players of `context`, if any."""
    if not context.layout.areas:
        return ""
    read_aloud = find_read_aloud(load_map_overrides(context.crawl_id))
    return read_aloud.text if read_aloud and read_aloud.area_id in context.layout.areas else ""


def get_public_levels(context: CrawlContext) -> tuple[PublicLevel, ...]:
    """Return the players' map of `context`, in the order of `list_visible_levels`."""
    if not context.crawl.dungeon.is_map_public:
        return ()
    exploration = load_exploration(context)
    named_ids = frozenset(exploration.named_area_ids)
    found_ids = frozenset(exploration.found_door_ids)
    return tuple(
        _build_level(context.layout, level, named_ids, found_ids, context.party)
        for level in list_visible_levels(context, exploration)
    )


def _build_level(
    layout: Layout,
    visible: VisibleLevel,
    named_ids: frozenset[int],
    found_ids: frozenset[int],
    party: Sequence[PartyMember],
) -> PublicLevel:
    names_by_area, party_names = group_names_by_area(party), [member.name for member in party]
    drawing = _draw_level(layout, visible, named_ids, found_ids)
    markers = (
        marker
        for area in visible.areas
        if area.shape and area.id in names_by_area
        for marker in place_markers(
            locate_area(drawing, area.shape), names_by_area[area.id], party_names
        )
    )
    image_version = ""
    if image := visible.level.image:
        outlines = "".join(area.outline for area in drawing.areas)
        image_version = sha256(f"{image.replacement_count}{outlines}".encode()).hexdigest()[:16]
    return PublicLevel(
        drawing,
        tuple(markers),
        image_version,
        tuple(
            area.title for area in visible.areas if area.id in named_ids and not area.is_corridor
        ),
    )


@lru_cache(maxsize=32)
def _draw_level(
    layout: Layout, visible: VisibleLevel, named_ids: frozenset[int], found_ids: frozenset[int]
) -> MapDrawing:
    is_image = bool(visible.level.image)
    corridors = [area.shape for area in visible.areas if area.shape and area.is_corridor]
    areas = [
        MapArea(area.shape, area.key or area.name, area.title)
        if area.id in named_ids
        else MapArea(area.shape)
        for area in visible.areas
        if area.shape and (is_image or not area.is_corridor)
    ]
    if is_image:
        return draw_map(areas, image_bounds=get_bounds(visible.rectangles))
    if corridors:
        areas.insert(0, MapArea(_merge_shapes(corridors), key=None))
    return draw_map(areas, list(_find_passages(layout, visible, found_ids)))


def _get_position(area: LayoutArea) -> list[tuple[int, int, int, int]]:
    rectangles = area.shape.rectangles if area.shape else ()
    return sorted((item.y, item.x, item.height, item.width) for item in rectangles)


def _merge_shapes(shapes: Sequence[Shape]) -> Shape:
    floors = (item for shape in shapes for item in shape.rectangles)
    pools = (item for shape in shapes for item in shape.water)
    return Shape(
        merge_cells(cell for item in floors for cell in item.iterate_cells()),
        columns=tuple(sorted(column for shape in shapes for column in shape.columns)),
        water=merge_cells(cell for item in pools for cell in item.iterate_cells()),
    )


def _find_passages(
    layout: Layout, visible: VisibleLevel, found_ids: Set[int]
) -> Iterator[MapPassage]:
    corridor_ids = {area.id for area in visible.areas if area.is_corridor}
    for area in visible.areas:
        for connection in layout.get_connections(area.id):
            is_secret = connection.kind is ConnectionKind.SECRET and connection.id not in found_ids
            # The merged outline has no wall between two corridors.
            is_merged = {connection.source_id, connection.target_id} <= corridor_ids
            if is_secret or (is_merged and not connection.doorway):
                continue
            if passage := layout.build_passage(connection, area):
                yield passage
