"""Parsing of typed loot, such as `120 gp, silver ladle (25 gp) and 300 xp`."""

import re
from collections.abc import Iterable, Iterator
from copy import replace
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import NamedTuple

from encounters_app.common.errors import InputError
from encounters_app.common.text import DASHES, normalize_line
from encounters_app.domain.dice import Roll, parse_dice
from sessions_app.domain.coins import COPPER_RATES, Coins
from sessions_app.domain.loot import Loot

MAX_AMOUNT = 999_999_999
MAX_ENTRIES_PER_LINE = 30
MAX_NAME_LENGTH = 120
MAX_NAME_WORDS = 8

# Repetitions are bounded, so that a search of a long text takes linear time.
_DICE = r"\d*d(?:\d+|%)(?: ?[x×*] ?\d+(?:,\d{3})*)?(?: ?[+-] ?\d+(?:d\d+)?){0,4}"
_NUMBER = rf"(?:{_DICE}|(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d{{1,2}})?)"
_METAL = "(?:platinum|gold|electrum|silver|copper)"
# A bare metal is a coin only if no noun follows: “3 gold rings” is an item.
_COIN_UNIT = (
    rf"(?:[pgesc]ps?\b|{_METAL} (?:piece|coin)s?\b|{_METAL}\b(?! (?!and\b|each\b)[^\W\d]|-))"
)
COINS_REGEX = rf"{_NUMBER} ?{_COIN_UNIT}(?: {_NUMBER} ?{_COIN_UNIT}){{0,9}}"
VALUE_REGEX = rf"(?P<value>{COINS_REGEX})(?P<each> (?:each|apiece))?"
# Words that make a phrase a sentence or a price, and so not the name of an item.
SENTENCE_WORDS = frozenset(
    """is are was were be has have had will would can could may might must not no if unless when
    for to per at but or he she it they we you i there costs cost wants want asks ask offers offer
    offered owes owe owed demands demand charges charge pays pay paid buys buy bought sells sell
    sold gives give gave takes steals stole needs need promises promised hides hid hidden fake
    toll fee bribe bribes bribed reward price bounty debt ransom wage wages bet bets
    finds pockets picks keeps sees
    """.split()  # noqa: SIM905
)
ARTICLES = frozenset({"a", "an", "the"})
_PREPOSITIONS = frozenset({"of", "with", "and"})

_AMOUNT_PATTERN = re.compile(rf"({_NUMBER}) ?({_COIN_UNIT})", re.IGNORECASE)
# The sign in “+1 dagger” is part of a name.
_SIGNED = rf"(?-x:(?=\D|{_NUMBER} ?(?:{_COIN_UNIT}|xp\b)))"
_PREFIX_PATTERN = re.compile(
    rf"""(?ix) (?: (?P<label>loot:) | (?:found|loot|looted|gained|took)\b:? | \+{_SIGNED}
    | (?P<spend>spent|spend|paid)\b:?
    | (?P<remove>(?:removed|remove|lost)\b:?|[{DASHES}](?!\ ){_SIGNED}) )
    \ ?"""
)
_SEPARATOR = r"(?:\.?$| ?[,;&] ?(?:and )?| and | \+ | (?=[-+]\d))"
_PART_PATTERNS = [
    re.compile(regex, re.IGNORECASE)
    for regex in (
        rf"(?P<xp>{_NUMBER}) ?xp\b(?:{_SEPARATOR}| (?=\d))",
        rf"(?P<coins>{COINS_REGEX})(?:{_SEPARATOR}| (?={_NUMBER} ?xp\b))",
        rf"(?P<name>[^,;()]+?)(?:(?P<open> ?\()(?:worth )?|,? worth ){VALUE_REGEX}(?(open)\))"
        + _SEPARATOR,
    )
]
_PURPOSE_PATTERN = re.compile(rf"(?i)(?P<coins>{COINS_REGEX}) (?:on|for) (?P<purpose>[^\d]+?)\.?$")
_BARE_NAME_PATTERN = re.compile(r"(?P<name>[^,;]+)(?:[,;] ?(?:and )?|$)")
_XP_PATTERN = re.compile(r"(?i)\d ?xp\b")
_COUNT_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NAME_FILLER_PATTERN = re.compile(
    rf"(?i)\b(?:of \w+|an?|the|{'|'.join(_COUNT_WORDS)})\b|[-+]?[0-9]+x?"
)
_MAX_UNAMBIGUOUS_NAME_WORDS = 2


