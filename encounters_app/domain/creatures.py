"""A creature's stat block, and a group of creatures in an encounter."""

from enum import StrEnum
from random import Random

from msgspec import field

from encounters_app.common.structs import StoredStruct
from encounters_app.domain.creature_names import format_singular_name
from encounters_app.domain.dice import parse_dice
from encounters_app.domain.game_systems import HitPointMode

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")


def compute_ability_modifier(score: int) -> int:
    """Return the modifier of the ability `score`."""
    return (score - 10) // 2


class Section(StrEnum):
    TRAITS = "traits"
    ACTIONS = "actions"
    BONUS_ACTIONS = "bonus_actions"
    REACTIONS = "reactions"
    LEGENDARY_ACTIONS = "legendary_actions"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()


class Feature(StoredStruct, frozen=True, omit_defaults=True):
    """A trait or an action. `damage` is dice notation, a plain number or empty."""

    name: str
    text: str = ""
    section: Section = Section.ACTIONS
    attack_bonus: int | None = None
    damage: str = ""

    @property
    def is_rollable(self) -> bool:
        return self.attack_bonus is not None or bool(self.damage)

    @property
    def roll_label(self) -> str:
        """The rolls, such as “+3 to hit, 1d6+1”."""
        if self.attack_bonus is None:
            return self.damage
        return ", ".join(filter(None, [f"{self.attack_bonus:+} to hit", self.damage]))


class Creature(StoredStruct, frozen=True, omit_defaults=True):
    """A stat block. Only `name` is required, and `hit_point_dice` is valid dice if set."""

    name: str
    size: str = ""
    creature_type: str = ""
    # As written, because old-school games give two values: “6 [13]”.
    armor_class: str = ""
    hit_points: int | None = None
    hit_point_dice: str = ""
    initiative_modifier: int = 0
    speed: str = ""
    senses: str = ""
    # Both are keyed by items of `ABILITIES`.
    ability_scores: dict[str, int] = field(default_factory=dict)
    saving_throws: dict[str, int] = field(default_factory=dict)
    # Pairs of a label and a text, such as skills, immunities and languages.
    details: tuple[tuple[str, str], ...] = ()
    features: tuple[Feature, ...] = ()
    morale: int | None = None
    challenge_rating: str = ""
    hit_dice: str = ""
    xp: int = 0
    unparsed_text: str = ""

    @property
    def summary(self) -> str:
        """The subtitle, such as “Medium undead · CR 1/2 · 100 XP”."""
        parts = [
            f"{self.size} {self.creature_type}".strip().capitalize(),
            self.challenge_rating and f"CR {self.challenge_rating}",
            self.hit_dice and f"HD {self.hit_dice}",
            f"{self.xp:,} XP" if self.xp else "",
        ]
        return " · ".join(filter(None, parts))

    @property
    def hit_point_text(self) -> str:
        """The hit points, such as “16 (3d8+3)”, “16” or “3d8+3”."""
        if self.hit_points and self.hit_point_dice:
            return f"{self.hit_points} ({self.hit_point_dice})"
        return str(self.hit_points or self.hit_point_dice)

    @property
    def saving_throw_text(self) -> str:
        saves = self.saving_throws
        return ", ".join(f"{key.title()} {saves[key]:+}" for key in ABILITIES if key in saves)

    @property
    def ordered_scores(self) -> list[tuple[str, int]]:
        """The items of `ability_scores` in the usual order, which PostgreSQL's JSON loses."""
        return [(key, self.ability_scores[key]) for key in ABILITIES if key in self.ability_scores]

    @property
    def all_details(self) -> list[tuple[str, str]]:
        """`details`, with the saving throws and the senses."""
        details = [("Saves", self.saving_throw_text), *self.details, ("Senses", self.senses)]
        return [(label, text) for label, text in details if text]

    def get_ability_modifier(self, ability: str) -> int:
        """Return the modifier of `ability`, an item of `ABILITIES`, or 0 if it has no score."""
        return compute_ability_modifier(self.ability_scores.get(ability, 10))

    def get_save_modifier(self, ability: str) -> int:
        """Return the modifier of a saving throw with `ability`, an item of `ABILITIES`."""
        return self.saving_throws.get(ability, self.get_ability_modifier(ability))

    def get_hit_points(self, mode: HitPointMode, rng: Random) -> int | None:
        """Return one individual's hit points under `mode`, or None if the stat block has none.

        `rng` rolls the dice for `ROLLED`, and for `AS_WRITTEN` when no number is written.
        """
        if not self.hit_point_dice or (self.hit_points and mode is not HitPointMode.ROLLED):
            return self.hit_points
        dice = parse_dice(self.hit_point_dice)
        if mode is HitPointMode.AVERAGE:
            return max((dice.minimum + dice.maximum) // 2, 1)
        return max(dice.roll(rng).total, 1)


class CreatureGroup(StoredStruct, frozen=True, omit_defaults=True):
    """`count` creatures that a text calls `name`, with a reference to their stat block.

    The reference is `stat_line` if the text has one, and otherwise `creature_name`, which is empty
    for an unknown creature. `Bestiary.get_creature` resolves it.
    """

    name: str
    count: int = 1
    creature_name: str = ""
    stat_line: str = ""

    @property
    def label(self) -> str:
        """The name of one member of the group."""
        return self.creature_name or format_singular_name(self.name)
