"""What happened in an area, in every crawl of its dungeon."""

import json
from collections.abc import Iterator
from itertools import batched, groupby, islice
from operator import itemgetter
from typing import NamedTuple

import msgspec

from sessions_app.domain.context import PartyMember
from sessions_app.domain.exploration import SEARCH_ACTIVITY
from sessions_app.domain.log import LogKind
from sessions_app.models import AreaAssignment, Crawl
from sessions_app.selectors.access import MAX_ID
from sessions_app.selectors.area_history_queries import (
    ENTRIES_PER_QUERY,
    ENTRIES_QUERY,
    PARTIES_QUERY,
    RECENT_STAY_COUNT,
    RECENT_STAYS_QUERY,
    STAYS_QUERY,
    STRETCHES_QUERY,
    HistoryEntry,
    VisitBatch,
)
from sessions_app.selectors.compiled_query import CompiledQuery
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.exploration import find_area_outcome
from sessions_app.selectors.log import get_context_values

# Per crawl. The latest are kept.
MAX_ENTRIES = 30
# Earlier visits are listed on request, or if the recent ones have fewer than `MIN_ENTRIES`.
RECENT_VISIT_COUNT = 4
MIN_ENTRIES = 5
_VISITS_PER_QUERY = 24
_MOVES_PER_QUERY = 8
# A longer visit is queried as a range.
_MAX_LISTED_STRETCHES = 200

# A character's id, and the first and last stretch that they spent in the area.
type Stay = tuple[int, int, int]


class CrawlHistory(NamedTuple):
    """`times` maps “visited”, “searched” and “cleared” to a number of completed stretches."""

    crawl: Crawl
    times: dict[str, int]
    entries: list[HistoryEntry]
    omits_earlier_visits: bool


def get_area_history(
    context: CrawlContext, area_id: int, *, includes_earlier_visits: bool = False
) -> list[CrawlHistory]:
    """Return the history of `area_id` in `context`, then in the other crawls, newest first.

    Unless `includes_earlier_visits`, the recent visits suffice if they have `MIN_ENTRIES`.
    """
    other_crawls = Crawl.objects.filter(dungeon=context.crawl.dungeon_id).exclude(
        pk=context.crawl_id
    )
    contexts = [context, *map(CrawlContext, other_crawls)]
    histories = (_get_crawl_history(item, area_id, includes_earlier_visits) for item in contexts)
    return [history for history in histories if history.times]


def _get_crawl_history(
    context: CrawlContext, area_id: int, includes_earlier_visits: bool
) -> CrawlHistory:
    first_visit = _find_first_visit(context, area_id)
    for stays in _iterate_stay_lists(context, area_id):
        visits = _merge_stays(stays)
        last_search = _find_last_search(context, area_id, visits)
        entries = _list_entries(context, area_id, stays, visits[:RECENT_VISIT_COUNT])
        has_enough_entries = len(entries) >= MIN_ENTRIES and not includes_earlier_visits
        if first_visit and last_search and has_enough_entries and len(visits) >= RECENT_VISIT_COUNT:
            break
    if not has_enough_entries and len(visits) > RECENT_VISIT_COUNT:
        entries = _list_entries(context, area_id, stays, visits)
    first_stretch = first_visit or (visits[-1][0] if visits else None)
    omits_earlier_visits = (
        has_enough_entries
        and len(entries) < MAX_ENTRIES
        and (first_stretch or 0) < visits[:RECENT_VISIT_COUNT][-1].start
        and len(visits) >= RECENT_VISIT_COUNT
    )
    outcome = find_area_outcome(context, area_id)
    times = {
        "visited": first_stretch and first_stretch - 1,
        "searched": last_search,
        "cleared": outcome.completed_stretch_count if outcome and outcome.is_cleared else None,
    }
    return CrawlHistory(
        context.crawl,
        {name: count for name, count in times.items() if count is not None},
        entries,
        omits_earlier_visits,
    )


def _find_first_visit(context: CrawlContext, area_id: int) -> int | None:
    """Return the stretch in which `area_id` was discovered, which may have been in passing."""
    numbers = (number for number, item in context.discoveries if area_id in item.area_ids)
    return min(numbers, default=None)


def _iterate_stay_lists(context: CrawlContext, area_id: int) -> Iterator[list[Stay]]:
    """Yield the recent stays in `area_id` and then, if it has more, a longer list."""
    stays = _list_stays(context, area_id, RECENT_STAYS_QUERY)
    if len(stays) < RECENT_STAY_COUNT:
        yield stays
        return
    # No earlier stay can overlap those since the whole party entered together.
    present_ids = {member.id for member in context.party}
    for stretch_number, group in groupby(stays, key=itemgetter(1)):
        if present_ids <= {character_id for character_id, _, _ in group}:
            yield [stay for stay in stays if stay[1] >= stretch_number]
            break
    yield _list_stays(context, area_id, STAYS_QUERY)


