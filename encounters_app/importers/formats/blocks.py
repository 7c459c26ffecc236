"""Block elements of a document, and conversion of numbered headings to table rows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from encounters_app.domain.drafts import MAX_ROWS
from encounters_app.importers.formats.text_lines import TextLine, parse_text_line
from encounters_app.importers.grid import Grid, build_row_limit_error
from encounters_app.importers.limits import (
    MAX_TABLE_LINES,
    validate_grid_count,
)
from encounters_app.importers.ranges import find_dice, is_mostly_consecutive


class Heading(NamedTuple):
    level: int
    text: str
    line_number: int = 0


class BlockId(NamedTuple):
    name: str


type Block = Heading | BlockId | TextLine | Grid


def enforce_block_limits(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield `blocks`, raising `InputError` as soon as a list or the table count is over limit."""
    lines: list[TextLine] = []
    last_start = grid_count = 0
    for block in blocks:
        grid_count += isinstance(block, Grid)
        validate_grid_count(grid_count)
        if not isinstance(block, TextLine):
            lines = []
        elif lines and (
            block.is_bullet > lines[-1].is_bullet
            or (block.roll_range and block.roll_range.start < last_start)
        ):
            lines = [block]  # Another list may start here.
        else:
            lines.append(block)
        if isinstance(block, TextLine) and block.roll_range:
            last_start = block.roll_range.start
        if len(lines) > MAX_TABLE_LINES:
            raise build_row_limit_error(lines[MAX_ROWS].number)
        yield block


def convert_description_headings(blocks: list[Block]) -> list[Block]:
    """Return `blocks` with each heading that describes the title directly above it as text."""
    blocks, has_headings = list(blocks), False
    for index, block in enumerate(blocks):
        if not isinstance(block, Heading):
            continue
        above = blocks[index - 1] if index else None
        line = TextLine(block.line_number, block.text)
        if isinstance(above, TextLine):
            is_adjacent = above.number + 1 == line.number
            is_description = (is_adjacent or (above.is_header and not has_headings)) and (
                above.is_description
                or (
                    above.is_after_blank
                    and not above.roll_range
                    and (above.is_header or (above.is_title and not has_headings))
                )
            )
        else:
            is_description = (
                isinstance(above, Heading)
                and above.level < block.level
                and (line.is_annotation or line.text.endswith("."))
            )
        if is_description and block.level > 2 and not _parse_numbered_heading(block):
            blocks[index] = replace(line, is_description=True)
            if isinstance(below := blocks[min(index + 1, len(blocks) - 1)], TextLine):
                below.is_after_blank = False
        else:
            has_headings = True
    return blocks


def convert_numbered_headings(blocks: list[Block]) -> Iterator[Block]:
    """Yield `blocks` with headings such as “### 1–2: Frogs” and their text converted to rows."""
    has_tables = any(
        isinstance(block, Grid) or (isinstance(block, TextLine) and block.roll_range)
        for block in blocks
    )
    start = 0
    while start < len(blocks):
        sections = _collect_numbered_sections(blocks, start)
        stop = start + max(sum(map(len, sections)), 1)
        if _are_rows(sections, blocks[max(start - 3, 0) : start], has_tables=has_tables):
            for heading_line, *body_lines in sections:
                yield (
                    replace(heading_line, remainder=f"{heading_line.remainder.rstrip(':.')}:")
                    if body_lines
                    else heading_line
                )
                yield from (replace(line, indent=4, roll_range=None) for line in body_lines)
        else:
            yield from blocks[start:stop]
        start = stop


def _collect_numbered_sections(blocks: list[Block], start: int) -> list[list[TextLine]]:
    """Return consecutive numbered headings of one level from `start`, each with its text."""
    sections: list[list[TextLine]] = []
    first_block = blocks[start]
    if not isinstance(first_block, Heading):
        return []
    for block in map(blocks.__getitem__, range(start, len(blocks))):
        if isinstance(block, TextLine):
            sections[-1].append(block)
        elif not isinstance(block, Heading) or block.level > first_block.level:
            return [*sections[:-1], []]  # The section contains a table or a subsection.
        elif block.level == first_block.level and (line := _parse_numbered_heading(block)):
            sections.append([line])
        else:
            break
    return sections


def _parse_numbered_heading(heading: Heading) -> TextLine | None:
    line = parse_text_line(heading.line_number, heading.text, indent=0, is_after_blank=True)
    return replace(line, separator=".") if line.roll_range and line.remainder else None


def _are_rows(
    sections: list[list[TextLine]], blocks_above: list[Block], *, has_tables: bool
) -> bool:
    """Distinguish rows from numbered chapters such as “## 1. Forest”."""
    ranges = [lines[0].roll_range for lines in sections if lines and lines[0].roll_range]
    body_lines = [line for lines in sections for line in islice(lines, 1, None)]
    if not (all(sections) and is_mostly_consecutive(ranges)) or any(
        line.roll_range and line.separator for line in body_lines
    ):
        return False
    preceding_text = " ".join(
        block.text for block in blocks_above if isinstance(block, Heading | TextLine)
    )
    return (
        any(roll_range.low < roll_range.high for roll_range in ranges)
        or any(die.maximum == ranges[-1].high for die in find_dice(preceding_text[-300:]))
        or not (has_tables or any(line.is_bullet for line in body_lines))
    )
