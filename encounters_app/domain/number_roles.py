"""Classifies a number in a row by the English around it, to find counts of creatures."""

import re
from enum import Enum, auto

from encounters_app.common.text import DASHES

NUMBER_WORDS = {
    "a": 1, "an": 1, "the": 1, "one": 1, "two": 2, "a pair of": 2, "three": 3, "a trio of": 3,
    "four": 4, "five": 5, "six": 6, "half a dozen": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10, "eleven": 11, "twelve": 12, "a dozen": 12, "fifteen": 15, "twenty": 20,
    "two dozen": 24,
}  # fmt: skip
UNITS_PATTERN = (
    r"(?:damage|dmg|hp|hit\s+(?:points?|dice)|hd|xp|ac|armou?r|attacks?|"
    r"str|dex|con(?!\s+(?:artist|m[ae]n))|int|wis|wil|cha|"
    r"strength|dexterity|constitution|intelligence|wisdom|charisma|stress|sanity|"
    r"feet|foot(?!\s*(?:sold|m[ae]n))|ft|yards?|yds?|miles?|met(?:er|re)s?|m|km|inch(?:es)?|"
    r"squares?|hexes|[gscpe]p|coins?|lbs?|pounds?|kg|percent|points?|levels?(?!\s+\d)|times|"
    r"(?:gold|silver|copper|electrum|platinum)(?!\s+(?!(?:pieces?|coins?|and|in|each|for)\b)\w)|"
    r"seconds?(?!-)|rounds?|turns?|stretch(?:es)?|min(?:ute)?s?|h|hrs?|hours?|days?|weeks?|"
    r"months?|years?|checks?|saves?|saving|rolls?|table)\b"
)
_CONNECTIVES = (
    r"(?:and|or|to|on|per|for|if|in|at|is|as|vs|by|each|when|with|from|against|then|unless|"
    r"instead|plus|twice|again)\b(?!-)"
)
_DAMAGE_TYPES = (
    r"(?:acid|cold|fire|force|lightning|necrotic|poison|psychic|radiant|thunder|bludgeoning|"
    r"piercing|slashing|falling)"
)
_ATTACKS = (
    r"(?:attack|bite|claw|talon|tusk|horn|fang|sting|slam|gore|touch|breath|tail|fist|nail|club|"
    r"\w*sword|\w*axe|\w*bow|\w*hammer|dagger|knife|knives|spear|mace|maul|flail|sling|staff|"
    r"scimitar|whip|weapon|damage|dmg|hp|hd|hit\s+(?:points|dice))s?"
)
_DAMAGE_VERBS = (
    r"(?:takes?|taking|deals?|dealing|does|doing|suffers?|loses?|heals?|regains?|inflicts?|drains?)"
)
_EMPHASIS = r"[*_`\"“”\[\]]*+"


def _compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_MEASUREMENT_SUFFIX = _compile_pattern(
    r"\)\s++(?:\w++\s++)?(?:damage|dmg)\b|"
    rf"{_EMPHASIS}\s*+{_EMPHASIS}(?:(?:more|extra|combat|temporary|temp)\s++)?(?:{UNITS_PATTERN}|"
    rf"\w++\s++(?:damage|dmg)\b|(?:{_DAMAGE_TYPES}|bite|claws?|sting|slam)(?:\s*+(?:[.,;:)/]|$)|\s++{_CONNECTIVES}))"
)
_NAME_SUFFIX = _compile_pattern(
    rf"{_EMPHASIS}\s?[x×]?\s++{_EMPHASIS}(?!{_CONNECTIVES})"
    r"(?:[^\W\d]|\d++(?:st|nd|rd|th|-[^\W\d]))"
)
_NAME_AFTER_PARENTHESIS = _compile_pattern(rf"\)\s++{_EMPHASIS}(?!{_CONNECTIVES})[^\W\d]")
_COUNT_TERMINATOR = _compile_pattern(
    rf"{_EMPHASIS}\s*+(?:[),;\]:]|\(?CR|\.?$|\.\s|[{DASHES}]\s|\(|(?:and|or)\s|appearing\b)"
)
_CLAUSE_TERMINATOR = _compile_pattern(rf"{_EMPHASIS}\s*+(?:[.,;:()!?]|$|{_CONNECTIVES})")
# Patterns that end in `$` are matched against the text just before a number.
_DAMAGE_PREFIX = _compile_pattern(rf"\b(?:{_DAMAGE_VERBS}\s|{_ATTACKS}{_EMPHASIS}\s?[(:]\s?)$")
_LABEL_PREFIX = _compile_pattern(r"\b(?:room|area|level|lvl|page|p\.|dc|ac|hd|hp|ml|morale)[\s:]*$")
_OBJECT_PREFIX = _compile_pattern(
    r"\b(?:carry(?:ing)?|carries|wielding|wearing|dragging|guarding|in|on)\s$"
)
_GROUP_PREFIX = _compile_pattern(r"(?:^|[,;:+&)]|\b(?:and|or|plus|by|riding))[\s*_]*$")
_COUNT_DELIMITER = r"\s*+(?:[(\[:]\s*+)?(?:[x×]\s?)?[*_]*+"
_NUMBER_APPEARING = _compile_pattern(
    r"(?:(?:\b(?:no\.?|number)|#)\s?(?:appearing|app\.?|enc\.?)|\(no\.|\bnumber:)[\s:*]*$"
)
_RATING_SUFFIX = _compile_pattern(r"(?:[,;]\s?|\)\s?\()CR\b")
# Matches “Crawling claws (”, which names creatures although “claws (d6)” is an attack.
_PLURAL_NAME_PREFIX = _compile_pattern(
    r"[*_]*+[^\W\d]++\s[^\W\d]++(?<=s)(?<!attacks)(?<!points)[*_]*+\s?\("
)
_NAME = re.compile(
    rf"(?P<name>(?:[^\W\d]|[{DASHES}\s*_'’,:/&\[\]])+?)(?P<parenthetical>\([^()]*+\)[\s*_,]*+)?"
    rf"(?P<delimiter>{_COUNT_DELIMITER})"
)
_NON_NAME_WORDS = _compile_pattern(
    rf"\b(?:{_DAMAGE_VERBS}|roll|with|wielding)\b|\b(?:{_CONNECTIVES}|of|{_ATTACKS})[\s*_]*$"
)
_CLAUSE_SEPARATOR = re.compile(rf"(?:[,:]|\s[{DASHES}])[\s*_]*+(?!giant|dire|greater|lesser)[a-z]")
_GROUP_SEPARATOR = _compile_pattern(
    r"(?:,?\s?CR[^()]{1,12})?\)?(?:\s?\(CR[^()]{1,12}\))?"
    r"(?:,?\s(?:and|or|plus|\+|&|led by|riding)\s|[,;]\s(?=(?-i:[A-Z])))"
)
LEADER_PATTERN = _compile_pattern(r"\b(?:led by|and (?:their|its|his|her))\b")
NEXT_GROUP_PATTERN = _compile_pattern(r"\b(?:and|or|plus|with|by|riding)\b")
_LOOKBEHIND_LENGTH = 24
_MAX_NAME_LENGTH = 80


