"""Dice in results and notes. A roll is written into the text, as “d20+5 [12] = 17”."""

import re
from collections.abc import Callable, Iterator, Mapping
from random import Random
from zlib import crc32

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import Dice, Roll, parse_dice
from encounters_app.domain.row_parser import split_at_dice

MAX_ROLLS_PER_TEXT = 20

_FACES_PATTERN = re.compile(r"(?<=[\d%]) \[([0-9]++(?:, [0-9]++)*+)(; dropped [0-9, ]++)?\]")
_ROLLED_PREFIX_PATTERN = re.compile(r" \[[0-9]")


def roll_dice_in_text(text: str, create_rng: Callable[[int], Random]) -> str:
    """Return `text` with faces and a total after each dice notation that has none yet.

    `create_rng` receives a key of the notation's index and dice. The key omits the bonus, so that
    correcting a modifier keeps the faces.

    Raises:
        InputError: `text` has more than `MAX_ROLLS_PER_TEXT` notations.
    """
    segments = [segment for segment, _is_dice in split_at_dice(text)]
    # Notations are at the odd indexes.
    if len(segments) // 2 > MAX_ROLLS_PER_TEXT:
        raise InputError(f"One text rolls at most {MAX_ROLLS_PER_TEXT} times.")
    for index in range(1, len(segments), 2):
        if not _ROLLED_PREFIX_PATTERN.match(segments[index + 1]):
            dice = parse_dice(segments[index])
            rng = create_rng(hash_text(f"{index} {Dice(dice.terms)}"))
            segments[index] += format_faces(dice.roll(rng))
    return "".join(segments)


def insert_modifiers(text: str, modifiers: Mapping[str, int]) -> str:
    """Return `text` with each “d20 + Stealth” as “d20+3”, for the names in `modifiers`."""
    # Longest first, so that “Dex save” is not read as “Dex”.
    for name in sorted(modifiers, key=len, reverse=True):
        pattern = rf"(\b\d*d\d+(?:k[hl]\d+)?) ?\+ ?{re.escape(name)}\b"
        text = re.sub(pattern, rf"\g<1>{modifiers[name]:+}", text, flags=re.IGNORECASE)
    return text


def format_faces(roll: Roll) -> str:
    """Return the suffix of the notation of `roll`: its faces, and its total if that differs."""
    faces = ", ".join(map(str, roll.faces))
    if roll.dropped_faces:
        faces += f"; dropped {', '.join(map(str, roll.dropped_faces))}"
    return f" [{faces}]" if roll.faces == (roll.total,) else f" [{faces}] = {roll.total}"


def contains_roll(text: str) -> bool:
    """Return whether `text` has rolled dice, or starts with a total from physical dice."""
    return text[:1].isdecimal() or bool(_FACES_PATTERN.search(text))


def split_at_faces(text: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield each segment of `text` with the kept faces and the dropped faces that follow it."""
    position = 0
    for match in _FACES_PATTERN.finditer(text):
        dropped_faces = re.findall("[0-9]+", match[2] or "")
        yield text[position : match.start()], match[1].split(", "), dropped_faces
        position = match.end()
    yield text[position:], [], []


def hash_text(text: str) -> int:
    """Return a number for `text` that is the same in every process, for use in a dice key."""
    return crc32(text.encode())
