"""HTML: headings, tables, lists and paragraphs."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.drafts import MAX_ROWS
from encounters_app.importers.formats.blocks import Block, Heading
from encounters_app.importers.formats.text_lines import parse_text_line
from encounters_app.importers.grid import Grid, Line, build_row_limit_error
from encounters_app.importers.limits import MAX_COLUMNS, validate_dimensions

MAX_NESTING = 20
MAX_TAGS = 300_000
# Unlike `html.parser`, a regex yields tokens lazily, so an oversized page is rejected early.
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?P<hidden>script|style|svg|nav|title)\b.*?(?:</(?P=hidden)\s*+>|\Z)"
    r"""|<[!?][^<>]*+>|<(?P<end>/?)(?P<tag>[a-z][\w:-]*+)(?P<rest>(?:"[^"<]*+"|[^<>])*+)>""",
    re.IGNORECASE | re.DOTALL,
)
_BLOCK_TAG = re.compile(
    r"br|p|div|li|ul|ol|d[dlt]|h[1-6r]|section|article|blockquote|pre|t[rdh]|caption"
)
_FOOTNOTE = re.compile(
    r"<sup\b[^<>]*+>(?:<a\b[^<>]*+>)?\[?(\d{1,3})\]?(?:</a>)?</sup>(?![/⁄&])", re.IGNORECASE
)
_SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class _Token(NamedTuple):
    """Text and the tag that follows it. The `tag` of an end tag starts with a slash."""

    text: str
    tag: str
    attributes: str
    line_number: int

    def get_integer_attribute(self, name: str) -> int | None:
        match = re.search(rf"""\b{name}\s?=\s?["']?(\d{{1,6}})""", self.attributes, re.IGNORECASE)
        return int(match[1]) if match else None


def _tokenize_html(html: str, line_number: int = 1) -> Iterator[_Token]:
    # Keep a footnote number from merging with the range or count before it.
    html = _FOOTNOTE.sub(lambda match: match[1].translate(_SUPERSCRIPT_DIGITS), html)
    position = 0
    for match in _MARKUP.finditer(html):
        line_number += html.count("\n", position, match.end())
        tag = match["end"] + match["tag"].lower() if match["tag"] else ""
        yield _Token(
            unescape(html[position : match.start()]), tag, match["rest"] or "", line_number
        )
        position = match.end()
    yield _Token(unescape(html[position:]), "/p", "", line_number)


def _is_block_tag(tag: str) -> bool:
    return bool(_BLOCK_TAG.fullmatch(tag.removeprefix("/")))


class _ListStack:
    """The open lists: the next item number of each, or None for an unordered list."""

    def __init__(self) -> None:
        self.next_numbers: list[int | None] = []

    def consume_tag(self, token: _Token) -> str:
        """Update the stack for `token`, and return the marker of the item that it opens."""
        if token.tag in ("ol", "ul"):
            start = token.get_integer_attribute("start")
            self.next_numbers.append(None if token.tag == "ul" else 1 if start is None else start)
        elif token.tag in ("/ol", "/ul"):
            self.next_numbers[-1:] = []
        elif token.tag == "li":
            if not self.next_numbers or self.next_numbers[-1] is None:
                return "- "
            number = token.get_integer_attribute("value") or self.next_numbers[-1]
            self.next_numbers[-1] = number + 1
            return f"{number}. "
        return ""

    def flatten_token(self, token: _Token) -> str:
        """Return `token` as inline text that keeps list markers."""
        return (
            token.text + " " * _is_block_tag(token.tag) + self.consume_tag(token).replace("-", "•")
        )


def strip_html(html: str) -> str:
    """Return the text content of `html` on one line."""
    return normalize_line("".join(map(_ListStack().flatten_token, _tokenize_html(html))))


