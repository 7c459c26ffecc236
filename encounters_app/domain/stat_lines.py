"""Finds and parses one-line stat blocks, such as “AC 6 [13], HD 1+1, Att bite (1d4), ML 8”."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from encounters_app.domain.attacks import normalize_damage, normalize_dashes, normalize_dice
from encounters_app.domain.creatures import ABILITIES, Creature, Feature, compute_ability_modifier
from encounters_app.domain.dice import convert_range
from encounters_app.domain.difficulty import XP_BY_CR, normalize_challenge_rating

# A term matches in only one way, or a failed match would take exponential time.
_DICE = r"\d{0,3}d\d{1,3}(?:\s?[+-]\s?(?:\d{0,3}d)?\d{1,6})*"
_GAP = r"[*_]*+\s?[:=.]?[*_]*+\s?"
_HIT_DICE = r"(?:\d{1,2}d\d{1,2}|1/[24]|[½¼]|\d{1,2})(?:\s?[+-]\s?\d{1,2})?"
_ABILITY = "(?:str|dex|con|int|wis|cha|wil)"
_FIELD_PATTERNS = {
    "armor_class": rf"(?:a?ac|armou?r class){_GAP}(-?\d{{1,2}}(?:\s?\[\d+\]|/\d+|\s?\([^()]*\))?)",
    "hit_points": rf"(?:hp|hit points){_GAP}({_DICE}|\d{{1,4}}(?:\s?\({_DICE}\))?)(?: each)?"
    rf"|\(?(\d{{1,4}})\s?(?:hp|hit points)\b(?: each)?(?:(?<=hp)\)(?=[,; ]))?",
    "hit_dice": rf"(?:hd|hit dice){_GAP}({_HIT_DICE})(?![\d/])\**|({_HIT_DICE})\s?hd\b",
    "morale": rf"(?:ml|morale|mor){_GAP}(\d{{1,2}})",
    "challenge_rating": rf"(?:cr|challenge){_GAP}(\d/\d|\d{{1,2}}|[⅛¼½])",
    "xp": rf"xp{_GAP}(\d{{1,3}},\d{{3}}|\d{{1,6}})|(\d{{1,3}},\d{{3}}|\d{{1,6}})\s?xp\b",
    "initiative": rf"init(?:iative)?{_GAP}([+-]?\d{{1,2}})",
    "speed": rf"(?:mv|move(?:ment)?|speed|spd){_GAP}((?:\d|near|close|far|double|fly)"
    r"(?:(?!\s(?-i:[A-Z]{2}))[^,;()])*+(?:\([^()]*\))?)",
    "level": rf"(?:lvl?|level){_GAP}(\d{{1,2}})",
    "armor": rf"(\d) armou?r\b|armou?r{_GAP}(\d)\b",
    "to_hit": rf"(thac0{_GAP}\d{{1,2}}(?:\s?\[[+-]?\d{{1,2}}\])?|b?ab{_GAP}\+\d{{1,2}})",
    "ability": rf"({_ABILITY}{_GAP}[+-]?\d{{1,2}}|\d{{1,2}} {_ABILITY}(?! d[am])"
    r"|(?-i:[SDCIW]|Ch) [+-]\d)\b",
    "detail": rf"((?-i:SV|AL|NA|TT|Save|SZ)\b{_GAP}(?:(?!\s(?-i:[A-Z]{{2}})\s)[^,;()])++"
    r"(?:\([^()]*\))?)",
}
_FIELD = re.compile(
    r"(?<![\w+])(?:"
    + "|".join(f"(?P<{key}>{text})" for key, text in _FIELD_PATTERNS.items())
    + ")",
    re.I,
)
_PREFILTER = re.compile(r"(?<![a-z])(?:hp|hd|hit points|hit dice|lv)(?![a-z])", re.I)
# “HD 2, hp 9” states an individual's hit points. “HD 2 (9hp)” is an average, “hp 9, 7” a list.
_STATED_HIT_POINTS = re.compile(
    rf"(?<![(\w])hp{_GAP}\d{{1,4}}\b(?!\s?\(|[,/]\s?\d+\s?(?:[,;/)]|$))", re.I
)
_HIT_POINTS = re.compile(rf"(?:[\d,]++(?!d) ?)?(?:\(?(?P<dice>{_DICE})\)?)?\.?")
_VITAL_FIELDS = {"hit_points", "hit_dice", "level"}
_REPEATABLE_FIELDS = {"ability", "to_hit", "detail"}
_DEFINING_FIELDS = {*_VITAL_FIELDS, "armor_class", "armor", "morale", "ability", "to_hit", "speed"}
_ATTACK_LABEL = re.compile(r"(?:#\s?|no\. of )?\b(?:att?k?s?|attacks?)\b[:.]?\s*", re.I)
_DAMAGE_LABEL = re.compile(rf"[,;]?\s*\b(?:dmg|damage|dam|(?-i:D))\b[:.]?\s*({_DICE}|\d-\d+)", re.I)
_ATTACK = re.compile(
    r"(?:(?P<count>\d{1,2})\s?[x×]?(?:\s|$))?\s*(?P<name>[^\W\d][^()+]*?)?\s*"
    r"(?:\((?P<reach>[^()\d]+)\)\s*)?(?P<bonus>[+-]\d{1,2})?(?: to hit)?\s*"
    rf"(?:\((?P<damage>{_DICE}|\d{{1,2}}(?:-\d{{1,2}})?)(?P<note>[^()]*)\)?|(?P<bare>{_DICE}))?",
    re.I,
)
_PIECE = re.compile(r"(?:\([^()]*\)|(?!\s(?:or|and)\s)[^,;|])+")
_SENTENCE_END = re.compile(r"(?<!\bft)\.(?:\s+(?=[A-Z][a-z ])|$)|$")
_SHORT_ABILITIES = dict(zip(("s", "d", "c", "i", "w", "ch"), ABILITIES, strict=True))
_MAX_ATTACK_LENGTH = 120
_MAX_STAT_LINE_LENGTH = 600


def find_stat_lines(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end index of each stat line in `text`, without the creature's name."""
    if not _PREFILTER.search(text):
        return
    text, position = normalize_dashes(text), 0
    while first := _FIELD.search(text, position):
        start, end = _find_bounds(text, first, position)
        kinds = {match.lastgroup for match in _FIELD.finditer(text, start, end)}
        has_attack = bool(re.search(rf"[a-z] ?\({_DICE}", text[first.end() : end]))
        if kinds & _VITAL_FIELDS and len(kinds & _DEFINING_FIELDS) + has_attack > 1:
            yield start, end
            position = end
        else:
            position = first.end()


