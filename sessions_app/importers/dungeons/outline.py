"""A room key as a sequence of rooms and other sections, whatever its format was."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from encounters_app.common.text import format_list
from encounters_app.importers.grid import quote_text
from sessions_app.importers.dungeons import page_text, vocabulary
from sessions_app.importers.dungeons.drafts import MAX_AREA_NAME_LENGTH, validate_area_count
from sessions_app.importers.dungeons.key_lines import (
    PLAIN_HEADING_DEPTH,
    KeyedTitle,
    SourceLine,
    Style,
    parse_lines,
    strip_markup,
)
from sessions_app.importers.dungeons.key_selection import find_ambiguous_titles, select_room_indexes

_LIST_HEADING_DEPTH = 6
_MAX_WARNING_COUNT = 10


@dataclass
class Section:
    """A room if `key` is not None, and otherwise a part of the dungeon's notes."""

    key: str | None
    name: str
    text: str = ""
    level: str | None = None


@dataclass
class Outline:
    name: str = ""
    sections: list[Section] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def rooms(self) -> list[Section]:
        return [section for section in self.sections if section.key is not None]


def read_outline(text: str) -> Outline:
    """Return the outline of `text`, which is Markdown or plain text with LF line endings."""
    outline, texts = Outline(), text.split("\n")
    has_headings = any(line.startswith(("# ", "## ", "### ", "#### ")) for line in texts)
    is_markdown = has_headings or "**" in text
    if not has_headings:
        texts, removed = page_text.remove_page_headers(page_text.join_bare_keys(texts))
        if removed:
            quoted = format_list(map(quote_text, dict.fromkeys(removed)), limit=12)
            outline.warnings.append(f"Left out, as page numbers or page headers: {quoted}.")
    lines = parse_lines(texts)
    _mark_list_headings(lines)
    room_indexes = select_room_indexes(lines)
    if len(room_indexes) < 3 and len(numbered_indexes := _number_headings(lines, room_indexes)) > 2:
        room_indexes = numbered_indexes
        outline.warnings.append("The rooms have no keys, so they were numbered in order.")
    validate_area_count(len(room_indexes))
    if not room_indexes or not _has_room_evidence(lines, room_indexes):
        outline.sections.append(Section(None, "", text))
        return outline
    outline.warnings += [
        f"“{title.key}. {title.name}” was left inside area {room.key}. If it is a room, split that."
        for room, title in islice(find_ambiguous_titles(lines, room_indexes), _MAX_WARNING_COUNT)
    ]
    title_index = _find_title_index(lines[: room_indexes[0]])
    if title_index is not None:
        outline.name = strip_markup(lines[title_index].text)
    wrap_width = page_text.find_wrap_width(lines)
    for section, body in _split_sections(lines, room_indexes, title_index):
        section.text = page_text.format_lines(body, wrap_width=wrap_width, is_markdown=is_markdown)
        outline.sections.append(section)
    return outline


def _mark_list_headings(lines: list[SourceLine]) -> None:
    """Make each line such as “Cellars:” a heading, if `lines` are only those and keyed titles."""
    others = [line for line in lines if not line.title and not line.depth]
    if all(line.text.endswith(":") and line.text.count(" ") < 4 for line in others):
        for line in others:
            line.depth, line.heading = _LIST_HEADING_DEPTH, strip_markup(line.text)


def _number_headings(lines: list[SourceLine], room_indexes: list[int]) -> list[int]:
    """Give keys to the headings of a document whose rooms have none, and return their indexes."""
    if any(lines[index].depth for index in room_indexes):
        return []
    patterns = (
        vocabulary.SECTION_PATTERN,
        vocabulary.LEVEL_PATTERN,
        vocabulary.ROOM_LIST_PATTERN,
        vocabulary.ROOM_PART_PATTERN,
    )
    indexes = [
        index
        for index, line in enumerate(lines)
        if index and line.depth and not any(pattern.fullmatch(line.heading) for pattern in patterns)
    ]
    depths = Counter(
        lines[index].depth
        for index in indexes
        if vocabulary.ROOM_NOUN_PATTERN.search(lines[index].heading)
    )
    depth = max(depths, key=depths.__getitem__, default=0)
    indexes = [index for index in indexes if lines[index].depth == depth]
    if len(indexes) < 3 or depths[depth] < max(2, len(indexes) / 3):
        return []
    for number, index in enumerate(indexes, start=1):
        lines[index].title = KeyedTitle(str(number), lines[index].heading, "", Style.HEADING, "")
    return indexes


def _has_room_evidence(lines: list[SourceLine], room_indexes: list[int]) -> bool:
    """Return whether the rooms are more than a numbered list, such as the steps of a recipe."""
    titles = [title for index in room_indexes if (title := lines[index].title)]
    word_count = sum(bool(vocabulary.ROOM_NOUN_PATTERN.search(line.text)) for line in lines)
    described_count = sum(
        bool(title.name and (title.text or following - index > 1))
        for title, index, following in zip(
            titles, room_indexes, [*room_indexes[1:], len(lines)], strict=True
        )
    )
    if len(titles) == 1:
        return bool(titles[0].name and word_count and (described_count or len(lines) == 1))
    # The words are English, so a key in another language is accepted by its form alone.
    is_english = any(" the " in line.text for line in lines)
    is_described = 2 * described_count > len(titles)
    return 4 * word_count >= len(titles) or (is_described and bool(word_count or not is_english))


