"""Outlines of sets of rectangles. Equal regions give equal outlines, however they were split."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from sessions_app.domain.geometry import Cell, Rectangle


def get_bounds(rectangles: Iterable[Rectangle]) -> Rectangle:
    """Return the smallest rectangle that contains `rectangles`, of which there is at least one."""
    edges = [(item.x, item.y, item.x + item.width, item.y + item.height) for item in rectangles]
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return Rectangle(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def trace_outlines(rectangles: Sequence[Rectangle]) -> list[list[Cell]]:
    """Return the corners of each closed boundary of the union of `rectangles`."""
    xs = sorted({x for item in rectangles for x in (item.x, item.x + item.width)})
    ys = sorted({y for item in rectangles for y in (item.y, item.y + item.height)})
    columns, rows = ({value: index for index, value in enumerate(axis)} for axis in (xs, ys))
    # The grid has a line only at each rectangle's edges, so its size is independent of the unit.
    cells = {
        cell
        for item in rectangles
        for cell in product(
            range(columns[item.x], columns[item.x + item.width]),
            range(rows[item.y], rows[item.y + item.height]),
        )
    }
    successors: dict[Cell, list[Cell]] = defaultdict(list)
    for start, end in sorted(_find_boundary_edges(cells)):
        successors[start].append(end)
    outlines = []
    for start in list(successors):
        points, point = [], start
        while successors[point]:
            points.append(point)
            point = successors[point].pop()
        if points:
            outlines.append([(xs[column], ys[row]) for column, row in _select_corners(points)])
    return outlines


def find_shared_edges(
    first: Sequence[Rectangle], second: Sequence[Rectangle]
) -> Iterator[Rectangle]:
    """Yield each segment along which `first` touches `second`, as a rectangle with no area."""
    for one, other in product(first, second):
        x, y = max(one.x, other.x), max(one.y, other.y)
        width = min(one.x + one.width, other.x + other.width) - x
        height = min(one.y + one.height, other.y + other.height) - y
        if min(width, height) == 0 < max(width, height):
            yield Rectangle(x, y, width, height)


def _find_boundary_edges(cells: set[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """Yield the clockwise edges of `cells` that border a cell outside `cells`."""
    for x, y in cells:
        if (x, y - 1) not in cells:
            yield (x, y), (x + 1, y)
        if (x + 1, y) not in cells:
            yield (x + 1, y), (x + 1, y + 1)
        if (x, y + 1) not in cells:
            yield (x + 1, y + 1), (x, y + 1)
        if (x - 1, y) not in cells:
            yield (x, y + 1), (x, y)


def _select_corners(points: list[Cell]) -> Iterator[Cell]:
    for index, point in enumerate(points):
        before, after = points[index - 1], points[(index + 1) % len(points)]
        if before[0] != after[0] and before[1] != after[1]:
            yield point