def parse_html_blocks(html: str, first_line_number: int = 1) -> Iterator[Block]:
    """Yield the blocks of `html`, numbering its lines from `first_line_number`."""
    if html.count("<") > MAX_TAGS:
        raise InputError(f"This page has more than {MAX_TAGS:,} tags. Copy only its tables.")
    tokens = _tokenize_html(html, first_line_number)
    fragments: list[str] = []
    list_stack = _ListStack()
    marker, is_after_break = "", True
    for token in tokens:
        fragments.append(token.text)
        if token.tag != "table" and not _is_block_tag(token.tag):
            continue
        raw_text, fragments = "".join(fragments), []
        for text in filter(
            None, map(normalize_line, raw_text.split("\n") if token.tag == "/pre" else [raw_text])
        ):
            if heading := re.fullmatch(r"/h(\d)", token.tag):
                yield Heading(
                    int(heading[1]), text.removesuffix("[edit]").strip(" ¶#"), token.line_number
                )
                continue
            indent = 4 * max(len(list_stack.next_numbers) - bool(marker), 0)
            yield parse_text_line(
                token.line_number,
                marker + text,
                indent=indent,
                is_after_blank=is_after_break and not list_stack.next_numbers,
            )
            marker, is_after_break = "", False
        is_after_break = is_after_break or token.tag != "br"
        if token.tag == "table":
            yield from _parse_table(tokens, depth=1)
        marker = list_stack.consume_tag(token) or marker


def _parse_table(tokens: Iterator[_Token], depth: int) -> Iterator[Block]:
    """Consume `tokens` up to the table's end tag, and yield its grid and any nested tables."""
    if depth > MAX_NESTING:
        raise InputError(f"This page nests tables more than {MAX_NESTING} deep.")
    rows: list[list[tuple[_Token, list[str]]]] = []
    caption: list[str] = []
    fragments = caption
    nested_blocks: list[Block] = []
    list_stack = _ListStack()
    for token in tokens:
        fragments.append(list_stack.flatten_token(token))
        if token.tag == "/table":
            break
        if token.tag == "table":
            nested_blocks += _parse_table(tokens, depth + 1)
        elif token.tag == "caption":
            fragments = caption
        elif token.tag == "tr":
            rows.append([])
            if len(rows) > 2 * MAX_ROWS:
                raise build_row_limit_error(token.line_number)
        elif token.tag in ("td", "th"):
            fragments = []
            rows = rows or [[]]
            rows[-1].append((token, fragments))
    # A spreadsheet exported as HTML includes its column letters and row numbers.
    corner = [normalize_line("".join(fragments)) for row in rows[:1] for _, fragments in row[:3]]
    if corner == ["", "A", "B"] and all(row[0][0].tag == "th" for row in rows if row):
        rows = [row[1:] for row in rows[1:]]
    grid = Grid(
        list(_expand_spanning_cells(rows)),
        name=normalize_line("".join(caption)),
        line_label="Table row",
    )
    if nested_blocks:
        grid.notes.append(
            "A table inside a cell was read as a table of its own. "
            "To roll on it from that row, write its name there in [[double brackets]]."
        )
    yield grid
    yield from nested_blocks


def _expand_spanning_cells(rows: list[list[tuple[_Token, list[str]]]]) -> Iterator[Line]:
    """Yield `rows` with rowspan cells repeated, and colspan cells in their first column."""
    spanning_cells: dict[int, tuple[str, int]] = {}
    cell_count = 0
    for number, row in enumerate(rows, start=1):
        spanning_cells = {
            column: cell for column, cell in spanning_cells.items() if cell[1] > number
        }
        cells = {column: text for column, (text, _) in spanning_cells.items()}
        column = 0
        for token, fragments in row:
            while column in cells:
                column += 1
            cells[column] = normalize_line("".join(fragments))
            spanning_cells[column] = (
                cells[column],
                number + (token.get_integer_attribute("rowspan") or 1),
            )
            column += min(token.get_integer_attribute("colspan") or 1, MAX_COLUMNS)
        width = max(cells, default=-1) + 1
        cell_count += width
        validate_dimensions(number, width, cell_count)
        is_header = number == 1 and all(token.tag == "th" for token, _ in row)
        yield Line(number, [cells.get(column, "") for column in range(width)], is_header)
