"""Routes between areas: where an exit leads, and what a character passes on the way."""

from collections.abc import Callable, Iterator, Set
from itertools import islice
from typing import NamedTuple

from encounters_app.common.structs import StoredStruct
from sessions_app.domain.exploration import Exploration
from sessions_app.domain.geometry import ConnectionKind
from sessions_app.domain.layout import Layout, LayoutArea, LayoutConnection

_MAX_DESTINATIONS = 3

type _Route = tuple[tuple[LayoutConnection, LayoutArea], ...]


class Discovery(StoredStruct, frozen=True, omit_defaults=True):
    """The areas entered, and the secret doors walked through, for the first time in a crawl."""

    area_ids: tuple[int, ...] = ()
    connection_ids: tuple[int, ...] = ()


class Exit(NamedTuple):
    """`neighbor` is None for a way out. `destinations` are the rooms nearest to a corridor."""

    connection: LayoutConnection
    neighbor: LayoutArea | None
    destinations: tuple[LayoutArea, ...]


def list_exits(layout: Layout, area_id: int) -> list[Exit]:
    """Return the exits of the area `area_id`."""
    exits = []
    for connection in layout.get_connections(area_id):
        neighbor = layout.get_area(connection.get_other_id(area_id))
        destinations: tuple[LayoutArea, ...] = ()
        if neighbor and neighbor.is_corridor:
            routes = _iterate_routes(layout, neighbor.id, _is_ordinary, frozenset())
            ends = (route[-1][1] for route in routes)
            rooms = (area for area in ends if not area.is_corridor and area.id != area_id)
            destinations = tuple(islice(rooms, _MAX_DESTINATIONS))
        exits.append(Exit(connection, neighbor, destinations))
    return exits


def trace_route(
    layout: Layout, exploration: Exploration, origin_id: int, destination_id: int
) -> Discovery:
    """Return the corridors and secret doors on the shortest route, or none if there is no route.

    A route from `origin_id` to `destination_id` passes only corridors and the areas visited in
    `exploration`. It uses an unfound secret door only as a last resort, and then passes no room.
    """
    visited_ids, found_ids = exploration.visited_ids, exploration.found_door_ids
    # From the destination, since little can be reached from behind an unfound secret door.
    searches = (
        _iterate_routes(
            layout,
            destination_id,
            lambda item: _is_ordinary(item) or item.id in found_ids,
            visited_ids,
        ),
        _iterate_routes(layout, destination_id, lambda _: True, frozenset()),
    )
    routes = (route for search in searches for route in search if route[-1][1].id == origin_id)
    route = next(routes, ()) if origin_id != destination_id else ()
    return Discovery(
        tuple(area.id for _, area in route[:-1]),
        tuple(connection.id for connection, _ in route if not _is_ordinary(connection)),
    )


def _is_ordinary(connection: LayoutConnection) -> bool:
    return connection.kind is not ConnectionKind.SECRET


def _iterate_routes(
    layout: Layout,
    origin_id: int,
    is_passable: Callable[[LayoutConnection], bool],
    via_ids: Set[int],
) -> Iterator[_Route]:
    """Yield, shortest first, a route to each area that corridors and `via_ids` lead to."""
    seen_ids = {origin_id}
    queue: list[tuple[int, _Route]] = [(origin_id, ())]
    for area_id, route in queue:
        for connection, neighbor in layout.iterate_neighbors(area_id):
            if neighbor.id not in seen_ids and is_passable(connection):
                seen_ids.add(neighbor.id)
                yield (longer_route := (*route, (connection, neighbor)))
                if neighbor.is_corridor or neighbor.id in via_ids:
                    queue.append((neighbor.id, longer_route))
