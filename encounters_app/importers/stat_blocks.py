"""Reads a pasted stat line, or a fifth-edition stat block in the 2014 or 2024 layout."""

import re
from copy import replace
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.attacks import normalize_dashes
from encounters_app.domain.creatures import (
    ABILITIES,
    Creature,
    Feature,
    Section,
    compute_ability_modifier,
)
from encounters_app.domain.difficulty import XP_BY_CR, normalize_challenge_rating
from encounters_app.domain.stat_lines import (
    find_stat_lines,
    has_only_hit_points,
    parse_hit_points,
    parse_stat_line,
)
from encounters_app.importers.features import is_feature_start, parse_features

MAX_STAT_BLOCK_LENGTH = 20_000
_SIZES = "tiny|small|medium|large|huge|gargantuan"
_SIZE_AND_TYPE = re.compile(rf"((?:{_SIZES})(?: or (?:{_SIZES}))?) ([^,(]+)", re.I)
_LABEL = re.compile(
    r"(armou?r class|ac|initiative|hit points|hp|speed|saving throws|saves|skills|senses|languages?"
    r"|(?:damage |condition )?(?:vulnerabilit(?:y|ies)|resistances?|immunit(?:y|ies))|gear|morale"
    r"|challenge(?: rating)?|cr|proficiency bonus)\b(?!\.)[: ]*(.*)",
    re.I,
)
_INLINE_LABEL = re.compile(
    r" (?=(?:Initiative|Hit Points|HP|Proficiency Bonus):? [+\d−-]|Speed:? (?:[A-Za-z]+ )?\d)"
)
_ABILITY_NAME = r"s ?tr|d ?ex|c ?on|i ?nt|w ?is|c ?ha"
_ABILITY_LINE = re.compile(rf"(?:(?:{_ABILITY_NAME}|mod|save|score|ability)\b|[\d\s()+:-])++", re.I)
_NAMED_SCORE = re.compile(
    rf"(?:{_ABILITY_NAME}):? (\d{{1,2}})(?: \(?([+-]\d{{1,2}})\)?(?: ([+-]\d{{1,2}}))?)?", re.I
)
_SAVING_THROW = re.compile(rf"\b({'|'.join(ABILITIES)})[a-z]*+:? ?([+-]) ?(\d{{1,2}})\b")
_XP = r"(\d{1,3},\d{3}|\d{1,6})"
_STATED_XP = re.compile(rf"\({_XP} ?XP|\(XP {_XP}(?![ .]?\d)", re.I)
_SECTIONS = {section.label.lower(): section for section in Section}
_OTHER_HEADINGS = ("lair actions", "mythic actions", "regional effects", "description")


class PastedCreature(NamedTuple):
    """`warnings` names each part that is missing, or that is kept in `unparsed_text`."""

    creature: Creature
    warnings: list[str]


def read_creature(text: str) -> PastedCreature:
    """Return the creature in `text`, whose name is empty if `text` has none.

    Raises:
        InputError: `text` is blank or too long.
    """
    if len(text) > MAX_STAT_BLOCK_LENGTH:
        raise InputError(f"A stat block can have {MAX_STAT_BLOCK_LENGTH:,} characters at most.")
    # Markdown's emphasis, headings, quotes, bullets and table bars carry no information.
    lines = [
        normalize_line(re.sub(r"^[\s>]*[-•]\s|[*_#>|]", " ", line)) for line in text.splitlines()
    ]
    lines = [re.sub(r" (?=[.,:](?: |$))", "", line) for line in lines if re.search(r"\w", line)]
    if not lines:
        raise InputError("Paste a stat line or a stat block.")
    has_stat_line = any(len(_split_labels(line)) == 1 and _is_stat_line(line) for line in lines[:4])
    has_hit_dice = any(re.match(r"hit dice\b|hd\b", line, re.I) for line in lines)
    result = _read_stat_line(lines) if has_stat_line or has_hit_dice else None
    creature, warnings = result or _BlockReader().read_lines(lines)
    if not creature.hit_point_text:
        warnings.append("No hit points were found, so damage to this creature counts upward.")
    return PastedCreature(creature, warnings)


