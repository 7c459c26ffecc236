"""The numbering of game sessions, which the log, print and both recaps share."""

from bisect import bisect_left
from typing import NamedTuple, Self

from django.db.models import Q

from sessions_app.domain.log import LogKind
from sessions_app.models import LogEntry
from sessions_app.selectors.compiled_query import CompiledQuery
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.log import (
    CONTEXT_PARAMETERS,
    build_until_filter,
    get_context_values,
    get_past_entries,
)

LOG_KEY_COLUMNS = ("completed_stretch_count", "id")
# Most pages show one of the latest game sessions.
RECENT_END_COUNT = 12
_END_KEYS = CompiledQuery(
    lambda: (
        get_past_entries(CONTEXT_PARAMETERS)
        .filter(kind=LogKind.GAME_SESSION)
        .values_list(*LOG_KEY_COLUMNS)
    )
)
_RECENT_END_KEYS = CompiledQuery(lambda: _END_KEYS.build_queryset()[:RECENT_END_COUNT])


class LogKey(NamedTuple):
    """The sort key of a log entry."""

    completed_stretch_count: int
    entry_id: int

    @classmethod
    def from_entry(cls, entry: LogEntry) -> Self:
        return cls(entry.completed_stretch_count, entry.pk)


def build_after_filter(key: LogKey) -> Q:
    """Return a filter for the log entries after `key`."""
    count = key.completed_stretch_count
    return Q(completed_stretch_count__gte=count) & (
        Q(completed_stretch_count__gt=count) | Q(id__gt=key.entry_id)
    )


class GameSession(NamedTuple):
    """The entries after `previous_end` up to `end`, which is None for the current game session."""

    number: int
    previous_end: LogKey
    end: LogKey | None

    @property
    def entry_filter(self) -> Q:
        lower_bound = build_after_filter(self.previous_end)
        return lower_bound & build_until_filter(self.end) if self.end else lower_bound


class GameSessionIndex:
    """The game sessions 1 to `count` of `context`. The ends of older ones are read on demand.

    Print and the recaps open on `last_played`. After Wrap up, that is the game session that ended,
    until time passes in the next one.
    """

    def __init__(self, context: CrawlContext) -> None:
        self._query_values = get_context_values(context)
        self._end_keys = _RECENT_END_KEYS.fetch_rows(**self._query_values)[::-1]
        self._is_complete = len(self._end_keys) < RECENT_END_COUNT
        self.count = len(self._end_keys) + 1
        if not self._is_complete:
            self.count = max(self.count, context.state.game_session_number)
        last_played_number = max(1, self.count - context.state.is_new_game_session)
        self.last_played = self._build_game_session(last_played_number)

    def get_by_number(self, number: int) -> GameSession | None:
        """Return game session `number`, or None if there is none."""
        return self._build_game_session(number) if 1 <= number <= self.count else None

    def get_number(self, key: tuple[int, int]) -> int:
        """Return the number of the game session that contains the `LogKey` `key`."""
        if not self._is_complete and key <= self._end_keys[0]:
            self._load_all_ends()
        return max(1, self.count - len(self._end_keys) + bisect_left(self._end_keys, key))

    def get_bounds(self, numbers: range) -> tuple[LogKey, LogKey | None]:
        """Return the `previous_end` of the first of `numbers`, and the `end` of the last."""
        first, last = map(self._build_game_session, (numbers[0], numbers[-1]))
        return first.previous_end, last.end

    def _build_game_session(self, number: int) -> GameSession:
        end = self._get_end(number) if number < self.count else None
        return GameSession(number, self._get_end(number - 1), end)

    def _get_end(self, number: int) -> LogKey:
        index_from_end = self.count - number
        if number and index_from_end > len(self._end_keys) and not self._is_complete:
            self._load_all_ends()
        has_end = number and index_from_end <= len(self._end_keys)
        return LogKey(*self._end_keys[-index_from_end]) if has_end else LogKey(0, 0)

    def _load_all_ends(self) -> None:
        self._end_keys = _END_KEYS.fetch_rows(**self._query_values)[::-1]
        self._is_complete = True


def get_game_sessions(context: CrawlContext) -> GameSessionIndex:
    """Return the game sessions up to the move of `context`.

    Secret end entries count too, so `count` equals `context.state.game_session_number` and a
    number means the same game session to the GM and to the players.
    """
    return GameSessionIndex(context)
