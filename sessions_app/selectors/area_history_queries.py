"""The compiled queries of an area's history."""

from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from sessions_app.domain.log import LogKind
from sessions_app.domain.pace import Pace
from sessions_app.models import AreaAssignment, LogEntry, Move, Stretch
from sessions_app.models.crawls import format_entry_text
from sessions_app.selectors.compiled_query import CompiledQuery, IsInList, QueryParameter
from sessions_app.selectors.log import CONTEXT_PARAMETERS, get_active_entries

# Each limit applies to one crawl, and keeps the latest.
_MAX_STAYS = 200
_MAX_STRETCHES = 300
# Four visits of six characters.
RECENT_STAY_COUNT = 24
ENTRIES_PER_QUERY = 36
# Timers and the steps of a fight say nothing about the area.
_INCLUDED_KINDS = (
    LogKind.ENCOUNTER,
    LogKind.PARANORMAL,
    LogKind.FIGHT,
    LogKind.EVENT,
    LogKind.REST,
    LogKind.ROLL,
    LogKind.NOTE,
    LogKind.RESULT,
    LogKind.LOOT,
)


class VisitBatch(NamedTuple):
    """The stretches in the JSON array `numbers`, and those from `first_stretch` to `range_end`."""

    first_stretch: int
    last_stretch: int
    range_end: int
    numbers: str


class HistoryEntry(NamedTuple):
    """The columns of a `LogEntry` that the history needs. `loot_area` is the title of its area."""

    completed_stretch_count: int
    id: int
    stretch_number: int
    kind: str
    subject: str
    character_name: str
    text: str
    detail: str
    loot_area: str | None

    @property
    def full_text(self) -> str:
        return format_entry_text(self.character_name, self.text)


def _build_stays_queryset(limit: int) -> QuerySet[AreaAssignment, Any]:
    assignments = AreaAssignment.objects.filter(
        crawl=QueryParameter("crawl_id"), stretch_number__lte=QueryParameter("last_stretch")
    )
    later_assignments = assignments.filter(
        character=OuterRef("character"), stretch_number__gt=OuterRef("stretch_number")
    ).order_by("stretch_number")
    # The index of `area` is in the order of ids, so this reads no older row.
    return (
        assignments.filter(area=QueryParameter("area_id"))
        .annotate(end_stretch=Subquery(later_assignments.values("stretch_number")[:1]))
        .order_by("-id")
        .values_list("character", "stretch_number", "end_stretch")[:limit]
    )


def _build_visit_filter(field_name: str) -> Q:
    """Return a filter for the stretches of a `VisitBatch`."""
    bounds = QueryParameter("first_stretch"), QueryParameter("range_end")
    return Q(IsInList(field_name, QueryParameter("numbers"))) | Q((f"{field_name}__range", bounds))


def _build_entries_queryset() -> QuerySet[LogEntry, Any]:
    max_count = QueryParameter("max_count")
    return (
        get_active_entries(CONTEXT_PARAMETERS)
        .annotate(loot_area=Cast(KT("loot_json__area_name"), TextField()))
        .filter(
            Q(completed_stretch_count__lt=max_count) | Q(id__lte=QueryParameter("max_id")),
            # The party may take loot and leave before the stretch ends.
            _build_visit_filter("stretch_number")
            | Q(kind=LogKind.LOOT, loot_area=QueryParameter("title")),
            kind__in=_INCLUDED_KINDS,
            completed_stretch_count__range=(QueryParameter("min_count"), max_count),
        )
        .order_by("-completed_stretch_count", "-id")
        .values_list(*HistoryEntry._fields)[:ENTRIES_PER_QUERY]
    )


RECENT_STAYS_QUERY = CompiledQuery(lambda: _build_stays_queryset(RECENT_STAY_COUNT))
STAYS_QUERY = CompiledQuery(lambda: _build_stays_queryset(_MAX_STAYS))
ENTRIES_QUERY = CompiledQuery(_build_entries_queryset)
STRETCHES_QUERY = CompiledQuery(
    lambda: (
        Stretch.objects.filter(
            _build_visit_filter("number"),
            crawl=QueryParameter("crawl_id"),
            number__range=(QueryParameter("first_stretch"), QueryParameter("last_stretch")),
            pace=Pace.EXPLORING,
            move_number__lte=QueryParameter("move_number"),
        )
        .order_by("-number")
        .values_list("move_number", "number")[:_MAX_STRETCHES]
    )
)
# As text, so that only the rows up to the first search are decoded.
PARTIES_QUERY = CompiledQuery(
    lambda: (
        Move.objects.filter(
            IsInList("number", QueryParameter("numbers")),
            crawl=QueryParameter("crawl_id"),
            number__range=(QueryParameter("first_move"), QueryParameter("move_number")),
        )
        .order_by("-number")
        .values_list("number", Cast("party_json", TextField()))
    )
)
