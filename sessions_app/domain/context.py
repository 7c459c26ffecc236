"""The inputs of the rules other than the state: the party, the dungeon and the crawl's dice."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple, Protocol

from msgspec import field

from encounters_app.common.structs import StoredStruct
from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.creatures import Creature
from encounters_app.domain.difficulty import compute_party_budget
from encounters_app.domain.game_systems import GameSystem
from encounters_app.domain.row_parser import Link
from encounters_app.domain.tables import RowFilter, Table
from sessions_app.domain.clock import Clock
from sessions_app.domain.combat.state import CharacterStatistics
from sessions_app.domain.dials import HAZARD_TABLE
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import Check, CrawlState, Event


class PartyMember(StoredStruct, frozen=True):
    """A character who is present, with their activity and area."""

    id: int
    name: str
    level: int = 1
    activity: str = ""
    area_id: int | None = None
    area_name: str = field(default="", name="area")


class Visibility(NamedTuple):
    """Whether players see a subject, and the text that they see in place of the GM's, if any."""

    is_public: bool
    public_text: str = ""


class RuleContext(Protocol):
    """Read-only access to everything that a rule needs and `CrawlState` does not contain."""

    @property
    def clock(self) -> Clock: ...

    @property
    def party(self) -> Sequence[PartyMember]: ...

    @property
    def character_statistics(self) -> Mapping[int, CharacterStatistics]: ...

    @property
    def planned_events(self) -> Sequence[Event]: ...

    @property
    def paranormal_table(self) -> Table | None: ...

    @property
    def night_paranormal_table(self) -> Table | None: ...

    @property
    def noisy_activity_names(self) -> frozenset[str]: ...

    @property
    def game_system(self) -> GameSystem: ...

    @property
    def bestiary(self) -> Bestiary: ...

    @property
    def dungeon_bestiary(self) -> Bestiary:
        """The creatures that stat lines in the dungeon's areas define."""

    @property
    def is_clock_hidden(self) -> bool: ...

    @property
    def real_time(self) -> int:
        """The value of the crawl's `RealTimeClock`, in seconds."""

    @property
    def move_number(self) -> int:
        """The number of the move that produced the current state."""

    @property
    def next_revision(self) -> int:
        """A number that is unique among the moves of this crawl, including undone ones."""

    @property
    def gm_id(self) -> int | None:
        """The user whose tables resolve the links in entered text."""

    def is_daytime(self, completed_stretch_count: int) -> bool:
        """Return whether the time after `completed_stretch_count` is between dawn and dusk."""

    def get_area_table(
        self, area_id: int | None, used_row_ids: Iterable[int], *, is_daytime: bool
    ) -> Table | None:
        """Return the first table with an available row: of `area_id`, its level or the dungeon.

        Unless `is_daytime`, the night table of each precedes its other table.
        """

    def find_linked_table(self, source: Table, link: Link) -> Table | None:
        """Return the table that `link` in the table `source` refers to, if there is one."""

    def get_stat_block(self, key: str) -> Creature | None:
        """Return the stat block that an earlier move copied under `key`, if there is one."""

    def get_visibility(self, subject: str, default: bool) -> Visibility:
        """Return the GM's override for `subject`, or else `Visibility(default)`."""

    def create_rng(self, *key: int | DicePurpose) -> Random:
        """Return the generator for `key` and the crawl's seed."""


def build_row_filter(
    state: CrawlState, context: RuleContext, used_row_ids: frozenset[int]
) -> RowFilter:
    """Return the filter for the dials of `state`, the party of `context` and `used_row_ids`."""
    budget = compute_party_budget(member.level for member in context.party)
    return RowFilter(state.dials.difficulty, budget, used_row_ids)


def get_paranormal_table(state: CrawlState, context: RuleContext) -> Table | None:
    """Return the paranormal table of the preset in `state`, or else that of `context`."""
    return state.dials.active_preset.paranormal_table or _get_dungeon_paranormal_table(
        state, context
    )


def get_check_paranormal_table(
    check: Check, state: CrawlState, context: RuleContext
) -> Table | None:
    """Return the paranormal table of `check`, even if the preset has changed since its roll.

    Only the hazard preset has a rule without a die. Other checks use the table of `context`
    for the time in `state`.
    """
    return _get_dungeon_paranormal_table(state, context) if check.rule.die else HAZARD_TABLE


def _get_dungeon_paranormal_table(state: CrawlState, context: RuleContext) -> Table | None:
    is_daytime = context.is_daytime(state.completed_stretch_count)
    return (None if is_daytime else context.night_paranormal_table) or context.paranormal_table
