"""The shortcut letters and the rolls of activities."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import replace
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

from encounters_app.common.errors import InputError
from encounters_app.common.text import collapse_whitespace
from encounters_app.domain.dice import Dice, parse_dice
from sessions_app.domain.modifiers import NAME_PATTERN
from sessions_app.domain.text_dice import format_faces

_CHANCE_PATTERN = re.compile(r"([0-9]{1,3})[ -]in[ -]([0-9]{1,3})", re.IGNORECASE)
_NAMED_MODIFIER_PATTERN = re.compile(rf"(.+?) ?\+ ?(?!d%)({NAME_PATTERN})", re.IGNORECASE)


@dataclass(frozen=True)
class ActivityRoll:
    """`dice` plus the modifier `modifier_name`, or a `chance` that succeeds at or below it."""

    dice: Dice
    modifier_name: str = ""
    chance: int = 0

    def roll_result(self, modifiers: Mapping[str, int], rng: Random) -> str:
        """Return the text of a roll with `rng` and `modifiers`, whose keys are case-folded."""
        modifier = modifiers.get(self.modifier_name.casefold())
        roll = replace(self.dice, bonus=self.dice.bonus + (modifier or 0)).roll(rng)
        text = f"{roll.dice}{format_faces(roll)}"
        if self.chance:
            outcome = "success" if roll.total <= self.chance else "failure"
            return f"{text} {outcome} ({self.chance} in {self.dice.maximum})"
        if self.modifier_name and modifier is None:
            return f"{text} + {self.modifier_name}"
        return f"{text} {self.modifier_name}".rstrip()


def parse_activity_roll(text: str) -> ActivityRoll:
    """Return the roll in `text`, such as “d20 + Perception” or “1 in 6”, or raise `InputError`."""
    text = collapse_whitespace(text)
    if match := _CHANCE_PATTERN.fullmatch(text):
        chance, sides = int(match[1]), int(match[2])
        # A d66 is read as two digits, so it is not uniform from 1 to 66.
        if 0 < chance < sides != 66:
            return ActivityRoll(parse_dice(f"d{sides}"), chance=chance)
    match = _NAMED_MODIFIER_PATTERN.fullmatch(text)
    try:
        return ActivityRoll(parse_dice(match[1] if match else text), match[2] if match else "")
    except InputError as error:
        message = f"“{text[:40]}” is not a roll. Try d20 + Perception, 2d6+1 or 1 in 6."
        raise InputError(message) from error


def choose_shortcuts(names: Iterable[str], used_shortcuts: Iterable[str]) -> Iterator[str]:
    """Yield for each of `names` a letter that is not in `used_shortcuts`, or "" if none is left.

    The initials of a name's words take precedence, then its other letters.
    """
    free_letters = set(ascii_lowercase).difference(used_shortcuts)
    for name in map(str.lower, names):
        candidates = [*(word[0] for word in name.split()), *name, *ascii_lowercase]
        letter = next((letter for letter in candidates if letter in free_letters), "")
        free_letters.discard(letter)
        yield letter
