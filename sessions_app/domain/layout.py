"""A dungeon's areas, connections and levels, as immutable values that requests share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from encounters_app.domain.drafts import get_name_key
from sessions_app.domain.area_keys import format_area_title
from sessions_app.domain.geometry import ConnectionKind, Doorway, Shape
from sessions_app.domain.map_drawing import MapPassage


class LayoutArea(NamedTuple):
    id: int
    key: str
    name: str
    text: str = ""
    level_id: int | None = None
    is_corridor: bool = False
    is_archived: bool = False
    shape: Shape | None = None

    @property
    def title(self) -> str:
        return format_area_title(self.key, self.name)


class LayoutConnection(NamedTuple):
    id: int
    source_id: int
    target_id: int | None
    kind: ConnectionKind
    doorway: Doorway | None = None

    def get_other_id(self, area_id: int) -> int | None:
        """Return the end that is not `area_id`, or None for a way out of the dungeon."""
        return self.target_id if area_id == self.source_id else self.source_id


class LevelImage(NamedTuple):
    digest: str
    width: int
    height: int
    replacement_count: int


class LayoutLevel(NamedTuple):
    """`id` is None for the areas that have no level."""

    id: int | None
    name: str
    image: LevelImage | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """Compares by identity, which makes a cheap cache key.

    `areas` is keyed by id and includes archived areas. `connections` joins only unarchived ones.
    """

    dungeon_id: int
    areas: Mapping[int, LayoutArea]
    connections: Sequence[LayoutConnection] = ()
    levels: Sequence[LayoutLevel] = ()

    @cached_property
    def active_areas(self) -> list[LayoutArea]:
        return [area for area in self.areas.values() if not area.is_archived]

    @cached_property
    def indexes(self) -> dict[int, int]:
        """The index in `active_areas` of each area id."""
        return {area.id: index for index, area in enumerate(self.active_areas)}

    @cached_property
    def level_names(self) -> dict[int | None, str]:
        return {level.id: level.name for level in self.levels}

    @cached_property
    def search_keys(self) -> list[tuple[LayoutArea, str, str, str]]:
        """Each room with the comparison keys of its key, its name and its title."""
        return [
            (area, area.key.casefold(), get_name_key(area.name), get_name_key(area.title))
            for area in self.areas.values()
            if not area.is_corridor
        ]

    def get_area(self, area_id: int | None) -> LayoutArea | None:
        """Return the area `area_id`, or None if this dungeon has none."""
        return None if area_id is None else self.areas.get(area_id)

    def get_connections(self, area_id: int) -> Sequence[LayoutConnection]:
        """Return the connections that have an end in `area_id`."""
        return self._connections_by_area.get(area_id, ())

    def iterate_neighbors(self, area_id: int) -> Iterator[tuple[LayoutConnection, LayoutArea]]:
        """Yield each connection from `area_id` to another area, with that area."""
        for connection in self.get_connections(area_id):
            if neighbor := self.get_area(connection.get_other_id(area_id)):
                yield connection, neighbor

    def build_passage(self, connection: LayoutConnection, area: LayoutArea) -> MapPassage | None:
        """Return `connection` to draw with its end `area`, or None if that level omits it."""
        source, target = self.areas[connection.source_id], self.get_area(connection.target_id)
        # A doorway is in the coordinates of the source's level.
        source_shape = source.shape if source.level_id == area.level_id else None
        if connection.kind is ConnectionKind.STAIRS and not (source_shape and connection.doorway):
            shape = None if area.is_corridor else area.shape
            return MapPassage(connection.kind, None, shape) if shape else None
        if not source_shape:
            return None
        target_shape = target.shape if target and target.level_id == area.level_id else None
        return MapPassage(connection.kind, connection.doorway, source_shape, target_shape)

    @cached_property
    def _connections_by_area(self) -> dict[int | None, list[LayoutConnection]]:
        connections = defaultdict(list)
        for connection in self.connections:
            for area_id in {connection.source_id, connection.target_id}:
                connections[area_id].append(connection)
        return dict(connections)