def parse_saving_throws(text: str) -> dict[str, int]:
    """Return the modifiers in `text`, such as “Dex +4, Wis +2”, keyed by ability.

    The result is empty unless every number in `text` is the modifier of one ability.
    """
    pairs = _SAVING_THROW.findall(normalize_dashes(text).lower())
    saves = {key: int(sign + digits) for key, sign, digits in pairs}
    return saves if len(saves) == len(re.findall(r"\d+", text)) else {}


def _is_stat_line(line: str) -> bool:
    return any(find_stat_lines(line)) and not is_feature_start(line)


def _split_labels(line: str) -> list[str]:
    """Split “AC 15 Initiative +2 (12)”, but not a stat line, whose fields have commas between."""
    is_joined = _LABEL.match(line) and not re.search(r", [A-Z]{2}", line)
    return _INLINE_LABEL.split(line) if is_joined else [line]


def _describe_unparsed(part: str, text: str) -> str:
    return f"Could not read {part}, so it is kept as text: “{text[:80]}”."


def _read_stat_line(lines: list[str]) -> PastedCreature | None:
    first = next(
        (i for i, line in enumerate(lines) if _LABEL.match(line) or _is_stat_line(line)), 0
    )
    stop = next((i for i in range(first + 1, len(lines)) if is_feature_start(lines[i])), len(lines))
    text = ", ".join(line.rstrip(",") for line in lines[first:stop])
    if not (span := next(find_stat_lines(text), None)):
        return None
    names = [*lines[:first], text[: span[0]].strip(" :;,.-–—")]
    name = names[0].title() if names[0].isupper() else names[0]
    creature = parse_stat_line(name, text[span[0] : span[1]])
    traits, _ = parse_features(lines[stop:], Section.TRAITS)
    unparsed = [
        item for item in (*names[1:], creature.unparsed_text, text[span[1] :]) if item.strip(". ")
    ]
    creature = replace(
        creature, features=(*traits, *creature.features), unparsed_text="\n".join(unparsed)
    )
    return PastedCreature(creature, [_describe_unparsed("one part", item) for item in unparsed])


