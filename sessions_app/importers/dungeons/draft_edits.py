"""The corrections that a GM makes to a draft in the preview."""

from collections.abc import Collection
from copy import replace
from itertools import count
from string import ascii_lowercase

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from sessions_app.domain.area_keys import MAX_KEY_LENGTH, split_area_title
from sessions_app.domain.geometry import Shape
from sessions_app.importers.dungeons.area_names import derive_area_name
from sessions_app.importers.dungeons.drafts import (
    MAX_AREA_NAME_LENGTH,
    MAX_AREA_TEXT_LENGTH,
    AreaDraft,
    DungeonDraft,
)
from sessions_app.importers.dungeons.key_lines import parse_line, strip_markup


def rename_area(area: AreaDraft, title: str) -> None:
    """Give `area` the key and name in `title`. A title without a key keeps the area's key."""
    title = normalize_line(title)
    key, name = split_area_title(title)
    key, name = key or area.stored_key, name.removeprefix(f"{area.stored_key}. ")
    if not 0 < len(name) <= MAX_AREA_NAME_LENGTH:
        raise InputError(f"“{area.title}” needs a name of 1 to {MAX_AREA_NAME_LENGTH} characters.")
    area.source_key, area.name = key, name


def split_area(draft: DungeonDraft, area: AreaDraft, line_index: int) -> AreaDraft:
    """Move the text of `area` from `line_index` on to a new area after it, and return that."""
    lines = area.text.split("\n")
    if not (0 <= line_index < len(lines) and lines[line_index].strip()):
        raise InputError(f"“{area.title}” has no text at line {line_index + 1} to split off.")
    area.text, new_lines = "\n".join(lines[:line_index]).strip(), lines[line_index:]
    used_keys = {other.stored_key.casefold() for other in draft.areas if other.level == area.level}
    stem = area.stored_key.rstrip(ascii_lowercase)[: MAX_KEY_LENGTH - 1]
    free_keys = (stem + letter for letter in ascii_lowercase if stem)
    key = next((key for key in free_keys if key.casefold() not in used_keys), "")
    line = parse_line(new_lines[0], is_after_blank=True)
    name = derive_area_name(strip_markup(line.text[:200]), "Room")
    if line.title and line.title.name and line.title.key.casefold() not in used_keys:
        key, name, new_lines[0] = line.title.key, line.title.name, line.title.text
    elif 0 < len(line.heading) <= MAX_AREA_NAME_LENGTH:
        name, new_lines[0] = line.heading, ""
    draft_keys = {other.key for other in draft.areas}
    draft_key = next(key for key in map("s/{}".format, count(1)) if key not in draft_keys)
    new_area = AreaDraft(draft_key, name, "\n".join(new_lines).strip(), area.level, source_key=key)
    draft.areas.insert(draft.areas.index(area) + 1, new_area)
    return new_area


def remove_areas(
    draft: DungeonDraft, *, merged_keys: Collection[str], omitted_keys: Collection[str]
) -> None:
    """Leave out `omitted_keys`, and merge each of `merged_keys` into the kept area before it."""
    areas: list[AreaDraft] = []
    new_keys: dict[str | None, str | None] = {None: None}
    previous = None
    for area in draft.areas:
        if area.key in omitted_keys:
            continue
        if area.key in merged_keys and previous:
            _merge_area(area, previous)
            new_keys[area.key] = previous.key
        else:
            areas.append(area)
            new_keys[area.key] = area.key
            previous = previous if area.is_corridor else area
    draft.areas = areas
    draft.connections = [
        replace(item, source_key=source_key, target_key=new_keys[item.target_key])
        for item in draft.connections
        if (source_key := new_keys.get(item.source_key))
        and new_keys.get(item.target_key, source_key) != source_key
    ]
    if not areas:
        raise InputError("Every area is left out, so there is nothing to import.")


def validate_unique_keys(draft: DungeonDraft) -> None:
    """Raise `InputError` if two areas on one level of `draft` have the same key."""
    areas_by_key: dict[tuple[str | None, str], AreaDraft] = {}
    for area in draft.areas:
        other = areas_by_key.setdefault((area.level, area.stored_key.casefold()), area)
        if area.stored_key and other is not area:
            raise InputError(f"“{other.title}” and “{area.title}” have the same key on one level.")


def _merge_area(area: AreaDraft, target: AreaDraft) -> None:
    target.text = "\n\n".join(filter(None, [target.text, f"**{area.title}**", area.text]))
    if len(target.text) > MAX_AREA_TEXT_LENGTH:
        raise InputError(
            f"Merged with “{area.title}”, “{target.title}” would be over "
            f"{MAX_AREA_TEXT_LENGTH:,} characters."
        )
    if area.shape and target.shape:
        first, second = target.shape, area.shape
        target.shape = Shape(
            first.rectangles + second.rectangles,
            columns=first.columns + second.columns,
            water=first.water + second.water,
        )
