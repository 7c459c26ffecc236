"""Converts 5e-database's records of SRD 5.1."""

from collections.abc import Iterator
from fractions import Fraction

from encounters_app.domain.attacks import build_feature, normalize_dice
from encounters_app.domain.creatures import Creature, Feature, Section, compute_ability_modifier
from encounters_app.domain.difficulty import XP_BY_CR
from encounters_app.importers.srd.records_2024 import DETAIL_LABELS, Record, format_distances

_ABILITY_KEYS = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_SECTIONS = {
    "special_abilities": Section.TRAITS,
    "actions": Section.ACTIONS,
    "reactions": Section.REACTIONS,
    "legendary_actions": Section.LEGENDARY_ACTIONS,
}
_NAMES = {
    "Deep Gnome (Svirfneblin)": ["Deep Gnome", "Svirfneblin"],
    "Giant Rat (Diseased)": ["Diseased Giant Rat"],
    "Succubus/Incubus": ["Succubus", "Incubus"],
}
# A shapechanger has a record for each form. The plain name refers to one of these.
_MAIN_FORMS = ("Hybrid Form", "Vampire Form")


def summarize_record(record: Record) -> tuple[list[str], str, str]:
    """Return the names, the type and the challenge rating of the creature in `record`."""
    name, _, form = record["name"].partition(", ")
    if form and form not in _MAIN_FORMS:
        name = f"{name} ({form.lower()})"
    creature_type = "beast" if record["type"].startswith("swarm") else record["type"]
    return _NAMES.get(name, [name]), creature_type, str(Fraction(record["challenge_rating"]))


def convert_record(record: Record, name: str) -> Creature:
    """Return the stat block in `record`, under `name`."""
    _, creature_type, rating = summarize_record(record)
    saving_throws, skills = {}, []
    for item in record["proficiencies"]:
        kind, _, subject = item["proficiency"]["name"].partition(": ")
        if kind == "Skill":
            skills.append(f"{subject} {item['value']:+}")
        else:
            saving_throws[subject.lower()] = item["value"]
    details = {"Skills": ", ".join(skills)}
    for key, label in DETAIL_LABELS.items():
        details[label] = ", ".join(
            item if isinstance(item, str) else item["name"] for item in record[key]
        )
    details["Languages"] = record["languages"]
    return Creature(
        name=name,
        size=record["size"],
        creature_type=creature_type,
        armor_class=_format_armor_class(record["armor_class"]),
        hit_points=record["hit_points"],
        hit_point_dice=normalize_dice(record["hit_points_roll"]),
        initiative_modifier=compute_ability_modifier(record["dexterity"]),
        speed=format_distances(record["speed"]),
        senses=format_distances(record["senses"]),
        ability_scores={key[:3]: record[key] for key in _ABILITY_KEYS},
        saving_throws=saving_throws,
        details=tuple((label, text) for label, text in details.items() if text),
        features=tuple(_convert_features(record)),
        challenge_rating=rating,
        # Several records have the XP of another challenge rating.
        xp=record["xp"] if rating == "0" else XP_BY_CR[rating],
    )


def _format_armor_class(items: list[Record]) -> str:
    text = str(items[0]["value"])
    for item in items[1:]:
        cause = item.get("condition") or item.get("spell") or item.get("armor", [{}])[0]
        text += f" ({item['value']}: {cause.get('name', item['type']).lower()})"
    return text


def _convert_features(record: Record) -> Iterator[Feature]:
    for key, section in _SECTIONS.items():
        for item in record.get(key, ()):
            yield build_feature(item["name"] + _format_usage(item), item["desc"], section)


def _format_usage(item: Record) -> str:
    match item.get("usage"):
        case {"min_value": 6}:
            return " (Recharge 6)"
        case {"min_value": minimum}:
            return f" (Recharge {minimum}-6)"
        case {"times": count}:
            return f" ({count}/Day)"
        case {"rest_types": _}:
            return " (once between rests)"
    return ""
