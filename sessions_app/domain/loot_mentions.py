"""Finding coins and valued items in the prose of an area."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sessions_app.domain.loot_parser import (
    ARTICLES,
    COINS_REGEX,
    MAX_NAME_WORDS,
    SENTENCE_WORDS,
    VALUE_REGEX,
    parse_item_count,
)

_MENTION_PATTERN = re.compile(
    rf"(?:(?P<open>\((?:worth )?)"
    r"|\b(?:(?:is|are) )?(?P<each_before>each (?:is )?)?(?:worth|valued at) )"
    rf"{VALUE_REGEX}(?(open)\))"
    rf"|(?<![\w.,{{-])(?P<coins>{COINS_REGEX})",
    re.IGNORECASE,
)
_VALUE_START_PATTERN = re.compile(r"(?i),? (?:\(|(?:is |are |each )?(?:worth|valued at) )")
_PHRASE_PATTERN = re.compile(r"(?:[\w'’-]+ ?)*+")
_PRICE_PATTERN = re.compile(
    r"(?i)\b(?:costs?|charges?|demands?|asks?|wants?|owes?|pays?|for|(?:toll|fee|price)(?: \w+)?) $"
)
# An amount after this is only a part: of a range, a product or “1 200”.
_PARTIAL_AMOUNT_PATTERN = re.compile(r"(?:[\d)] ?(?:[x×*+/–]|to) ?|\d\s)$")
# Words that precede the name of an item.
_BOUNDARY_WORDS = SENTENCE_WORDS | frozenset(
    """and with in on under inside behind beside holds hold holding contains contain containing
    wears wear wearing carries carry carrying lies lie sits rests hangs find plus also
    """.split()  # noqa: SIM905
)
_LOOKBEHIND_LENGTH = 100


class LootMention(NamedTuple):
    """The span from `start` to `end`, and its loot in the syntax of `parse_loot`."""

    start: int
    end: int
    loot_text: str
    # How many equal mentions come before this one in the area.
    ordinal: int = 0

    @property
    def source(self) -> str:
        """Identifies the mention in its area, also after other text is edited."""
        return f"{self.ordinal}:{self.loot_text}"


class LootScanner:
    """Finds the mentions in each run of one area's text. Markup separates the runs."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._previous_run = ""

    def scan_run(self, text: str) -> Iterator[LootMention]:
        """Yield the mentions in `text`, which is the next run."""
        # In “**silver censer** (40 gp)”, the name is the previous run.
        prefix = self._previous_run if _VALUE_START_PATTERN.match(text) else ""
        self._previous_run, offset = text, len(prefix)
        for start, end, loot_text, _ in find_loot_mentions(prefix + text):
            if end > offset:
                ordinal = self._counts[loot_text]
                self._counts[loot_text] += 1
                start = max(start - offset, len(text) - len(text.lstrip(", ")))
                yield LootMention(start, end - offset, loot_text, ordinal)


@lru_cache(maxsize=64)
def has_coins(text: str) -> bool:
    """Return whether `text` has an amount of coins, without which it mentions no loot."""
    return bool(_MENTION_PATTERN.search(text))


def find_loot_mentions(text: str) -> list[LootMention]:
    """Return the coins and the items with a value in the plain `text`, in order. Omit prices."""
    mentions: list[LootMention] = []
    previous_end = 0
    for match in _MENTION_PATTERN.finditer(text):
        offset = max(previous_end, match.start() - _LOOKBEHIND_LENGTH)
        prefix, previous_end = text[offset : match.start()], match.end()
        if match["coins"]:
            if not (_PRICE_PATTERN.search(prefix) or _PARTIAL_AMOUNT_PATTERN.search(prefix)):
                mentions.append(LootMention(*match.span(), match["coins"]))
        elif (name := _find_item_name(prefix.rstrip(", "))) or not match["open"]:
            has_each = (match["each"] or match["each_before"]) and parse_item_count(name)
            loot_text = f"{name or 'treasure'} ({match['value']}{' each' if has_each else ''})"
            start = offset + prefix.rindex(name) if name else match.start()
            mentions.append(LootMention(start, match.end(), loot_text))
    return mentions


def _find_item_name(prefix: str) -> str:
    """Return the noun phrase with which `prefix` ends, or an empty string."""
    # Matching the reversed text anchors the pattern at the end.
    phrase = _PHRASE_PATTERN.match(prefix[::-1])
    words = phrase[0][::-1].split()[-MAX_NAME_WORDS:] if phrase else []
    start = len(words)
    while start and words[start - 1].lower() not in _BOUNDARY_WORDS:
        start -= 1
        is_determiner = words[start].lower() in ARTICLES or parse_item_count(words[start])
        if is_determiner and words[start - 1 : start] != ["of"]:
            break
    name = " ".join(words[start:])
    return name if re.search(r"[^\W\d]", name) else ""