def _list_stays(
    context: CrawlContext, area_id: int, query: CompiledQuery[AreaAssignment]
) -> list[Stay]:
    rows = query.fetch_rows(
        crawl_id=context.crawl_id, area_id=area_id, last_stretch=context.completed_stretch_count + 1
    )
    # An absent character keeps their last area, but is not in it.
    present_ids = {member.id for member in context.party}
    open_end = context.completed_stretch_count + 2
    return [
        (character_id, first, (end or (open_end if character_id in present_ids else first + 1)) - 1)
        for character_id, first, end in sorted(rows, key=itemgetter(1))
    ]


def _merge_stays(stays: list[Stay]) -> list[range]:
    """Return the disjoint ranges of stretches that the ascending `stays` cover, newest first."""
    visits: list[range] = []
    stop = -1
    for _, first, last in stays:
        if last >= stop:
            start = visits.pop().start if first <= stop else first
            stop = last + 1
            visits.append(range(start, stop))
    return visits[::-1]


def _batch_visits(visits: list[range]) -> Iterator[VisitBatch]:
    """Yield `visits` in batches. A batch has one range, so a long visit ends it."""
    numbers: list[int] = []
    start_index = 0
    for index, visit in enumerate(visits, 1):
        if len(visit) > _MAX_LISTED_STRETCHES or index in (
            start_index + _VISITS_PER_QUERY,
            len(visits),
        ):
            yield VisitBatch(visit[0], visits[start_index][-1], visit[-1], json.dumps(numbers))
            numbers, start_index = [], index
        else:
            numbers += visit


def _find_last_search(context: CrawlContext, area_id: int, visits: list[range]) -> int | None:
    for batch in _batch_visits(visits):
        rows = STRETCHES_QUERY.fetch_rows(**get_context_values(context), **batch._asdict())
        last_stretches: dict[int, int] = dict(reversed(rows))
        for numbers in batched(reversed(last_stretches), _MOVES_PER_QUERY, strict=False):
            moves = PARTIES_QUERY.fetch_rows(
                crawl_id=context.crawl_id,
                numbers=json.dumps(numbers),
                first_move=min(numbers),
                move_number=max(numbers),
            )
            for move_number, party_json in moves:
                party = msgspec.json.decode(party_json, type=list[PartyMember])
                activities = (member.activity for member in party if member.area_id == area_id)
                if any(SEARCH_ACTIVITY in activity.casefold().split() for activity in activities):
                    return last_stretches[move_number]
    return None


def _fetch_entries(
    context: CrawlContext, title: str, visits: list[range]
) -> Iterator[HistoryEntry]:
    """Yield the entries of `visits` and the loot of the area `title`, newest first."""
    max_count, max_id = min(visits[0][-1], context.completed_stretch_count), MAX_ID
    for batch in _batch_visits(visits):
        min_count = batch.first_stretch - 1
        values = get_context_values(context) | batch._asdict()
        while True:
            rows = ENTRIES_QUERY.fetch_rows(
                **values, title=title, min_count=min_count, max_count=max_count, max_id=max_id
            )
            yield from map(HistoryEntry._make, rows)
            if len(rows) < ENTRIES_PER_QUERY:
                break
            max_count, max_id = rows[-1][0], rows[-1][1] - 1
        max_count, max_id = min_count - 1, MAX_ID


def _list_entries(
    context: CrawlContext, area_id: int, stays: list[Stay], visits: list[range]
) -> list[HistoryEntry]:
    """Return the latest entries of `visits`, less those of a character or area elsewhere."""
    if not visits:
        return []
    title = context.layout.areas[area_id].title
    other_titles = {area.title for area in context.layout.areas.values()} - {title}

    def is_in_area(entry: HistoryEntry) -> bool:
        if entry.kind != LogKind.RESULT:
            return _get_area_title(entry) not in other_titles
        return any(
            first <= entry.stretch_number <= last and entry.subject == f"result:{character_id}"
            for character_id, first, last in reversed(stays)
        )

    return list(islice(filter(is_in_area, _fetch_entries(context, title, visits)), MAX_ENTRIES))


def _get_area_title(entry: HistoryEntry) -> str | None:
    """Return the text in which `entry` records its area, if entries of its kind do."""
    return entry.detail.partition(" · ")[0] if entry.kind == LogKind.ENCOUNTER else entry.loot_area
