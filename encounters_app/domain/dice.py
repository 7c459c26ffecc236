"""Dice notation: parsing, rolling with a supplied generator, and exact distributions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from msgspec import field
lazy import icepool

from encounters_app.common.errors import InputError
from encounters_app.common.structs import StoredStruct
from encounters_app.common.text import DASHES

MAX_DICE = 100
MAX_SIDES = 1_000
MAX_NOTATION_LENGTH = 600
# A table's die needs its exact distribution, whose cost grows quickly with the number of dice.
MAX_TABLE_SIDES = 10_000
MAX_TABLE_DICE = 10
MAX_TABLE_POOL_SIDES = 400
MAX_TABLE_TOTAL = 1_000_000

_PLAIN_SIDES = (3, 4, 6, 8, 10, 12, 20, 100)
_TERM_PATTERN = re.compile(
    r"(?P<count>\d{0,6})d(?P<sides>\d{1,6}|%)(?:k(?P<keep_mode>[hl])(?P<keep_count>\d{1,6}))?"
    r"(?:\s*[x×*]\s*(?P<multiplier>\d{1,6}))?",
    re.ASCII,
)
_PLUS_MINUS_PATTERN = re.compile(rf"\+\s*[{DASHES}]")


class DiceError(InputError):
    """Invalid dice notation, or a total that the dice cannot roll."""


class Roll(StoredStruct, frozen=True):
    """The outcome of one roll. `is_manual` means that the GM entered `total` from physical dice."""

    label: str
    dice: str
    total: int
    faces: tuple[int, ...] = ()
    dropped_faces: tuple[int, ...] = field(default=(), name="dropped")
    is_manual: bool = field(default=False, name="typed")


@dataclass(frozen=True)
class DiceTerm:
    """Dice of one size within a sum, such as `4d6kh3` or `2d6×10`. `multiplier` has the sign."""

    count: int
    sides: int
    keep_count: int
    is_keep_lowest: bool = False
    multiplier: int = 1

    @property
    def is_d66(self) -> bool:
        """Whether each die is two d6, read as the tens digit and the units digit."""
        return self.sides == 66

    @property
    def bounds(self) -> list[int]:
        """The minimum and the maximum total."""
        lowest_face = 11 if self.is_d66 else 1
        faces = (lowest_face, self.sides)
        return sorted(self.keep_count * face * self.multiplier for face in faces)

    def roll_faces(self, rng: Random) -> tuple[list[int], list[int]]:
        """Roll with `rng`, and return the kept faces and the dropped faces."""
        if self.is_d66:
            faces = [rng.randint(1, 6) * 10 + rng.randint(1, 6) for _ in range(self.count)]
        else:
            faces = [rng.randint(1, self.sides) for _ in range(self.count)]
        dropped_faces = sorted(faces, reverse=self.is_keep_lowest)[: self.count - self.keep_count]
        for face in dropped_faces:
            faces.remove(face)
        return faces, dropped_faces

    def __str__(self) -> str:
        sign = "-" if self.multiplier < 0 else "+"
        count = self.count if self.count > 1 else ""
        keep_mode = "l" if self.is_keep_lowest else "h"
        keep = f"k{keep_mode}{self.keep_count}" if self.keep_count < self.count else ""
        multiplier = f"×{abs(self.multiplier)}" if abs(self.multiplier) > 1 else ""
        return f"{sign}{count}d{self.sides}{keep}{multiplier}"


@dataclass(frozen=True)
class Dice:
    """A parsed dice expression: the sum of `terms` and `bonus`."""

    terms: tuple[DiceTerm, ...]
    bonus: int = 0

    @property
    def minimum(self) -> int:
        return self.bonus + sum(term.bounds[0] for term in self.terms)

    @property
    def maximum(self) -> int:
        return self.bonus + sum(term.bounds[1] for term in self.terms)

    @property
    def outcome_counts(self) -> Mapping[int, int]:
        """The number of outcomes by total, in ascending order. Use it only on a table's die."""
        return _count_outcomes(self)

    def roll(self, rng: Random, label: str = "") -> Roll:
        """Roll with `rng`, and return a `Roll` that has `label`."""
        total = self.bonus
        faces: list[int] = []
        dropped_faces: list[int] = []
        for term in self.terms:
            kept, dropped = term.roll_faces(rng)
            total += sum(kept) * term.multiplier
            faces += [digit for face in kept for digit in divmod(face, 10)] if term.is_d66 else kept
            dropped_faces += dropped
        return Roll(label, str(self), total, tuple(faces), tuple(dropped_faces))

    def create_manual_roll(self, total: int, label: str = "") -> Roll:
        """Return a `Roll` with `label` for a `total` from physical dice, or raise `DiceError`."""
        if total not in self.outcome_counts:
            raise DiceError(f"{self} cannot show {total}.", "total")
        return Roll(label, str(self), total, is_manual=True)

    def __str__(self) -> str:
        terms = "".join(map(str, self.terms))
        if terms.startswith("-"):  # Notation cannot start with a sign.
            return f"{self.bonus}{terms}" if self.bonus >= 0 else f"0{terms}{self.bonus}"
        return terms.removeprefix("+") + (f"{self.bonus:+}" if self.bonus else "")


