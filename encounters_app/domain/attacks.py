"""Reads the to-hit bonus and the damage from the text of a fifth-edition action."""

import re

from encounters_app.common.text import DASHES
from encounters_app.domain.creatures import Feature, Section
from encounters_app.domain.dice import try_parse_dice

_DICE = r"\d*d\d+(?:\s?[+-]\s?\d+(?:d\d+)?){0,20}"
_ATTACK_BONUS = re.compile(r"Attack(?: Roll)?:\s*([+-]\s?\d{1,2})\b|([+-]\d{1,2}) to hit", re.I)
_AMOUNT = rf"(?:\d+ ?\((?P<dice>{_DICE})\)|(?P<plain>{_DICE}|\d{{1,3}}))"
_DAMAGE = re.compile(rf"(?<![\w(]){_AMOUNT}(?: [a-z]+){{0,3}} damage", re.I)
# Extra damage counts only if it is unconditional, so not in “plus 2 (1d4) damage if …”.
_EXTRA_DAMAGE = re.compile(
    rf",? (?:plus|and) {_AMOUNT}(?: [a-z]+)? damage(?! (?:if|when|on))", re.I
)
_ASCII_DASHES = str.maketrans(dict.fromkeys(DASHES, "-"))


def normalize_dashes(text: str) -> str:
    """Return `text` with each dash or minus sign replaced by a hyphen."""
    return text.translate(_ASCII_DASHES)


def normalize_dice(text: str) -> str:
    """Return `text` as dice notation without spaces, or an empty string if it is not dice."""
    return "".join(normalize_dashes(text).lower().split()) if try_parse_dice(text) else ""


def normalize_damage(text: str) -> str:
    """Return `text` as a `Feature.damage`: a plain number, dice notation or an empty string."""
    return text if text.isdecimal() else normalize_dice(text)


def build_feature(name: str, text: str, section: Section) -> Feature:
    """Return the feature `name` in `section`, with the rolls that `text` states."""
    if section is Section.TRAITS:
        return Feature(name, text, section)
    plain_text = normalize_dashes(text)
    attack = _ATTACK_BONUS.search(plain_text)
    bonus = int((attack[1] or attack[2]).replace(" ", "")) if attack else None
    return Feature(name, text, section, bonus, _find_damage(plain_text, is_attack=bool(attack)))


def _find_damage(text: str, *, is_attack: bool) -> str:
    if is_attack and (hit := re.search(r"Hit:[^.]*", text)):
        # Damage after a saving throw is not the damage of the hit.
        text = re.split(r"saving throw", hit[0], flags=re.I)[0]
    match, amounts = _DAMAGE.search(text), []
    while match:
        amounts.append(match["dice"] or match["plain"])
        match = _EXTRA_DAMAGE.match(text, match.end())
    if all(map(str.isdecimal, amounts)):
        return str(sum(map(int, amounts))) if amounts and is_attack else ""
    return normalize_dice("+".join(amounts))
