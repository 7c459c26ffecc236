"""Template variables of the printable tracking sheets."""

from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from encounters_app.domain.difficulty import Rating
from encounters_app.domain.tables import Table
from sessions_app.domain.clock import STRETCHES_PER_DAY, STRETCHES_PER_HOUR, Clock
from sessions_app.domain.dials import FREQUENCIES, LIKELIHOODS, MODE_LABELS
from sessions_app.domain.log import LogKind
from sessions_app.domain.sheet import SheetMark, build_sheet
from sessions_app.domain.timers import format_stock
from sessions_app.forms.records import MAX_PRINTED_STRETCHES, PrintRangeForm
from sessions_app.models import LogEntry
from sessions_app.presenters.gm_sheet import build_gm_sheet
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import GameSession
from sessions_app.selectors.log import get_stretch_entries

BLANK_ROW_COUNT = 12
MAX_PRINTED_ENTRIES = 3_000
# The default range, in stretches before and after the head.
_DEFAULT_PAST_STRETCHES = 8 * STRETCHES_PER_HOUR
_DEFAULT_FUTURE_STRETCHES = 4 * STRETCHES_PER_HOUR
_OPTIONS_BY_DIAL = {
    "Check every": [f"{interval}: {label}" for interval, label in FREQUENCIES.items()],
    "Encounter on d6": [f"{face}+: {label}" for face, label in LIKELIHOODS.items()],
    "Difficulty": [rating.label for rating in Rating],
}


def build_blank_sheet_variables() -> dict[str, Any]:
    """Return the variables of `records/blank_sheet.html`."""
    stretch_numbers = range(1, BLANK_ROW_COUNT * STRETCHES_PER_HOUR + 1)
    rows = build_sheet(stretch_numbers, Clock(0), completed_stretch_count=0, current_stretch=0)
    return {"rows": [row._replace(time="") for row in rows], "options_by_dial": _OPTIONS_BY_DIAL}


def build_crawl_sheet_variables(context: CrawlContext, form: PrintRangeForm) -> dict[str, Any]:
    """Return the variables of `records/crawl_sheet.html` for the range that `form` selects."""
    requested_range, game_session = _get_selection(context, form)
    printed_range = _limit_range(context, requested_range)
    sheet_range = range(
        _round_up_to_hour(printed_range[0]) - STRETCHES_PER_HOUR + 1,
        _round_up_to_hour(printed_range[-1]) + 1,
    )
    rows = build_gm_sheet(context, sheet_range)
    return {
        "crawl": context.crawl,
        "context": context,
        "form": form,
        "printed_range": printed_range,
        "next_range": requested_range[len(printed_range) :][:MAX_PRINTED_STRETCHES],
        "game_session": game_session,
        "rows_by_day": [(day, list(group)) for day, group in groupby(rows, lambda row: row.day)],
        "marks": [mark for mark in SheetMark if mark is not SheetMark.FIGHT],
        "entries": list(_get_printed_entries(context, printed_range, game_session)),
        "tables": _get_tables_in_use(context),
        "mode_label": MODE_LABELS[context.state.dials.mode],
        "stock_text": format_stock(context.state),
    }


def _get_selection(context: CrawlContext, form: PrintRangeForm) -> tuple[range, GameSession | None]:
    """Return the stretches to print, and their game session unless they were typed as a range."""
    data = form.cleaned_data if form.is_valid() else {}
    first, last = data.get("first"), data.get("last")
    if first:
        return range(first, last + 1 if last else first + STRETCHES_PER_DAY), None
    if last:
        return range(max(1, last - STRETCHES_PER_DAY + 1), last + 1), None
    game_session = data.get("session") or form.game_sessions.last_played
    first = game_session.previous_end.completed_stretch_count + 1
    last = completed_count = context.completed_stretch_count
    if game_session.end:
        last = game_session.end.completed_stretch_count
    elif not context.crawl.is_finished:
        last = _round_up_to_hour(completed_count + _DEFAULT_FUTURE_STRETCHES)
        if not data.get("session"):
            first = max(first, _round_up_to_hour(completed_count - _DEFAULT_PAST_STRETCHES) + 1)
    return range(first, max(first, last) + 1), game_session


def _limit_range(context: CrawlContext, stretch_numbers: range) -> range:
    """Return the start of `stretch_numbers` that fits the limits, with at least one stretch."""
    stretch_numbers = stretch_numbers[:MAX_PRINTED_STRETCHES]
    first, last = stretch_numbers[0], stretch_numbers[-1]
    entries = get_stretch_entries(context, first_stretch=first, last_stretch=last)
    excess = entries.values_list("stretch_number", flat=True)[MAX_PRINTED_ENTRIES:].first()
    return range(first, max(excess, first + 1)) if excess else stretch_numbers


def _get_printed_entries(
    context: CrawlContext, stretch_numbers: range, game_session: GameSession | None
) -> QuerySet[LogEntry]:
    """With `game_session`, return the same entries as the log and the recap do for it.

    The stretches on either side of a Wrap up can hold entries of both game sessions.
    """
    first, last = stretch_numbers[0], stretch_numbers[-1]
    if game_session and first == game_session.previous_end.completed_stretch_count + 1:
        first -= 1
    if game_session and game_session.end and last == game_session.end.completed_stretch_count:
        last += 1
    entries = get_stretch_entries(context, first_stretch=first, last_stretch=last)
    entries = entries.exclude(kind=LogKind.GAME_SESSION)
    return entries.filter(game_session.entry_filter) if game_session else entries


def _get_tables_in_use(context: CrawlContext) -> list[Table]:
    area_ids = [*(member.area_id for member in context.party), None]
    tables = [
        context.get_area_table(area_id, is_daytime=is_daytime)
        for area_id in area_ids
        for is_daytime in (True, False)
    ]
    if context.state.dials.is_paranormal:
        preset_table = context.state.dials.active_preset.paranormal_table
        dungeon_tables = [context.paranormal_table, context.night_paranormal_table]
        tables += [preset_table] if preset_table else dungeon_tables
    return [table for table in dict.fromkeys(tables) if table]


def _round_up_to_hour(stretch_count: int) -> int:
    return -(-stretch_count // STRETCHES_PER_HOUR) * STRETCHES_PER_HOUR