def remove_stat_lines(text: str) -> str:
    """Return `text` without its stat lines."""
    for start, end in reversed(list(find_stat_lines(text))):
        text = text[:start].rstrip(" :,;-–—") + text[end:]
    return text.strip()


@lru_cache(maxsize=1024)
def parse_stat_line(name: str, text: str) -> Creature:
    """Return the creature `name` with the statistics in `text`, keeping the rest as text."""
    text = normalize_dashes(text).strip()
    if text.startswith(("(", "[")):
        text = text[1:].removesuffix(")" if text[0] == "(" else "]")
    values: dict[str, list[str]] = {}
    unused_fields = []

    def extract_field(match: re.Match[str]) -> str:
        key = match.lastgroup or ""
        value = [group for group in match.groups() if group][-1].strip(" .")
        if _is_usable_field(key, value, values):
            values.setdefault(key, []).append(value)
        else:
            unused_fields.append(match[0].strip(" ."))
        return ","

    remainder = _DAMAGE_LABEL.sub(r" (\1)", _FIELD.sub(extract_field, text).replace("*", ""))
    fields = _convert_fields(values)
    if "hit_dice" in values and _STATED_HIT_POINTS.search(text):
        fields["hit_point_dice"] = ""
    features, unparsed = _parse_attacks(remainder, _get_attack_bonus(values.get("to_hit")))
    unparsed_text = ", ".join(unused_fields + unparsed)
    return Creature(name, features=tuple(features), unparsed_text=unparsed_text, **fields)


