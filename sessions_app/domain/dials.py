"""The dials of a crawl, and the check rules and game presets that they select."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any

from encounters_app.common.errors import InputError
from encounters_app.common.structs import StoredStruct
from encounters_app.common.text import DASHES, collapse_whitespace
from encounters_app.domain.dice import parse_dice, parse_table_die
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.tables import Row, Table, format_range
from sessions_app.domain.presets import LIGHT_DURATIONS


class Mode(StrEnum):
    WANDERING = "wandering"
    TICKING = "ticking"
    HAUNTED = "haunted"


MODE_LABELS = {
    Mode.WANDERING: "Wandering monsters",
    Mode.TICKING: "Ticking clock",
    Mode.HAUNTED: "Haunted house",
}
# Keyed by the check interval in stretches.
FREQUENCIES = {1: "Constant", 3: "Medium", 6: "Hourly"}
# Keyed by the lowest face of a d6 that hits.
LIKELIHOODS = {6: "Unlikely", 5: "Possible", 4: "Inevitable"}
DIFFICULTIES = {rating: rating.label for rating in Rating}
DIAL_LABELS: dict[str, Mapping[Any, str]] = {
    "frequency": FREQUENCIES,
    "likelihood": LIKELIHOODS,
    "difficulty": DIFFICULTIES,
}
EXTRA_ROLL_LABELS = {"reaction": "Reaction", "distance": "Distance", "surprise": "Surprise"}


class CheckRule(StoredStruct, frozen=True):
    """Roll `die` every `interval` stretches, and hit on `hits`. With no `die`, every check hits."""

    interval: int
    die: str = ""
    hits: str = ""

    @property
    def hit_faces(self) -> frozenset[int]:
        return parse_faces(self.die, self.hits)

    @property
    def hit_probability(self) -> Fraction:
        if not self.die:
            return Fraction(1)
        counts = parse_table_die(self.die).outcome_counts
        return Fraction(sum(counts[face] for face in self.hit_faces), sum(counts.values()))

    def __str__(self) -> str:
        period = "every stretch" if self.interval == 1 else f"every {self.interval} stretches"
        return f"{self.die} {period}, hits on {self.hits}" if self.die else f"a roll {period}"


@dataclass(frozen=True)
class Preset:
    """The rules of one game system. With no `check_rule`, the other dials determine it."""

    label: str
    check_rule: CheckRule | None = None
    lantern_duration: int = LIGHT_DURATIONS["Lantern"]
    # The party should rest for one stretch in this many; 0 if the game has no such rule.
    rest_interval: int = 0
    extra_rolls: tuple[str, ...] = ()
    paranormal_table: Table | None = None


HAZARD_TABLE = Table(
    "Hazard die",
    parse_dice("d6"),
    (
        Row(1, 1, "Something comes", chance=6),
        Row(2, 2, "Fatigue sets in", chance=0),
        Row(3, 3, "A light falters", chance=0),
        Row(4, 4, "The surroundings change", chance=0),
        Row(5, 5, "A sign of what lives here", chance=0),
        Row(6, 6, "All is quiet", chance=0, is_quiet=True),
    ),
)
PRESETS = {
    "stretches": Preset("Stretches (the dials)"),
    "old_school": Preset(
        "Old-school (B/X)",
        CheckRule(2, "d6", "1"),
        lantern_duration=24,
        rest_interval=6,
        extra_rolls=tuple(EXTRA_ROLL_LABELS),
    ),
    "fifth": Preset("Fifth edition d20", CheckRule(6, "d20", "18–20")),
    "shadowdark": Preset("Shadowdark, unsafe", CheckRule(3, "d6", "1")),
    "shadowdark_risky": Preset("Shadowdark, risky", CheckRule(2, "d6", "1")),
    "shadowdark_deadly": Preset("Shadowdark, deadly", CheckRule(1, "d6", "1")),
    "hazard": Preset("Hazard die", CheckRule(1), paranormal_table=HAZARD_TABLE),
    "custom": Preset("Custom"),
}


class Dials(StoredStruct, frozen=True):
    """The settings of a crawl. Each field's name is also its JSON key and its form field's name."""

    mode: Mode = Mode.WANDERING
    preset: str = "stretches"
    frequency: int = 3
    likelihood: int = 5
    difficulty: Rating = Rating.CHALLENGING
    custom_interval: int = 2
    custom_die: str = "d6"
    custom_hits: str = "6"
    # The default chance in 6 that an encounter follows paranormal activity.
    haunt_chance: int = 2
    reaction: bool = False
    distance: bool = False
    surprise: bool = False
    has_alert: bool = False

    @property
    def active_preset(self) -> Preset:
        return PRESETS[self.preset]

    @property
    def check_rule(self) -> CheckRule:
        if self.preset == "custom":
            return CheckRule(self.custom_interval, self.custom_die, self.custom_hits)
        hits = format_range(self.likelihood, 6)
        return self.active_preset.check_rule or CheckRule(self.frequency, "d6", hits)

    @property
    def is_paranormal(self) -> bool:
        """Whether a hit rolls paranormal activity rather than an encounter."""
        return self.mode is Mode.HAUNTED or self.active_preset.paranormal_table is not None


@lru_cache(maxsize=128)
def parse_faces(die: str, text: str) -> frozenset[int]:
    """Return the totals of `die` listed in `text`, such as “1”, “18-20”, “18+” or “1, 5-6”.

    Raises:
        InputError: `text` is not such a list, or `die` is invalid or cannot roll a listed total.
    """
    totals = parse_table_die(die).outcome_counts
    faces: set[int] = set()
    normalized = re.sub(rf" ?(?:[{DASHES}]|\bto\b) ?", "-", collapse_whitespace(text.lower()))
    for token in dict.fromkeys(re.sub(r"[,;]|\b(?:or|and)\b", " ", normalized).split() or [""]):
        if not (match := re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6})|(\+))?", token)):
            raise InputError(f"“{text[:40]}” is not a list of faces. Try 1, or 18-20, or 1, 5-6.")
        bounds = sorted((int(match[1]), max(totals) if match[3] else int(match[2] or match[1])))
        if invalid_bounds := [bound for bound in bounds if bound not in totals]:
            raise InputError(f"{die} cannot show {invalid_bounds[0]}.")
        faces.update(total for total in totals if bounds[0] <= total <= bounds[1])
    return frozenset(faces)
