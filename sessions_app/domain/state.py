"""The state of a crawl, which is stored as JSON after every move.

A *subject*, such as `timer:12`, identifies a timer, an event or a rest in log records and in
visibility overrides.
"""

from enum import StrEnum

from msgspec import field

from encounters_app.common.structs import StoredStruct
from encounters_app.domain.dice import Roll
from encounters_app.domain.table_rolls import TableResult
from sessions_app.domain.combat.state import CharacterHealth, Combat, FightOutcome
from sessions_app.domain.dials import CheckRule, Dials
from sessions_app.domain.pace import Pace


class EncounterStatus(StrEnum):
    OPEN = "open"
    FOUGHT = "fought"
    AVOIDED = "avoided"


class Encounter(StoredStruct, frozen=True):
    result: TableResult = field(name="drawn")
    area_id: int | None = None
    area_name: str = field(default="", name="area")
    # The characters in the area; empty if that is the whole party.
    character_names: tuple[str, ...] = field(default=(), name="finds")
    extra_rolls: tuple[Roll, ...] = field(default=(), name="extras")
    status: EncounterStatus = EncounterStatus.OPEN
    reroll_count: int = field(default=0, name="rerolls")


class ParanormalResult(StoredStruct, frozen=True):
    """Paranormal activity. `encounter_roll` tests the `chance` in 6 that an encounter follows."""

    result: TableResult = field(name="drawn")
    chance: int
    encounter_roll: Roll | None = field(default=None, name="second_die")
    sequel: str = ""
    is_quiet: bool = field(default=False, name="quiet")
    reroll_count: int = field(default=0, name="rerolls")


class Check(StoredStruct, frozen=True):
    """The latest check and its results. `ordinal` is 0 if scheduled, and counts extra checks."""

    stretch: int
    ordinal: int
    rule: CheckRule
    is_paranormal: bool = field(default=False, name="brings_omen")
    roll: Roll | None = None
    paranormal: ParanormalResult | None = field(default=None, name="omen")
    encounter: Encounter | None = None

    @property
    def label(self) -> str:
        return "Extra check" if self.ordinal else "Check"

    @property
    def face(self) -> int | None:
        """The total on the sheet: of `roll` or, if the rule has no die, of the table's roll."""
        rolls = self.paranormal.result.rolls if self.paranormal and not self.roll else (self.roll,)
        return next((roll.total for roll in rolls if roll), None)

    @property
    def used_row_ids(self) -> tuple[int, ...]:
        outcomes = [outcome for outcome in (self.paranormal, self.encounter) if outcome]
        return tuple(row_id for outcome in outcomes for row_id in outcome.result.used_row_ids)

    @property
    def is_interrupting(self) -> bool:
        """Whether the result requires the GM's attention, and so interrupts a rest."""
        return bool(self.encounter or (self.paranormal and not self.paranormal.is_quiet))

    def is_revised_by(self, other: Check) -> bool:
        """Return whether `other` is this check with a different `face`."""
        is_same_check = (self.stretch, self.ordinal) == (other.stretch, other.ordinal)
        return is_same_check and self.face != other.face


class Foe(StoredStruct, frozen=True):
    """One group in a fight. `check_ordinal` is None for reinforcements that the GM entered."""

    text: str
    check_ordinal: int | None = field(default=None, name="check")
    rolls: tuple[Roll, ...] = ()


class Fight(StoredStruct, frozen=True):
    stretch: int
    round_number: int = field(default=1, name="round")
    foes: tuple[Foe, ...] = ()
    starting_check_ordinal: int | None = field(default=None, name="started_by_check")
    # None if the fight began while its campaign had no game system.
    combat: Combat | None = None


class Timer(StoredStruct, frozen=True):
    """A light or an effect. `is_public` is the default, which a visibility override replaces."""

    subject: str
    name: str
    remaining_stretch_count: int = field(name="left")
    total_stretch_count: int = field(name="length")
    is_light: bool = False
    bearer: str = ""
    is_running: bool = field(default=True, name="running")
    is_public: bool = field(default=True, name="shown")
    # Only real-time lights have these. `deadline` is on the crawl's real-time clock, if burning.
    remaining_seconds: int | None = None
    deadline: int | None = None

    @property
    def is_real_time(self) -> bool:
        return self.remaining_seconds is not None

    @property
    def is_burnt_out(self) -> bool:
        """Whether this real-time light has gone out, and awaits the move that logs that."""
        return self.remaining_seconds == 0

    @property
    def title(self) -> str:
        if not self.bearer:
            return self.name
        if self.is_light:
            is_common_noun = self.name == self.name.capitalize()
            return f"{self.bearer}’s {self.name.lower() if is_common_noun else self.name}"
        return f"{self.name} on {self.bearer}"


