"""Classification of column headings."""

import re
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache

from encounters_app.common.text import collapse_whitespace
from encounters_app.domain.row_parser import DICE_PATTERN
from encounters_app.importers.ranges import find_dice, normalize_dice_notation


class ColumnRole(Enum):
    """A column's meaning. Each value matches its headings, lowercased and without punctuation."""

    ROLL = (
        r"(die |dice )?(rolls?|range|die|dice|d|total)( results?| range| score)?|wurf|jet|dé|tirada"
    )
    FROM = r"(roll |range )?(from|min|minimum|low|lo|start|lower)( roll)?"
    TO = r"(roll |range )?(to|max|maximum|high|hi|end|upper)( roll)?"
    WEIGHT = (
        r"(spawn |roll |relative |percent(age)? )?"
        r"(weight(s|ing)?|freq(uency)?|odds|prob(ability)?|likelihood|chances?|percent(age)?|pct)"
    )
    NUMBER = (
        r"(#|no|nr|num|number)( of)?( app| appearing| enc| encountered)?"
        r"|na|qty|quantity|count|amount|how many|numbers"
    )
    CR = r"cr|challenge( rating)?"
    DIFFICULTY = r"(encounter )?difficulty( rating| level)?|diff|rating|threat( level)?|danger"
    ONCE_ONLY = r"once( only)?|only once|unique|one time"
    CHANCE = r"chance in (6|six)|encounter chance"
    SEQUEL = r"sequel|what follows"
    TABLE = r"table( name)?"
    RESULT = (
        r"(random |wandering |paranormal )?(encounter|result|monster|creature|event|name|outcome"
        r"|text|entry|omen|activity|foe|enemy|item)s?( name| types?)?"
        r"|rencontres?|begegnung|encuentro"
    )
    DETAIL = (
        r"(\w+ )?(notes?|descriptions?|details?|comments?|source|page|pg|stats?|effects?|treasure"
        r"|hd|hp|ac|xp|morale|alignment|distance|reaction|rarity|cost|price|value|damage)"
        r"|(dungeon )?level|lvl|floor|zone|depth|tier|year|size|type|dc|id|index"
        r"|category|terrain|environment|biome|region"
        r"|(avg|average|total) (cr|el)|el"
    )
    UNKNOWN = "(?!)"


_ROLE_PATTERNS = [(role, re.compile(role.value)) for role in ColumnRole]
_HEADING_FRAGMENTS = ("appearing", "encountered", "met", "of", "app", "hit", "armor", "class")
_LEVEL = re.compile(r"(level|lvl|floor|tier|depth|area|zone)s? \d")
_VARIANT_LABEL = re.compile(
    r"\b(day(time|light)?|night(time)?|dawn|dusk|morning|noon|afternoon|evening|midnight|twilight"
    r"|spring|summer|autumn|fall|winter|north|south|east|west|upper|middle|lower|upstairs"
    r"|downstairs|inside|outside|indoors|outdoors|forest|wood(land)?|swamp|marsh|hill|mountain"
    r"|desert|plain|grassland|jungle|arctic|tundra|coast(al)?|sea|ocean|river|lake|road|city|town"
    r"|village|urban|wilderness|underdark|underground|dungeon|cave(rn)?|crypt|sewer|ruin|mine|tomb"
    r"|easy|medium|hard|trivial|challenging|deadly|common|uncommon|rare)s?\b"
)


def classify_heading(heading: str) -> ColumnRole:
    """Return the role that `heading` names, or `ColumnRole.UNKNOWN`."""
    return _match_heading(heading) if len(heading) < 60 else ColumnRole.UNKNOWN


@lru_cache(maxsize=4096)
def _match_heading(heading: str) -> ColumnRole:
    text = strip_dice(heading).casefold()
    text = " ".join(re.findall(r"[^\W_]+|#", re.sub(r"\([^()]*\)", "", text)))
    if find_dice(heading) and re.fullmatch(r"((dice|die|roll|results?|an?|on|x|or) ?)*", text):
        return ColumnRole.ROLL
    return next(
        (role for role, pattern in _ROLE_PATTERNS if pattern.fullmatch(text)), ColumnRole.UNKNOWN
    )


def are_heading_words(text: str) -> bool:
    """Return whether most words of `text` occur in column headings, as in “No. Appearing”."""
    words = re.findall(r"[^\W\d_]+|#", strip_dice(text).casefold())
    known_count = sum(
        word in _HEADING_FRAGMENTS or classify_heading(word) is not ColumnRole.UNKNOWN
        for word in words
    )
    return known_count * 3 > len(words) * 2 and not re.search(r"\d", strip_dice(text))


def strip_dice(text: str) -> str:
    """Return `text` without its dice expressions."""
    return collapse_whitespace(
        DICE_PATTERN.sub("", normalize_dice_notation(text).replace("/", " / "))
    )


def are_variant_labels(cells: Sequence[str]) -> bool:
    """Return whether `cells` are two or more labels of a level, terrain, time or difficulty."""
    lowered = [cell.casefold() for cell in cells]
    return len(cells) > 1 and all(
        _VARIANT_LABEL.fullmatch(cell) or _LEVEL.match(cell) for cell in lowered
    )


def are_parallel_headings(headings: Sequence[str]) -> bool:
    """Return whether `headings` name one table each, such as Level 1 and Level 2."""
    if len(headings) < 2 or not all(headings):
        return False
    lowered = [heading.casefold() for heading in headings]
    if sum(bool(_VARIANT_LABEL.search(heading)) for heading in lowered) * 4 >= len(lowered) * 3:
        return True
    stems = {re.sub(r"\d+(st|nd|rd|th)?|\b([ivx]+|[a-z])\b|\W", "", heading) for heading in lowered}
    if len({stem.rstrip("s") for stem in stems}) == 1:
        return True
    words = [heading.split() for heading in lowered]
    return any(len({heading_words[index] for heading_words in words}) == 1 for index in (0, -1))
