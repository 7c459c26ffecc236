"""Search, filters and keyset pagination of a crawl's log."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Case, Q, When

from sessions_app.domain.log import LogKind
from sessions_app.models import LogEntry
from sessions_app.models.log_index import SEARCH_COLUMNS, find_stretch_counts
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import GameSession, LogKey, build_after_filter
from sessions_app.selectors.log import get_past_entries

LOG_PAGE_SIZE = 30
# With more candidates than this, reading the log from its end fills a page sooner than the index.
MAX_CANDIDATE_COUNT = 150
# Where `_build_term_filter` accepts characters that the index does not fold together.
_UNINDEXED_PATTERN = re.compile("['’]")
_UNINDEXED_UNICODE_PATTERN = re.compile("['’iIıİ]")


class LogQuery(NamedTuple):
    """An entry must match every one of `terms` and every other field that is set."""

    terms: Sequence[str]
    kinds: Sequence[LogKind]
    is_public: bool | None
    game_session: GameSession | None
    start_key: LogKey | None


class LogPage(NamedTuple):
    """`next_key` is the `start_key` of the page of older entries, if there is one."""

    entries: list[LogEntry]
    next_key: LogKey | None = None


def search_log(context: CrawlContext, query: LogQuery) -> LogPage:
    """Return the newest `LOG_PAGE_SIZE` past entries of `context` that match `query`."""
    substrings = [substring for term in query.terms for substring in _split_term(term)]
    counts = find_stretch_counts(context.crawl_id, substrings, limit=MAX_CANDIDATE_COUNT)
    filters = []
    if query.terms:
        # PostgreSQL expects a bare LIKE to match few rows, and would read and sort the whole log.
        is_match = When(Q(*map(_build_term_filter, query.terms)), then=True)
        filters.append(Q(Case(is_match, default=False)))
    if counts is not None:
        filters.append(Q(completed_stretch_count__in=counts))
    if query.kinds:
        filters.append(Q(kind__in=query.kinds))
    if query.is_public is not None:
        filters.append(Q(is_public=query.is_public))
    if query.game_session:
        filters.append(build_after_filter(query.game_session.previous_end))
    end_keys = (query.start_key, query.game_session.end if query.game_session else None)
    until = min(filter(None, end_keys), default=None)
    entries = list(get_past_entries(context, until).filter(*filters)[: LOG_PAGE_SIZE + 1])
    next_key = LogKey.from_entry(entries.pop()) if len(entries) > LOG_PAGE_SIZE else None
    return LogPage(entries, next_key)


def _split_term(term: str) -> list[str]:
    return (_UNINDEXED_PATTERN if term.isascii() else _UNINDEXED_UNICODE_PATTERN).split(term)


def _build_term_filter(term: str) -> Q:
    # SQLite's LIKE folds only ASCII case. A straight apostrophe must also match a curly one.
    lookup, value = "icontains", term
    if not term.isascii() or "'" in term:
        lookup, value = "iregex", re.sub("['’]", "['’]", re.escape(term))
    return Q(*((f"{column}__{lookup}", value) for column in SEARCH_COLUMNS), _connector=Q.OR)
