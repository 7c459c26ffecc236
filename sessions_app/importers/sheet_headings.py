"""The column headings of a party sheet."""

import re

# The normalized headings of each `Character` field, in order of precedence.
FIELD_HEADINGS = {
    "armor_class": ("ac", "armor class", "armour class", "aac"),
    "max_hit_points": (
        "max hp", "hp max", "maximum hp", "max hit points", "maximum hit points",
        "hit point maximum", "hp", "hit points",
    ),
    "initiative_modifier": (
        "initiative", "init", "initiative modifier", "initiative bonus", "init mod", "init bonus",
    ),
    "passive_perception": (
        "passive perception", "passive wisdom perception", "perception passive", "passive perc",
        "passive", "pp",
    ),
    "has_darkvision": ("darkvision", "dark vision", "darkvision ft", "infravision", "dv", "senses"),
    "modifiers": ("modifiers", "mods"),
}  # fmt: skip
SHEET_HEADINGS = frozenset(heading for group in FIELD_HEADINGS.values() for heading in group)

SKILLS = frozenset({
    "acrobatics", "animal handling", "arcana", "athletics", "deception", "history", "insight",
    "intimidation", "investigation", "medicine", "nature", "perception", "performance",
    "persuasion", "religion", "sleight of hand", "stealth", "survival",
})  # fmt: skip


def normalize_heading(heading: str) -> str:
    """Return the words of `heading` in lower case, so that “Max. HP” equals “max_hp”."""
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))
