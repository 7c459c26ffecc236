"""The values that the dashboard's templates derive from a `CrawlContext`."""

from functools import cached_property

from encounters_app.domain.game_systems import GAME_SYSTEMS
from encounters_app.domain.odds import Odds
from encounters_app.domain.row_parser import split_at_dice
from encounters_app.domain.tables import Table, filter_rows
from sessions_app.domain.check_log import get_check_subject
from sessions_app.domain.clock import STRETCHES_PER_HOUR
from sessions_app.domain.combat.hit_points import list_tracked_characters
from sessions_app.domain.combat.state import Combatant
from sessions_app.domain.context import PartyMember, build_row_filter, get_check_paranormal_table
from sessions_app.domain.dials import DIAL_LABELS, MODE_LABELS
from sessions_app.domain.durations import MAX_DURATION
from sessions_app.domain.events import PendingEvent
from sessions_app.domain.forecast import forecast_check_stretches, forecast_odds
from sessions_app.domain.log import LogKind
from sessions_app.domain.loot import Haul
from sessions_app.domain.presets import LONG_REST_DURATION, SHORT_REST_DURATION
from sessions_app.domain.sheet import SheetMark, SheetRow, get_sheet_range
from sessions_app.domain.timers import format_stock
from sessions_app.models import LogEntry, ReplacedCourse
from sessions_app.presenters.alert import summarize_alert
from sessions_app.presenters.combat import CombatPresenter
from sessions_app.presenters.gm_sheet import build_gm_sheet
from sessions_app.presenters.party_panel import PartyPanel
from sessions_app.presenters.upcoming import Upcoming, build_upcoming
from sessions_app.selectors.courses import get_latest_courses
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.dashboard import (
    get_entries_since,
    get_latest_entries,
)
from sessions_app.selectors.ledger import get_current_haul
from sessions_app.selectors.log import get_result_subject
from sessions_app.services.samples import SAMPLE_CAMPAIGN_NAME

SHEET_ROW_COUNT = 4
UPCOMING_ITEM_LIMIT = 12


