"""A crawl at one move, as rules and pages read it."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from random import Random

from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.creatures import Creature
from encounters_app.domain.game_systems import GameSystem
from encounters_app.domain.row_parser import Link
from encounters_app.domain.tables import Table
from sessions_app.common import wall_clock
from sessions_app.domain import rests
from sessions_app.domain.area_creatures import build_dungeon_bestiary
from sessions_app.domain.combat.state import CharacterStatistics
from sessions_app.domain.context import PartyMember, Visibility
from sessions_app.domain.daylight import is_daytime_minute
from sessions_app.domain.events import PendingEvent, get_pending_events
from sessions_app.domain.layout import Layout
from sessions_app.domain.real_time import Countdown, apply_real_time, build_countdown
from sessions_app.domain.routes import Discovery
from sessions_app.domain.seeding import DicePurpose, create_seeded_rng
from sessions_app.domain.state import Event, Timer
from sessions_app.models import Activity, Crawl, Move
from sessions_app.selectors.bestiary import load_campaign_bestiary
from sessions_app.selectors.combat import find_stat_block, load_character_statistics
from sessions_app.selectors.discoveries import load_discoveries
from sessions_app.selectors.layouts import load_layout
from sessions_app.selectors.moves import get_move
from sessions_app.selectors.party import CharacterSheet, Party, load_party
from sessions_app.selectors.planned_events import load_planned_events
from sessions_app.selectors.table_cache import TableCache
from sessions_app.selectors.visibility import load_visibility_overrides

# The cached properties that a move or an edit can invalidate.
_VOLATILE_PROPERTIES = (
    "discoveries",
    "pending_events",
    "_party",
    "_visibility_overrides",
    "_earlier_context",
)


class CrawlContext:
    """Implements `RuleContext` by calling the selectors lazily and caching their results.

    Args:
        crawl: The crawl to read.
        move: The move whose state to load. The default is the move at `crawl.head`.
        gm_id: The user whose tables a link in typed text may refer to.
    """

    def __init__(self, crawl: Crawl, move: Move | None = None, *, gm_id: int | None = None) -> None:
        self.crawl = crawl
        self.crawl_id: int = crawl.pk
        self.clock = crawl.clock
        self.gm_id = gm_id
        self.wall_time = wall_clock.get_wall_time()
        self.real_time = crawl.real_time_clock.get_real_time(self.wall_time)
        self._table_cache = TableCache(lambda: load_campaign_bestiary(crawl.campaign))
        self.load_move(move or get_move(crawl, crawl.head))

    def load_move(self, move: Move) -> None:
        """Replace the state with that of `move`, and clear the cache."""
        self.move = move
        self.move_number = move.number
        self.state = apply_real_time(move.state, self.real_time)
        self.completed_stretch_count = self.state.completed_stretch_count
        self.next_revision = self.crawl.revision + 1
        self.clear_cache()

    def clear_cache(self) -> None:
        """Clear the cached party, discoveries, events, overrides and `player_context`."""
        for name in _VOLATILE_PROPERTIES:
            self.__dict__.pop(name, None)

    def create_rng(self, *key: int | DicePurpose) -> Random:
        """Return the random number generator for the crawl's seed and `key`."""
        return create_seeded_rng(self.crawl.seed, *key)

    @property
    def party(self) -> list[PartyMember]:
        return self._party.members

    @property
    def sheets(self) -> dict[int, CharacterSheet]:
        """The sheet of each member of `party`, keyed by character id."""
        return self._party.sheets

    @property
    def carried_over_ids(self) -> set[int]:
        """The ids of the members of `party` whose activity was assigned in an earlier stretch."""
        return self._party.carried_over_ids

    @property
    def area_lighting(self) -> dict[int | None, str]:
        """The lighting of each occupied area, or else of the dungeon, keyed by area id."""
        return self._party.area_lighting

    @property
    def layout(self) -> Layout:
        return load_layout(self.crawl.dungeon_id, self.crawl.campaign)

    @cached_property
    def discoveries(self) -> list[tuple[int, Discovery]]:
        """The discoveries up to the next stretch, each after its stretch number."""
        return load_discoveries(self.crawl_id, last_stretch=self.completed_stretch_count + 1)

    def reload_layout(self) -> None:
        """Make `layout` and `party` reflect an area that was saved."""
        self.crawl.campaign.refresh_from_db(fields=["layout_token"])
        self.clear_cache()

    @cached_property
    def character_statistics(self) -> dict[int, CharacterStatistics]:
        return load_character_statistics(self.crawl.campaign_id)

    def get_stat_block(self, key: str) -> Creature | None:
        """Return the stat block that a move of this crawl copied under `key`, or `None`."""
        return find_stat_block(self.crawl_id, key)

    @cached_property
    def planned_events(self) -> list[Event]:
        return load_planned_events(self.crawl)

    @cached_property
    def pending_events(self) -> list[PendingEvent]:
        return get_pending_events(self.state, self)

    @property
    def countdown_events(self) -> list[PendingEvent]:
        """The pending events, public or secret, that are due in a future stretch."""
        return [
            pending
            for pending in self.pending_events
            if pending.due_stretch and pending.due_stretch > self.completed_stretch_count
        ]

    @property
    def paranormal_table(self) -> Table | None:
        return self._table_cache.get_table(self.crawl.dungeon.paranormal_table_id)

    @property
    def night_paranormal_table(self) -> Table | None:
        return self._table_cache.get_table(self.crawl.dungeon.night_paranormal_table_id)

    def is_daytime(self, completed_stretch_count: int | None = None) -> bool:
        """Return whether it is day after `completed_stretch_count`, by default the state's."""
        if completed_stretch_count is None:
            completed_stretch_count = self.completed_stretch_count
        campaign = self.crawl.campaign
        return is_daytime_minute(
            self.clock.get_minute(completed_stretch_count),
            dawn_minute=campaign.dawn_minute,
            dusk_minute=campaign.dusk_minute,
        )

    def get_area_table(
        self,
        area_id: int | None,
        used_row_ids: Iterable[int] | None = None,
        *,
        is_daytime: bool | None = None,
    ) -> Table | None:
        """Return the table for encounters in `area_id`. The defaults are those of the state."""
        if used_row_ids is None:
            used_row_ids = self.state.used_row_ids
        return self._table_cache.get_area_table(
            self.crawl.dungeon,
            area_id,
            used_row_ids=used_row_ids,
            is_daytime=self.is_daytime() if is_daytime is None else is_daytime,
        )

    def find_linked_table(self, source: Table, link: Link) -> Table | None:
        """Return the target of `link` in a row of `source`, or `None` if it has none."""
        return self._table_cache.find_linked_table(source, link)

    @cached_property
    def noisy_activity_names(self) -> frozenset[str]:
        activities = Activity.objects.filter(campaign=self.crawl.campaign_id, is_noisy=True)
        return frozenset(activities.values_list("name", flat=True))

    @property
    def game_system(self) -> GameSystem:
        return self.crawl.campaign.system

    @property
    def bestiary(self) -> Bestiary:
        return self._table_cache.bestiary

    @property
    def dungeon_bestiary(self) -> Bestiary:
        return build_dungeon_bestiary(self.layout)

    @property
    def is_clock_hidden(self) -> bool:
        return self.crawl.campaign.is_clock_hidden

    @property
    def active_subjects(self) -> list[str]:
        """The subjects of the timers, events, foes and rest that can be shown or hidden."""
        state = self.state
        foes = state.combat.foes if state.combat else ()
        items = (*state.timers, *state.events, *self.planned_events, *foes, state.rest)
        return [item.subject for item in items if item]

    def get_countdown(self, timer: Timer) -> Countdown | None:
        """Return the countdown of `timer`, or `None` if it is not a real-time light."""
        return build_countdown(timer, self.crawl.real_time_clock, self.wall_time)

    @property
    def is_real_time_paused(self) -> bool:
        return not self.crawl.real_time_clock.is_running(self.wall_time)

    def get_visibility(self, subject: str, default: bool) -> Visibility:
        """Return the override for `subject`, or else a visibility with `is_public=default`."""
        return self._visibility_overrides.get(subject, Visibility(default))

    def get_player_visible_move_number(self) -> int | None:
        """Return the move that players see while a rest's interruption is secret, else `None`."""
        return rests.get_player_visible_move_number(self.state, self)

    @property
    def player_context(self) -> CrawlContext:
        """The context at the move that players see: the only source of the players' clock."""
        return self._earlier_context or self

    @cached_property
    def _earlier_context(self) -> CrawlContext | None:
        if (move_number := self.get_player_visible_move_number()) is None:
            return None
        # A shallow copy shares the tables and the planned events that are already loaded.
        context = copy(self)
        context.load_move(get_move(self.crawl, move_number))
        return context

    @cached_property
    def _party(self) -> Party:
        party = load_party(self.crawl, stretch_number=self.completed_stretch_count + 1)
        self._table_cache.add_areas(party.area_table_ids)
        return party

    @cached_property
    def _visibility_overrides(self) -> dict[str, Visibility]:
        return load_visibility_overrides(self.crawl_id, self.active_subjects)
