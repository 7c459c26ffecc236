"""Parsing of a pasted list: plain lines, a Markdown list or table, or spreadsheet cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from encounters_app.common.text import collapse_whitespace
from encounters_app.domain.drafts import get_name_key
from encounters_app.importers.formats.delimited import split_records
from encounters_app.importers.formats.markdown import blank_front_matter, split_pipe_cells
from encounters_app.importers.formats.text_lines import BULLET_PATTERN, normalize_newlines
from encounters_app.importers.grid import Line, build_line_error
from sessions_app.importers.sheet_headings import SHEET_HEADINGS, normalize_heading

MAX_LINE_LENGTH = 5_000
_MAX_HEADER_LINE_NUMBER = 10

# Recognized column headings, in order of precedence.
_NAME_HEADINGS = (
    "character name", "character", "pc", "hero", "area name", "room name", "name", "names",
    "title", "activity", "area", "room", "location",
)  # fmt: skip
_LEVEL_HEADINGS = ("level", "lvl", "lv", "character level", "floor")
_KEY_HEADINGS = ("#", "no", "nr", "number", "key", "room", "area")
_OTHER_HEADINGS = ("class", "player", "race", "notes", "description", "contents", "details")
_UNLABELLED_NAME_HEADINGS = ("", "who", "party", "member", "adventurer", "characters", "pcs")
_KNOWN_HEADINGS = {*_NAME_HEADINGS, *_LEVEL_HEADINGS, *_KEY_HEADINGS, *_OTHER_HEADINGS}

_ZERO_WIDTH = re.compile("[\ufeff\u200b\u2060]")
LINE_PREFIX = re.compile(rf"^\s*+(?:>\s++|{BULLET_PATTERN.pattern})++")
_KEY_PATTERN = r"[A-Za-z]{0,2}[0-9]{1,4}[a-z]?"
# “1,Hall” starts with a key, but “K9,fighter” starts with a name.
_KEY_PREFIX = re.compile(
    rf"(?![A-Za-z]\w*+[,;])\(?({_KEY_PATTERN})(?:[.):]\s++|[.),;](?=[^\W\d])|\s[-–—]\s)\s*+(?=\S)"
)
_SECTION_HEADING = re.compile(r"#{1,6}\s++(.+)|([^:\t]++):")
_TOTALS_LABEL = re.compile(r"(?:grand )?totals?:?|sum:?|average:?", re.IGNORECASE)
ONLY_MARKUP = re.compile(r"[\s|:=*_,;–—-]*+|sep=.|```\w*+")
_INLINE_MARKUP = re.compile(r"\*\*(.+?)\*\*|\[\[(?:[^\[\]|]++\|)?([^\[\]|]++)\]\]|^\"([^\"]++)\"")
_INLINE_SEPARATOR = re.compile(r"[,;]\s*+(?:(?:and|&)\s)?")
_CONJUNCTION = re.compile(r"\s(?:and|&)\s")


@dataclass
class ListItem:
    """One entry of a list."""

    line_number: int
    name: str
    # The number before the name, and the section heading above the entry.
    key: str = ""
    heading: str = ""
    # Set only from a level column that a header row declares.
    level: str = ""
    other_cells: list[str] = field(default_factory=list)
    # The column heading of each of `other_cells`, if there is a header row.
    headings: list[str] = field(default_factory=list)


@dataclass
class ParsedList:
    """The entries of a list, and whether a header row declared its columns."""

    items: list[ListItem]
    has_header: bool = False
    # Lines above the header row, and the label of a trailing totals row.
    ignored_lines: list[str] = field(default_factory=list)


def read_list(text: str, *, has_person_names: bool = False) -> ParsedList:
    """Return the entries in `text`, or raise an `InputError` that names the invalid line.

    With `has_person_names`, “and” also separates the last two entries of a list on one line, and
    the headings of a party sheet mark a header row.
    """
    lines = split_lines(text)
    for index, line in enumerate(lines[:_MAX_HEADER_LINE_NUMBER]):
        for delimiter in [None] if line.lstrip().startswith("|") else "\t|;,":
            if header := _parse_header(line, delimiter, has_person_names):
                return _read_table(
                    lines, index, header, "\t" if delimiter and len(header) == 1 else delimiter
                )
    return ParsedList(list(_parse_headerless_lines(lines, has_person_names)))


def split_lines(text: str) -> list[str]:
    """Return the lines of `text`, or raise `InputError` if one exceeds `MAX_LINE_LENGTH`."""
    # Unlike in a table's cell, a soft line break or a form feed ends an entry.
    lines = normalize_newlines(_ZERO_WIDTH.sub("", text)).splitlines()
    lines = blank_front_matter("\n".join(lines)).split("\n")
    for line_number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE_LENGTH:
            cause = f"a line has at most {MAX_LINE_LENGTH:,} characters."
            raise build_line_error(line_number, cause)
    return lines


def clean_text(text: str) -> str:
    """Return `text` without bold, link or quote markup, extra spaces or trailing separators."""
    text = _INLINE_MARKUP.sub(lambda match: match[1] or match[2] or match[3], text.strip())
    return collapse_whitespace(text).rstrip(",; ")


def split_rows(
    lines: list[str], delimiter: str | None, first_line_number: int = 1
) -> Iterator[Line]:
    """Split `lines` at `delimiter`, or as a Markdown pipe table if it is None."""
    numbered_lines = list(enumerate(lines, start=first_line_number))
    if delimiter is None:
        for number, line in numbered_lines:
            yield Line(number, [clean_text(cell) for cell in split_pipe_cells(line.strip())])
        return
    last_quote_number = max((number for number, line in numbered_lines if '"' in line), default=0)
    # Not strict, because a name may start with a quoted nickname.
    for number, cells, _ in split_records(
        "\n".join(lines),
        delimiter,
        first_line_number=first_line_number,
        error_cause="this is too long, or a quotation mark is never closed.",
    ):
        if number >= last_quote_number and any("\n" in cell for cell in cells):
            raise build_line_error(number, "a quotation mark is never closed.")
        yield Line(number, [clean_text(cell) for cell in cells])


def _parse_header(line: str, delimiter: str | None, has_person_names: bool) -> list[str] | None:
    """Return the headings in `line`, or None if it is not a header row."""
    header = [cell.rstrip(".:") for row in split_rows([line], delimiter) for cell in row.cells]
    # One known heading is not enough: “Hero, 3” is a character, and “Room, north” is an area.
    known = _KNOWN_HEADINGS.intersection(map(get_name_key, header))
    is_header = "name" in known or (len(known) > 1 and known.intersection(_NAME_HEADINGS))
    if has_person_names and len(header) > 1 and not any(map(str.isdecimal, header)):
        sheet_headings = SHEET_HEADINGS.intersection(map(normalize_heading, header))
        # “Odo, darkvision” is a character, and “Who, AC” is a header row.
        has_statistic = known.intersection(_LEVEL_HEADINGS) or sheet_headings - {"darkvision"}
        if has_statistic or len(known | sheet_headings) > 1:
            return header
    return header if is_header else None


def _read_table(
    lines: list[str], header_index: int, header: list[str], delimiter: str | None
) -> ParsedList:
    rows = split_rows(lines[header_index + 1 :], delimiter, header_index + 2)
    items = list(_parse_rows(header, _find_name_column(header, header_index + 1), rows))
    ignored_lines = [
        clean_text(line) for line in lines[:header_index] if not ONLY_MARKUP.fullmatch(line)
    ]
    if items and _TOTALS_LABEL.fullmatch(items[-1].name):
        ignored_lines.append(items.pop().name)
    return ParsedList(items, has_header=True, ignored_lines=ignored_lines)


def _find_column(header: list[str], headings: tuple[str, ...]) -> int | None:
    keys = list(map(get_name_key, header))
    return next((keys.index(heading) for heading in headings if heading in keys), None)


def _find_name_column(header: list[str], line_number: int) -> int:
    """Without a heading for names, use the players' column or a first column such as “Who”."""
    if (index := _find_column(header, (*_NAME_HEADINGS, "player", "player name"))) is not None:
        return index
    if normalize_heading(header[0]) not in _UNLABELLED_NAME_HEADINGS:
        raise build_line_error(line_number, "there is no Name column. Head the names with “Name”.")
    return 0


