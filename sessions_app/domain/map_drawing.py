"""Converts shapes to the SVG coordinates that templates/components/map.html renders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched, pairwise
from math import ceil, sqrt
from statistics import median
from typing import NamedTuple

from sessions_app.domain.geometry import ConnectionKind, Doorway, Rectangle, Shape
from sessions_app.domain.outlines import find_shared_edges, get_bounds, trace_outlines

# The size of a cell in SVG units. Text, markers and walls have fixed sizes in these units.
CELL_SIZE = 10
_MARKER_SPACING = 10
# An image is scaled so that the shorter side of its median area is this many SVG units.
_IMAGE_AREA_SIZE = 40
# The least extent in SVG units, so that one small room does not fill a screen.
_MIN_VIEW_SIZE = 110


class MapArea(NamedTuple):
    """An area to draw. `label` is drawn in it, and `title` is its tooltip."""

    shape: Shape
    label: str = ""
    title: str = ""
    # The value of `data-area`. None omits the attribute.
    key: str | None = ""
    # The value of `data-index`. None omits the attribute.
    area_index: int | None = None


class MapPassage(NamedTuple):
    """A connection to draw: at `doorway`, or else where `source` touches `target`.

    Stairs without a doorway are drawn in a corner of `source`.
    """

    kind: ConnectionKind
    doorway: Doorway | None
    source: Shape
    target: Shape | None = None
    # The value of `data-passage`. Empty omits the attribute.
    reference: str = ""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class DrawnArea(NamedTuple):
    """`box` is the largest rectangle of `area`, which holds its label and markers."""

    area: MapArea
    outline: str
    water: str
    columns: str
    box: Box


class DrawnPassage(NamedTuple):
    """A symbol centered on `x` and `y`. One that is not `is_doorway` draws no walls."""

    x: float
    y: float
    is_north_south: bool
    kind: ConnectionKind
    is_doorway: bool
    reference: str


class Marker(NamedTuple):
    name: str
    label: str
    x: float
    y: float


@dataclass(frozen=True)
class MapDrawing:
    """One level, with its origin at the top left of what is drawn. `areas` keep their order."""

    width: float
    height: float
    areas: tuple[DrawnArea, ...]
    passages: tuple[DrawnPassage, ...]
    projection: _Projection = field(compare=False, repr=False)

    @property
    def view_box(self) -> str:
        x, y = (max(6, (_MIN_VIEW_SIZE - size) / 2) for size in (self.width, self.height))
        return f"{-x:g} {-y:g} {self.width + 2 * x:g} {self.height + 2 * y:g}"


def draw_map(
    areas: Sequence[MapArea],
    passages: Sequence[MapPassage] = (),
    *,
    image_bounds: Rectangle | None = None,
) -> MapDrawing:
    """Return the drawing of `areas` and `passages`.

    Shapes are in cells, or in pixels if `image_bounds` gives the part of an image that is shown.
    An image shows its own doors, so `passages` are then ignored. Without one, `areas` is not empty.
    """
    rectangles = [rectangle for area in areas for rectangle in area.shape.rectangles]
    if image_bounds:
        sides = [min(item.width, item.height) for item in rectangles or [image_bounds]]
        projection = _Projection(image_bounds, _IMAGE_AREA_SIZE / max(median(sides), 1))
        passages = ()
    else:
        doorways = [passage.doorway for passage in passages if passage.doorway]
        rectangles += [Rectangle(doorway.x, doorway.y, 1, 1) for doorway in doorways]
        projection = _Projection(get_bounds(rectangles), CELL_SIZE)
    symbols = {symbol for passage in passages for symbol in projection.draw_passage(passage)}
    box = projection.project_rectangle(projection.bounds)
    drawn_areas = tuple(map(projection.draw_area, areas))
    return MapDrawing(box.width, box.height, drawn_areas, tuple(sorted(symbols)), projection)


def locate_area(drawing: MapDrawing, shape: Shape) -> Box:
    """Return the box in `drawing` that holds the label and the markers of `shape`."""
    return drawing.projection.locate_shape(shape)


def place_markers(box: Box, names: Sequence[str], party_names: Sequence[str]) -> list[Marker]:
    """Return a marker for each of `names`, in rows in `box`, labelled apart from `party_names`."""
    column_count = max(int(box.width // _MARKER_SPACING), ceil(sqrt(len(names))), 1)
    rows = list(batched(names, column_count, strict=False))
    # Below the label, if there is room.
    offset = min(max(box.height - len(rows) * _MARKER_SPACING, 0) / 2, 4)
    center_x, center_y = box.x + box.width / 2, box.y + box.height / 2 + offset
    return [
        Marker(
            name,
            _abbreviate_name(name, party_names),
            round(center_x + (column - (len(row) - 1) / 2) * _MARKER_SPACING, 1),
            round(center_y + (row_index - (len(rows) - 1) / 2) * _MARKER_SPACING, 1),
        )
        for row_index, row in enumerate(rows)
        for column, name in enumerate(row)
    ]


def _abbreviate_name(name: str, party_names: Sequence[str]) -> str:
    """Return the initial of `name`, and, if another has it, the first letter that differs."""
    others = [other for other in party_names if other != name and other[:1] == name[:1]]
    letters = (
        letter
        for index, letter in enumerate(name)
        if letter != " " and all(other[index : index + 1] != letter for other in others)
    )
    return name[:1] + (next(letters, "") if others else "")


@dataclass(frozen=True)
class _Projection:
    bounds: Rectangle
    scale: float

    def project_point(self, x: float, y: float) -> tuple[float, float]:
        return self._scale_length(x - self.bounds.x), self._scale_length(y - self.bounds.y)

    def project_rectangle(self, rectangle: Rectangle) -> Box:
        size = self._scale_length(rectangle.width), self._scale_length(rectangle.height)
        return Box(*self.project_point(rectangle.x, rectangle.y), *size)

    def locate_shape(self, shape: Shape) -> Box:
        largest = max(shape.rectangles, key=lambda item: item.width * item.height)
        x, y, width, height = box = self.project_rectangle(largest)
        if shape.is_round:
            return Box(x + width / 8, y + height / 8, width * 3 / 4, height * 3 / 4)
        return box

    def draw_area(self, area: MapArea) -> DrawnArea:
        shape, box = area.shape, self.locate_shape(area.shape)
        if shape.is_round:
            x, y, width, height = self.project_rectangle(shape.rectangles[0])
            arc = f"a{width / 2:g} {height / 2:g} 0 0 0"
            outline = f"M{x:g} {y + height / 2:g}{arc} {width:g} 0{arc} {-width:g} 0Z"
        else:
            outline = self._format_outline(shape.rectangles)
        columns = "".join("M{:g} {:g}h0".format(*self.project_point(*at)) for at in shape.columns)
        return DrawnArea(area, outline, self._format_outline(shape.water), columns, box)

    def draw_passage(self, passage: MapPassage) -> Iterator[DrawnPassage]:
        kind, doorway, source, target, reference = passage
        if doorway:
            center = self.project_point(doorway.x + 0.5, doorway.y + 0.5)
            is_inside = any(
                0 <= doorway.x - item.x < item.width and 0 <= doorway.y - item.y < item.height
                for item in source.rectangles
            )
            yield DrawnPassage(*center, doorway.is_north_south, kind, not is_inside, reference)
        elif kind is ConnectionKind.STAIRS:
            box = self.locate_shape(source)
            x, y = box.x + box.width - CELL_SIZE / 2, box.y + box.height - CELL_SIZE / 2
            yield DrawnPassage(x, y, False, kind, False, reference)
        elif target and kind is ConnectionKind.OPEN:
            for edge in find_shared_edges(source.rectangles, target.rectangles):
                for step in range(edge.width + edge.height):
                    x, y = (step + 0.5, 0.0) if edge.width else (0.0, step + 0.5)
                    center = self.project_point(edge.x + x, edge.y + y)
                    yield DrawnPassage(*center, bool(edge.width), kind, False, reference)

    def _scale_length(self, length: float) -> float:
        return round(length * self.scale, 1)

    def _format_outline(self, rectangles: Sequence[Rectangle]) -> str:
        commands = []
        for corners in trace_outlines(rectangles):
            points = [self.project_point(*corner) for corner in corners]
            commands.append("M{:g} {:g}".format(*points[0]))
            commands += [
                f"V{y:g}" if x == last[0] else f"H{x:g}" for last, (x, y) in pairwise(points)
            ]
            commands.append("Z")
        return "".join(commands)
