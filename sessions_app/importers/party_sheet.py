"""Parses the columns of a pasted party sheet, other than the name and the level."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from encounters_app.common.errors import InputError
from encounters_app.common.text import DASHES
from encounters_app.importers.grid import build_line_error
from sessions_app.domain.modifiers import merge_modifiers
from sessions_app.importers.lists import ListItem
from sessions_app.importers.sheet_headings import FIELD_HEADINGS, SKILLS, normalize_heading

_NUMBER_PATTERN = re.compile(rf"([{DASHES}+]?) ?([0-9]{{1,6}})(?:[.,]0+)?(?:[ (][^0-9]*)?")
_CURRENT_HIT_POINTS_PATTERN = re.compile(r"^[0-9]+ ?/ ?")
_EMPTY_PATTERN = re.compile(rf"[{DASHES}?]*|n/?a", re.IGNORECASE)
_YES_PATTERN = re.compile(
    r"y|yes|true|x|[✓✔☑✅].?|(?:yes\W*)?[1-9][0-9]*(?:[.,]0+)?(?![0-9]).*|(?:dark|infra)vision.*",
    re.IGNORECASE,
)
_NO_PATTERN = re.compile(r"n|no|none|false|normal|[✗✘☐❌]|0(?![0-9]).*", re.IGNORECASE)


class ParsedSheet(NamedTuple):
    """`values` are keyed by `Character` field name. `unused_cells` belong to no field."""

    values: dict[str, int | bool | str]
    unused_cells: list[str]


def parse_sheets(items: Sequence[ListItem]) -> dict[int, ParsedSheet]:
    """Return the sheet of each of `items`, the rows of a table, keyed by line number.

    A column is a named modifier if its heading is a skill or one of its numbers has a plus sign.

    Raises:
        InputError: A cell is invalid for its column.
    """
    cells = [pair for item in items for pair in zip(item.headings, item.other_cells, strict=True)]
    headings = {normalize_heading(heading) for heading, _cell in cells}
    fields_by_heading = {
        heading: field_name
        for field_name, candidates in FIELD_HEADINGS.items()
        if (heading := next((heading for heading in candidates if heading in headings), None))
    }
    modifier_headings = {
        heading
        for heading, cell in cells
        if normalize_heading(heading) in SKILLS or (heading and re.fullmatch(r"\+[0-9]{1,2}", cell))
    }
    sheets = {}
    for item in items:
        try:
            sheets[item.line_number] = _parse_sheet(item, fields_by_heading, modifier_headings)
        except InputError as error:
            raise build_line_error(item.line_number, str(error)) from error
    return sheets


def _parse_sheet(
    item: ListItem, fields_by_heading: dict[str, str], modifier_headings: set[str]
) -> ParsedSheet:
    sheet, modifiers = ParsedSheet({}, []), ""
    for heading, cell in zip(item.headings, item.other_cells, strict=True):
        if _EMPTY_PATTERN.fullmatch(cell):
            continue
        match fields_by_heading.get(key := normalize_heading(heading)):
            case "modifiers":
                modifiers = merge_modifiers(modifiers, cell)
            case "has_darkvision":
                sheet.values["has_darkvision"] = _parse_darkvision(cell, is_strict=key != "senses")
            case "max_hit_points":
                maximum = _CURRENT_HIT_POINTS_PATTERN.sub("", cell)
                sheet.values["max_hit_points"] = _parse_number(maximum, heading)
            case str() as field_name:
                sheet.values[field_name] = _parse_number(cell, heading)
            case None if heading in modifier_headings:
                modifier = f"{heading} {_parse_number(cell, heading):+}"
                modifiers = merge_modifiers(modifiers, modifier)
            case None:
                sheet.unused_cells.append(cell)
    if modifiers:
        sheet.values["modifiers"] = modifiers
    return sheet


def _parse_number(cell: str, heading: str) -> int:
    if not (match := _NUMBER_PATTERN.fullmatch(cell.removeprefix("'"))):
        raise InputError(f"“{cell[:40]}” under {heading[:40]} is not one whole number.")
    return int(match[2]) if match[1] in {"", "+"} else -int(match[2])


def _parse_darkvision(cell: str, *, is_strict: bool) -> bool:
    """Without `is_strict`, `cell` lists senses, and only their names count."""
    if not is_strict:
        return bool(re.search("(?<!no )(?:dark|infra)vision", cell, re.IGNORECASE))
    if _NO_PATTERN.fullmatch(cell):
        return False
    if not _YES_PATTERN.fullmatch(cell):
        raise InputError(f"“{cell[:40]}” is not darkvision. Write yes, no or a distance.")
    return True
