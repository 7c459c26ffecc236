"""The choice of the keyed titles that are rooms, among list items, stat lines and wrapped lines.

Each title has a score from its format, and each pair a score from how one key follows the other.
The rooms are the subsequence with the highest total.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from encounters_app.common.errors import InputError
from sessions_app.importers.dungeons import vocabulary
from sessions_app.importers.dungeons.drafts import MAX_IMPORTED_AREAS
from sessions_app.importers.dungeons.key_lines import (
    SENTENCE_END_PATTERN,
    KeyedTitle,
    SourceLine,
    Style,
)

_MAX_CANDIDATES = 10 * MAX_IMPORTED_AREAS
# A title is compared with this many before it, and with the best one so far.
_WINDOW_SIZE = 30
_KEY_PARTS = re.compile(r"(.*?)(\d+)([a-z]?)")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_NUMERALS = [tens + units for tens in ("", "x", "xx") for units in _ROMAN_UNITS]


class KeyParts(NamedTuple):
    prefix: str
    number: int
    suffix: str


class _Candidate(NamedTuple):
    line_index: int
    parts: KeyParts
    score: float
    # The formatting, which the rooms of one key share.
    signature: tuple[object, ...]
    # The number of headings before it.
    section_index: int


def split_key(key: str, *, is_roman: bool = False) -> KeyParts:
    """Return the parts of `key`. A letter, or a numeral if `is_roman`, counts from 1."""
    key = key.casefold()
    if match := _KEY_PARTS.fullmatch(key):
        return KeyParts(match[1], int(match[2]), match[3])
    if is_roman and key in _ROMAN_NUMERALS:
        return KeyParts("roman", _ROMAN_NUMERALS.index(key), "")
    return KeyParts("letter", ord(key[0]) - ord("a") + 1, "")


def select_room_indexes(lines: list[SourceLine]) -> list[int]:
    """Return the indexes of the `lines` that start a room."""
    titles = {index: line.title for index, line in enumerate(lines) if line.title}
    if len(titles) > _MAX_CANDIDATES:
        raise InputError(f"This has more than {MAX_IMPORTED_AREAS:,} areas, a dungeon’s limit.")
    for index in _find_numbered_sections(lines, titles) | _find_list_items(lines):
        titles.pop(index, None)
    candidates = _build_candidates(lines, titles)
    totals: list[float] = []
    predecessors: list[int | None] = []
    best = 0
    for index, candidate in enumerate(candidates):
        total, predecessor = candidate.score + (candidate.parts.number <= 1), None
        for other in (best, *range(max(0, index - _WINDOW_SIZE), index)) if index else ():
            score = totals[other] + candidate.score + _score_pair(candidates[other], candidate)
            if score >= total:
                total, predecessor = score, other
        totals.append(total)
        predecessors.append(predecessor)
        best = index if total > totals[best] else best
    indexes = []
    current = best if totals and totals[best] > 1 else None
    while current is not None:
        indexes.append(candidates[current].line_index)
        current = predecessors[current]
    return indexes[::-1]


def find_ambiguous_titles(
    lines: list[SourceLine], room_indexes: list[int]
) -> Iterator[tuple[KeyedTitle, KeyedTitle]]:
    """Yield a room and a title left inside it that has its format and an unused, later key."""
    rooms = {index: title for index in room_indexes if (title := lines[index].title)}
    used_keys = {room.key for room in rooms.values()}
    list_indexes = _find_list_items(lines)
    for start, end in pairwise([*rooms, len(lines)]):
        room, last_number = rooms[start], None
        for index in range(start + 1, end):
            if not (title := lines[index].title) or index in list_indexes:
                continue
            number = split_key(title.key).number
            is_list_item = number == 1 or number - 1 == last_number
            last_number = number
            if (
                title.name
                and not is_list_item
                and (title.style, title.separator) == (room.style, room.separator)
                and lines[index].indent <= lines[start].indent
                and title.key not in used_keys
                and number > split_key(room.key).number
            ):
                yield room, title


def _find_numbered_sections(lines: list[SourceLine], titles: dict[int, KeyedTitle]) -> set[int]:
    """Return the indexes of numbered headings that are chapters or levels."""
    headings = [index for index in titles if lines[index].depth]
    depths = Counter(lines[index].depth for index in headings)
    indexes = set()
    for index, following in zip(headings, [*headings[1:], None], strict=False):
        title, depth = titles[index], lines[index].depth
        is_parent = (
            following is not None
            and lines[following].depth > depth
            and depths[lines[following].depth] > depths[depth]
            and not split_key(titles[following].key).suffix
            and (titles[following].key.isalpha() <= title.key.isalpha())
        )
        is_title = index == 0 and depths[depth] == 1 and len(titles) > 2 and title.key != "1"
        if (
            is_parent
            or is_title
            or vocabulary.SECTION_PATTERN.fullmatch(title.name)
            or (len(headings) < len(titles) / 2 and _is_room_group(title.name))
        ):
            indexes.add(index)
    return indexes


def _is_room_group(name: str) -> bool:
    patterns = (vocabulary.ROOM_LIST_PATTERN, vocabulary.LEVEL_PATTERN)
    return any(pattern.fullmatch(name) for pattern in patterns)


def _find_list_items(lines: list[SourceLine]) -> set[int]:
    """Return the indexes of the items of each list that a caption or a die introduces."""
    indexes: set[int] = set()
    for start, line in enumerate(lines):
        if not (start and line.title and line.title.key in ("1", "1-2", "1-3", "2")):
            continue
        caption = lines[start - 1]
        if line.depth or start in indexes or _is_room_group(caption.heading or caption.text[:90]):
            continue
        is_caption = len(caption.text) < 60 and not caption.title and caption.text[-1] != "."
        is_caption = is_caption or caption.text.rstrip("*").endswith(":")
        die = vocabulary.DIE_PATTERN.search(caption.text[-80:]) if is_caption else None
        section = next(
            (other for other in lines[max(0, start - 3) : start][::-1] if other.depth), None
        )
        is_list_section = section and re.search(
            r"(?i)rumou?r|hook|wander|random|contents|appendix", section.heading
        )
        is_in_section = is_list_section and not any(
            other.title for other in lines[max(0, start - 2) : start]
        )
        if die or is_in_section:
            size = int(die[2]) * int(die[1] or 1) if die and die[2] != "%" else 100
            run = _follow_list(lines, start, size)
            # Rooms may directly follow a section that has no list.
            if die or caption.depth or caption.text.endswith(":") or len(run) > 2:
                indexes.update(run)
    return indexes


def _follow_list(lines: list[SourceLine], start: int, size: int) -> list[int]:
    """Return the ascending one-paragraph items from `start`, up to the number `size`."""
    indexes: list[int] = []
    last_number, first = 0, lines[start].title
    for index in range(start, min(len(lines), start + 400)):
        line = lines[index]
        if line.depth or (not line.title and line.is_after_blank):
            break
        if line.title and first:
            number = split_key(line.title.key).number
            is_set_apart = (
                len(indexes) > 1 and line.is_after_blank > lines[indexes[1]].is_after_blank
            )
            if not last_number < number <= size or line.title.style > max(first.style, 1):
                break
            if is_set_apart:
                break
            indexes.append(index)
            last_number = number
    return indexes


def _build_candidates(lines: list[SourceLine], titles: dict[int, KeyedTitle]) -> list[_Candidate]:
    style_counts = Counter(title.style for title in titles.values())
    # One title in a strong style does not outweigh many in a weaker one.
    main_style = max(
        (
            style
            for style, count in style_counts.items()
            if count >= min(2, len(titles))
            and count * (20 if style == Style.HEADING else 5) > len(titles)
        ),
        default=max(style_counts, default=Style.PLAIN),
    )
    depths = Counter(
        lines[index].depth for index, title in titles.items() if title.style == main_style
    )
    main_depth = max(depths, key=depths.__getitem__, default=0)
    is_roman = any(title.key == "II" for title in titles.values())
    # Otherwise “2-3” is a range of rooms, and not room 3 of level 2.
    has_hyphenated_keys = 2 * sum("-" in title.key for title in titles.values()) >= len(titles)
    candidates: list[_Candidate] = []
    section_index, section_depth = 0, None
    for index, line in enumerate(lines):
        if not (title := titles.get(index)):
            section_index += bool(line.depth)
            if line.depth and (section_depth is None or line.depth <= section_depth):
                is_appendix = line.heading.casefold().startswith("appendix") and bool(candidates)
                section_depth = line.depth if is_appendix else None
            continue
        key = title.key if has_hyphenated_keys else re.sub(r"^(\d+)-.*", r"\1", title.key)
        parts = split_key(key, is_roman=is_roman)
        signature: tuple[object, ...] = ()
        if title.style < main_style or (line.depth > main_depth > 0):
            # It is a room only if it fills a gap, or is a part of one.
            is_part = parts.suffix and title.name and title.style >= Style.LABELLED
            score = 0.0 if is_part else -1.0 if line.depth and title.separator else -2.5
        elif title.style >= Style.LABELLED:
            score = 10.0 if title.style > Style.LABELLED or title.separator or not title.text else 1
        else:
            score = _score_format(line, title, lines[index - 1] if index else None)
            signature = (
                title.separator,
                title.name.isupper(),
                line.is_after_blank,
                line.indent > 1,
            )
        if section_depth is not None and (section_depth < line.depth or not line.depth):
            score = min(score, 0 if parts.number > 1 else -30) - 1.5
        candidates.append(_Candidate(index, parts, score, signature, section_index))
    return candidates


def _score_format(line: SourceLine, title: KeyedTitle, previous: SourceLine | None) -> float:
    score = 1.5 * bool(title.name) + title.name.isupper() + 0.5 * line.is_after_blank
    score -= (
        2 * (not title.separator and not title.name.isupper())
        + 2 * (line.indent > 1)
        + 2 * title.key.isalpha()
    )
    score += bool(title.name and title.text and line.is_after_blank)
    if not title.name and title.text[:1].islower():
        score -= 2.5
    if previous and not previous.depth:
        if previous.text.endswith(":") and title.key == "1":
            score -= 1
        is_wrapped = len(previous.text) > 35 and not SENTENCE_END_PATTERN.search(previous.text[-5:])
        score -= 2 * (is_wrapped and not line.is_after_blank and previous.text[-1].isalpha())
    return score


def _score_pair(previous: _Candidate, current: _Candidate) -> float:
    old, new = previous.parts, current.parts
    is_new_section = current.section_index != previous.section_index
    step = new.number - old.number
    if old.prefix != new.prefix:
        score: float = (1 if is_new_section else -1) if new.number == 1 else -4
    elif step == 1 or (step == 0 and new.suffix > old.suffix):
        score = 2
    elif step > 1:
        # A named paragraph in the format of the room before it outweighs a jump in the keys.
        is_alike = current.score >= 2 and current.signature == previous.signature
        score = 0 if step < 4 or new.number % 100 == 1 else -1.5 if is_alike else -2.5
    elif new.number <= 1 and step:
        score = 0 if is_new_section else -9
    else:
        score = -7
    differences = zip(previous.signature, current.signature, strict=False)
    return score - 1.25 * sum(first != second for first, second in differences)
