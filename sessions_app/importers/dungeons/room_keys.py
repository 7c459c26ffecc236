"""The draft of a room key's outline: unique keys, the notes, the tables and the connections."""

import re
import textwrap
from itertools import count

from encounters_app.common.errors import InputError
from sessions_app.domain.area_keys import MAX_KEY_LENGTH
from sessions_app.importers.dungeons.area_names import derive_area_name
from sessions_app.importers.dungeons.drafts import (
    MAX_AREA_NAME_LENGTH,
    MAX_AREA_TEXT_LENGTH,
    MAX_NOTES_LENGTH,
    AreaDraft,
    DungeonDraft,
    validate_area_count,
)
from sessions_app.importers.dungeons.key_connections import find_connections
from sessions_app.importers.dungeons.key_lines import strip_markup
from sessions_app.importers.dungeons.key_selection import split_key
from sessions_app.importers.dungeons.key_tables import add_tables
from sessions_app.importers.dungeons.outline import Outline, Section

# The first line of a callout in Obsidian or on GitHub. Players would be shown its marker.
_CALLOUT_LINE = re.compile(
    r"(?im)^> ?\[![\w|-]{1,40}\][+-]? *(?:(?:read[ -]?aloud|boxed text):? *$)?(.*)\n?"
)


def build_draft(outline: Outline, default_name: str) -> DungeonDraft:
    """Return the dungeon in `outline`, or raise `InputError` if it has no room."""
    rooms = outline.rooms
    if not rooms:
        raise InputError(
            "No keyed areas were found, so this is not a dungeon’s key. "
            "Start each room with its key and name, as in “1. Gatehouse”."
        )
    notes = [
        section.text
        for section in outline.sections
        # The heading of a level is stored as the level's name.
        if section.key is None and section.text and not _is_bare_level(section)
    ]
    draft = DungeonDraft(
        outline.name or default_name, "\n\n".join(notes), warnings=outline.warnings
    )
    if len(draft.notes) > MAX_NOTES_LENGTH:
        raise InputError(
            f"The text outside the rooms is over {MAX_NOTES_LENGTH:,} characters, the limit of a "
            "dungeon’s notes. Import only the key."
        )
    _assign_restart_levels(rooms, draft.warnings)
    for room in rooms:
        room.text = _CALLOUT_LINE.sub(_format_callout_title, room.text)
        name = room.name or derive_area_name(
            strip_markup(room.text[:200].partition("\n")[0].lstrip("> ")), "Room"
        )
        text = room.text if len(name) <= MAX_AREA_NAME_LENGTH else f"{name}\n\n{room.text}"
        draft.areas.append(
            AreaDraft(room.key or "", name[:MAX_AREA_NAME_LENGTH], text.strip(), room.level)
        )
    _split_long_areas(draft)
    validate_area_count(len(draft.areas))
    _assign_unique_keys(draft)
    add_tables(draft, outline.sections)
    draft.connections = find_connections(draft)
    return draft


def _format_callout_title(match: re.Match[str]) -> str:
    title = match[1].strip(" *")
    return f"> **{title}**\n" if title else ""


def _is_bare_level(section: Section) -> bool:
    return "\n" not in section.text and strip_markup(section.text[:500]) == section.level


def _assign_restart_levels(rooms: list[Section], warnings: list[str]) -> None:
    """Start a level wherever the keys of a dungeon without levels start again from the first."""
    starts = [index for index, room in enumerate(rooms) if room.key and room.key == rooms[0].key]
    if len(starts) < 2 or starts[1] < 2 or any(room.level for room in rooms):
        return
    level_number = 0
    for room in rooms:
        level_number += room.key == rooms[0].key
        room.level = f"Level {level_number}"
    warnings.append(f"The keys start again, so the rooms were put on {level_number} levels.")


def _split_long_areas(draft: DungeonDraft) -> None:
    areas = []
    for area in draft.areas:
        areas.append(area)
        if len(area.text) > MAX_AREA_TEXT_LENGTH:
            area.text, *parts = textwrap.wrap(
                area.text, MAX_AREA_TEXT_LENGTH, replace_whitespace=False, expand_tabs=False
            )
            areas += [
                AreaDraft("", f"{area.name[:100]} (part {number})", text, area.level)
                for number, text in enumerate(parts, start=2)
            ]
            draft.warnings.append(
                f"“{area.title}” is over {MAX_AREA_TEXT_LENGTH:,} characters, so it was split."
            )
    draft.areas = areas


def _assign_unique_keys(draft: DungeonDraft) -> None:
    """Make each stored key unique on its level, and each `key` unique in `draft`."""
    level_numbers = {name: number for number, name in enumerate(draft.level_names, start=1)}
    source_keys = {(area.level, area.key.casefold()) for area in draft.areas}
    level_keys: set[tuple[str | None, str]] = set()
    used_keys: set[str] = set()
    suffixes = count(2)
    previous_key = ""
    for index, area in enumerate(draft.areas, start=1):
        if area.key and (area.level, area.key.casefold()) in level_keys:
            keys = (f"{area.key[: MAX_KEY_LENGTH - 5]}-{number}" for number in suffixes)
            key = next(key for key in keys if (area.level, key.casefold()) not in source_keys)
            draft.warnings.append(f"Two areas have the key {area.key}, so “{area.name}” is {key}.")
            area.key = key
        elif re.fullmatch(r"\d+", area.key) and previous_key[:1].isdecimal():
            missing_keys = range(split_key(previous_key).number + 1, int(area.key))
            if 0 < len(missing_keys) < 4 and (area.level, str(missing_keys[0])) not in source_keys:
                draft.warnings.append(
                    f"There is no area {missing_keys[0]}. "
                    f"If it is inside area {previous_key}, split that."
                )
        previous_key = area.key
        level_keys.add((area.level, area.key.casefold()))
        if not area.key or area.key in used_keys:
            area.source_key = area.key
            area.key = f"L{level_numbers[area.level]}/{area.key}" if area.key else f"u/{index}"
        used_keys.add(area.key)
