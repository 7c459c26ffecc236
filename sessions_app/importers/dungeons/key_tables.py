"""The roll tables in a room key's notes, and the level that each belongs to."""

import re
from dataclasses import replace
from functools import partial

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import (
    MAX_NAME_LENGTH,
    clean_draft,
    find_unused_name,
    get_name_key,
    validate_total_row_count,
)
from encounters_app.domain.links import find_new_name, rename_draft_links, retarget_text_links
from encounters_app.importers.limits import validate_table_count
from encounters_app.importers.tables import ImportedTable, read_tables
from sessions_app.importers.dungeons import vocabulary
from sessions_app.importers.dungeons.drafts import DungeonDraft
from sessions_app.importers.dungeons.key_lines import strip_markup
from sessions_app.importers.dungeons.outline import Section

_ROW = re.compile(r"[\s|*-]*\d{1,3}(?: ?[-–] ?\d{1,3})?\+?\**(?:[.):]|\s*\||\s)")
_ROLL_HEADER = re.compile(r"(?i)\|\s*\**(?:\d?d(?:\d+|%)|roll|die|dice)\b")
_WANDERING = re.compile(r"(?i)wandering|random (?:encounter|monster)")
_NUMBER_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def add_tables(draft: DungeonDraft, sections: list[Section]) -> None:
    """Add the roll tables of `sections` to `draft`, and attach those of encounters."""
    new_names: dict[str, str] = {}
    for section in sections:
        # A table in a room is the room's own, unless it is of wandering monsters.
        if section.key is not None and not _WANDERING.search(section.text):
            continue
        for caption, context, rows in _find_tables(section):
            is_encounter = bool(vocabulary.ENCOUNTER_PATTERN.search(context))
            is_rolled = _ROLL_HEADER.match(rows[0]) or vocabulary.DIE_PATTERN.search(caption)
            if not (is_encounter or is_rolled) or (
                section.key is not None and not _WANDERING.search(caption)
            ):
                continue
            for table in _read_tables(draft, caption, rows):
                name = _add_table(draft, table)
                new_names[get_name_key(table.draft.name)] = name
                if is_encounter:
                    level = find_level(table.draft.name, draft.level_names) or section.level
                    is_only_level = len(draft.level_names) == 1
                    draft.table_names_by_level.setdefault(
                        "" if is_only_level else level or "", name
                    )
    draft.tables = [rename_draft_links(table, new_names) for table in draft.tables]
    for area in draft.areas if new_names else ():
        area.text = retarget_text_links(area.text, partial(find_new_name, new_names))
    validate_total_row_count(sum(len(table.rows) for table in draft.tables))


def find_level(text: str, level_names: list[str | None]) -> str | None:
    """Return the one of `level_names` that `text` refers to by its number or its name."""
    reference = _get_level_reference(text)
    for name in filter(None, level_names):
        words = re.split(r"[:–—]| - ", name)[-1].strip().casefold().removeprefix("the ")
        if (reference and reference == _get_level_reference(name)) or (
            words and re.search(rf"\b{re.escape(words)}\b", text.casefold())
        ):
            return name
    return None


def _get_level_reference(text: str) -> str | None:
    if not (match := vocabulary.LEVEL_REFERENCE_PATTERN.search(text)):
        return None
    words = match[0].casefold().split()
    return "".join(
        str(_NUMBER_WORDS.index(word) + 1) if word in _NUMBER_WORDS else word for word in words
    )


def _find_tables(section: Section) -> list[tuple[str, str, list[str]]]:
    """Return each run of rows in `section`, after its caption and the text that introduces it."""
    tables: list[tuple[str, str, list[str]]] = []
    caption, introduction, is_in_table = section.name, "", False
    for line in filter(str.strip, section.text.split("\n")):
        if line.lstrip().startswith("|") or _ROW.match(line):
            is_next_table = is_in_table and _ROLL_HEADER.match(line)
            if not is_in_table or is_next_table:
                header = line if not _ROW.match(line) else ""
                context = f"{caption} {header} {introduction}"
                tables.append((caption, context, []))
            tables[-1][2].append(line)
            is_in_table = True
            continue
        is_in_table, name = False, strip_markup(line[:500])
        is_header = vocabulary.DIE_PATTERN.match(name) and caption and len(name) < 30
        is_caption = line.startswith("#") or (len(name) < 70 and not line.endswith("."))
        if (
            is_caption
            and not is_header
            and (line[0] in "#*" or _WANDERING.search(name) or not caption)
        ):
            caption, introduction = name, ""
        else:
            introduction = name if line.rstrip("*").endswith(":") or _WANDERING.search(name) else ""
    return [table for table in tables if sum(bool(_ROW.match(row)) for row in table[2]) > 1]


def _read_tables(draft: DungeonDraft, caption: str, rows: list[str]) -> list[ImportedTable]:
    try:
        tables = read_tables("\n".join([f"# {caption or 'Encounters'}", "", *rows]))
        return [replace(table, draft=clean_draft(table.draft)) for table in tables]
    except InputError as error:
        draft.warnings.append(f"The table “{caption}” stays as text, and cannot be rolled. {error}")
        return []


def _add_table(draft: DungeonDraft, table: ImportedTable) -> str:
    name = table.draft.name
    if draft.name.casefold() not in name.casefold():
        name = f"{draft.name[:50]}: {name}"[:MAX_NAME_LENGTH].strip()
    name = find_unused_name(name, {get_name_key(other.name) for other in draft.tables})
    draft.tables.append(replace(table.draft, name=name))
    validate_table_count(len(draft.tables))
    draft.warnings += [f"{name}: {warning}" for warning in table.warnings]
    return name
