"""Parses the items of a pasted list as characters."""

import re
from typing import NamedTuple

from encounters_app.domain.difficulty import MAX_LEVEL
from encounters_app.importers.grid import build_line_error
from sessions_app.importers.lists import ListItem, clean_text

_NUMBER = r"(-?[0-9]{1,6}(?:[.,][0-9]+)?)"
_LEVEL_KEYWORD = r"(?:level|lvl|lv)"
_LABELLED_LEVEL_PATTERN = re.compile(
    rf"\b{_LEVEL_KEYWORD}[.:]?\s?{_NUMBER}|\b([0-9]{{1,6}})(?:st|nd|rd|th)?[\s-]{_LEVEL_KEYWORD}\b",
    re.IGNORECASE,
)
_CLASS_NAMES = (
    "artificer|assassin|barbarian|bard|cleric|druid|dwarf|elf|fighter|halfling|illusionist|"
    "mage|magic[ -]user|monk|paladin|priest|ranger|rogue|sorcerer|thief|warlock|warrior|wizard"
)
_ANCESTRY_NAMES = "dragonborn|dwarf|elf|gnome|goliath|half-elf|half-orc|halfling|human|orc|tiefling"
# A class between a name and a level, as in “Kara Fighter 3” or “Kara the elf wizard level 3”.
_CLASS_PATTERN = re.compile(
    rf"(?<=\S)\s(?:the\s)?(?:(?:{_ANCESTRY_NAMES})\s)?(?:(?:{_CLASS_NAMES})/)*(?:{_CLASS_NAMES})"
    rf"\s(?:{_LEVEL_KEYWORD}[.:]?\s?)?-?[0-9]",
    re.IGNORECASE,
)
_NUMBER_PATTERN = re.compile(_NUMBER)
_NAME_SEPARATOR_PATTERN = re.compile(r"[,;:(\[]|\s[-–—]\s")


class ParsedCharacter(NamedTuple):
    name: str
    level: int | None
    ignored_texts: list[str]


def parse_character(item: ListItem, *, has_header: bool) -> ParsedCharacter:
    """Return the character in `item`. Without `has_header`, any cell may hold the level.

    Raises:
        InputError: The name is missing, or the level is ambiguous or out of range.
    """
    name, level_text, cells, remainder = item.name, item.level, item.other_cells, ""
    if not level_text:
        name, suffix = _split_name_and_level(name)
        if not has_header:
            suffix, cells = " ".join([suffix, *cells]), []
        level_text, remainder = _extract_level(suffix, item.line_number)
    if not name:
        raise build_line_error(item.line_number, "the name comes first, as in “Odo, 3”.")
    level = _parse_level(level_text, item.line_number) if level_text else None
    return ParsedCharacter(name, level, [remainder, item.heading, *cells])


def _split_name_and_level(text: str) -> tuple[str, str]:
    """Split `text` at a labelled level, or at punctuation or a class before a number."""
    indexes = [len(text)]
    separator = _NAME_SEPARATOR_PATTERN.search(text)
    if separator and _NUMBER_PATTERN.search(text, separator.end()):
        indexes.append(separator.start())
    for pattern in _LABELLED_LEVEL_PATTERN, _CLASS_PATTERN:
        if match := pattern.search(text):
            indexes.append(match.start())
    index = min(indexes)
    return clean_text(text[:index]), text[index:]


def _extract_level(text: str, line_number: int) -> tuple[str, str]:
    """Return the level's digits in `text`, or "", and the remaining words."""
    matches = list(_LABELLED_LEVEL_PATTERN.finditer(text)) or list(_NUMBER_PATTERN.finditer(text))
    if len(matches) > 1:
        message = (
            "which number is the level? Write it as “level 3”,"
            " or begin with a header row, such as “Name, Level, AC, HP”."
        )
        raise build_line_error(line_number, message)
    level_text = ""
    for match in matches:
        level_text, text = match[match.lastindex or 1], text[: match.start()] + text[match.end() :]
    return level_text, " ".join(re.findall(r"\w+", text))


def _parse_level(text: str, line_number: int) -> int:
    match = re.fullmatch(r"[^0-9-]*0?([0-9]{1,2})(?:[.,]0+)?[^0-9]*", text)
    if not match or not 1 <= int(match[1]) <= MAX_LEVEL:
        raise build_line_error(line_number, f"“{text[:40]}” is not a level from 1 to {MAX_LEVEL}.")
    return int(match[1])
