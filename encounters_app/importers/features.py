"""Traits and actions as text, one “Name. Description” to a paragraph."""

import re
from collections.abc import Iterable

from encounters_app.common.text import collapse_whitespace
from encounters_app.domain.attacks import (
    build_feature,
    normalize_damage,
    normalize_dashes,
)
from encounters_app.domain.creatures import Feature, Section

_HEADING = re.compile(
    r"(?P<name>(?!(?:The|It|If|A|An|On|This|Each|Hit|Failure|Success)\s[a-z])[^\W\d_]"
    r"[^\s.:()]*+(?: [^\s.:()]++){0,5}(?: \([^()]*+\))?)[.!](?:\s+|$)"
)
# The short form of an attack, as in “+3 to hit, 1d6+1 damage. Reach 10 ft.”
_ROLLS = re.compile(
    r"(?:(?P<bonus>[+-]\d{1,2}) to hit)?"
    r"(?:,? ?(?P<damage>\d{0,3}d?\d[\dd+-]{0,20}) damage)?(?:\.\s*|$)"
)


def is_feature_start(line: str, previous_line: str = "") -> bool:
    """Return whether `line` begins a feature, and does not continue a wrapped `previous_line`."""
    heading = _HEADING.match(line)
    if not heading or not line[0].isupper():
        return False
    is_wrapped = bool(previous_line) and not re.search(r"[.!?:][)”\"]?$", previous_line)
    # A list of spells has no final full stop.
    return not is_wrapped or bool(re.match(r"[^.]*(?:will|slots?|/day)[^.]*:", previous_line, re.I))


def parse_features(lines: Iterable[str], section: Section) -> tuple[list[Feature], list[str]]:
    """Return the features of `section` in `lines`, and the lines before the first of them."""
    paragraphs: list[str] = []
    unparsed, previous_line = [], ""
    for line in map(str.strip, lines):
        if is_feature_start(line, previous_line):
            paragraphs.append(line)
        elif paragraphs:
            paragraphs[-1] += f" {line}"
        elif line:
            unparsed.append(line)
        previous_line = line
    return [_parse_feature(paragraph.strip(), section) for paragraph in paragraphs], unparsed


def format_features(features: Iterable[Feature]) -> str:
    """Return `features` as text that `parse_features` reads."""
    paragraphs = []
    for feature in features:
        rolls = ""
        if build_feature(feature.name, feature.text, feature.section) != feature:
            rolls = f"{feature.roll_label}{' damage' if feature.damage else ''}."
        text = collapse_whitespace(feature.text)
        paragraphs.append(" ".join(filter(None, [f"{feature.name}.", rolls, text])))
    return "\n\n".join(paragraphs)


def _parse_feature(paragraph: str, section: Section) -> Feature:
    heading = _HEADING.match(paragraph)
    assert heading
    name, text = heading["name"], paragraph[heading.end() :]
    rolls = _ROLLS.match(normalize_dashes(text))
    if not rolls or not (rolls["bonus"] or rolls["damage"]):
        return build_feature(name, text, section)
    return Feature(
        name,
        text[rolls.end() :],
        section,
        attack_bonus=int(rolls["bonus"]) if rolls["bonus"] else None,
        damage=normalize_damage(rolls["damage"] or ""),
    )