class DashboardPresenter:
    """Presents `context` to the GM. Each query runs on first use, and at most once."""

    dial_labels = DIAL_LABELS
    game_systems = GAME_SYSTEMS.values()
    legend_marks = (
        SheetMark.CHECK,
        SheetMark.ENCOUNTER,
        SheetMark.TIMER_END,
        SheetMark.EVENT,
        SheetMark.NOTE,
    )
    split_at_dice = staticmethod(split_at_dice)
    summarize_alert = staticmethod(summarize_alert)

    def __init__(self, context: CrawlContext) -> None:
        self.context, self.state = context, context.state
        self._sheet_range = get_sheet_range(self.state.current_stretch, SHEET_ROW_COUNT)

    @property
    def is_sample(self) -> bool:
        return self.context.crawl.campaign.name == SAMPLE_CAMPAIGN_NAME

    @cached_property
    def latest_entries(self) -> list[LogEntry]:
        return get_latest_entries(self.context)

    @cached_property
    def _recent_entries(self) -> list[LogEntry]:
        """The entries from the first row of the sheet on, including notes on future stretches."""
        return get_entries_since(
            self.context, min_completed_stretch_count=self._sheet_range.start - 1
        )

    @cached_property
    def latest_courses(self) -> list[ReplacedCourse]:
        return get_latest_courses(self.context.crawl)

    @property
    def current_haul(self) -> Haul | None:
        return get_current_haul(self.context)

    def is_withheld(self, entry: LogEntry) -> bool:
        """Return whether `entry` is later than the players' clock, and so not yet visible."""
        return entry.completed_stretch_count > self.context.player_context.completed_stretch_count

    def format_visibility(self, entry: LogEntry) -> str:
        """Return the label that says whether players see `entry`."""
        return (
            "secret" if not entry.is_public else "not yet" if self.is_withheld(entry) else "shown"
        )

    def is_countdown_withheld(self, pending_event: PendingEvent) -> bool:
        """Return whether players have no countdown to `pending_event` yet, even if it is public."""
        return pending_event.event.subject not in self._player_countdown_subjects

    @cached_property
    def _player_countdown_subjects(self) -> set[str]:
        return {pending.event.subject for pending in self.context.player_context.countdown_events}

    @property
    def sheet_rows(self) -> tuple[SheetRow, ...]:
        return build_gm_sheet(self.context, self._sheet_range, self._recent_entries)

    @property
    def move_summary(self) -> str:
        """The label and log texts of the latest move, for screen readers."""
        move = self.context.move
        entries = reversed(self.latest_entries)
        texts = [entry.text for entry in entries if entry.move_number == move.number > 0]
        return ". ".join(dict.fromkeys([move.label, *texts]))

    @property
    def next_check_stretch(self) -> int | None:
        return next(forecast_check_stretches(self.state, MAX_DURATION), None)

    @property
    def is_rest_due(self) -> bool:
        rest_interval = self.state.dials.active_preset.rest_interval
        return bool(rest_interval) and self.state.stretches_since_rest >= rest_interval - 1

    @property
    def current_event_entries(self) -> list[LogEntry]:
        return self._get_current_entries(LogKind.EVENT)

    @property
    def expired_timer_entries(self) -> list[LogEntry]:
        return self._get_current_entries(LogKind.RAN_OUT)

    def _get_current_entries(self, kind: LogKind) -> list[LogEntry]:
        completed_count = self.state.completed_stretch_count
        return [
            entry
            for entry in self._recent_entries
            if entry.kind == kind and entry.completed_stretch_count == completed_count
        ]

    @property
    def latest_roll_entry(self) -> LogEntry | None:
        move_number = self.context.move.number
        roll_entries = (entry for entry in self._recent_entries if entry.kind == LogKind.ROLL)
        return next((entry for entry in roll_entries if entry.move_number == move_number), None)

    def find_move_entry(self, subject: str) -> LogEntry | None:
        """Return the latest log entry if it has `subject` and the current move wrote it."""
        for entry in self.latest_entries[:1]:
            if entry.subject == subject and entry.move_number == self.context.move_number:
                return entry
        return None

    @property
    def combat(self) -> CombatPresenter | None:
        combat = self.state.combat
        return CombatPresenter(self.context, combat) if combat else None

    @property
    def hurt_characters(self) -> list[Combatant]:
        """The characters who have lost hit points, or have temporary ones."""
        characters = list_tracked_characters(self.state, self.context)
        return [item for item in characters if item.damage or item.temporary_hit_points]

    def find_check_entry(self, prefix: str) -> LogEntry | None:
        """Return the latest check's log entry whose subject has `prefix` ("foe" or "omen")."""
        if not (check := self.state.check):
            return None
        subject = get_check_subject(prefix, check, self.state.completed_stretch_count)
        return next((entry for entry in self._recent_entries if entry.subject == subject), None)

    @property
    def members_in_other_areas(self) -> list[PartyMember]:
        """The first party member in each occupied area other than the encounter's."""
        area_id = self.state.encounter.area_id if self.state.encounter else None
        members = [member for member in reversed(self.context.party) if member.area_id != area_id]
        return list({member.area_id: member for member in members}.values())

    def get_result_text(self, member: PartyMember) -> str:
        """Return the result entered for `member` in the current stretch, or an empty string."""
        return self._current_texts_by_subject.get(get_result_subject(member), "")

    @cached_property
    def _current_texts_by_subject(self) -> dict[str, str]:
        current_stretch = self.state.current_stretch
        return {
            entry.subject: entry.text
            for entry in self._recent_entries
            if entry.stretch_number == current_stretch
        }

    @cached_property
    def party_panel(self) -> PartyPanel:
        return PartyPanel(self.context)

    @property
    def mode_label(self) -> str:
        return MODE_LABELS[self.state.dials.mode]

    @property
    def stock_text(self) -> str:
        return format_stock(self.state)

    @property
    def remaining_light_stretch_count(self) -> int:
        lights = (timer for timer in self.state.timers if timer.is_light and timer.is_running)
        return max((light.remaining_stretch_count for light in lights), default=0)

    def get_upcoming(self, limit: int | None = UPCOMING_ITEM_LIMIT) -> Upcoming:
        """Return the pending events and the notes on future stretches: `limit` of each kind."""
        completed_count = self.state.completed_stretch_count
        future_notes = [
            entry
            for entry in self._recent_entries
            if entry.completed_stretch_count > completed_count
        ]
        return build_upcoming(self.context.pending_events, future_notes, limit=limit)

    @cached_property
    def encounter_table(self) -> Table | None:
        """The table of the encounter's area, or else of the first party member's area."""
        located = self.state.encounter or next(iter(self.context.party), None)
        return self.context.get_area_table(located.area_id if located else None)

    @property
    def paranormal_table(self) -> Table | None:
        check = self.state.check
        return get_check_paranormal_table(check, self.state, self.context) if check else None

    @property
    def difficulty_note(self) -> str:
        if not self.encounter_table:
            return "there is no table yet"
        row_filter = build_row_filter(self.state, self.context, self.state.all_used_row_ids)
        return filter_rows(self.encounter_table, row_filter).note

    def get_odds(self, stretch_count: int, check_interval: int = 0) -> Odds:
        """Return the odds for the next `stretch_count` stretches.

        A nonzero `check_interval` overrides the frequency dial.
        """
        return forecast_odds(self.state, self.context, stretch_count, check_interval)

    @cached_property
    def hour_odds(self) -> Odds:
        return self.get_odds(STRETCHES_PER_HOUR)

    @cached_property
    def rest_odds(self) -> dict[str, Odds]:
        return {
            "short": self.get_odds(SHORT_REST_DURATION),
            "long": self.get_odds(LONG_REST_DURATION),
        }
