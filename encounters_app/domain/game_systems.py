"""Game systems: the bestiary and the combat defaults that a campaign uses."""

from dataclasses import dataclass
from enum import StrEnum


class Edition(StrEnum):
    """A System Reference Document. The value is its version."""

    SRD_2024 = "5.2.1"
    SRD_2014 = "5.1"


class BestiaryMode(StrEnum):
    SRD_2024 = "srd_2024"
    SRD_2014 = "srd_2014"
    NONE = "none"

    @property
    def editions(self) -> tuple[Edition, ...]:
        """The documents in which a name is looked up, in order."""
        if self is BestiaryMode.NONE:
            return ()
        return tuple(Edition if self is BestiaryMode.SRD_2024 else reversed(Edition))


class InitiativeMode(StrEnum):
    INDIVIDUAL = "individual"
    BY_SIDE = "by_side"
    NONE = "none"


class HitPointMode(StrEnum):
    AVERAGE = "average"
    ROLLED = "rolled"
    AS_WRITTEN = "as_written"


class MoraleMode(StrEnum):
    WISDOM_10 = "wisdom_10"
    WISDOM_15 = "wisdom_15"
    SCORE = "score"
    NONE = "none"

    @property
    def save_dc(self) -> int | None:
        """The DC of the Wisdom save, or None if morale is not a save."""
        return {MoraleMode.WISDOM_10: 10, MoraleMode.WISDOM_15: 15}.get(self)


class TorchMode(StrEnum):
    STRETCHES = "stretches"
    REAL_TIME = "real_time"


TORCH_LABELS = {
    TorchMode.STRETCHES: "Burn by the stretch",
    TorchMode.REAL_TIME: "Burn in real time",
}
BESTIARY_LABELS = {
    BestiaryMode.SRD_2024: "SRD 5.2.1, then 5.1",
    BestiaryMode.SRD_2014: "SRD 5.1, then 5.2.1",
    BestiaryMode.NONE: "No SRD",
}
INITIATIVE_LABELS = {
    InitiativeMode.INDIVIDUAL: "Individual, d20",
    InitiativeMode.BY_SIDE: "By side, d6",
    InitiativeMode.NONE: "None",
}
HIT_POINT_LABELS = {
    HitPointMode.AVERAGE: "Average",
    HitPointMode.ROLLED: "Rolled",
    HitPointMode.AS_WRITTEN: "As written",
}
MORALE_LABELS = {
    MoraleMode.WISDOM_10: "Wisdom, DC 10",
    MoraleMode.WISDOM_15: "Wisdom, DC 15",
    MoraleMode.SCORE: "2d6 over the score",
    MoraleMode.NONE: "None",
}


@dataclass(frozen=True)
class GameSystem:
    """The defaults of one game. `key` is stored on the campaign."""

    key: str
    label: str
    bestiary: BestiaryMode = BestiaryMode.NONE
    initiative: InitiativeMode = InitiativeMode.INDIVIDUAL
    hit_points: HitPointMode = HitPointMode.AVERAGE
    morale: MoraleMode = MoraleMode.WISDOM_10
    torches: TorchMode = TorchMode.STRETCHES
    is_fifth_edition: bool = False


FIFTH_2024 = GameSystem(
    "fifth_2024", "Fifth edition 2024", BestiaryMode.SRD_2024, is_fifth_edition=True
)
FIFTH_2014 = GameSystem(
    "fifth_2014", "Fifth edition 2014", BestiaryMode.SRD_2014, is_fifth_edition=True
)
OLD_SCHOOL = GameSystem(
    "old_school",
    "Old-school",
    initiative=InitiativeMode.BY_SIDE,
    hit_points=HitPointMode.ROLLED,
    morale=MoraleMode.SCORE,
)
SHADOWDARK = GameSystem(
    "shadowdark",
    "Shadowdark",
    hit_points=HitPointMode.AS_WRITTEN,
    morale=MoraleMode.WISDOM_15,
    torches=TorchMode.REAL_TIME,
)
OTHER = GameSystem(
    "other",
    "Other",
    initiative=InitiativeMode.NONE,
    hit_points=HitPointMode.AS_WRITTEN,
    morale=MoraleMode.NONE,
)
GAME_SYSTEMS = {
    system.key: system for system in (FIFTH_2024, FIFTH_2014, OLD_SCHOOL, SHADOWDARK, OTHER)
}
