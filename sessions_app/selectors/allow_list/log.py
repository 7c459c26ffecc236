"""The public part of the log.

A line carries only the clock's value. Its stretch number would reveal whether a secret encounter
was blocking the clock.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from django.db.models import QuerySet

from sessions_app.domain.log import LogKind
from sessions_app.models import LogEntry
from sessions_app.models.crawls import format_entry_text
from sessions_app.selectors.compiled_query import CompiledQuery
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import LogKey
from sessions_app.selectors.log import (
    CONTEXT_PARAMETERS,
    LogScope,
    get_context_values,
    get_past_entries,
)

LINE_COLUMNS = ("completed_stretch_count", "kind", "character_name", "text", "public_text")


class PublicLine(NamedTuple):
    """A log entry as players see it. `day` and `time` are empty while the clock is hidden."""

    text: str
    day: int | None
    time: str
    is_session_end: bool


def get_public_entries(context: LogScope, until: LogKey | None = None) -> QuerySet[LogEntry]:
    """Return the public entries of the `player_context` `context`, up to any `until`, newest first.

    The entries include secret columns. Pass only `LINE_COLUMNS` on, to `build_public_lines`.
    """
    return get_past_entries(context, until).filter(is_public=True)


def get_latest_public_lines(context: CrawlContext, *, limit: int) -> tuple[PublicLine, ...]:
    """Return at most `limit` lines of `get_public_entries(context)`, newest first."""
    rows = _get_latest_lines_query(limit).fetch_rows(**get_context_values(context))
    return tuple(build_public_lines(context, rows))


@cache
def _get_latest_lines_query(limit: int) -> CompiledQuery[LogEntry]:
    return CompiledQuery(
        lambda: get_public_entries(CONTEXT_PARAMETERS).values_list(*LINE_COLUMNS)[:limit]
    )


def build_public_lines(
    context: CrawlContext, rows: Iterable[tuple[Any, ...]]
) -> Iterator[PublicLine]:
    """Yield a line for each of `rows`, the `LINE_COLUMNS` of `get_public_entries(context)`."""
    clock, is_clock_hidden = context.clock, context.is_clock_hidden
    for completed_stretch_count, kind, character_name, text, public_text in rows:
        yield PublicLine(
            text=public_text or format_entry_text(character_name, text),
            day=None if is_clock_hidden else clock.get_day(completed_stretch_count),
            time="" if is_clock_hidden else clock.format_time(completed_stretch_count),
            is_session_end=kind == LogKind.GAME_SESSION,
        )