@dataclass
class _BlockReader:
    fields: dict[str, Any] = field(default_factory=dict)
    details: list[tuple[str, str]] = field(default_factory=list)
    features: list[Feature] = field(default_factory=list)
    unparsed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def read_lines(self, lines: list[str]) -> PastedCreature:
        name = (
            ""
            if _LABEL.match(lines[0]) or (_SIZE_AND_TYPE.match(lines[0]) and "," in lines[0])
            else lines.pop(0)
        )
        header_length = next((i for i, line in enumerate(lines) if _ends_header(line)), len(lines))
        self._read_header(lines[:header_length])
        self._read_sections(lines[header_length:])
        scores = self.fields.get("ability_scores", {})
        self.fields.setdefault(
            "initiative_modifier", compute_ability_modifier(scores.get("dex", 10))
        )
        creature = Creature(
            name.title() if name.isupper() else name,
            details=tuple(self.details),
            features=tuple(self.features),
            unparsed_text="\n".join(self.unparsed),
            **self.fields,
        )
        return PastedCreature(creature, self.warnings)

    def _keep_text(self, part: str, text: str) -> None:
        self.unparsed.append(text)
        self.warnings.append(_describe_unparsed(part, text))

    def _read_header(self, lines: list[str]) -> None:
        labelled: list[list[str]] = []
        ability_lines: list[str] = []
        other_lines = []
        for line in (part for joined in lines for part in _split_labels(joined)):
            last_text = labelled[-1][1] if labelled else "none"
            if label := _LABEL.match(line):
                labelled.append([label[1], label[2]])
            elif (
                last_text
                and _ABILITY_LINE.fullmatch(normalize_dashes(line))
                and (ability_lines or not line.isdecimal())
                and not last_text.endswith("Perception")
            ):
                ability_lines.append(normalize_dashes(line))
            elif not labelled and (size := _SIZE_AND_TYPE.match(line)):
                self.fields |= {"size": size[1], "creature_type": size[2].strip().lower()}
            elif labelled and (
                not last_text
                or last_text[-1] in ",;"
                or not line[0].isupper()
                or line.startswith("Perception")
            ):
                labelled[-1][1] = f"{last_text} {line}".strip()
            else:
                other_lines.append(line)
        if ability_lines:
            self._read_abilities(" ".join(ability_lines))
        for label_text, text in labelled:
            if not self._read_field(label_text.lower(), normalize_dashes(text)):
                self._keep_text(f"the {label_text}", f"{label_text} {text}")
        if other_lines:
            self._keep_text("the text above the traits", "\n".join(other_lines))

    def _read_field(self, label: str, text: str) -> bool:
        """Store the field `label`, and return whether all of `text` was read."""
        number = re.match(r"[+-]?\d{1,3}\b", text)
        match label:
            case "ac" | "armor class" | "armour class":
                if number:
                    self.fields["armor_class"] = text
                return bool(number)
            case "initiative" | "morale":
                if number:
                    self.fields[label.replace("initiative", "initiative_modifier")] = int(number[0])
                return bool(number) and not any(map(str.isalpha, text))
            case "hp" | "hit points":
                hit_points, dice = parse_hit_points(text)
                self.fields |= {"hit_points": hit_points, "hit_point_dice": dice}
                return has_only_hit_points(text)
            case "cr" | "challenge" | "challenge rating":
                rating = normalize_challenge_rating(re.split(r"[ (]", text)[0])
                xp = XP_BY_CR.get(rating, 0)
                if stated := _STATED_XP.search(text):
                    xp = int((stated[1] or stated[2]).replace(",", ""))
                self.fields |= {"challenge_rating": rating, "xp": xp}
                return bool(rating)
            case "saves" | "saving throws":
                self.fields["saving_throws"] = parse_saving_throws(text)
                return bool(self.fields["saving_throws"])
            case "speed" | "senses":
                self.fields[label] = text
            case _:
                self.details.append((label.capitalize(), text))
        return True

    def _read_abilities(self, text: str) -> None:
        named = _NAMED_SCORE.findall(text)
        scores = [item[0] for item in named]
        if len(named) == len(ABILITIES):
            pairs = zip(ABILITIES, named, strict=True)
            saves = {key: int(save) for key, (_, mod, save) in pairs if save and save != mod}
            self.fields["saving_throws"] = saves
        else:
            scores = re.findall(r"(?<![\d+(-])\d{1,2}\b", text)
        if len(scores) == len(ABILITIES):
            self.fields["ability_scores"] = dict(zip(ABILITIES, map(int, scores), strict=True))
        else:
            self._keep_text("the ability scores", text)

    def _read_sections(self, lines: list[str]) -> None:
        groups: list[tuple[str, list[str]]] = [("traits", [])]
        for line in lines:
            if line.lower() in (*_SECTIONS, *_OTHER_HEADINGS):
                groups.append((line.lower(), []))
            else:
                groups[-1][1].append(line)
        for heading, section_lines in groups:
            if heading not in _SECTIONS:
                self._keep_text(f"the {heading}", "\n".join([heading.title(), *section_lines]))
                continue
            section = _SECTIONS[heading]
            features, introduction = parse_features(section_lines, section)
            if introduction and section is Section.LEGENDARY_ACTIONS:
                self.features.append(Feature("Uses", " ".join(introduction), section))
            elif introduction:
                self._keep_text(f"the start of the {heading}", "\n".join(introduction))
            self.features += features


def _ends_header(line: str) -> bool:
    if line.lower() in _SECTIONS:
        return True
    is_field = _LABEL.match(line) and not re.match(r"[A-Za-z ]+(?: \([^()]*\))?\. ", line)
    return not is_field and is_feature_start(line) and not re.match(r"\w+ \d+ ft\.", line)
