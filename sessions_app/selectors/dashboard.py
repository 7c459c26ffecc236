"""Queries of the GM's dashboard. Each reads a bounded range of the history."""

from sessions_app.domain.log import LogKind
from sessions_app.models import Crawl, LogEntry, Move, Stretch
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.log import (
    CONTEXT_PARAMETERS,
    get_active_entries,
    get_context_values,
    get_past_entries,
)
from sessions_app.selectors.moves import get_move

LATEST_ENTRY_LIMIT = 14

_LATEST_ENTRIES = CompiledQuery(lambda: get_past_entries(CONTEXT_PARAMETERS)[:LATEST_ENTRY_LIMIT])
_ENTRIES_SINCE = CompiledQuery(
    lambda: (
        get_active_entries(CONTEXT_PARAMETERS)
        .filter(completed_stretch_count__gte=QueryParameter("min_completed_stretch_count"))
        .exclude(kind__in=(LogKind.CHECK, LogKind.SETTING, LogKind.COMBAT))
        .order_by("completed_stretch_count", "id")
    )
)
_STRETCH_OUTCOMES = CompiledQuery(
    lambda: Stretch.objects.filter(
        crawl=QueryParameter("crawl_id"),
        number__range=(QueryParameter("first_stretch"), QueryParameter("last_stretch")),
    ).values_list("number", "pace", "check_face")
)


def get_latest_entries(context: CrawlContext) -> list[LogEntry]:
    """Return the last `LATEST_ENTRY_LIMIT` past log entries of `context`, newest first."""
    return _LATEST_ENTRIES.fetch_objects(**get_context_values(context))


def get_entries_since(context: CrawlContext, *, min_completed_stretch_count: int) -> list[LogEntry]:
    """Return the active entries of `context` from `min_completed_stretch_count` on, oldest first.

    Notes on future stretches are included. Checks, settings and steps of fights are excluded.
    """
    return _ENTRIES_SINCE.fetch_objects(
        **get_context_values(context), min_completed_stretch_count=min_completed_stretch_count
    )


def find_active_entry(context: CrawlContext, entry_id: int) -> LogEntry | None:
    """Return the log entry `entry_id` if it is active in `context`, or else None."""
    return get_active_entries(context).filter(pk=entry_id).first()


def get_stretch_outcomes(
    context: CrawlContext, stretch_numbers: range
) -> dict[int, tuple[str, int | None]]:
    """Map each of `stretch_numbers` that `context` has completed to its pace and check face."""
    rows = _STRETCH_OUTCOMES.fetch_rows(
        crawl_id=context.crawl_id,
        first_stretch=stretch_numbers.start,
        last_stretch=min(stretch_numbers[-1], context.completed_stretch_count),
    )
    return {number: (pace, check_face) for number, pace, check_face in rows}


def get_completed_stretch(crawl: Crawl, stretch_number: int) -> tuple[Stretch, Move]:
    """Return the stretch `stretch_number` of `crawl` and the move that completed it."""
    stretch = crawl.stretches.get(number=stretch_number)
    return stretch, get_move(crawl, stretch.move_number)