class NumberRole(Enum):
    """The role of a number in its row. The first two are counts of creatures."""

    BEFORE_NAME = auto()
    AFTER_NAME = auto()
    # A count of objects, to which no challenge rating applies.
    OBJECT_COUNT = auto()
    OTHER = auto()


def classify_number(text: str, start: int, end: int, *, last_count_end: int = 0) -> NumberRole:
    """Return the role of the number at `text[start:end]`.

    `last_count_end` is the end index of the previous `AFTER_NAME` count, or 0 if there is none.
    """
    prefix = text[max(0, start - _LOOKBEHIND_LENGTH) : start]
    if text.startswith(")", end) and _PLURAL_NAME_PREFIX.fullmatch(text, 0, start):
        return NumberRole.OTHER if _MEASUREMENT_SUFFIX.match(text, end) else NumberRole.AFTER_NAME
    if is_measurement(text, start, end):
        return NumberRole.OTHER
    if prefix.endswith("(") and _RATING_SUFFIX.match(text, end) and not prefix[-3:-2].isdigit():
        return NumberRole.AFTER_NAME
    if _NUMBER_APPEARING.search(prefix):
        return NumberRole.AFTER_NAME
    if _COUNT_TERMINATOR.match(text, end) and _is_after_name(text, start, last_count_end):
        return NumberRole.AFTER_NAME
    is_parenthesized_count = prefix.endswith("(") and is_group_start(text, start - 1)
    if _NAME_SUFFIX.match(text, end) or (
        is_parenthesized_count and _NAME_AFTER_PARENTHESIS.match(text, end)
    ):
        return NumberRole.OBJECT_COUNT if _OBJECT_PREFIX.search(prefix) else NumberRole.BEFORE_NAME
    return NumberRole.OTHER


def is_measurement(text: str, start: int, end: int) -> bool:
    """Return whether the number at `text[start:end]` has a unit or is an amount of damage."""
    if _MEASUREMENT_SUFFIX.match(text, end):
        return True
    return bool(_DAMAGE_PREFIX.search(text, max(0, start - _LOOKBEHIND_LENGTH), start))


def has_label(text: str, start: int) -> bool:
    """Return whether a label precedes index `start` of `text`, as in “room 12” or “AC 12”."""
    return bool(_LABEL_PREFIX.search(text, max(0, start - _LOOKBEHIND_LENGTH), start))


def is_group_start(text: str, start: int) -> bool:
    """Return whether a new group of creatures can begin at index `start` of `text`."""
    return bool(_GROUP_PREFIX.search(text, max(0, start - _LOOKBEHIND_LENGTH), start))


def is_clause_end(text: str, end: int) -> bool:
    """Return whether a clause ends at index `end` of `text`."""
    return bool(_CLAUSE_TERMINATOR.match(text, end))


def _is_after_name(text: str, start: int, last_count_end: int) -> bool:
    name_start = 0
    if last_count_end:
        if not (separator := _GROUP_SEPARATOR.match(text, last_count_end, start)):
            return False
        name_start = separator.end()
    if start - name_start > _MAX_NAME_LENGTH or not (
        match := _NAME.fullmatch(text, name_start, start)
    ):
        return False
    name = match["name"]
    if not name.strip() or _NON_NAME_WORDS.search(name) or _CLAUSE_SEPARATOR.search(name):
        return False
    # Without a delimiter, dice at the end of a long sentence are rarely a count.
    return bool(match["delimiter"].strip()) or len(name.split()) <= 3
