"""Selection and pagination of a recap's entries, for both versions."""

from collections.abc import Callable, Iterator

from django.db.models import QuerySet
from django.http import Http404

from sessions_app.domain.recap import Recap, RecapLine, RecapQuery, RecapVersion
from sessions_app.models import LogEntry
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import (
    LOG_KEY_COLUMNS,
    GameSessionIndex,
    LogKey,
    build_after_filter,
    get_game_sessions,
)
from sessions_app.selectors.ledger import get_recap_hauls

RECAP_PAGE_SIZE = 200
# The number of rows that a recap holds in memory at once.
FETCH_SIZE = 500

type LineBuilder = Callable[
    [CrawlContext, QuerySet[LogEntry], GameSessionIndex], Iterator[RecapLine]
]


def build_recap(
    context: CrawlContext,
    query: RecapQuery,
    *,
    version: RecapVersion,
    get_entries: Callable[[CrawlContext, LogKey | None], QuerySet[LogEntry]],
    build_lines: LineBuilder,
) -> Recap:
    """Return the part of a recap that `query` selects.

    Args:
        context: The crawl at the latest move that `version` may report.
        query: The game session and the page.
        version: The audience.
        get_entries: Returns the entries that `version` may report up to any key, newest first.
        build_lines: Converts the selected entries, oldest first, to lines, lazily.

    Raises:
        Http404: `version` is the GM's, and the game session of `query` does not exist. Players
            get an empty recap, since a status would reveal a secret Wrap up.
    """
    game_sessions = get_game_sessions(context)

    def select_game_sessions(first_number: int, last_number: int) -> QuerySet[LogEntry]:
        start, end = game_sessions.get_bounds(range(first_number, last_number + 1))
        entries = get_entries(context, end).filter(build_after_filter(start))
        return entries.order_by(*LOG_KEY_COLUMNS)

    newest_key = get_entries(context, None).values_list(*LOG_KEY_COLUMNS).first() or (0, 0)
    default_number = game_sessions.last_played.number
    latest_number = max(default_number, game_sessions.get_number(newest_key))
    number = None if query.is_whole_crawl else query.game_session_number or default_number
    if not number:
        entries = select_game_sessions(1, game_sessions.count)
    elif number <= game_sessions.count:
        entries = select_game_sessions(number, number)
    elif version is RecapVersion.GM:
        raise Http404
    else:
        entries = LogEntry.objects.none()
    haul_entries, has_next_page = entries, False
    if query.page_number:
        stop = query.page_number * RECAP_PAGE_SIZE
        entries, has_next_page = entries[stop - RECAP_PAGE_SIZE : stop], entries[stop:].exists()
        if not number and (keys := list(entries.values_list(*LOG_KEY_COLUMNS))):
            haul_entries = select_game_sessions(*map(game_sessions.get_number, (keys[0], keys[-1])))
    is_redacted = version is not RecapVersion.GM
    hauls = get_recap_hauls(context, game_sessions, haul_entries, is_redacted=is_redacted)
    return Recap(
        crawl_name=context.crawl.name,
        campaign_name=context.crawl.campaign.name,
        version=version,
        game_session_number=number,
        latest_game_session_number=latest_number,
        lines=build_lines(context, entries, game_sessions),
        hauls={key: summary for key, haul in hauls.items() if (summary := haul.summary)},
        page_number=query.page_number or 1,
        has_next_page=has_next_page,
    )