class ParsedLoot(NamedTuple):
    loot: Loot
    rolls: tuple[Roll, ...]


class _Part(NamedTuple):
    groups: dict[str, str]
    sign: int
    is_spent: bool


def is_loot(text: str, character_names: Iterable[str] = ()) -> bool:
    """Return whether the note `text` is plainly loot: no sentence, such as on `character_names`."""
    text = normalize_line(text)
    subjects = tuple(f"{name.casefold().partition(' ')[0]} " for name in character_names)
    return not text.casefold().startswith(subjects) and bool(_split_line(text, is_explicit=False))


def could_be_sentence(text: str) -> bool:
    """Return whether the loot `text` has an item's name that is long enough to hold a verb.

    No list of verbs is complete, so “abbot swapped censer (40 gp)” passes `is_loot`.
    """
    text = normalize_line(text)
    names = (part.groups.get("name", "") for part in _split_line(text, is_explicit=False))
    return not _PREFIX_PATTERN.match(text) and any(
        len(_NAME_FILLER_PATTERN.sub("", name).split()) > _MAX_UNAMBIGUOUS_NAME_WORDS
        for name in names
    )


def parse_loot(text: str, rng: Random) -> list[ParsedLoot]:
    """Return the entries in `text`, with dice rolled by `rng`. Any other phrase is an item.

    Raises:
        InputError: An amount is unreadable, zero or too large, or a limit is exceeded.
    """
    if not (parts := _split_line(normalize_line(text), is_explicit=True)):
        raise InputError(
            "That is not loot. Try 120 gp, silver ladle (25 gp), 2d6x10 sp or 300 xp.", "text"
        )
    entries: list[ParsedLoot] = []
    for part in parts:
        loot, rolls = _build_loot(part, rng)
        # Adjacent coins, as in “100 gp and 5 sp”, are one entry.
        if entries and _is_same_coin_entry(entries[-1].loot, loot):
            previous = entries.pop()
            loot = replace(loot, coins=previous.loot.coins + loot.coins)
            rolls = previous.rolls + rolls
        entries.append(ParsedLoot(loot, rolls))
    if len(entries) > MAX_ENTRIES_PER_LINE:
        raise InputError(f"A line holds at most {MAX_ENTRIES_PER_LINE} entries of loot.", "text")
    return entries


def parse_item_count(name: str) -> int | None:
    """Return the count with which `name` starts, such as 3 for “three gems”, or else None."""
    word = name.partition(" ")[0].lower().removesuffix("x").removesuffix("×")
    if re.fullmatch("[0-9]{1,6}", word):
        return int(word)
    word = name.partition(" ")[0].lower()
    return _COUNT_WORDS.index(word) + 1 if word in _COUNT_WORDS else None


def _split_line(text: str, *, is_explicit: bool) -> list[_Part]:
    """Return the parts of `text`, or none if any is not loot. A verb applies until the next."""
    parts, index, verb = [], 0, (1, False)
    while index < len(text):
        sign, is_spent = verb
        if prefix := _PREFIX_PATTERN.match(text, index):
            index, is_explicit = prefix.end(), is_explicit or bool(prefix["label"])
            sign, is_spent = -1 if prefix["spend"] or prefix["remove"] else 1, bool(prefix["spend"])
            # A plus or minus sign applies to one part.
            verb = (sign, is_spent) if prefix[0][0].isalpha() else verb
        matches = _match_part(text, index, is_spent=is_spent, is_explicit=is_explicit)
        if not (match := next(matches, None)):
            return []
        parts.append(_Part(match.groupdict(""), sign, is_spent))
        index = match.end()
    return parts


