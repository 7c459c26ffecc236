"""Association of a document's headings, captions and block ids with its tables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

from encounters_app.importers.formats.blocks import (
    Block,
    BlockId,
    Heading,
    convert_description_headings,
    convert_numbered_headings,
    enforce_block_limits,
)
from encounters_app.importers.formats.line_repairs import repair_lines
from encounters_app.importers.formats.list_scores import MIN_WRAPPED_LENGTH, select_list_reading
from encounters_app.importers.formats.lists import (
    build_numbered_grid,
    build_unnumbered_grid,
    group_bullet_lines,
)
from encounters_app.importers.formats.numbered_lists import NumberedItem, NumberedListParser
from encounters_app.importers.formats.text_columns import (
    reject_side_by_side_headers,
    reject_unseparated_cells,
)
from encounters_app.importers.formats.text_lines import TextLine
from encounters_app.importers.formats.unmarked_lists import group_unmarked_lines, has_matching_die
from encounters_app.importers.grid import Grid, Line
from encounters_app.importers.headings import ColumnRole, are_heading_words, classify_heading
from encounters_app.importers.limits import validate_grid_count, validate_table_count
from encounters_app.importers.ranges import find_dice
from encounters_app.importers.readings import Reading

_CAPTION = re.compile(r"(?i:table) [\dA-Z][\w.–-]{0,6}[:.] .{3,80}(?<!\.)$")
_DIE_THEN_NAME = re.compile(r"\d?d\d+ ")
_FIELD = re.compile(r"(?!Table|Name|Title)[^\d:]{1,25}: ")
_UNFINISHED_PHRASE = re.compile(r"(?i) (?:on|in|of|at|for|and|the)$")
_MAX_HEADER_LINE_COUNT = 4


@dataclass
class _Document:
    reading: Reading
    alternative_reading: Reading | None = None
    grids: list[Grid] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    # An ordered set of the headings that have no table below them.
    unused_headings: dict[Heading, None] = field(default_factory=dict)
    pending_lines: list[TextLine] = field(default_factory=list)
    # Lines outside any table, with their enclosing headings.
    prose: list[tuple[list[Heading], list[TextLine]]] = field(default_factory=list)

    def add_block(self, block: Block) -> None:
        if isinstance(block, TextLine):
            self.pending_lines += [block] if block.text else []
            return
        grid_count = len(self.grids)
        unattached_lines = self.flush_pending_lines()
        if isinstance(block, Grid):
            self.add_grid(block, unattached_lines)
            return
        self.prose.append((self.headings, unattached_lines))
        if isinstance(block, BlockId):
            if (
                self.grids
                and not unattached_lines
                and (len(self.grids) > grid_count or not self.grids[-1].aliases)
            ):
                self.grids[-1].aliases.append(block.name)
        elif block.text:
            self.unused_headings[block] = None
            self.headings = [
                *(heading for heading in self.headings if heading.level < block.level),
                block,
            ]

    def flush_pending_lines(self) -> list[TextLine]:
        """Convert the lists in `pending_lines` to grids, and return the lines after the last."""
        lines, self.pending_lines = self.pending_lines, []
        if self.reading is Reading.LINES:
            return lines
        unrepaired_lines, lines = lines, repair_lines(lines)
        if self.reading is not Reading.NUMBERED:
            reject_side_by_side_headers(lines)
            reject_unseparated_cells(lines)
            reading, alternative_reading = select_list_reading(lines)
            self.alternative_reading = self.alternative_reading or alternative_reading
            if reading is Reading.LINES:
                return self._read_bullets(unrepaired_lines)
        numbered_lists = []
        for numbered_list in NumberedListParser(lines).parse_lists():
            numbered_lists.append(numbered_list)
            validate_table_count(len(numbered_lists))
        if not numbered_lists:
            return self._read_bullets(lines)
        lines_above = self._read_bullets(numbered_lists[0].leading_lines)
        for numbered_list in numbered_lists:
            header = _pop_header(lines_above)
            lines_below = _pop_unattached_lines(
                numbered_list.items, has_next_list=numbered_list is not numbered_lists[-1]
            )
            self.add_grid(
                build_numbered_grid(numbered_list.items, header, self.reading), lines_above
            )
            lines_above = self._read_bullets(lines_below)
        return lines_above

    def _read_bullets(self, lines: list[TextLine]) -> list[TextLine]:
        unattached_lines: list[TextLine] = []
        for is_list, group in group_bullet_lines(lines):
            if is_list and len(group) > 1:
                self.add_grid(build_unnumbered_grid(group, self.reading), unattached_lines)
                unattached_lines = []
            else:
                unattached_lines += group
        return unattached_lines

    def read_unmarked_lists(self) -> list[Line]:
        """Convert `prose` to grids where it lists rows, and return the remaining lines.

        Beside other tables, lines without markers are rows only if a die above fits their count.
        """
        ignored_lines: list[TextLine] = []
        is_prose_only = not self.grids
        for headings, lines in self.prose:
            self.headings = headings
            heading = self.headings[-1].text if self.headings else ""
            for lines_above, rows, lines_below in group_unmarked_lines(lines, heading):
                titles = [
                    heading,
                    *(line.text for line in lines_above if line.is_title or line.is_header),
                ]
                if len(rows) > 1 and (
                    is_prose_only or has_matching_die(" ".join(titles), len(rows))
                ):
                    self.add_grid(build_unnumbered_grid(rows, self.reading), lines_above)
                else:
                    ignored_lines += [*lines_above, *rows]
                ignored_lines += lines_below
        return [line.to_line() for line in ignored_lines]

    def add_grid(self, grid: Grid, lines_above: list[TextLine]) -> None:
        for ancestor in self.headings:
            self.unused_headings.pop(ancestor, None)
        lines_above = _join_wrapped_titles(lines_above)
        grid.preceding_text = " ".join(line.text for line in lines_above[-3:])
        heading, parent_heading = (
            [ancestor.text for ancestor in reversed(self.headings)] + ["", ""]
        )[:2]
        title = None if grid.name else _find_title(lines_above[-3:] if heading else lines_above)
        caption = grid.name or (
            re.sub("^(Table|Name|Title): ", "", title.text).strip(": ") if title else ""
        )
        grid.name = ": ".join(dict.fromkeys(filter(None, (heading, caption))))
        grid.parent_heading = parent_heading
        grid.ignored_lines += [
            line.to_line()
            for line in lines_above
            if line is not title
            and classify_heading(line.text) not in (ColumnRole.ROLL, ColumnRole.RESULT)
        ]
        self.grids.append(grid)
        validate_grid_count(len(self.grids))


def build_grids(blocks: Iterable[Block], reading: Reading) -> Iterator[Grid]:
    """Return the grids in `blocks` under `reading`, named after their headings and captions."""
    document = _Document(reading)
    for block in convert_numbered_headings(
        convert_description_headings(list(enforce_block_limits(blocks)))
    ):
        if not isinstance(block, Grid) or any(any(line.cells) for line in block.lines):
            document.add_block(block)
    document.add_block(Heading(0, ""))
    ignored_lines = document.read_unmarked_lists()
    ignored_lines += [
        Line(heading.line_number, [heading.text]) for heading in document.unused_headings
    ]
    if document.grids:
        document.grids[-1].ignored_lines += ignored_lines
    for grid in document.grids:
        grid.alternative_reading = document.alternative_reading
    return iter(document.grids)


def _join_wrapped_titles(lines: list[TextLine]) -> list[TextLine]:
    """Return `lines` with a title such as “Encounters on” joined to the rest of it below."""
    for index, (line, next_line) in enumerate(pairwise(lines)):
        if _UNFINISHED_PHRASE.search(line.text) and not next_line.is_after_blank:
            joined_line = replace(line, text=f"{line.text} {next_line.text}")
            if joined_line.is_title:
                return [*lines[:index], joined_line, *lines[index + 2 :]]
    return lines


def _find_title(lines: list[TextLine]) -> TextLine | None:
    """Return the last of `lines` that is a title and does not continue on the next line."""
    if caption := next((line for line in reversed(lines) if _CAPTION.match(line.text)), None):
        return caption
    # Several lines such as “Terrain: hills” are metadata.
    has_fields = sum(bool(_FIELD.match(line.text)) and not line.is_header for line in lines) > 1
    titles = [
        line
        for line, next_line in zip_longest(lines, lines[1:])
        if (line.is_title or (line.is_header and _DIE_THEN_NAME.match(line.text)))
        and not line.text.lower().startswith(("roll", "then "))
        and not (has_fields and _FIELD.match(line.text))
        and not (next_line and next_line.is_continuation and not next_line.is_after_blank)
    ]
    # The upper line of a two-line header is the title only if nothing else is.
    return min(reversed(titles), key=_is_header_start, default=None)


def _is_header_start(line: TextLine) -> bool:
    return are_heading_words(line.text) or line.text.lower().startswith(("die ", "dice "))


def _pop_header(lines_above: list[TextLine]) -> TextLine | None:
    """Remove and return the header that ends `lines_above`. In a PDF it may span several lines."""
    start = None
    for index in reversed(range(len(lines_above))[-_MAX_HEADER_LINE_COUNT:]):
        line = lines_above[index]
        if line.is_header and (start is None or classify_heading(line.text) is ColumnRole.ROLL):
            start = index
            if find_dice(line.text):
                break
        elif not _is_header_fragment(line):
            break
    if start is None:
        return None
    header, *fragments = lines_above[start:]
    # A fragment that is not a known heading is reported, but is never the title.
    lines_above[start:] = [
        replace(line, is_description=True) for line in fragments if not are_heading_words(line.text)
    ]
    return header


def _is_header_fragment(line: TextLine) -> bool:
    return are_heading_words(line.text) or (
        not line.is_after_blank and line.is_title and len(line.text.split()) < 5
    )


def _has_unrelated_trailing_lines(items: list[NumberedItem]) -> bool:
    """Return whether the lines below one-line `items` cannot continue the last of them."""
    last_line, lines = items[-1].line, items[-1].trailing_lines
    line = lines[0]
    is_too_long = (
        0 < len(last_line.remainder) < MIN_WRAPPED_LENGTH
        and (line.text[0].isupper() or line.text[0].isdecimal())
        and any(len(other.text) > MIN_WRAPPED_LENGTH for other in lines)
    )
    return (
        len(items) > 3
        and (last_line.text.endswith(".") if line.is_bullet else is_too_long)
        and not last_line.text.endswith((",", ":"))
        and not (line.is_wrapped or line.indent > last_line.indent)
        and not any(item.trailing_lines for item in items[:-1])
    )


def _pop_unattached_lines(items: list[NumberedItem], *, has_next_list: bool) -> list[TextLine]:
    """Remove and return the trailing lines of the last of `items` that are not its text."""
    last_item = items[-1]
    trailing_lines, own_line_count = last_item.trailing_lines, 0 if last_item.line.remainder else 1
    gap_indexes = (
        index
        for index, line in enumerate(trailing_lines)
        if line.is_after_blank and line.indent < 2
    )
    start = next((index for index in gap_indexes if index >= own_line_count), len(trailing_lines))
    if start and _has_unrelated_trailing_lines(items):
        start = 0
    if has_next_list and start == len(trailing_lines):
        while start and len(trailing_lines) - start < 2 and trailing_lines[start - 1].is_header:
            start -= 1
        if start and trailing_lines[start - 1].is_title:
            start -= 1
    unattached, trailing_lines[start:] = trailing_lines[start:], []
    return unattached
