"""The log of a crawl as of one move."""

from typing import NamedTuple

from django.db.models import Q, QuerySet

from sessions_app.domain.context import PartyMember
from sessions_app.models import LogEntry
from sessions_app.selectors.compiled_query import QueryParameter
from sessions_app.selectors.crawl_context import CrawlContext


class _ContextParameters(NamedTuple):
    crawl_id: QueryParameter = QueryParameter("crawl_id")
    move_number: QueryParameter = QueryParameter("move_number")
    completed_stretch_count: QueryParameter = QueryParameter("completed_stretch_count")


# Replaces the context in a `CompiledQuery`, which is then run with `get_context_values(context)`.
CONTEXT_PARAMETERS = _ContextParameters()
type LogScope = CrawlContext | _ContextParameters


def get_context_values(context: CrawlContext) -> dict[str, int]:
    """Return the values of `context` for the query parameters in `CONTEXT_PARAMETERS`."""
    return {name: getattr(context, name) for name in CONTEXT_PARAMETERS._fields}


def get_active_entries(context: LogScope) -> QuerySet[LogEntry]:
    """Return the entries that are neither undone nor replaced in `context`, future notes too."""
    move_number = context.move_number
    is_active = Q(replaced_by_move_number=None) | Q(replaced_by_move_number__gt=move_number)
    return LogEntry.objects.filter(is_active, crawl=context.crawl_id, move_number__lte=move_number)


def get_past_entries(context: LogScope, until: tuple[int, int] | None = None) -> QuerySet[LogEntry]:
    """Return the active entries up to the clock of `context`, newest first.

    With `until`, a `LogKey`, they end at that key. Filtering the result instead would give the
    query two different upper bounds, and SQLite may scan its index from the higher one.
    """
    entries = get_active_entries(context).order_by("-completed_stretch_count", "-id")
    clock_count = context.completed_stretch_count
    if until and isinstance(clock_count, int) and until[0] <= clock_count:
        return entries.filter(build_until_filter(until))
    return entries.filter(completed_stretch_count__lte=clock_count)


def build_until_filter(key: tuple[int, int]) -> Q:
    """Return a filter for the log entries up to and including the `LogKey` `key`."""
    count, entry_id = key
    # The first term is separate so that the database can use it as an index bound.
    return Q(completed_stretch_count__lte=count) & (
        Q(completed_stretch_count__lt=count) | Q(id__lte=entry_id)
    )


def get_stretch_entries(
    context: CrawlContext, *, first_stretch: int, last_stretch: int
) -> QuerySet[LogEntry]:
    """Return the active entries of `first_stretch` to `last_stretch` inclusive, oldest first."""
    entries = get_active_entries(context).filter(
        # Implied by the next condition, but this column is the indexed one.
        completed_stretch_count__range=(first_stretch - 1, last_stretch),
        stretch_number__range=(first_stretch, last_stretch),
    )
    return entries.order_by("completed_stretch_count", "id")


def get_result_subject(member: PartyMember) -> str:
    """Return the subject of the log entries that hold the results of `member`."""
    return f"result:{member.id}"
