"""The shapes on a map. Units are cells for imported geometry, and pixels on an image."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import product

from msgspec import Struct

type Cell = tuple[int, int]


class ConnectionKind(StrEnum):
    OPEN = "open"
    DOOR = "door"
    STAIRS = "stairs"
    SECRET = "secret"


class Rectangle(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    x: int
    y: int
    width: int
    height: int

    def is_inside(self, minimum: int, right: int, bottom: int) -> bool:
        """Return whether this is not empty, and lies between `minimum` and `right` and `bottom`."""
        return (
            minimum <= self.x < self.x + self.width <= right
            and minimum <= self.y < self.y + self.height <= bottom
        )

    def iterate_cells(self) -> Iterator[Cell]:
        """Yield the `(x, y)` of each cell inside."""
        return product(range(self.x, self.x + self.width), range(self.y, self.y + self.height))


class Shape(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The floor of one area. A round one is the ellipse inside its only rectangle."""

    rectangles: tuple[Rectangle, ...] = ()
    is_round: bool = False
    # Grid intersections, not cells.
    columns: tuple[Cell, ...] = ()
    water: tuple[Rectangle, ...] = ()


class Doorway(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """The cell of a connection. A doorway between two areas is in neither one's shape."""

    x: int
    y: int
    # Whether one passes through it from north to south, rather than from west to east.
    is_north_south: bool


def merge_cells(cells: Iterable[Cell]) -> tuple[Rectangle, ...]:
    """Return disjoint rectangles that cover exactly `cells`."""
    remaining = set(cells)
    rectangles = []
    for x, y in sorted(remaining):
        if (x, y) not in remaining:
            continue
        width = height = 1
        while (x + width, y) in remaining:
            width += 1
        while all((x + offset, y + height) in remaining for offset in range(width)):
            height += 1
        rectangles.append(Rectangle(x, y, width, height))
        remaining.difference_update(rectangles[-1].iterate_cells())
    return tuple(rectangles)


def get_neighbors(cell: Cell) -> tuple[Cell, Cell, Cell, Cell]:
    """Return the cells north, south, west and east of `cell`."""
    x, y = cell
    return (x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)


def find_components(cells: Iterable[Cell]) -> list[list[Cell]]:
    """Partition `cells` into groups that are joined edge to edge, ordered by their first cell."""
    remaining = set(cells)
    components = []
    for start in sorted(remaining):
        if start not in remaining:
            continue
        remaining.remove(start)
        component = [start]
        for cell in component:
            neighbors = [other for other in get_neighbors(cell) if other in remaining]
            remaining.difference_update(neighbors)
            component += neighbors
        components.append(component)
    return components
