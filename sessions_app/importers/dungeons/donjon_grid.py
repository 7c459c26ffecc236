"""The geometry in donjon's grid of bit flags: rooms, corridors and what joins them."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from sessions_app.domain.geometry import (
    Cell,
    ConnectionKind,
    Doorway,
    find_components,
    get_neighbors,
)
from sessions_app.importers.dungeons.drafts import CORRIDOR_KEY_PREFIX, ConnectionDraft

_ROOM_ID_SHIFT = 6


class CellBits(Struct):
    room: int = 2
    corridor: int = 4
    room_id: int = 0xFFC0
    arch: int = 1 << 16
    door: int = 1 << 17
    locked: int = 1 << 18
    trapped: int = 1 << 19
    secret: int = 1 << 20
    portcullis: int = 1 << 21
    stair_down: int = 1 << 22
    stair_up: int = 1 << 23


class DonjonGrid:
    """The open cells of `rows`, grouped by area key in `cells_by_key`.

    An open cell within `exit_margin` cells of the grid's edge is a way out.
    """

    def __init__(self, rows: list[list[int]], bits: CellBits, *, exit_margin: int) -> None:
        self._inner_columns = range(exit_margin, max(map(len, rows), default=0) - exit_margin)
        self._inner_rows = range(exit_margin, len(rows) - exit_margin)
        self._doors: dict[Cell, ConnectionKind] = {}
        self.stair_directions: dict[Cell, str] = {}
        self.key_by_cell: dict[Cell, str] = {}
        corridor_cells: set[Cell] = set()
        for y, row in enumerate(rows):
            for x, flags in enumerate(row):
                if kind := _get_door_kind(flags, bits):
                    self._doors[x, y] = kind
                elif flags & bits.room and flags & bits.room_id:
                    self.key_by_cell[x, y] = str((flags & bits.room_id) >> _ROOM_ID_SHIFT)
                elif flags & (bits.corridor | bits.room):
                    corridor_cells.add((x, y))
                if flags & (bits.stair_down | bits.stair_up):
                    self.stair_directions[x, y] = "down" if flags & bits.stair_down else "up"
        for number, cells in enumerate(self._split_corridors(corridor_cells), start=1):
            self.key_by_cell |= dict.fromkeys(cells, f"{CORRIDOR_KEY_PREFIX}{number}")
        self.cells_by_key: dict[str, list[Cell]] = defaultdict(list)
        for cell, key in self.key_by_cell.items():
            self.cells_by_key[key].append(cell)

    def find_connections(self) -> list[ConnectionDraft]:
        """Return the doors, the open boundaries between areas, the stairs and the ways out."""
        connections = [*self._find_doors(), *self._find_openings()]
        for cell in self.stair_directions:
            if key := self.key_by_cell.get(cell):
                is_north_south = any(side in self.key_by_cell for side in get_neighbors(cell)[:2])
                doorway = Doorway(*cell, is_north_south)
                connections.append(ConnectionDraft(key, None, ConnectionKind.STAIRS, doorway))
        return list(dict.fromkeys(connections))

    def _split_corridors(self, cells: set[Cell]) -> list[list[Cell]]:
        """Cut `cells` at junctions, so that walking one passage does not reveal a whole maze."""
        open_cells = cells | self._doors.keys() | self.key_by_cell.keys()
        junctions = {
            cell for cell in cells if len(open_cells.intersection(get_neighbors(cell))) > 2
        }
        segments = find_components(cells - junctions)
        segment_by_cell = {cell: segment for segment in segments for cell in segment}
        for junction in find_components(junctions):
            neighbors = [cell for cell in get_neighbors(junction[0]) if cell in segment_by_cell]
            if len(junction) == 1 and neighbors:
                min((segment_by_cell[cell] for cell in neighbors), key=len).append(junction[0])
            else:
                segments.append(junction)
        return segments

    def _find_doors(self) -> Iterator[ConnectionDraft]:
        for cell, kind in self._doors.items():
            keys = [self.key_by_cell.get(neighbor) for neighbor in get_neighbors(cell)]
            is_north_south = keys[:2].count(None) < keys[2:].count(None)
            # In a cave, a door's cell can be open on more than two sides.
            joined_keys = list(dict.fromkeys(filter(None, keys)))
            doorway = Doorway(*cell, is_north_south)
            if len(joined_keys) == 1:
                yield ConnectionDraft(joined_keys[0], None, kind, doorway)
            for target_key in joined_keys[1:]:
                yield ConnectionDraft(joined_keys[0], target_key, kind, doorway)

    def _find_openings(self) -> Iterator[ConnectionDraft]:
        for (x, y), key in self.key_by_cell.items():
            for neighbor in ((x + 1, y), (x, y + 1)):
                if (other_key := self.key_by_cell.get(neighbor, key)) != key:
                    yield ConnectionDraft(
                        min(key, other_key), max(key, other_key), ConnectionKind.OPEN
                    )
            if x not in self._inner_columns or y not in self._inner_rows:
                yield ConnectionDraft(key, None, ConnectionKind.OPEN)


def _get_door_kind(flags: int, bits: CellBits) -> ConnectionKind | None:
    if flags & bits.secret:
        return ConnectionKind.SECRET
    if flags & (bits.door | bits.locked | bits.trapped | bits.portcullis):
        return ConnectionKind.DOOR
    return ConnectionKind.OPEN if flags & bits.arch else None
