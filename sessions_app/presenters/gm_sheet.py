"""The GM's tracking sheet, with marks for past log entries and for upcoming occurrences."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

from sessions_app.domain.forecast import forecast_check_stretches
from sessions_app.domain.log import LogKind
from sessions_app.domain.sheet import SheetMark, SheetRow, build_sheet
from sessions_app.models import LogEntry
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.dashboard import get_stretch_outcomes
from sessions_app.selectors.log import get_stretch_entries

_MARKS_BY_KIND: Mapping[str, SheetMark] = {
    LogKind.ENCOUNTER: SheetMark.ENCOUNTER,
    LogKind.FIGHT: SheetMark.FIGHT,
    LogKind.PARANORMAL: SheetMark.PARANORMAL,
    LogKind.RAN_OUT: SheetMark.TIMER_END,
    LogKind.EVENT: SheetMark.EVENT,
    LogKind.NOTE: SheetMark.NOTE,
}


def build_gm_sheet(
    context: CrawlContext, stretch_numbers: range, entries: Iterable[LogEntry] | None = None
) -> tuple[SheetRow, ...]:
    """Return the rows of the sheet of `context` for `stretch_numbers`.

    Pass the log `entries` of those stretches, if they are already loaded, to save a query.
    """
    first_stretch, last_stretch = stretch_numbers[0], stretch_numbers[-1]
    if entries is None:
        entries = get_stretch_entries(
            context, first_stretch=first_stretch, last_stretch=last_stretch
        ).only("stretch_number", "kind")
    entry_marks = [
        (entry.stretch_number, _MARKS_BY_KIND[entry.kind])
        for entry in entries
        if entry.kind in _MARKS_BY_KIND
    ]
    return build_sheet(
        stretch_numbers,
        context.clock,
        completed_stretch_count=context.completed_stretch_count,
        current_stretch=context.state.current_stretch,
        marks=[*entry_marks, *_get_upcoming_marks(context, first_stretch, last_stretch)],
        completed_stretches=get_stretch_outcomes(context, stretch_numbers),
    )


def _get_upcoming_marks(
    context: CrawlContext, first_stretch: int, last_stretch: int
) -> Iterator[tuple[int, SheetMark]]:
    state, completed_count = context.state, context.completed_stretch_count
    if state.fight:
        yield state.fight.stretch, SheetMark.FIGHT
    for stretch_number in forecast_check_stretches(state, last_stretch - completed_count):
        if stretch_number >= first_stretch:
            yield stretch_number, SheetMark.CHECK
    for timer in state.timers:
        if timer.is_running and not timer.is_real_time:
            yield completed_count + timer.remaining_stretch_count, SheetMark.TIMER_END
    for pending_event in context.pending_events:
        occurrences = pending_event.get_occurrences(last_stretch)
        start_index = bisect_left(occurrences, max(first_stretch, completed_count + 1))
        for stretch_number in occurrences[start_index:]:
            yield stretch_number, SheetMark.EVENT
