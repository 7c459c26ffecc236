"""Checks that the shapes and images of an untrusted campaign file can be drawn."""

from collections import Counter

import msgspec

from encounters_app.common.errors import InputError
from sessions_app.domain.geometry import Doorway, Rectangle, Shape
from sessions_app.importers.dungeons.drafts import MAX_MAP_CELLS
from sessions_app.importers.dungeons.images import MAX_RECTANGLES, compute_image_digest, read_image
from sessions_app.models import Area, Connection, Level, MapImage
from sessions_app.services.archive.file_format import DamagedFileError
from sessions_app.services.archive.schema import SPECS_BY_MODEL
from sessions_app.services.archive.specs import Row, RowsBySpec

_MAX_COORDINATE = 250_000
# Several imported maps can be moved onto one level.
_MAX_LEVEL_CELLS = 4 * MAX_MAP_CELLS


def validate_maps(rows: RowsBySpec) -> None:
    """Raise `DamagedFileError` if a map in `rows` is invalid, and recompute the images' digests."""
    images, areas = rows[SPECS_BY_MODEL[MapImage]], rows[SPECS_BY_MODEL[Area]]
    _validate_dungeon_references(rows)
    images_by_level = {_get_level_key(image): image for image in images}
    if len(images_by_level) != len(images):
        raise DamagedFileError("a level has two map images")
    for image in images:
        _validate_image(image)
    cell_counts = Counter[object]()
    for area in areas:
        shape = msgspec.json.decode(area.get("shape_json") or b"null", type=Shape | None)
        if not shape:
            continue
        rectangles, level_key = shape.rectangles + shape.water, _get_level_key(area)
        rectangles += tuple(Rectangle(x, y, 1, 1) for x, y in shape.columns)
        if level_image := images_by_level.get(level_key):
            is_valid = len(rectangles) <= MAX_RECTANGLES and all(
                item.is_inside(0, level_image["width"], level_image["height"])
                for item in rectangles
            )
        else:
            cell_counts[level_key] += sum(item.width * item.height for item in rectangles)
            is_valid = (
                all(map(_is_on_grid, rectangles)) and cell_counts[level_key] <= _MAX_LEVEL_CELLS
            )
        if not (is_valid and shape.rectangles):
            raise DamagedFileError(f"the shape of the area “{area['name']}” does not fit its map")
    for connection in rows[SPECS_BY_MODEL[Connection]]:
        doorway = msgspec.json.decode(
            connection.get("doorway_json") or b"null", type=Doorway | None
        )
        if doorway and not _is_on_grid(Rectangle(doorway.x, doorway.y, 1, 1)):
            raise DamagedFileError("a door is outside its map")


def _get_level_key(row: Row) -> tuple[int, int | None]:
    return row["dungeon"], row.get("level")


def _is_on_grid(rectangle: Rectangle) -> bool:
    return rectangle.is_inside(-_MAX_COORDINATE, _MAX_COORDINATE, _MAX_COORDINATE)


def _validate_dungeon_references(rows: RowsBySpec) -> None:
    for model, names, target in (
        (Area, ["level"], Level),
        (MapImage, ["level"], Level),
        (Connection, ["source", "target"], Area),
    ):
        dungeon_ids = {row["id"]: row["dungeon"] for row in rows[SPECS_BY_MODEL[target]]}
        for row in rows[SPECS_BY_MODEL[model]]:
            if any(row.get(name) and dungeon_ids[row[name]] != row["dungeon"] for name in names):
                raise DamagedFileError("an area, a map or a connection is in two dungeons")


def _validate_image(image: Row) -> None:
    contents = image["content"], image.get("player_content", b"")
    for content in contents if contents[1] else contents[:1]:
        try:
            draft = read_image(content)
        except InputError as error:
            raise DamagedFileError(f"a map image is invalid. {str(error).rstrip('.')}") from error
        if draft != (content, image["width"], image["height"]):
            raise DamagedFileError("a map image does not have its recorded size")
    # The digest keys caches that all campaigns share, so a file cannot choose it.
    image["digest"] = compute_image_digest(*contents)
