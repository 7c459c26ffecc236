"""The ledger: the log entries that have loot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

import msgspec
from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast

from sessions_app.domain.ledger import get_area_loot_subject
from sessions_app.domain.log import LogKind
from sessions_app.domain.loot import Haul, Loot
from sessions_app.exporters.ledger_csv import LedgerRow
from sessions_app.models import Campaign, Crawl, LogEntry
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import (
    LOG_KEY_COLUMNS,
    GameSession,
    GameSessionIndex,
    LogKey,
    get_game_sessions,
)
from sessions_app.selectors.log import (
    CONTEXT_PARAMETERS,
    LogScope,
    get_active_entries,
    get_context_values,
    get_past_entries,
)

# `decode_loot` reads this text several times faster than `LogEntry.loot` reads the JSON field.
LOOT_COLUMN = Cast("loot_json", TextField())
decode_loot = msgspec.json.Decoder(Loot).decode

# The `LOG_KEY_COLUMNS`, the stretch number and the `LOOT_COLUMN` of an entry.
type _Row = tuple[int, int, int, str]
_LAST_KEY = LogKey(2**31 - 1, 2**63)

_LATEST_SESSION_END = CompiledQuery(
    lambda: (
        get_past_entries(CONTEXT_PARAMETERS)
        .filter(kind=LogKind.GAME_SESSION)
        .values_list(*LOG_KEY_COLUMNS)[:1]
    )
)
_LOOT_BETWEEN = CompiledQuery(
    lambda: (
        get_loot_entries(CONTEXT_PARAMETERS)
        .filter(completed_stretch_count__gte=QueryParameter("min_count"))
        .filter(completed_stretch_count__lte=QueryParameter("max_count"))
        .values_list(*LOG_KEY_COLUMNS, "stretch_number", LOOT_COLUMN)
    )
)
_AREA_LOOT = CompiledQuery(
    lambda: LogEntry.objects.filter(
        crawl__dungeon=QueryParameter("dungeon_id"),
        subject=QueryParameter("loot_subject"),
        move_number__lte=F("crawl__head"),
    ).values_list("loot_json")
)


def get_loot_entries(context: LogScope) -> QuerySet[LogEntry]:
    """Return the ledger of `context`, oldest first, with what was typed in undone stretches."""
    entries = get_active_entries(context).filter(kind=LogKind.LOOT, loot_json__isnull=False)
    return entries.order_by(*LOG_KEY_COLUMNS)


def get_current_haul(context: CrawlContext) -> Haul | None:
    """Return the haul of the open game session of `context`, or None if it has no entry.

    This is on the path of a move: it reads only that game session, and nothing without loot.
    """
    if not context.crawl.has_loot:
        return None
    values = get_context_values(context)
    end_keys = context.state.game_session_number > 1 and _LATEST_SESSION_END.fetch_rows(**values)
    rows = _fetch_rows(context, LogKey(*end_keys[0]) if end_keys else LogKey(0, 0))
    return _sum_loot(context, rows) if rows else None


def get_haul(context: CrawlContext, game_session: GameSession) -> Haul:
    """Return the haul of `game_session` of `context`."""
    return _sum_loot(context, _fetch_rows(context, game_session.previous_end, game_session.end))


def get_hauls_by_game_session(
    context: CrawlContext, game_sessions: GameSessionIndex, numbers: range
) -> dict[int, Haul]:
    """Return the haul of each of the `game_sessions` in `numbers` that has loot in `context`."""
    rows = _fetch_rows(context, *game_sessions.get_bounds(numbers))
    groups = groupby(rows, lambda row: game_sessions.get_number(row[:2]))
    return {number: _sum_loot(context, group) for number, group in groups}


def get_recap_hauls(
    context: CrawlContext,
    game_sessions: GameSessionIndex,
    entries: QuerySet[LogEntry],
    *,
    is_redacted: bool,
) -> dict[int, Haul]:
    """Return the haul in `entries` by game session number: as players know it if `is_redacted`."""
    if not context.crawl.has_loot:
        return {}
    entries = entries.filter(kind=LogKind.LOOT, loot_json__isnull=False).order_by(*LOG_KEY_COLUMNS)
    hauls: dict[int, Haul] = defaultdict(lambda: Haul(context.game_system))
    for row in entries.values_list(*LOG_KEY_COLUMNS, LOOT_COLUMN, "public_text"):
        loot, haul = decode_loot(row[2]), hauls[game_sessions.get_number(row[:2])]
        haul.add_loot(loot.redact_for_players(row[3]) if is_redacted else loot)
    return dict(hauls)


def get_ledger_rows(
    context: CrawlContext, game_sessions: GameSessionIndex, numbers: range
) -> Iterator[LedgerRow]:
    """Yield the ledger of the `game_sessions` in `numbers` of `context`, oldest first."""
    crawl_name, format_time = context.crawl.name, cache(context.clock.format_day_and_time)
    rows = _fetch_rows(context, *game_sessions.get_bounds(numbers))
    for count, entry_id, stretch_number, text in rows:
        number = game_sessions.get_number((count, entry_id))
        yield LedgerRow(crawl_name, number, stretch_number, format_time(count), decode_loot(text))


def get_campaign_ledger_rows(campaign: Campaign) -> Iterator[LedgerRow]:
    """Yield the ledger of each crawl of `campaign`, oldest first."""
    for crawl in campaign.crawls.filter(has_loot=True).order_by("number"):
        context = CrawlContext(crawl)
        game_sessions = get_game_sessions(context)
        yield from get_ledger_rows(context, game_sessions, range(1, game_sessions.count + 1))


def _fetch_rows(context: CrawlContext, start: LogKey, end: LogKey | None = None) -> list[_Row]:
    """Return the ledger of `context` after `start`, up to and including any `end`."""
    end = end or _LAST_KEY
    rows = _LOOT_BETWEEN.fetch_rows(
        **get_context_values(context),
        min_count=start.completed_stretch_count,
        max_count=end.completed_stretch_count,
    )
    return [row for row in rows if start < row[:2] <= end]


def _sum_loot(context: CrawlContext, rows: Iterable[_Row]) -> Haul:
    haul = Haul(context.game_system)
    for row in rows:
        haul.add_loot(decode_loot(row[-1]))
    return haul


def get_taken_sources(crawl: Crawl, area_id: int) -> frozenset[str]:
    """Return each `Loot.source` that any crawl of the dungeon of `crawl` took from `area_id`."""
    subject = get_area_loot_subject(area_id)
    rows = _AREA_LOOT.fetch_rows(dungeon_id=crawl.dungeon_id, loot_subject=subject)
    return frozenset(loot_json.get("source", "") for (loot_json,) in rows if loot_json)
