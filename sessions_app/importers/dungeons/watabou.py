"""The JSON of Watabou's One Page Dungeon."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from math import floor
from typing import Annotated

from msgspec import Meta, Struct

from encounters_app.common.errors import InputError
from sessions_app.domain.area_keys import get_key_order
from sessions_app.domain.geometry import (
    Cell,
    ConnectionKind,
    Doorway,
    Rectangle,
    Shape,
    find_components,
    merge_cells,
)
from sessions_app.importers.dungeons.area_names import derive_area_name
from sessions_app.importers.dungeons.drafts import (
    CORRIDOR_KEY_PREFIX,
    CORRIDOR_NAME,
    AreaDraft,
    ConnectionDraft,
    DungeonDraft,
    validate_area_count,
    validate_cell_count,
)

type _Coordinate = Annotated[int, Meta(ge=-100_000, le=100_000)]
type _Length = Annotated[int, Meta(ge=1, le=100_000)]

_OPENING_TYPE = 0
# By a door's `type`. Any other is an ordinary door.
_CONNECTION_KINDS = {
    0: ConnectionKind.OPEN,
    2: ConnectionKind.OPEN,
    3: ConnectionKind.STAIRS,
    6: ConnectionKind.SECRET,
    8: ConnectionKind.STAIRS,
    9: ConnectionKind.STAIRS,
}
_DOOR_LABELS = {4: "portcullis", 5: "double door", 7: "steel door"}
_DIRECTION_NAMES = {(0, -1): "north", (0, 1): "south", (-1, 0): "west", (1, 0): "east"}


class _Point(Struct):
    x: Annotated[float, Meta(ge=-100_000, le=100_000)]
    y: Annotated[float, Meta(ge=-100_000, le=100_000)]

    @property
    def cell(self) -> Cell:
        return floor(self.x), floor(self.y)


class _Rect(Struct):
    x: _Coordinate
    y: _Coordinate
    w: _Length
    h: _Length
    rotunda: bool = False


class _Door(_Point):
    dir: _Point
    type: int = _OPENING_TYPE

    @property
    def sides(self) -> tuple[Cell, Cell]:
        (x, y), (step_x, step_y) = self.cell, self.dir.cell
        return (x - step_x, y - step_y), (x + step_x, y + step_y)


class _Note(Struct):
    text: str
    pos: _Point
    ref: str | int = ""


class WatabouFile(Struct):
    rects: list[_Rect]
    title: str = ""
    story: str = ""
    doors: list[_Door] = []
    notes: list[_Note] = []
    columns: list[_Point] = []
    water: list[_Point] = []


def read_watabou(file: WatabouFile) -> DungeonDraft:
    """Return the dungeon in `file`. Rooms without a note get the keys after the notes' own."""
    validate_cell_count(sum(rect.w * rect.h for rect in file.rects))
    floors = list(_find_floors(file))
    validate_area_count(len(floors))
    if not floors:
        raise InputError("This One Page Dungeon has no rooms.")
    index_by_cell = {cell: index for index, (cells, _) in enumerate(floors) for cell in cells}
    draft = DungeonDraft(file.title, file.story)
    notes: dict[int, list[_Note]] = defaultdict(list)
    for note in file.notes:
        if note.pos.cell in index_by_cell:
            notes[index_by_cell[note.pos.cell]].append(note)
        else:
            draft.notes += f"\n\n{note.ref}. {note.text}"
            draft.warnings.append(
                f"Note {note.ref} is in no room, so it is in the dungeon’s notes."
            )
    columns, water = {point.cell for point in file.columns}, {point.cell for point in file.water}
    for index, (cells, rect) in enumerate(floors):
        shape = Shape(
            merge_cells(cells),
            is_round=bool(rect and rect.rotunda),
            columns=tuple(sorted(columns.intersection(cells))),
            water=merge_cells(water.intersection(cells)),
        )
        draft.areas.append(_build_area(shape, notes[index], is_corridor=not rect))
    _assign_keys(draft.areas)
    for door in file.doors:
        if door.cell not in index_by_cell:
            sides = {cell: index_by_cell[cell] for cell in door.sides if cell in index_by_cell}
            _add_door(draft, door, {cell: draft.areas[index] for cell, index in sides.items()})
    draft.areas.sort(key=lambda area: get_key_order(area.key))
    return draft


def _find_floors(file: WatabouFile) -> Iterator[tuple[list[Cell], _Rect | None]]:
    """Yield the cells of each room with its rect, then those of each corridor with None."""
    door_cells = {door.cell for door in file.doors}
    corridor_cells: set[Cell] = set()
    for rect in file.rects:
        cells = list(Rectangle(rect.x, rect.y, rect.w, rect.h).iterate_cells())
        if min(rect.w, rect.h) > 1:
            yield cells, rect
        elif len(cells) > 1 or cells[0] not in door_cells:
            corridor_cells.update(cells)
    # The generator splits a corridor at each bend, and joins the parts with openings.
    corridor_cells |= {
        door.cell
        for door in file.doors
        if door.type == _OPENING_TYPE and corridor_cells.issuperset(door.sides)
    }
    yield from ((cells, None) for cells in find_components(corridor_cells))


def _build_area(shape: Shape, notes: list[_Note], *, is_corridor: bool) -> AreaDraft:
    name = CORRIDOR_NAME if is_corridor else _describe_shape(shape)
    if not notes:
        return AreaDraft("", name, shape=shape, is_corridor=is_corridor)
    text = "\n\n".join(note.text for note in notes)
    return AreaDraft(str(notes[0].ref).strip(), derive_area_name(text, name), text, shape=shape)


def _describe_shape(shape: Shape) -> str:
    short_side, long_side = sorted((shape.rectangles[0].width, shape.rectangles[0].height))
    conditions = {
        "Round room": shape.is_round,
        "Flooded room": shape.water,
        "Pillared hall": shape.columns,
        "Long hall": long_side >= 2 * short_side,
        "Large room": short_side >= 5,
        "Small room": long_side <= 3,
    }
    return next((name for name, condition in conditions.items() if condition), "Room")


def _assign_keys(areas: list[AreaDraft]) -> None:
    """Give a key to each of `areas` that has none, or that repeats another's."""
    owners = {area.key: area for area in reversed(areas) if area.key}
    keys_by_kind = {
        is_corridor: filter(lambda key: key not in owners, map(pattern.format, count(1)))
        for is_corridor, pattern in ((False, "{}"), (True, CORRIDOR_KEY_PREFIX + "{}"))
    }
    for area in areas:
        if owners.get(area.key) is not area:
            area.key = next(keys_by_kind[area.is_corridor])


def _add_door(draft: DungeonDraft, door: _Door, areas_by_side: dict[Cell, AreaDraft]) -> None:
    if not areas_by_side:
        draft.warnings.append(f"The door at {door.cell} joins no rooms, and was left out.")
        return
    source_key, target_key, *_ = [*(area.key for area in areas_by_side.values()), None]
    assert source_key
    kind = _CONNECTION_KINDS.get(door.type, ConnectionKind.DOOR)
    doorway = Doorway(*door.cell, is_north_south=bool(door.dir.y))
    draft.connections.append(ConnectionDraft(source_key, target_key, kind, doorway))
    for (x, y), area in areas_by_side.items():
        direction = _DIRECTION_NAMES.get((doorway.x - x, doorway.y - y))
        if direction and door.type in _DOOR_LABELS:
            area.text = f"{area.text}\n\nA {_DOOR_LABELS[door.type]} leads {direction}.".lstrip()
