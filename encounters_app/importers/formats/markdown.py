"""Markdown with Obsidian and Homebrewery extensions. Plain text is parsed as Markdown too.

Parsing is line-based because a strict parser drops cells beyond the header's width, and
recognizes no table without a delimiter row.
"""

import re
from collections.abc import Iterator, Sequence

from encounters_app.domain.drafts import MAX_ROWS
from encounters_app.importers.formats.blocks import Block, BlockId, Heading
from encounters_app.importers.formats.dice_roller import quote_unquoted_rollers
from encounters_app.importers.formats.html import parse_html_blocks
from encounters_app.importers.formats.inline import strip_markdown
from encounters_app.importers.formats.text_lines import parse_text_line
from encounters_app.importers.grid import Grid, Line
from encounters_app.importers.limits import validate_dimensions

# Keys are lowercase: “Cellars:” or “1: Bats” between two horizontal rules is content.
_FRONT_MATTER = re.compile(
    r"\A\s*+---[ \t]*+\n(?=[a-z][\w-]*+:).*?\n---[ \t]*+$", re.DOTALL | re.MULTILINE
)
_HIDDEN_CONTENT = re.compile(
    r"(?<!\\)<(?:!--.*?(?:-->|\Z)|style\b.*?(?:</style>|\Z))"
    r"|^%%.*?(?:%%|\Z)|^```(?:metadata|css)\n.*?(?:^```|\Z)",
    re.DOTALL | re.MULTILINE,
)
_WRAPPED_RANGE = re.compile(r"^(\d{1,4}–) ?\n(\d{1,4})(?=\s)", re.MULTILINE)
_BLOCKQUOTE_PREFIX = re.compile(r"^(?: {0,3}>(?![=\d]) ?)++", re.MULTILINE)
_HEADING = re.compile(r"(#{1,6})(?: |(?=[A-Z]))(.*)|\[![\w-]+\][+-]? ?(.*)")
_WIKI_HEADING = re.compile(r"^(={2,6}+) ?([^=\n]++)\1 *+$", re.MULTILINE)
_ONLY_MARKUP = re.compile(
    r"\\(?:page|column)\w*|\{\{[^\s{}]*+|\}\}|:++|:::.*|(?:```|~~~)[\w -]*+|[-_*= ]{3,}+"
    r"|</?div[^<>]*+>|(?:#[a-z][\w/-]*+ *+)++"
    r"|\{\{pageNumber[^{}]*+\}\}|\{[:.#][^{}]*+\}"
)
_ONLY_TABLE_ROLLER = re.compile(r"`dice: ?\[[^`^]*+(\^[\w-]++)[^`]*+`")
_DELIMITER_ROW = re.compile(r"(?=.*[-=─])[-=─–—:|+┼┬┴├┤┌┐└┘ ]++")
_CELL = re.compile(
    r"(?:\\.|\[\[[^\[\]|]*+\|[^\[\]|]*+\]\]|`dice[^`]{1,300}+`|\{[^{}\s]++\}|[^|])*+"
)
_TITLE_THEN_ROWS = re.compile(r"([^:]{0,70}\b1?d\d+\)?[*_]*+:[*_]*+) (0?1[-–.):].*[;,.] \d.*)")
_ROW_PREFIX = re.compile(r"[-*+•] |\W*+\d++(?!d)")
_BLOCK_ID = re.compile(r"(?:^| (?!\^\d++$))\^([\w-]++)$")


