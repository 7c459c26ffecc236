"""Splits a text into the counts, words, stat lines and punctuation that mentions consist of."""

import re
from enum import Enum, auto
from typing import NamedTuple

from encounters_app.common.text import DASHES
from encounters_app.domain.attacks import normalize_dice
from encounters_app.domain.dice import convert_range
from encounters_app.domain.number_roles import NUMBER_WORDS
from encounters_app.domain.row_parser import DICE_PATTERN
from encounters_app.domain.stat_lines import find_stat_lines

_NUMBER_WORDS = {
    **NUMBER_WORDS,
    **{"pair of": 2, "a couple of": 2, "a brace of": 2, "trio of": 3, "a quartet of": 4},
    **{"thirteen": 13, "fourteen": 14, "sixteen": 16, "eighteen": 18, "thirty": 30, "forty": 40},
    **{"fifty": 50, "a score of": 20, "a hundred": 100, "a half-dozen": 6, "a half dozen": 6},
}
del _NUMBER_WORDS["the"]
_NUMBER_WORD = "|".join(sorted(_NUMBER_WORDS, key=len, reverse=True))
_TOKEN = re.compile(
    rf"(?P<markup>(?:\[\[(?:/\w+ )?|`dice: ?)(?P<inline>[\dd+ -]+)(?:\]\]|`))"
    r"|(?P<link>\[\[[^\[\]]*\]\])"
    rf"|(?P<dice>{DICE_PATTERN.pattern})"
    rf"|(?P<range>(?P<low>[0-9]{{1,3}})(?:\s?[{DASHES}]\s?| to | or )(?P<high>[0-9]{{1,3}}))"
    r"(?=x?(?![\w/%'’-]))"
    r"|(?P<number>[0-9]{1,4})(?=x?(?![^\W_]|[/%'’-]|[.,]\d))"
    r"|(?P<times>×|x(?![^\W\d]))"
    rf"|(?P<number_word>{_NUMBER_WORD})(?![^\W_]|['’-])"
    r"|(?P<wisp>will[ -]o['’]?[ -]?(?:the[ -])?wisp(?P<plural>s?))"
    r"|(?P<word>[^\W\d_]++(?:['’-]++[^\W_]++)*+(?:(?<=s)['’])?|[&+])"
    r"|(?P<other>\d[\w/%'’-]*+(?:[.,]\d++)*+)"
    r"|(?P<punctuation>[^\s*_`\"“”'‘’†])",
    re.IGNORECASE,
)


class Kind(Enum):
    WORD = auto()
    # Dice or a range.
    DICE = auto()
    NUMBER = auto()
    ARTICLE = auto()
    TIMES = auto()
    STAT_LINE = auto()
    PUNCTUATION = auto()
    OTHER = auto()


class Token(NamedTuple):
    """`value` is the lowercase text or, for a count, its dice notation or its number."""

    kind: Kind
    value: str
    start: int
    end: int


def split_tokens(text: str) -> list[Token]:
    """Return the tokens of `text`, without emphasis marks, and then a full stop."""
    tokens: list[Token] = []
    position = 0
    for start, end in find_stat_lines(text):
        tokens += map(_build_token, _TOKEN.finditer(text, position, start))
        tokens.append(Token(Kind.STAT_LINE, "", start, end))
        position = end
    tokens += map(_build_token, _TOKEN.finditer(text, position))
    tokens.append(Token(Kind.PUNCTUATION, ".", len(text), len(text)))
    return tokens


def _build_token(match: re.Match[str]) -> Token:
    value, kind = match[0].lower(), Kind.OTHER
    match match.lastgroup:
        case "word":
            kind = Kind.WORD
        case "wisp":
            kind, value = Kind.WORD, f"will-o-wisp{match['plural'].lower()}"
        case "punctuation":
            kind = Kind.PUNCTUATION
        case "number_word" if value in _NUMBER_WORDS:
            kind = Kind.ARTICLE if value in ("a", "an") else Kind.NUMBER
            value = str(_NUMBER_WORDS[value])
        case "number":
            kind = Kind.NUMBER
        case "times":
            kind = Kind.TIMES
        case "dice" | "markup" if notation := normalize_dice(match["inline"] or value):
            kind, value = Kind.DICE, notation
        case "range" if int(match["low"]) < int(match["high"]):
            kind, value = Kind.DICE, convert_range(int(match["low"]), int(match["high"]))
    return Token(kind, value, *match.span())