def parse_hit_points(text: str) -> tuple[int | None, str]:
    """Return the number and the dice in `text`, such as “16 (3d8+3)”, “16” or “3d8+3”."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", normalize_dashes(text))
    number, dice = re.match(r"\s*(\d{1,5})\b", text), re.search(_DICE, text)
    return (int(number[1]) or None) if number else None, normalize_dice(dice[0]) if dice else ""


def has_only_hit_points(text: str) -> bool:
    """Return whether `parse_hit_points` reads all of `text`."""
    match = _HIT_POINTS.fullmatch(normalize_dashes(text))
    number, dice = parse_hit_points(text)
    return bool(match and (dice if match["dice"] else number))


def convert_hit_dice(hit_dice: str) -> str:
    """Return the hit point dice of old-school `hit_dice`, such as “1d8+1” for “1+1”, or “”."""
    hit_dice = normalize_dashes(hit_dice).strip("* ")
    fractions = {"½": "1d4", "1/2": "1d4", "¼": "1d2", "1/4": "1d2"}
    return fractions.get(hit_dice) or normalize_dice(re.sub(r"^\d++(?!d)", r"\g<0>d8", hit_dice))


def _find_bounds(text: str, first: re.Match[str], position: int) -> tuple[int, int]:
    """Return the enclosing brackets of the field `first`, or else the rest of its sentence."""
    start = first.start() + first[0].startswith("(")
    limit = min(start + _MAX_STAT_LINE_LENGTH, len(text))
    opening = max(text.rfind("(", position, start), text.rfind("[", position, start))
    if opening >= 0 and not re.search(r"[)\]]", text[opening:start]):
        depth = 0
        for index in range(opening, limit):
            depth += (text[index] in "([") - (text[index] in ")]")
            if not depth:
                return opening, index + 1
        return opening, limit
    sentence_end = _SENTENCE_END.search(text, first.end(), limit)
    end = sentence_end.start() if sentence_end else limit
    for match in _FIELD.finditer(text, first.end(), end):
        if match.lastgroup == first.lastgroup != "ability":
            # The same field again belongs to the next creature.
            separators = (text.rfind(item, start, match.start()) for item in (";", ". ", " and "))
            return start, max(*separators, first.end())
    return start, end


def _is_usable_field(key: str, value: str, values: dict[str, list[str]]) -> bool:
    """Return whether the field `key` accepts `value`, given the `values` extracted before it."""
    if key in _REPEATABLE_FIELDS:
        return True
    if key == "challenge_rating" and not normalize_challenge_rating(value):
        return False
    earlier_values = values.get(key) or (values.get("hit_dice") if key == "level" else None)
    return not earlier_values or value == earlier_values[0]


def _convert_fields(values: dict[str, list[str]]) -> dict[str, Any]:
    first = {key: items[0] for key, items in values.items()}
    hit_points, dice = parse_hit_points(first.get("hit_points", ""))
    hit_dice = first.get("hit_dice") or first.get("level", "")
    rating = normalize_challenge_rating(first.get("challenge_rating", ""))
    scores, details = _convert_abilities(values.get("ability", []))
    if "armor" in first:
        details.insert(0, ("Armor", first["armor"]))
    for text in (*values.get("to_hit", ()), *values.get("detail", ())):
        label, value = re.split(r"(?<=\w)\b[\s:=.*]*|(?<=AB)", text, maxsplit=1)
        details.append((label, value))
    return {
        "armor_class": first.get("armor_class", ""),
        "hit_points": hit_points,
        "hit_point_dice": dice or convert_hit_dice(hit_dice),
        "hit_dice": hit_dice,
        "initiative_modifier": int(
            first.get("initiative", compute_ability_modifier(scores.get("dex", 10)))
        ),
        "speed": first.get("speed", ""),
        "ability_scores": scores,
        "details": tuple(details),
        "morale": int(first["morale"]) if "morale" in first else None,
        "challenge_rating": rating,
        "xp": int(first["xp"].replace(",", "")) if "xp" in first else XP_BY_CR.get(rating, 0),
    }


def _convert_abilities(texts: list[str]) -> tuple[dict[str, int], list[tuple[str, str]]]:
    """Return the scores in `texts`, or details if they are of a game with other abilities."""
    pairs = [(re.findall("[A-Za-z]+", text)[0], re.findall(r"[+-]?\d+", text)[0]) for text in texts]
    if any(name.lower() == "wil" for name, _ in pairs):
        return {}, [("Abilities", ", ".join(f"{name.upper()} {value}" for name, value in pairs))]
    scores = {
        _SHORT_ABILITIES.get(name.lower(), name.lower()): (
            int(value) if value.isdecimal() else 10 + 2 * int(value)
        )
        for name, value in pairs
    }
    return scores, []


def _get_attack_bonus(texts: list[str] | None) -> int | None:
    if not texts:
        return None
    number = re.findall(r"[+-]?\d+", texts[0].lower().replace("thac0", ""))[-1]
    return 19 - int(number) if number.isdecimal() and "[" not in texts[0] else int(number)


def _parse_attacks(text: str, default_bonus: int | None) -> tuple[list[Feature], list[str]]:
    """Return the attacks in `text`, and the pieces of `text` that are not attacks."""
    features, unparsed = [], []
    for raw_piece in _PIECE.findall(text):
        piece = re.sub(r"^(?:or|and)\s", "", raw_piece.strip(" .:-_"))
        label = _ATTACK_LABEL.match(piece)
        body = piece[label.end() :] if label else piece
        match = _ATTACK.fullmatch(body) if len(body) <= _MAX_ATTACK_LENGTH else None
        if match and body and (label or match["damage"] or match["bare"] or match["bonus"]):
            features.append(_build_attack(match, default_bonus))
        elif re.search(r"\w", piece):
            unparsed.append(piece)
    return features, unparsed


def _build_attack(match: re.Match[str], default_bonus: int | None) -> Feature:
    name = (match["name"] or "attack").strip()
    name = name[:1].upper() + name[1:]
    if match["count"] and int(match["count"]) > 1:
        name += f" ×{match['count']}"
    damage = match["damage"] or match["bare"] or ""
    if bounds := re.fullmatch(r"(\d+)-(\d+)", damage):
        damage = convert_range(int(bounds[1]), int(bounds[2]))
    notes = (match["reach"], (match["note"] or "").strip(" ,;"))
    return Feature(
        name,
        ", ".join(filter(None, notes)),
        attack_bonus=int(match["bonus"]) if match["bonus"] else default_bonus,
        damage=normalize_damage(damage),
    )
