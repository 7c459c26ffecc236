"""A character's named modifiers, written as “Perception +5, Stealth -1”."""

import re
from collections.abc import Mapping

from encounters_app.common.errors import InputError
from encounters_app.common.text import DASHES, collapse_whitespace

MAX_MODIFIERS_LENGTH = 1_000
NAME_PATTERN = r"[^\W\d_][^\d,;:=+]{0,39}?"

_MODIFIER_PATTERN = re.compile(rf"({NAME_PATTERN})[ :=]*+([{DASHES}+]?) ?([0-9]{{1,2}})")


def parse_modifiers(text: str) -> dict[str, int]:
    """Return the modifiers in `text` by name, or raise `InputError` if one is invalid."""
    modifiers: dict[str, int] = {}
    for item in filter(None, map(collapse_whitespace, re.split("[,;]", text))):
        if not (match := _MODIFIER_PATTERN.fullmatch(item)):
            raise InputError(f"“{item[:40]}” is not a name and a number, such as Stealth +3.")
        name, sign, digits = match.groups()
        if name.casefold() in map(str.casefold, modifiers):
            raise InputError(f"“{name}” has two modifiers.")
        modifiers[name] = int(digits) if sign in {"", "+"} else -int(digits)
    return modifiers


def format_modifiers(modifiers: Mapping[str, int]) -> str:
    """Return `modifiers` as the text that `parse_modifiers` reads."""
    return ", ".join(f"{name} {value:+}" for name, value in modifiers.items())


def merge_modifiers(old_text: str, new_text: str) -> str:
    """Return the modifiers of both texts. `new_text` takes precedence."""
    items = [*parse_modifiers(old_text).items(), *parse_modifiers(new_text).items()]
    items_by_key = {name.casefold(): (name, value) for name, value in items}
    return format_modifiers(dict(items_by_key.values()))