@lru_cache(maxsize=1024)
def parse_dice(text: str, *, max_sides: int = MAX_SIDES) -> Dice:
    """Return the `Dice` in `text`, each of at most `max_sides` sides, or raise `DiceError`."""
    excerpt = f"“{text.strip()[:40]}”"
    if len(text) > MAX_NOTATION_LENGTH:
        raise DiceError(f"{excerpt}… is too long to be dice.")
    syntax_error = DiceError(f"{excerpt} is not dice. Try d6, 2d4+1, d%, d66, 2d6×10 or 4d6kh3.")
    tokens = re.split(f"([{DASHES}+])", _PLUS_MINUS_PATTERN.sub("-", text.lower()))
    terms: list[DiceTerm] = []
    bonus = 0
    for operator, operand in zip(["+", *tokens[1::2]], map(str.strip, tokens[::2]), strict=True):
        sign = 1 if operator == "+" else -1
        if re.fullmatch(r"[0-9]{1,6}", operand):
            bonus += sign * int(operand)
        elif match := _TERM_PATTERN.fullmatch(operand):
            terms.append(_build_term(match, sign))
        else:
            raise syntax_error
    if not terms or not all(map(_is_valid_term, terms)):
        raise syntax_error
    if sum(term.count for term in terms) > MAX_DICE:
        raise DiceError(f"{excerpt} is more than {MAX_DICE} dice.")
    if any(term.sides > max_sides for term in terms):
        raise DiceError(f"{excerpt} has more than {max_sides:,} sides.")
    return Dice(tuple(terms), bonus)


def try_parse_dice(text: str) -> Dice | None:
    """Return the `Dice` in `text`, or None if `parse_dice` rejects it."""
    try:
        return parse_dice(text)
    except DiceError:
        return None


def parse_table_die(text: str) -> Dice:
    """Return the `Dice` in `text` for a table or a check, or raise `DiceError`.

    The `MAX_TABLE_*` limits keep `outcome_counts` of the result quick to compute.
    """
    dice = parse_dice(text, max_sides=MAX_TABLE_SIDES)
    dice_count = sum(term.count for term in dice.terms)
    side_count = sum(term.count * term.sides for term in dice.terms)
    has_too_many_totals = len({abs(term.multiplier) for term in dice.terms}) > 1 and (
        dice.maximum - dice.minimum > MAX_TABLE_SIDES
    )
    if dice_count > 1 and (
        dice_count > MAX_TABLE_DICE or side_count > MAX_TABLE_POOL_SIDES or has_too_many_totals
    ):
        raise DiceError(
            f"“{dice}” is too many dice to roll a table with. Use one die, or up to "
            f"{MAX_TABLE_DICE} with {MAX_TABLE_POOL_SIDES} sides between them."
        )
    if max(dice.maximum, -dice.minimum) > MAX_TABLE_TOTAL:
        raise DiceError(f"“{dice}” reaches past {MAX_TABLE_TOTAL:,}, too far for a table's die.")
    return dice


def convert_range(low: int, high: int) -> str:
    """Return the plain dice that roll from `low` to `high`, such as “2d4”, or else uniform dice.

    If `high` is not above `low`, return `low` as a number.
    """
    if high <= low:
        return str(low)
    if 0 < low <= MAX_DICE and high % low == 0 and high // low in _PLAIN_SIDES:
        return f"{low}d{high // low}"
    if high - low + 1 not in _PLAIN_SIDES:
        for count in (2, 3):
            sides, remainder = divmod(high - low + count, count)
            if not remainder and sides in _PLAIN_SIDES[1:] and 0 < low - count <= count:
                return f"{count}d{sides}+{low - count}"
    if high - low + 1 == 66:  # “1d66” would be two digit dice.
        return f"1d11x6-1d6{low:+}".removesuffix("+0")
    return f"1d{high - low + 1}{low - 1:+}".removesuffix("+0")


def _build_term(match: re.Match[str], sign: int) -> DiceTerm:
    count = int(match["count"] or 1)
    keep_count = int(match["keep_count"] or count)
    return DiceTerm(
        count=count,
        sides=100 if match["sides"] == "%" else int(match["sides"]),
        keep_count=keep_count,
        is_keep_lowest=match["keep_mode"] == "l" and keep_count < count,
        multiplier=sign * int(match["multiplier"] or 1),
    )


def _is_valid_term(term: DiceTerm) -> bool:
    return 0 < term.keep_count <= term.count and term.sides != 0 and term.multiplier != 0


@lru_cache(maxsize=128)
def _count_outcomes(dice: Dice) -> Mapping[int, int]:
    first_term, *other_terms = dice.terms
    # One plain die is uniform, which avoids the slow import of icepool.
    if not other_terms and first_term.count == 1 and not first_term.is_d66:
        return dict.fromkeys(range(dice.minimum, dice.maximum + 1, abs(first_term.multiplier)), 1)
    total = icepool.Die([dice.bonus])
    for term in dice.terms:
        die = icepool.d(6) * 10 + icepool.d(6) if term.is_d66 else icepool.d(term.sides)
        if term.keep_count == term.count:
            die = term.count @ die
        else:
            die = (die.lowest if term.is_keep_lowest else die.highest)(term.count, term.keep_count)
        total += die * term.multiplier
    return dict(total.items())