class Event(StoredStruct, frozen=True):
    """A scheduled event. It first occurs at time of day `at_minute`, or after `delay` stretches.

    Both count from the start of `trigger` if that is set, and otherwise from `start_stretch`.
    """

    subject: str
    text: str
    delay: int = field(default=0, name="after")
    at_minute: int | None = None
    repeat_interval: int = field(default=0, name="every")
    trigger: str = ""
    start_stretch: int = field(default=0, name="since")
    is_public: bool = field(default=False, name="shown")


class Rest(StoredStruct, frozen=True):
    """Several stretches passed in one move. The state has a rest only while it is interrupted."""

    name: str
    pace: Pace
    remaining_stretch_count: int = field(name="left")
    elapsed_stretch_count: int = field(default=0, name="passed")
    # 0 means the interval of the dials.
    check_interval: int = field(default=0, name="interval")
    watcher_ids: tuple[int, ...] = field(default=(), name="watch")
    subject: str = ""
    # Players see the state of this move, so that a secret interruption reveals nothing.
    player_visible_move_number: int | None = field(default=None, name="seen_move")
    # Each character's activity at the interruption, by name. Changing one changes who keeps watch.
    activities: dict[str, str] = field(default_factory=dict)


class Alert(StoredStruct, frozen=True):
    """The `level` just after the noise in `noise_stretch`. Its fall since then is derived."""

    level: int = 0
    noise_stretch: int = 0


class CrawlState(StoredStruct, frozen=True):
    dials: Dials = field(default_factory=Dials)
    completed_stretch_count: int = field(default=0, name="done")
    # Completed stretches, excluding safe time.
    dungeon_stretch_count: int = field(default=0, name="below")
    stretches_since_check: int = field(default=0, name="since_check")
    stretches_since_rest: int = field(default=0, name="since_rest")
    # Rolls since the clock advanced, by `DicePurpose`, so that purposes have independent dice.
    roll_counts: dict[str, int] = field(default_factory=dict, name="throws")
    check: Check | None = None
    fight: Fight | None = None
    rest: Rest | None = None
    # Used once-only rows, excluding those of `check`, which a reroll makes available again.
    used_row_ids: tuple[int, ...] = field(default=(), name="met")
    timers: tuple[Timer, ...] = ()
    # None means that the stock is not tracked.
    torch_count: int | None = field(default=None, name="torches")
    flask_count: int | None = field(default=None, name="flasks")
    torch_bearer: str = ""
    # Events added during play. The dungeon's planned events are in the `RuleContext`.
    events: tuple[Event, ...] = ()
    finished_event_subjects: tuple[str, ...] = field(default=(), name="spent_events")
    # The new due stretch, by subject.
    rescheduled_events: dict[str, int] = field(default_factory=dict, name="moved_events")
    # The completed stretch count when each trigger started, by trigger key.
    started_triggers: dict[str, int] = field(default_factory=dict, name="triggers")
    game_session_number: int = field(default=1, name="session")
    # True from the end of a game session until the clock next advances.
    is_new_game_session: bool = field(default=False, name="session_is_fresh")
    alert: Alert = Alert()
    # Only of the characters who are hurt or have temporary hit points.
    character_health: tuple[CharacterHealth, ...] = field(default=(), name="health")
    # Set from the end of a fight with combatants until the clock advances or another starts.
    fight_outcome: FightOutcome | None = field(default=None, name="outcome")

    @property
    def combat(self) -> Combat | None:
        return self.fight.combat if self.fight else None

    @property
    def encounter(self) -> Encounter | None:
        return self.check.encounter if self.check else None

    @property
    def fought_encounter(self) -> Encounter | None:
        """The encounter of the latest check, if it is one of the foes of the fight."""
        if not self.fight or not self.check:
            return None
        is_foe = any(foe.check_ordinal == self.check.ordinal for foe in self.fight.foes)
        return self.check.encounter if is_foe else None

    @property
    def has_open_encounter(self) -> bool:
        return bool(self.encounter and self.encounter.status is EncounterStatus.OPEN)

    @property
    def is_clock_blocked(self) -> bool:
        return bool(self.fight) or self.has_open_encounter

    @property
    def current_stretch(self) -> int:
        """The stretch of the fight or open encounter, or else the first incomplete stretch."""
        if self.fight:
            return self.fight.stretch
        if self.check and self.has_open_encounter:
            return self.check.stretch
        return self.completed_stretch_count + 1

    @property
    def all_used_row_ids(self) -> frozenset[int]:
        """`used_row_ids` together with those of the latest check."""
        return frozenset((*self.used_row_ids, *(self.check.used_row_ids if self.check else ())))
