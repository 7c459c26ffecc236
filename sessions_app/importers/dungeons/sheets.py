"""A room key in columns: a CSV file, a sheet of a workbook, or a Markdown table."""

import re
from collections.abc import Iterable

from encounters_app.common.text import normalize_line
from encounters_app.importers.formats.plain_text import read_sample
from encounters_app.importers.grid import Grid
from sessions_app.domain.area_keys import MAX_KEY_LENGTH
from sessions_app.importers.dungeons import vocabulary
from sessions_app.importers.dungeons.drafts import MAX_AREA_NAME_LENGTH, validate_area_count
from sessions_app.importers.dungeons.key_lines import parse_line, split_name, strip_markup
from sessions_app.importers.dungeons.outline import Outline, Section

_NOUN = r"(?:room|area|location|chamber|place|raum|salle|sala)"
_ROLE_PATTERNS = {
    "key": rf"(?:(?:{_NOUN}|map) ?)?(?:key|no|nr|num|number|id|ref|code|#|n°|№)",
    "level": r"(?:dungeon )?(?:level|floor|lvl|ebene|niveau|nivel)",
    "name": rf"(?:{_NOUN} ?)?(?:name|title|nom|nombre)",
    "room": rf"{_NOUN}s?",
    "text": rf"(?:{_NOUN} )?(?:description|desc|text|details|contents?|notes?|beschreibung)",
    "read_aloud": r"(?:read[- ]?aloud|box(?:ed)?|player)(?: text| description)?",
}
_KEY = re.compile(
    rf"(?i)(?:{_NOUN} ?)?#?([a-z]{{0,3}}-?\d{{1,4}}(?:[-.]\d{{1,3}})?[a-z]?|[a-z])[.):]?"
)
_MAX_HEADER_INDEX = 10


def find_delimiter(text: str, *, is_sheet: bool) -> str | None:
    """Return the delimiter that gives `text` a header of rooms, or keyed rows if `is_sheet`."""
    samples = {
        delimiter: read_sample(text, delimiter) for delimiter in "\t;,|" if delimiter in text
    }
    for delimiter, rows in samples.items():
        is_markdown = delimiter == "|" and not is_sheet
        if not is_markdown and _find_header(rows) is not None:
            return delimiter
    counts = {
        delimiter: sum(len(row) > 1 and bool(_KEY.fullmatch(row[0])) for row in rows)
        for delimiter, rows in samples.items()
    }
    for delimiter in sorted(counts, key=counts.__getitem__, reverse=True)[:1]:
        min_share = 0.5 if is_sheet else 0.9 if delimiter == "\t" else 1
        if counts[delimiter] > min_share * len(samples[delimiter]):
            return delimiter
    return None


def read_sheets(grids: Iterable[Grid]) -> Outline:
    """Return the rooms in `grids`. A grid without any becomes a Markdown table in the notes."""
    outline, room_sheets = Outline(), []
    for grid in grids:
        rows = [line.cells for line in grid.lines if any(line.cells)]
        sheet = read_rows(rows, name=grid.name)
        if sheet.rooms:
            room_sheets.append((grid, sheet))
            outline.name = outline.name or sheet.name
            outline.sections += sheet.sections
        elif rows:
            outline.sections.append(Section(None, grid.name, _format_rows(rows, grid.name)))
    for number, (grid, sheet) in enumerate(room_sheets, start=1):
        if len(room_sheets) > 1 or vocabulary.LEVEL_PATTERN.fullmatch(grid.name):
            for section in sheet.sections:
                section.level = section.level or grid.name or f"Level {number}"
        if sheet.name and sheet.name != outline.name:
            outline.sections.append(Section(None, "", sheet.name))
    return outline


def read_rows(rows: list[list[str]], *, name: str = "", needs_header: bool = False) -> Outline:
    """Return the rooms in `rows`, of the sheet `name`. There are none if it is another table."""
    header_index = _find_header(rows)
    if header_index is not None:
        header = [strip_markup(cell) or cell for cell in rows[header_index]]
        preamble, body = rows[:header_index], rows[header_index + 1 :]
        columns = _assign_columns(header, body)
    else:
        start = next((index for index, row in enumerate(rows) if _KEY.fullmatch(row[0])), len(rows))
        preamble, body, header = rows[:start], rows[start:], []
        caption = " ".join([name, *(cell for row in preamble for cell in row)])
        noun_count = sum(bool(vocabulary.ROOM_NOUN_PATTERN.search(" ".join(row))) for row in body)
        is_table = vocabulary.DIE_PATTERN.search(caption) or vocabulary.ENCOUNTER_PATTERN.search(
            caption
        )
        if needs_header or is_table or 4 * noun_count < len(body) or not body:
            return Outline()
        columns = {"key": 0, "name": 1}
    outline = Outline()
    for row in preamble:
        text = " ".join(filter(None, row))
        if not outline.name and len(text) <= MAX_AREA_NAME_LENGTH and sum(map(bool, row)) == 1:
            outline.name = normalize_line(text)
        else:
            outline.sections.append(Section(None, "", text))
    _read_body(outline, body, header, columns)
    return outline


