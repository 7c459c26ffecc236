"""The GM's map: the drawing of a layout, which is cached, and the state of a crawl on it."""

from functools import cached_property, lru_cache
from hashlib import sha256
from typing import NamedTuple

from django.template.loader import render_to_string
from django.urls import reverse
from markupsafe import Markup

from sessions_app.domain.area_text import TextBlock
from sessions_app.domain.exploration import Exploration, get_party_area_id, group_names_by_area
from sessions_app.domain.geometry import ConnectionKind, Rectangle
from sessions_app.domain.layout import Layout, LayoutArea, LayoutConnection, LayoutLevel
from sessions_app.domain.map_drawing import (
    MapArea,
    MapDrawing,
    MapPassage,
    Marker,
    draw_map,
    locate_area,
    place_markers,
)
from sessions_app.domain.routes import Exit, list_exits
from sessions_app.presenters.area_panel import render_area_blocks
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.exploration import load_cleared_area_ids, load_exploration

# The bits of an area's digit in `MapPresenter.area_flags`, which js/map.js decodes.
_VISITED, _CLEARED, _OCCUPIED = 1, 2, 4


class DrawnLevel(NamedTuple):
    """`drawing` is None if the level has no map. `areas` omits corridors."""

    id: int | None
    name: str
    areas: list[LayoutArea]
    drawing: MapDrawing | None
    image_url: str


class MapResource(NamedTuple):
    """The part of the map's card that no move changes. `version` is a digest of `html`."""

    html: Markup
    version: str


@lru_cache(maxsize=64)
def draw_levels(layout: Layout) -> list[DrawnLevel]:
    """Return the levels of `layout` that have an area or an image."""
    levels = (_draw_level(layout, level) for level in layout.levels)
    return [level for level in levels if level.areas or level.drawing]


@lru_cache(maxsize=64)
def render_map_resource(layout: Layout) -> MapResource:
    """Return the level tabs, the drawings and the list of areas of `layout`."""
    variables = {"layout": layout, "levels": draw_levels(layout), "list_exits": list_exits}
    html = render_to_string("dashboard/map_resource.html", variables)
    return MapResource(Markup(html), sha256(html.encode()).hexdigest()[:12])


class MapPresenter:
    """Presents the map of `context`. The panel shows `selected_id`, or else the party's area."""

    def __init__(self, context: CrawlContext, selected_id: int | None = None) -> None:
        self.context, self.layout = context, context.layout
        self.names_by_area = group_names_by_area(context.party)
        state, area_id = context.state, get_party_area_id(context.party)
        # Of a split party, the half that has an encounter or a fight takes precedence.
        encounter = state.combat or (state.encounter if state.has_open_encounter else None)
        if encounter and encounter.area_id in self.names_by_area:
            area_id = encounter.area_id
        self.party_area = self.layout.get_area(area_id)
        self.area = self.layout.get_area(selected_id) or self.party_area

    @property
    def resource(self) -> MapResource:
        return render_map_resource(self.layout)

    @property
    def has_drawing(self) -> bool:
        return any(level.drawing for level in draw_levels(self.layout))

    @cached_property
    def exploration(self) -> Exploration:
        return load_exploration(self.context)

    @cached_property
    def cleared_ids(self) -> set[int]:
        return load_cleared_area_ids(self.context)

    @property
    def area_flags(self) -> str:
        """One hexadecimal digit for each of the layout's `active_areas`."""
        flags, indexes = [0] * len(self.layout.active_areas), self.layout.indexes
        for bit, area_ids in (
            (_VISITED, self.exploration.visited_ids),
            (_CLEARED, self.cleared_ids),
            (_OCCUPIED, self.names_by_area.keys()),
        ):
            for area_id in indexes.keys() & area_ids:
                flags[indexes[area_id]] |= bit
        return bytes(flags).hex()[1::2]

    @property
    def text_blocks(self) -> list[TextBlock]:
        return render_area_blocks(self.context, self.area) if self.area else []

    @property
    def exits(self) -> list[Exit]:
        return list_exits(self.layout, self.area.id) if self.area else []

    def list_markers(self) -> list[tuple[int, list[Marker]]]:
        """Return the index of each occupied area that is drawn, with its markers."""
        drawings = {level.id: level.drawing for level in draw_levels(self.layout)}
        party_names = [member.name for member in self.context.party]
        return [
            (
                self.layout.indexes[area.id],
                place_markers(locate_area(drawing, area.shape), names, party_names),
            )
            for area_id, names in self.names_by_area.items()
            if (area := self.layout.get_area(area_id)) and area.shape and not area.is_archived
            if (drawing := drawings.get(area.level_id))
        ]


def _draw_level(layout: Layout, level: LayoutLevel) -> DrawnLevel:
    areas = [area for area in layout.active_areas if area.level_id == level.id]
    map_areas = [
        MapArea(
            area.shape,
            label,
            area.title,
            None if area.is_corridor else area.key,
            layout.indexes[area.id],
        )
        # Rooms are drawn last, so that their walls cover those of corridors.
        for area in sorted(areas, key=lambda area: not area.is_corridor)
        if area.shape
        for label in ["" if area.is_corridor else area.key or area.name]
    ]
    drawing, image_url = None, ""
    if image := level.image:
        drawing = draw_map(map_areas, image_bounds=Rectangle(0, 0, image.width, image.height))
        image_url = reverse("map_image", args=[layout.dungeon_id, image.digest])
    elif map_areas:
        passages = (
            _build_passage(layout, item, area)
            for area in areas
            for item in layout.get_connections(area.id)
        )
        drawing = draw_map(map_areas, list(filter(None, passages)))
    rooms = [area for area in areas if not area.is_corridor]
    return DrawnLevel(level.id, level.name, rooms, drawing, image_url)


def _build_passage(
    layout: Layout, connection: LayoutConnection, area: LayoutArea
) -> MapPassage | None:
    """The reference holds the indexes of both ends, and then the id of a secret door."""
    if not (passage := layout.build_passage(connection, area)):
        return None
    area_ids = (connection.source_id, connection.target_id or connection.source_id)
    numbers = [layout.indexes[area_id] for area_id in area_ids]
    if connection.kind is ConnectionKind.SECRET:
        numbers.append(connection.id)
    return passage._replace(reference=" ".join(map(str, numbers)))