def _is_preamble(line: SourceLine) -> bool:
    return line.text[0] in "<![" or bool(vocabulary.NAVIGATION_PATTERN.fullmatch(line.text))


def _find_title_index(lines: list[SourceLine]) -> int | None:
    patterns = (vocabulary.SECTION_PATTERN, vocabulary.ROOM_LIST_PATTERN)
    indexes = [index for index, line in enumerate(lines[:30]) if line.depth == 1][:1]
    first_index = next((index for index, line in enumerate(lines) if not _is_preamble(line)), 0)
    for index in indexes or [first_index][: len(lines)]:
        line, name = lines[index], strip_markup(lines[index].text[:500])
        level = vocabulary.LEVEL_REFERENCE_PATTERN.search(name)
        is_prose = line.text[-1] == ":" or (
            not line.depth and (len(name) > 70 or line.text[-1] in ".,|")
        )
        is_generic = any(pattern.fullmatch(name) for pattern in patterns) and " of " not in name
        is_level = level and level.start() < 8
        if not (is_prose or is_generic or is_level) and 0 < len(name) <= MAX_AREA_NAME_LENGTH:
            return index
    return None


def _split_sections(
    lines: list[SourceLine], room_indexes: list[int], title_index: int | None
) -> list[tuple[Section, list[SourceLine]]]:
    level_indexes = _find_level_indexes(lines, room_indexes, title_index)
    rooms = set(room_indexes)
    sections: list[tuple[Section, list[SourceLine]]] = [(Section(None, ""), [])]
    level, level_depth, room_depth = None, 0, 0
    for index, line in enumerate(lines):
        if index in rooms and line.title:
            room_depth = line.depth
            body = [SourceLine(line.title.text)] if line.title.text else []
            sections.append((Section(line.title.key, line.title.name, level=level), body))
            continue
        if index in level_indexes:
            name = vocabulary.KEY_PREFIX_PATTERN.sub("", line.heading) or line.heading
            level, level_depth = name[:MAX_AREA_NAME_LENGTH], line.depth
            sections.append((Section(None, line.heading, level=level), []))
        elif line.depth and (
            sections[-1][0].key is None
            or _is_room_end(line, room_depth, is_last=index > room_indexes[-1])
        ):
            is_outside = line.depth < level_depth < PLAIN_HEADING_DEPTH or (
                line.depth <= level_depth and line.heading.casefold().startswith("appendix")
            )
            is_sibling = (
                line.depth == level_depth < PLAIN_HEADING_DEPTH and index > room_indexes[-1]
            )
            level = None if is_outside or is_sibling else level
            sections.append((Section(None, line.heading, level=level), []))
        if index != title_index:
            sections[-1][1].append(line)
    return sections


def _is_room_end(heading: SourceLine, room_depth: int, *, is_last: bool) -> bool:
    is_section = bool(vocabulary.SECTION_PATTERN.fullmatch(heading.heading))
    if heading.depth == PLAIN_HEADING_DEPTH:
        return (
            is_section and room_depth in (0, PLAIN_HEADING_DEPTH) and ": " not in heading.text[9:]
        )
    if heading.depth > room_depth > 0:
        return False
    if heading.depth < room_depth:
        return True
    is_part = vocabulary.ROOM_PART_PATTERN.fullmatch(heading.heading)
    return not is_part and (is_section or is_last or heading.depth <= 2)


def _find_level_indexes(
    lines: list[SourceLine], room_indexes: list[int], title_index: int | None
) -> set[int]:
    """Return the headings that name a level, or else those that divide the rooms into groups."""
    rooms = set(room_indexes)
    room_depth = min(lines[index].depth or PLAIN_HEADING_DEPTH + 1 for index in room_indexes)
    # The headings between one room and the next.
    gaps: dict[int, list[int]] = {}
    pending: list[int] = []
    for index, line in enumerate(lines):
        if index in rooms:
            gaps[index], pending = pending, []
        elif line.depth and index != title_index:
            pending.append(index)
    named_indexes = {
        matches[-1]
        for gap in gaps.values()
        if (matches := [index for index in gap if _is_level_heading(lines[index], room_depth)])
    }
    if named_indexes:
        return named_indexes
    patterns = (
        vocabulary.SECTION_PATTERN,
        vocabulary.ROOM_LIST_PATTERN,
        vocabulary.ROOM_PART_PATTERN,
    )
    group_indexes = set()
    for room_index, gap in gaps.items():
        title = lines[room_index].title
        is_restart = bool(title and title.key == "1")
        headings = [
            index
            for index in reversed(gap)
            if (lines[index].depth < min(room_depth, PLAIN_HEADING_DEPTH) or is_restart)
            and not any(pattern.fullmatch(lines[index].heading) for pattern in patterns)
        ]
        if headings:
            group_indexes.add(min(headings, key=lambda index: lines[index].depth))
    is_listed = any(lines[index].text.endswith(":") for index in group_indexes)
    return group_indexes if len(group_indexes) > 1 or is_listed else set()


def _is_level_heading(line: SourceLine, room_depth: int) -> bool:
    is_table = vocabulary.ENCOUNTER_PATTERN.search(line.heading)
    is_in_room = room_depth < line.depth < PLAIN_HEADING_DEPTH
    name = line.title.name if line.title else line.heading
    return bool(vocabulary.LEVEL_PATTERN.fullmatch(name)) and not (is_table or is_in_room)