def _match_part(
    text: str, index: int, *, is_spent: bool, is_explicit: bool
) -> Iterator[re.Match[str]]:
    patterns = [
        *_PART_PATTERNS,
        *[_PURPOSE_PATTERN] * is_spent,
        *[_BARE_NAME_PATTERN] * is_explicit,
    ]
    for pattern in patterns:
        if match := pattern.match(text, index):
            name = match.groupdict().get("name", "")
            # An amount inside a name would be missing from the totals.
            has_amount = _AMOUNT_PATTERN.search(name) or _XP_PATTERN.search(name)
            if not name or (not has_amount and _is_item_name(name, is_explicit=is_explicit)):
                yield match


def _is_item_name(name: str, *, is_explicit: bool) -> bool:
    words = re.findall(r"[^\W\d][\w'’-]*", name.lower())
    if is_explicit or not words:
        return bool(words)
    has_clause = any(
        word in ARTICLES and previous not in _PREPOSITIONS for previous, word in pairwise(words)
    )
    is_sentence = has_clause or re.search(r"[:?!]|\. ", name) or SENTENCE_WORDS.intersection(words)
    return len(words) <= MAX_NAME_WORDS and not is_sentence


def _is_same_coin_entry(first: Loot, second: Loot) -> bool:
    are_coins = not (first.name or first.xp or first.purpose)
    return are_coins and replace(first, coins=second.coins) == second


def _build_loot(part: _Part, rng: Random) -> ParsedLoot:
    groups, rolls = part.groups, list[Roll]()
    name, purpose = groups.get("name", "").strip(), groups.get("purpose", "")
    if max(len(name), len(purpose)) > MAX_NAME_LENGTH:
        raise InputError(f"A name in the ledger has at most {MAX_NAME_LENGTH} characters.", "text")
    coins = Coins()
    for number, unit in _AMOUNT_PATTERN.findall(groups.get("coins") or groups.get("value", "")):
        coins += _build_coins(_evaluate_number(number, rng, rolls), f"{unit[0].lower()}p")
    if groups.get("each"):
        if not (count := parse_item_count(name)):
            raise InputError(f"Start “{name}” with its number, as in 3 gems (50 gp each).", "text")
        coins *= count
    xp = _evaluate_number(groups["xp"], rng, rolls) if "xp" in groups else Fraction()
    if xp.denominator > 1:
        raise InputError("XP must be a whole number.", "text")
    if max(*coins.counts, int(xp)) > MAX_AMOUNT:
        raise InputError(f"An amount in the ledger is at most {MAX_AMOUNT:,}.", "text")
    if not (coins or name or xp):
        raise InputError("That amount is 0, so there is nothing to record.", "text")
    loot = Loot(coins, name, int(xp), part.sign, part.is_spent and not xp, purpose)
    return ParsedLoot(loot, tuple(rolls))


def _evaluate_number(text: str, rng: Random, rolls: list[Roll]) -> Fraction:
    """Return the value of the number or dice `text`, and append any roll to `rolls`."""
    text = text.replace(",", "")
    if "d" not in text.lower():
        return Fraction(text)
    rolls.append(parse_dice(text).roll(rng))
    return Fraction(max(rolls[-1].total, 0))


def _build_coins(amount: Fraction, denomination: str) -> Coins:
    whole_count, fraction = divmod(amount, 1)
    copper = fraction * COPPER_RATES[denomination]
    # The rate of pp depends on the game system.
    if copper.denominator > 1 or (fraction and denomination == "pp"):
        raise InputError(f"Give the fraction of a {denomination} in smaller coins.", "text")
    return Coins(**{denomination: whole_count}) + Coins.from_copper(int(copper))
