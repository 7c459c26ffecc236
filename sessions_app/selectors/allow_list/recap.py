"""The players' recap: the lines of their timeline, grouped by game session."""

from collections.abc import Iterator
from itertools import tee

from django.db.models import QuerySet

from sessions_app.domain.recap import Recap, RecapLine, RecapQuery, RecapVersion
from sessions_app.models import Crawl, LogEntry
from sessions_app.selectors.access import get_player_crawl
from sessions_app.selectors.allow_list.log import (
    LINE_COLUMNS,
    build_public_lines,
    get_public_entries,
)
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import LOG_KEY_COLUMNS, GameSessionIndex, LogKey
from sessions_app.selectors.recaps import FETCH_SIZE, build_recap


def get_player_recap(crawl: Crawl, query: RecapQuery) -> Recap:
    """Return the part of the players' recap of `crawl` that `query` selects."""
    context = CrawlContext(crawl).player_context
    return build_recap(
        context,
        query,
        version=RecapVersion.PLAYERS,
        get_entries=get_public_entries,
        build_lines=_build_recap_lines,
    )


def get_recap_by_token(player_token: str, query: RecapQuery, *, crawl_number: int) -> Recap:
    """Return `get_player_recap` for crawl `crawl_number` of the campaign with `player_token`."""
    return get_player_recap(get_player_crawl(player_token, crawl_number), query)


def _build_recap_lines(
    context: CrawlContext, entries: QuerySet[LogEntry], game_sessions: GameSessionIndex
) -> Iterator[RecapLine]:
    rows, line_rows = tee(entries.values_list(*LOG_KEY_COLUMNS, *LINE_COLUMNS).iterator(FETCH_SIZE))
    key_length = len(LOG_KEY_COLUMNS)
    lines = build_public_lines(context, (row[key_length:] for row in line_rows))
    for row, line in zip(rows, lines, strict=True):
        number = game_sessions.get_number(LogKey(*row[:key_length]))
        yield RecapLine(number, line.text, line.day, line.time, line.is_session_end)
