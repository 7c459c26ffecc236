"""The areas that the GM may mean by typed text. Enter takes the first."""

from collections import Counter
from typing import NamedTuple

from encounters_app.domain.drafts import get_name_key
from sessions_app.domain.layout import Layout, LayoutArea

MAX_SUGGESTIONS = 8
# Text that starts with this names a new area, even if it is part of an existing area's name.
NEW_AREA_PREFIX = "+"


class Suggestion(NamedTuple):
    """Typing `value` selects `area`, or creates an area if that is None."""

    value: str
    area: LayoutArea | None = None


def suggest_areas(layout: Layout, text: str, *, level_id: int | None = None) -> list[Suggestion]:
    """Return the matches of `text` by key, then by name, then a new area if `text` can name one.

    Among equal matches, those on the level `level_id` come first.
    """
    name = text.removeprefix(NEW_AREA_PREFIX).strip()
    if not (query := get_name_key(name)):
        return []
    matches, has_exact_match = [], False
    # Each kind of match implies this test, which is much cheaper than ranking.
    part, has_level_name = query.removesuffix("."), query.endswith(")")
    for area, key, name_key, title_key in layout.search_keys:
        if not (part in title_key or part in key or has_level_name):
            continue
        is_exact = query == title_key or (
            has_level_name and query == get_name_key(_add_level_name(layout, area))
        )
        has_exact_match |= is_exact
        if not is_exact and (area.is_archived or name != text):
            continue
        conditions = (
            key and part == key,
            is_exact,
            query == name_key,
            key.startswith(query),
            name_key.startswith(query) or title_key.startswith(query),
            query in name_key,
        )
        if any(conditions):
            rank = [bool(condition) for condition in conditions].index(True)
            matches.append(((rank, area.is_archived, area.level_id != level_id), area))
    areas = [area for _, area in sorted(matches, key=lambda match: match[0])]
    if part.isdecimal() and any(area.key for area in layout.active_areas):
        # A number that is no key must not move the party to “Cell 13”.
        areas = [area for area in areas if area.title.startswith(query)]
        has_exact_match = True
    title_counts = Counter(area.title for area in areas)
    suggestions = [
        Suggestion(
            _add_level_name(layout, area) if title_counts[area.title] > 1 else area.title, area
        )
        for area in areas[:MAX_SUGGESTIONS]
    ]
    return suggestions if has_exact_match else [*suggestions, Suggestion(NEW_AREA_PREFIX + name)]


def find_area_by_key(layout: Layout, key: str, *, level_id: int | None) -> LayoutArea | None:
    """Return the unarchived area with `key`, preferably on the level `level_id`, or None."""
    areas = [area for area in layout.active_areas if area.key.casefold() == key.casefold()]
    return min(areas, key=lambda area: area.level_id != level_id, default=None)


def _add_level_name(layout: Layout, area: LayoutArea) -> str:
    return f"{area.title} ({layout.level_names.get(area.level_id, '')})"
