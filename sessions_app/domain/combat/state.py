"""The stored state of a fight's combatants. Its keys are short, because every move stores it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from msgspec import field

from encounters_app.common.errors import InputError
from encounters_app.common.structs import StoredStruct
from encounters_app.domain.creatures import CreatureGroup
from encounters_app.domain.game_systems import InitiativeMode

MAX_COMBATANTS = 100


class SharedTurn(StrEnum):
    """The values of `Combat.turn` that are not a combatant's key."""

    # Nobody has a turn, so only rounds are counted.
    ROUND = ""
    PARTY = "party"
    FOES = "foes"
    BOTH_SIDES = "both"


class CharacterStatistics(NamedTuple):
    """The optional numbers of a character that a fight copies."""

    armor_class: int | None = None
    max_hit_points: int | None = None
    initiative_modifier: int | None = None


class CharacterHealth(StoredStruct, frozen=True, omit_defaults=True):
    """The hit points that a character has lost, and its temporary ones. They outlast a fight."""

    character_id: int
    damage: int = 0
    temporary_hit_points: int = field(default=0, name="temp")


class FoeGroup(StoredStruct, frozen=True, omit_defaults=True):
    """What like creatures that joined together have in common. `xp` is that of one creature."""

    number: int
    label: str
    # The key of the copied stat block; empty for an unknown creature.
    stat_block_key: str = field(default="", name="stats")
    armor_class: str = field(default="", name="ac")
    xp: int = 0
    # The check that brought the group, if one did.
    check_ordinal: int | None = field(default=None, name="check")
    # The area whose text names the group, if it came from there.
    area_id: int | None = None


class Combatant(StoredStruct, frozen=True, omit_defaults=True):
    """A character, a creature, or `head_count` creatures that share their hit points.

    `key` is `<revision>.<index>`, which no other combatant of the crawl has, even after an undo.
    """

    key: str
    name: str
    initiative: int = field(default=0, name="init")
    # None if hit points are not tracked. A foe's `damage` then has no upper limit.
    max_hit_points: int | None = field(default=None, name="max")
    damage: int = field(default=0, name="lost")
    temporary_hit_points: int = field(default=0, name="temp")
    # Exactly one of these two is set.
    group_number: int | None = field(default=None, name="group")
    character_id: int | None = None
    # Set only on a character.
    armor_class: int | None = field(default=None, name="ac")
    head_count: int = field(default=1, name="heads")
    # Set only on a combatant without `max_hit_points`.
    is_marked_down: bool = field(default=False, name="down")
    has_fled: bool = field(default=False, name="fled")

    @property
    def subject(self) -> str:
        return f"combatant:{self.key}"

    @property
    def is_foe(self) -> bool:
        return self.character_id is None

    @property
    def hit_points(self) -> int | None:
        return None if self.max_hit_points is None else self.max_hit_points - self.damage

    @property
    def is_down(self) -> bool:
        return self.is_marked_down or self.damage == self.max_hit_points

    @property
    def takes_turns(self) -> bool:
        """A character who is down keeps its turn. A defeated foe does not."""
        return not (self.has_fled or (self.is_foe and self.is_down))

    @property
    def defeated_count(self) -> int:
        """How many of `head_count` are down."""
        if self.is_down:
            return self.head_count
        return self.damage * self.head_count // self.max_hit_points if self.max_hit_points else 0

    @property
    def standing_count(self) -> int:
        return self.head_count - self.defeated_count

    @property
    def health_label(self) -> str:
        """The one word that players may see in place of the hit points."""
        if self.is_down:
            return "Down"
        if self.max_hit_points and self.damage * 2 >= self.max_hit_points:
            return "Bloodied"
        return "Hurt" if self.damage else "Unhurt"


class Condition(StoredStruct, frozen=True, omit_defaults=True):
    """A condition of the combatant `bearer_key`, or of the whole fight if that is empty.

    It ends when `turn` has started `remaining_round_count` more times, or never if that is None.
    """

    name: str
    bearer_key: str = field(default="", name="on")
    remaining_round_count: int | None = field(default=None, name="left")
    turn: str = ""
    is_public: bool = field(default=True, name="shown")


class Combat(StoredStruct, frozen=True, omit_defaults=True):
    """`combatants` are in initiative order. `turn` is the key of one, or a `SharedTurn`."""

    initiative_mode: InitiativeMode = field(name="mode")
    area_id: int | None = None
    combatants: tuple[Combatant, ...] = ()
    groups: tuple[FoeGroup, ...] = ()
    conditions: tuple[Condition, ...] = ()
    turn: str = ""
    # False until the first turn ends. Until then, a new order also decides who starts.
    has_started: bool = field(default=False, name="started")
    # This round's totals under `InitiativeMode.BY_SIDE`.
    party_initiative: int = field(default=0, name="party_init")
    foe_initiative: int = field(default=0, name="foe_init")
    # The last `MoraleTrigger` that the GM rolled or dismissed.
    settled_morale_trigger: int = field(default=0, name="morale")

    @property
    def foes(self) -> list[Combatant]:
        return [combatant for combatant in self.combatants if combatant.is_foe]

    @property
    def characters(self) -> list[Combatant]:
        return [combatant for combatant in self.combatants if not combatant.is_foe]

    @property
    def groups_by_number(self) -> dict[int | None, FoeGroup]:
        return {group.number: group for group in self.groups}

    def has_turn(self, combatant: Combatant) -> bool:
        """Return whether `combatant` acts in the current turn, alone or with its side."""
        if self.initiative_mode is not InitiativeMode.BY_SIDE:
            return self.turn == combatant.key
        side = SharedTurn.FOES if combatant.is_foe else SharedTurn.PARTY
        return self.turn in (side, SharedTurn.BOTH_SIDES) and combatant.takes_turns

    def get_combatants(self, keys: Iterable[str]) -> list[Combatant]:
        """Return the combatants with `keys` in initiative order, or raise `InputError`."""
        if not (key_set := set(keys)):
            raise InputError("Select a combatant first.")
        combatants = [combatant for combatant in self.combatants if combatant.key in key_set]
        if len(combatants) < len(key_set):
            raise InputError("A selected combatant is no longer in the fight. Select again.")
        return combatants


class AreaDefeat(StoredStruct, frozen=True):
    """`count` creatures called `label`, from the text of the area `area_id`, were defeated."""

    area_id: int
    label: str
    count: int


class FightOutcome(StoredStruct, frozen=True, omit_defaults=True):
    """How the latest fight, in `area_id`, ended. `xp` is that of the `defeated` creatures."""

    defeated: tuple[CreatureGroup, ...] = ()
    fled: tuple[CreatureGroup, ...] = ()
    xp: int = 0
    area_id: int | None = None
    area_defeats: tuple[AreaDefeat, ...] = ()

    @property
    def summary(self) -> str:
        """Such as “Defeated: 2 × Goblin, Wolf. Fled: Goblin. 150 XP.”"""
        sentences = [
            f"{title}: {format_groups(groups)}."
            for title, groups in (("Defeated", self.defeated), ("Fled", self.fled))
            if groups
        ]
        return " ".join([*sentences, f"{self.xp:,} XP."] if self.xp else sentences)


def format_groups(groups: Iterable[CreatureGroup]) -> str:
    """Return the names and counts of `groups`, such as “2 × Goblin, Wolf”."""
    return ", ".join(
        f"{group.count} × {group.name}" if group.count > 1 else group.name for group in groups
    )


def format_names(combatants: Iterable[Combatant]) -> str:
    """Return the names of `combatants`, separated by commas."""
    return ", ".join(combatant.name for combatant in combatants)