def parse_markdown_blocks(text: str, *, has_columns: bool = True) -> Iterator[Block]:
    """Yield the blocks of the Markdown `text`. Without `has_columns`, pipes are ordinary text."""
    text = _HIDDEN_CONTENT.sub(_blank_closed_match, blank_front_matter(text))
    text = quote_unquoted_rollers(text)
    text = _WRAPPED_RANGE.sub(r"\n\1\2", text)  # The blank line preserves line numbers.
    if "===" in text or "== " in text:
        text = _WIKI_HEADING.sub(r"## \2", text)
    if re.search("^[┌├].*──", text, re.MULTILINE):
        text = text.replace("│", "|")  # A table drawn with box characters.
    raw_lines = _BLOCKQUOTE_PREFIX.sub("", text).split("\n")
    # Backslashes that end a line are a hard line break.
    lines = [*(line.rstrip("\\ ").strip() for line in raw_lines), "", "", "", ""]
    block_ids = {line for line in lines if line.startswith("^")}
    index, is_after_blank = 0, True
    while index < len(raw_lines):
        line, stop = lines[index], index + 1
        is_text = False
        if heading := _HEADING.fullmatch(line):
            content = re.sub(r" (?:#++|\{[#.][^{}]*+\})$", "", heading[2] or heading[3] or "")
            yield Heading(len(heading[1] or "#######"), strip_markdown(content), stop)
        elif line[:6].lower() == "<table":
            stop = next(
                (
                    end_index + 1
                    for end_index in range(index, len(raw_lines))
                    if "</table>" in lines[end_index].lower()
                ),
                len(raw_lines),
            )
            yield from parse_html_blocks("\n".join(lines[index:stop]), index + 1)
        elif has_columns and _is_table_start(line, lines[stop]):
            grid, stop = _parse_pipe_table(lines, index)
            yield grid
        elif (
            line
            and is_after_blank
            and not line[0].isdecimal()
            and re.fullmatch("={3,}|-{3,}", lines[stop])
        ):
            yield Heading(1 if "=" in lines[stop] else 2, strip_markdown(line), stop)
        elif (
            line
            and not _ONLY_MARKUP.fullmatch(line)
            and not (is_after_blank and _is_roller_of_own_table(line, lines[stop], block_ids))
            and not (("+" in line or "|" in line) and _DELIMITER_ROW.fullmatch(line))
        ):
            block_id = _BLOCK_ID.search(line)
            if content := line[: block_id.start()] if block_id else line:
                indent = len(raw_lines[index].expandtabs(4)) - len(
                    raw_lines[index].expandtabs(4).lstrip()
                )
                for part in (
                    _split_inline_title(content) if is_after_blank and not indent else [content]
                ):
                    yield parse_text_line(
                        stop,
                        part,
                        indent=indent,
                        is_after_blank=is_after_blank,
                        clean_text=strip_markdown,
                    )
                is_text = True
            if block_id:
                yield BlockId(block_id[1])
        index, is_after_blank = stop, not is_text


def blank_front_matter(text: str) -> str:
    """Return `text` with its front matter replaced by blank lines, preserving line numbers."""
    return _FRONT_MATTER.sub(_blank_match, text)


def _is_roller_of_own_table(line: str, next_line: str, block_ids: set[str]) -> bool:
    """Return whether `line` is only a Dice Roller button for one of the text's `block_ids`."""
    match = _ONLY_TABLE_ROLLER.fullmatch(line)
    return bool(match and match[1] in block_ids and next_line[:1] in "|#")


def _split_inline_title(line: str) -> Sequence[str]:
    """Split a `line` such as “Vermin (d6): 1–2 bats; 3–6 rats” into its title and its list."""
    match = _TITLE_THEN_ROWS.fullmatch(line)
    return match.groups() if match and not _ROW_PREFIX.match(line) else [line]


def _blank_match(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _blank_closed_match(match: re.Match[str]) -> str:
    """Blank `match` unless it is an unclosed comment, which extends to the end of the text."""
    is_closed = match[0].endswith(("-->", "</style>", "%%", "```"))
    return _blank_match(match) if is_closed else match[0]


def _is_table_start(line: str, next_line: str) -> bool:
    return line.startswith("|") or (
        len(split_pipe_cells(line)) > 1 and len(split_pipe_cells(next_line)) > 1
    )


def split_pipe_cells(line: str) -> list[str]:
    """Return the unstripped cells of a pipe table's `line`, not split at escaped or link pipes."""
    if "|" not in line:
        return [line]
    cells, position = [], int(line.startswith("|"))
    while position < len(line) and (match := _CELL.match(line, position)):
        cells.append(match[0])
        validate_dimensions(0, len(cells))
        position = match.end() + 1
    return cells


def _parse_pipe_table(lines: list[str], start: int) -> tuple[Grid, int]:
    grid = Grid([])
    rows: list[Line] = []
    stop = start
    while True:
        line = lines[stop]
        if (
            not line
            and lines[stop + 1].startswith("|")
            and not _DELIMITER_ROW.fullmatch(lines[stop + 2] or lines[stop + 3])
        ):
            pass  # An empty line inside the table.
        elif _DELIMITER_ROW.fullmatch(line) and ("|" in line or "+" in line):
            if len(rows) == 1:
                rows[0] = rows[0]._replace(is_header=True)
        elif line.startswith("|") or (
            len(split_pipe_cells(line)) > 1 and not line.startswith("##")
        ):
            indexed_cells = enumerate(split_pipe_cells(line))
            # In Homebrewery, “|^|” extends the cell above into this row.
            previous_row = rows[-1] if rows else Line(0, [])
            rows.append(
                Line(
                    stop + 1,
                    [
                        previous_row.get_cell(index) or cell if cell == "^" else cell
                        for index, cell in indexed_cells
                    ],
                )
            )
            if len(rows) > 2 * MAX_ROWS:
                raise grid.build_row_limit_error(rows[MAX_ROWS + 1])
        else:
            break
        stop += 1
    grid.lines = [row._replace(cells=[strip_markdown(cell) for cell in row.cells]) for row in rows]
    return grid, max(stop, start + 1)