def _get_role(heading: str) -> str | None:
    text = heading[:40].replace("_", " ").strip(" .:*").casefold()
    return next((role for role, regex in _ROLE_PATTERNS.items() if re.fullmatch(regex, text)), None)


def _find_header(rows: list[list[str]]) -> int | None:
    for index, row in enumerate(rows[:_MAX_HEADER_INDEX]):
        roles = {_get_role(cell) for cell in row} - {None}
        has_noun = any(re.match(rf"(?i)\W*{_NOUN}", cell) for cell in row if _get_role(cell))
        is_keyed = roles >= {"key", "name"} or roles >= {"key", "text"} or roles >= {"name", "text"}
        if sum(map(bool, row)) > 1 and not vocabulary.DIE_PATTERN.fullmatch(row[0]):
            if has_noun and len(roles) > 1:
                return index
            if (is_keyed or has_noun) and any(
                vocabulary.ROOM_NOUN_PATTERN.search(" ".join(other)) for other in rows[index + 1 :]
            ):
                return index
    return None


def _assign_columns(header: list[str], body: list[list[str]]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, heading in enumerate(header):
        role = _get_role(heading)
        if role == "room" or (not role and not index):
            cells = [strip_markup(row[index]) for row in body if row[index:] and row[index]]
            is_key = 2 * sum(bool(_KEY.fullmatch(cell)) for cell in cells) > len(cells)
            role = "key" if is_key else role and "name"
        if role:
            columns.setdefault(role, index)
    return columns


def _read_body(
    outline: Outline, body: list[list[str]], header: list[str], columns: dict[str, int]
) -> None:
    level, room, room_count = None, None, 0
    for index, row in enumerate(body):
        cells = dict(enumerate(row))
        text = " ".join(filter(None, row))
        if vocabulary.DIE_PATTERN.fullmatch(row[0]) and "d" in row[0]:
            outline.sections.append(Section(None, "", _format_rows(body[index:], ""), level))
            return
        if sum(map(bool, row)) == 1 and vocabulary.LEVEL_PATTERN.fullmatch(text):
            level, room = normalize_line(text), None
            continue
        if row == header:
            continue
        key, name, level_text = (
            normalize_line(cells.pop(columns.get(role, -1), ""))
            for role in ("key", "name", "level")
        )
        # A sheet may save whole numbers with a decimal point.
        key, level_text = (re.sub(r"^(\d+)[.,]0+$", r"\1", value) for value in (key, level_text))
        if level_text:
            level = f"Level {level_text}" if level_text.lstrip("-").isdecimal() else level_text
        paragraphs = [
            _format_cell(cell, header[column] if column < len(header) else "", column, columns)
            for column, cell in cells.items()
            if cell
        ]
        if match := _KEY.fullmatch(strip_markup(key)):
            key = match[1]
        elif (key or name) and (title := parse_line(f"# {key or name}", is_after_blank=True).title):
            key, name = title.key, " ".join(filter(None, [title.name, title.text, key and name]))
        elif len(key) > MAX_KEY_LENGTH or (key and not name and not paragraphs):
            outline.sections.append(Section(None, "", "\n\n".join([key, name, *paragraphs]), level))
            continue
        if len(name) > 60 or (not header and not paragraphs):
            name, description = split_name(name)
            paragraphs.insert(0, description)
        text = "\n\n".join(filter(None, paragraphs))
        if key or name:
            validate_area_count(room_count := room_count + 1)
            key = key or ("" if "key" in columns else str(room_count))
            level = level and level[:MAX_AREA_NAME_LENGTH]
            outline.sections.append(room := Section(key, strip_markup(name), text, level))
        elif room:
            room.text += f"\n\n{text}"
        else:
            outline.sections.append(Section(None, "", text, level))


def _format_cell(cell: str, heading: str, column: int, columns: dict[str, int]) -> str:
    if column == columns.get("read_aloud"):
        return "> " + cell.replace("\n", "\n> ")
    return f"**{heading}:** {cell}" if heading and column != columns.get("text") else cell


def _format_rows(rows: list[list[str]], name: str) -> str:
    lines, is_in_table = [f"## {name}\n"] if name else [], False
    for row in rows:
        cells = [normalize_line(cell).replace("|", "\\|") for cell in row]
        if sum(map(bool, cells)) == 1 and not cells[0].isdecimal():
            lines.append(f"\n{''.join(cells)}\n")
            is_in_table = False
            continue
        lines.append(f"| {' | '.join(cells)} |")
        if not is_in_table:
            lines.append("|---" * len(cells) + "|")
        is_in_table = True
    return "\n".join(lines)
