"""Lists with neither numbers nor bullets, separated from their titles and footnotes."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from encounters_app.importers.formats.text_lines import TextLine
from encounters_app.importers.headings import ColumnRole, classify_heading, strip_dice
from encounters_app.importers.ranges import STANDARD_SIDES, find_dice

_MAX_INTRODUCTION_LINE_COUNT = 5
_QUANTITY = re.compile(r"\d|d\d|An? ")
_TITLE_WORDS = re.compile(
    r"\b(?:encounters|wandering monsters|encounter table)\b|^table\b"
    r"|^(?:dungeon )?(?:level|floor) \d+(?:$|:| [-–(])",
    re.IGNORECASE,
)


class UnmarkedList(NamedTuple):
    lines_above: list[TextLine]
    rows: list[TextLine]
    lines_below: list[TextLine]


def has_matching_die(text: str, row_count: int) -> bool:
    """Return whether `text` names a die that has `row_count` totals."""
    return any(len(die.outcome_counts) == row_count for die in find_dice(text))


def group_unmarked_lines(lines: list[TextLine], heading: str) -> Iterator[UnmarkedList]:
    """Yield each list in `lines`, which have no markers and are below `heading`."""
    if not lines:
        return
    is_double_spaced = all(line.is_after_blank for line in lines[1:])
    starts = [index for index, line in enumerate(lines) if line.is_after_blank or not index]
    list_starts = _find_outline_titles(lines)[1:] or [
        start
        for start, stop in pairwise([*starts, len(lines)])
        if start
        and (lines[start].text.endswith(":") or (stop > start + 2 and _is_title(lines[start:stop])))
    ]
    pending_lines: list[TextLine] = []
    for start, stop in pairwise([0, *list_starts, len(lines)]):
        group = _split_list(lines[start:stop], heading, is_double_spaced=is_double_spaced)
        if len(group.rows) < 2 and stop < len(lines):
            pending_lines += lines[start:stop]
        else:
            yield group._replace(lines_above=pending_lines + group.lines_above)
            pending_lines = []


def _find_outline_titles(lines: list[TextLine]) -> list[int]:
    """Return the indexes of the unindented `lines` if each has two or more indented lines below."""
    indexes = [index for index, line in enumerate(lines) if line.indent <= lines[0].indent]
    is_outline = all(stop - start > 2 for start, stop in pairwise([*indexes, len(lines)]))
    return indexes if is_outline else []


def _split_list(lines: list[TextLine], heading: str, *, is_double_spaced: bool) -> UnmarkedList:
    start, stop = 0, len(lines)
    for index in reversed(range(2, len(lines))):
        if lines[index].is_footnote:
            stop = index
        elif not lines[index].is_continuation:
            break
    while start < min(stop - 1, _MAX_INTRODUCTION_LINE_COUNT):
        titles = " ".join([heading, *(line.text for line in lines[:start])])
        if has_matching_die(titles, stop - start) and not lines[start].is_description:
            break
        if not (
            lines[start].is_annotation
            or (
                start
                and lines[start - 1].is_description
                and lines[start].is_continuation > lines[-1].is_continuation
            )
            or (lines[start + 1].is_after_blank and not is_double_spaced)
            or _is_title(lines[start:stop])
        ):
            break
        start += 1
    return UnmarkedList(lines[:start], lines[start:stop], lines[stop:])


def _is_title(lines: list[TextLine]) -> bool:
    """Return whether the first of two or more `lines` introduces the others."""
    line, next_line = lines[:2]
    if (
        line.text.endswith(":")
        or next_line.is_description
        or _find_outline_titles(lines)
        or classify_heading(strip_dice(line.text)) is ColumnRole.RESULT
        or classify_heading(line.text) is ColumnRole.ROLL
        or (
            line.is_title
            and _TITLE_WORDS.search(line.text)
            and not _TITLE_WORDS.search(next_line.text)
        )
    ):
        return True
    if next_line.is_annotation and not next_line.is_footnote and line.is_title:
        return True
    # Without its one line that has no count, the list fits a die.
    if (
        len(lines) - 1 in STANDARD_SIDES[2:]
        and line.is_title
        and not _QUANTITY.match(line.text)
        and all(_QUANTITY.match(row.text) for row in lines[1:])
    ):
        return True
    # “d6 Goblins” above “d4 Wolves” is a row, even if exactly six lines follow.
    has_die_label = (
        (line.is_header and not (next_line.is_header and next_line.text[0] == line.text[0]))
        or line.text.endswith(")")
        or bool(re.search(r"(?i)\broll\b|\(1?d\d+\)|[,:–-] 1?d\d+$", line.text))
    )
    return has_die_label and has_matching_die(
        line.text, sum(not row.is_annotation for row in lines[1:])
    )
