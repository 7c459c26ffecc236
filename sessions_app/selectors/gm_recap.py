"""The GM's recap: public and secret entries, merged with the party's changes of area."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import batched
from typing import NamedTuple

import msgspec
from django.db.models import Min, Q, QuerySet

from sessions_app.domain.clock import Clock
from sessions_app.domain.context import PartyMember
from sessions_app.domain.log import LogKind
from sessions_app.domain.recap import Recap, RecapLine, RecapQuery, RecapVersion
from sessions_app.models import Crawl, LogEntry
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import (
    GameSessionIndex,
    LogKey,
    build_after_filter,
)
from sessions_app.selectors.log import get_past_entries
from sessions_app.selectors.recaps import FETCH_SIZE, build_recap

_HIGHLIGHTED_KINDS = (LogKind.ENCOUNTER, LogKind.EVENT, LogKind.PARANORMAL)


class _AreaChange(NamedTuple):
    stretch_number: int
    text: str


def get_gm_recap(crawl: Crawl, query: RecapQuery) -> Recap:
    """Return the part of the GM's recap of `crawl` that `query` selects, or raise `Http404`."""
    context = CrawlContext(crawl)
    return build_recap(
        context,
        query,
        version=RecapVersion.GM,
        get_entries=_get_recap_entries,
        build_lines=_build_lines,
    )


def _get_recap_entries(context: CrawlContext, until: LogKey | None = None) -> QuerySet[LogEntry]:
    """Exclude secret checks, dial changes and rolls, but keep avoided encounters."""
    is_routine = Q(
        kind__in=[LogKind.CHECK, LogKind.SETTING, LogKind.ROLL, LogKind.COMBAT], is_public=False
    )
    return get_past_entries(context, until).exclude(is_routine & ~Q(subject__startswith="avoided:"))


def _build_lines(
    context: CrawlContext, entries: QuerySet[LogEntry], game_sessions: GameSessionIndex
) -> Iterator[RecapLine]:
    if not (entry_count := entries.count()):
        return
    clock = context.clock
    stretch_numbers = _get_stretch_range(context, entries[0], entries[entry_count - 1])
    changes = _get_area_changes(context.crawl, stretch_numbers)
    change = next(changes, None)
    for entry in entries.iterator(FETCH_SIZE):
        number = game_sessions.get_number(LogKey.from_entry(entry))
        while change and change.stretch_number <= _get_last_started_stretch(entry):
            yield _build_area_line(change, clock, number)
            change = next(changes, None)
        yield _build_entry_line(entry, clock, number)
    while change:
        yield _build_area_line(change, clock, number)
        change = next(changes, None)


def _build_entry_line(entry: LogEntry, clock: Clock, game_session_number: int) -> RecapLine:
    has_public_text = entry.is_public and entry.public_text
    public_note = f"Players saw “{entry.public_text}”" if has_public_text else ""
    return RecapLine(
        game_session_number,
        entry.full_text,
        clock.get_day(entry.completed_stretch_count),
        clock.format_time(entry.completed_stretch_count),
        is_session_end=entry.kind == LogKind.GAME_SESSION,
        detail=" · ".join(filter(None, [entry.detail, public_note])),
        is_secret=not entry.is_public,
        is_highlighted=entry.kind in _HIGHLIGHTED_KINDS,
    )


def _build_area_line(change: _AreaChange, clock: Clock, game_session_number: int) -> RecapLine:
    count = change.stretch_number - 1
    day, time = clock.get_day(count), clock.format_time(count)
    return RecapLine(game_session_number, change.text, day, time, is_secret=True)


def _get_last_started_stretch(entry: LogEntry) -> int:
    """A start or end entry is written between stretches, before its `stretch_number` begins."""
    is_boundary = entry.kind in (LogKind.START, LogKind.GAME_SESSION)
    return entry.completed_stretch_count if is_boundary else entry.stretch_number


def _get_stretch_range(context: CrawlContext, first_entry: LogEntry, last_entry: LogEntry) -> range:
    """Return the completed stretches from the entry before `first_entry` to `last_entry`.

    If the last is the newest entry of an open game session, the range extends to the head.
    """
    previous_key = LogKey(first_entry.completed_stretch_count, first_entry.pk - 1)
    previous_entry = _get_recap_entries(context, previous_key).first()
    last_key = LogKey.from_entry(last_entry)
    later_entries = _get_recap_entries(context).filter(build_after_filter(last_key))
    first_stretch = previous_entry.completed_stretch_count + 1 if previous_entry else 1
    last_stretch = context.completed_stretch_count
    if last_entry.kind == LogKind.GAME_SESSION or later_entries.exists():
        last_stretch = min(last_stretch, _get_last_started_stretch(last_entry))
    return range(first_stretch, last_stretch + 1)


def _get_area_changes(crawl: Crawl, stretch_numbers: range) -> Iterator[_AreaChange]:
    """Yield the changes of area in `stretch_numbers`, with the area names stored at the time."""
    stretches = crawl.stretches.filter(
        number__gte=stretch_numbers.start, number__lt=stretch_numbers.stop
    )
    rows = stretches.values_list("move_number").annotate(Min("number")).order_by("move_number")
    previous_text = ""
    for batch in batched(rows.iterator(FETCH_SIZE), FETCH_SIZE, strict=False):
        first_stretches = dict(batch)
        moves = crawl.moves.filter(number__in=first_stretches).order_by("number")
        for move_number, party_json in moves.values_list("number", "party_json"):
            text = _format_areas(msgspec.convert(party_json, list[PartyMember]))
            if text and text != previous_text:
                yield _AreaChange(first_stretches[move_number], text)
                previous_text = text


def _format_areas(party: list[PartyMember]) -> str:
    names_by_area = defaultdict(list)
    for member in party:
        names_by_area[member.area_name].append(member.name)
    return "; ".join(
        f"{'The party' if len(names_by_area) == 1 else ', '.join(names)} in {area_name}"
        for area_name, names in names_by_area.items()
        if area_name
    )