def _parse_rows(header: list[str], name_column: int, rows: Iterator[Line]) -> Iterator[ListItem]:
    columns = [
        name_column,
        _find_column(header, _KEY_HEADINGS),
        _find_column(header, _LEVEL_HEADINGS),
    ]
    header_keys = list(map(get_name_key, header))
    headings_by_column: dict[int | None, str] = dict(enumerate(header))
    for line_number, cells, _ in rows:
        if ONLY_MARKUP.fullmatch("".join(cells)) or list(map(get_name_key, cells)) == header_keys:
            continue
        cells_by_column: dict[int | None, str] = dict(enumerate(cells))
        name, key, level = (cells_by_column.pop(column, "") for column in columns)
        if not name:
            raise build_line_error(line_number, "there is no name in this row.")
        key = key.removesuffix(".0").rstrip(".)")
        other_cells = list(filter(None, cells_by_column.values()))
        headings = [
            headings_by_column.get(column, "") for column, cell in cells_by_column.items() if cell
        ]
        yield ListItem(line_number, name, key, "", level, other_cells, headings)


def _parse_headerless_lines(lines: list[str], has_person_names: bool) -> Iterator[ListItem]:
    lines = [LINE_PREFIX.sub("", line).strip() for line in lines]
    # The leading tab marks even a pipe table of one column as cells.
    lines = [
        "\t".join(["", *split_pipe_cells(line)]) if line.startswith("|") else line for line in lines
    ]
    nonempty_lines = list(filter(None, lines))
    if len(nonempty_lines) == 1 and (
        names := _split_inline_list(nonempty_lines[0], has_person_names)
    ):
        yield from (ListItem(1, name) for name in names)
        return
    rows = (
        split_rows(lines, "\t")
        if any("\t" in line for line in lines)
        else (Line(number, [clean_text(line)]) for number, line in enumerate(lines, start=1))
    )
    heading = ""
    for row in rows:
        if ONLY_MARKUP.fullmatch("".join(row.cells)):
            continue
        name, *cells = row.nonempty_cells
        if not cells and (match := _SECTION_HEADING.fullmatch(name)):
            name = match[1] or match[2]
            # A heading that starts with a key is an area, not a section.
            if not _KEY_PREFIX.match(name):
                heading = name
                continue
        if (
            has_person_names
            and not cells
            and _CONJUNCTION.search(name)
            and (names := _split_inline_list(name, has_person_names))
        ):
            yield from (ListItem(row.number, name, heading=heading) for name in names)
            continue
        key = ""
        if cells and re.fullmatch(rf"{_KEY_PATTERN}[.)]?", name):
            key, name = name.rstrip(".)"), cells.pop(0)
        elif match := _KEY_PREFIX.match(name):
            key, name = match[1], name[match.end() :]
        yield ListItem(row.number, name, key, heading, other_cells=cells)


def _split_inline_list(line: str, has_person_names: bool) -> list[str]:
    """Split “Brannoc, Issa, Odo”. Return [] for “Odo, 3”, “Odo, dwarf, cleric” or a sentence."""
    names = _INLINE_SEPARATOR.split(clean_text(line).removesuffix("."))
    last_names = _CONJUNCTION.split(names[-1]) if has_person_names else names[-1:]
    names = [clean_text(name) for name in (*names[:-1], *last_names) if name.strip()]
    is_too_short = len(names) < 3 and len(last_names) < 2
    if is_too_short or "\t" in line or re.search(r"[:.0-9–—]| - ", ",".join(names)):
        return []
    return names if len({name[:1].islower() for name in names}) == 1 else []
