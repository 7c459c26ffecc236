"""The JSON of donjon's dungeon generators."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.drafts import MAX_NAME_LENGTH, TableDraft, clean_draft
from encounters_app.domain.tables import Row
from sessions_app.domain.area_keys import get_key_order
from sessions_app.domain.geometry import Cell, Shape, merge_cells
from sessions_app.importers.dungeons.area_names import derive_area_name
from sessions_app.importers.dungeons.donjon_grid import CellBits, DonjonGrid
from sessions_app.importers.dungeons.drafts import (
    CORRIDOR_NAME,
    AreaDraft,
    DungeonDraft,
    validate_area_count,
    validate_cell_count,
)

_SEPARATOR_LINE = "--"
_MONSTER_COUNT = re.compile(r"\b[0-9]+ x ")

type _Text = str | list[str] | None


class _Position(Struct):
    row: int
    col: int


class _Door(Struct):
    desc: str = ""
    trap: str = ""
    secret: str = ""


class _Contents(Struct):
    detail: dict[str, _Text] | None = None
    inhabited: str | None = None


class _Room(Struct):
    id: int
    contents: _Contents | None = None
    doors: dict[str, list[_Door]] = {}


class _CorridorFeature(Struct):
    detail: _Text = None
    marks: list[_Position] = []


class _Settings(Struct):
    name: str = ""
    peripheral_egress: str | int | bool | None = None


class DonjonFile(Struct):
    cells: list[list[int]]
    rooms: list[_Room | None]
    cell_bit: CellBits = field(default_factory=CellBits)
    settings: _Settings = field(default_factory=_Settings)
    details: dict[str, _Text] | None = None
    corridor_features: dict[str, _CorridorFeature] | None = None
    wandering_monsters: dict[int, str] | None = None


def read_donjon(file: DonjonFile) -> DungeonDraft:
    """Return the dungeon in `file`, with its corridors and its wandering monsters."""
    validate_cell_count(sum(map(len, file.cells)))
    # A passage out stops one cell short of the edge of the padding that such a map has.
    exit_margin = 2 if file.settings.peripheral_egress else 0
    grid = DonjonGrid(file.cells, file.cell_bit, exit_margin=exit_margin)
    areas = {str(room.id): _build_room(room) for room in file.rooms if room}
    if not areas:
        raise InputError("This donjon file has no rooms.")
    validate_area_count(len(areas.keys() | grid.cells_by_key.keys()))
    for key, cells in grid.cells_by_key.items():
        is_corridor = not key.isdecimal()
        name = CORRIDOR_NAME if is_corridor else "Room"
        area = areas.setdefault(key, AreaDraft(key, name, is_corridor=is_corridor))
        area.shape = Shape(merge_cells(cells))
    draft = DungeonDraft(
        file.settings.name,
        "\n\n".join(_format_details(file.details or {})),
        sorted(areas.values(), key=lambda area: get_key_order(area.key)),
        grid.find_connections(),
    )
    for cell, text in _find_cell_texts(file, grid):
        if cell in grid.key_by_cell:
            area = areas[grid.key_by_cell[cell]]
            area.text = f"{area.text}\n\n{text}".lstrip()
        else:
            draft.notes += f"\n\n**Corridor:** {text}"
    if monsters := file.wandering_monsters:
        rows = [Row(total, total, text) for total, text in sorted(monsters.items())]
        name = f"{draft.name[: MAX_NAME_LENGTH - 20]}: wandering monsters".removeprefix(": ")
        draft.tables.append(clean_draft(TableDraft(name, f"d{max(monsters)}", rows)))
        draft.table_names_by_level[""] = draft.tables[0].name
    return draft


def _find_cell_texts(file: DonjonFile, grid: DonjonGrid) -> Iterator[tuple[Cell, str]]:
    for feature in (file.corridor_features or {}).values():
        text = "\n\n".join(_split_paragraphs(feature.detail))
        # Unlike those of rooms, these coordinates include the padding.
        yield from (((mark.col, mark.row), text) for mark in feature.marks)
    for cell, direction in grid.stair_directions.items():
        yield cell, f"Stairs lead {direction}."


def _build_room(room: _Room) -> AreaDraft:
    contents = room.contents or _Contents()
    details = dict(contents.detail or {})
    features = _split_paragraphs(details.pop("room_features", None))
    doors = [_format_door(side, door) for side, doors in room.doors.items() for door in doors]
    text = "\n\n".join(filter(None, [*features, *_format_details(details), "\n".join(doors)]))
    name = derive_area_name(_MONSTER_COUNT.sub("", contents.inhabited or "".join(features)), "Room")
    return AreaDraft(str(room.id), name, text)


def _format_door(side: str, door: _Door) -> str:
    parts = filter(None, [door.desc, door.secret, door.trap and f"Trap: {door.trap}"])
    return f"- **{side.capitalize()}:** {normalize_line('. '.join(parts))}"


def _format_details(details: dict[str, _Text]) -> Iterator[str]:
    for name, value in details.items():
        if paragraphs := _split_paragraphs(value):
            yield f"**{name.replace('_', ' ').capitalize()}:** {paragraphs[0]}"
            yield from paragraphs[1:]


def _split_paragraphs(value: _Text) -> list[str]:
    lines = [value] if isinstance(value, str) else value or []
    return [normalize_line(line) for line in lines if line.strip() not in ("", _SEPARATOR_LINE)]
