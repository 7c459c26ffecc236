"""Setting characters' activities and areas.

These are edits, not moves: undo does not revert them. Each takes a context from `lock_crawl`.
"""

from collections.abc import Sequence
from copy import replace
from functools import cache
from typing import Any

import msgspec
from django.db.models import Max, Min

from sessions_app.domain.clock import STRETCHES_PER_DAY
from sessions_app.domain.context import PartyMember
from sessions_app.domain.layout import LayoutArea
from sessions_app.domain.pace import Pace
from sessions_app.models import Activity, ActivityAssignment, AreaAssignment
from sessions_app.models.assignments import Assignment
from sessions_app.selectors.compiled_query import QueryParameter
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.services.area_edits import get_or_create_area, record_departure
from sessions_app.services.compiled_writes import CompiledDelete, insert_copies
from sessions_app.services.pending_course import keep_overwritten_assignments

# Bounds the records that one late edit rewrites inside the write lock.
_MAX_UPDATED_STRETCHES = STRETCHES_PER_DAY
_MAX_STRETCH_NUMBER = 2**31 - 1


def set_activity(
    context: CrawlContext,
    members: Sequence[PartyMember],
    *,
    activity: str,
    stretch_number: int | None = None,
) -> None:
    """Assign `activity` to `members` from `stretch_number`, by default the current stretch."""
    single_stretch_activities = Activity.objects.filter(
        campaign=context.crawl.campaign_id, name=activity, is_carried_over=False
    )
    is_carried_over = not single_stretch_activities.exists()
    model = ActivityAssignment
    _save_assignments(
        context, members, stretch_number, model, activity=activity, is_carried_over=is_carried_over
    )
    max_count = _MAX_UPDATED_STRETCHES if is_carried_over else 1
    _update_recorded_party(context, members, stretch_number, model, max_count, activity=activity)


def set_area(
    context: CrawlContext,
    members: Sequence[PartyMember],
    *,
    area_name: str,
    stretch_number: int | None = None,
) -> None:
    """Assign `members` to the area `area_name` from `stretch_number`, by default the current one.

    The area is the first suggestion for `area_name`, and may be new. An empty name means no area.
    """
    area = get_or_create_area(context, members, area_name) if area_name else None
    move_to_area(context, members, area, stretch_number=stretch_number)


def move_to_area(
    context: CrawlContext,
    members: Sequence[PartyMember],
    area: LayoutArea | None,
    *,
    stretch_number: int | None = None,
) -> None:
    """Assign `members` to `area` from `stretch_number`, and record what they discover."""
    area_id, area_name = (area.id, area.title) if area else (None, "")
    effective_stretch = _get_effective_stretch(context, stretch_number)
    discovery = record_departure(context, members, area_id, effective_stretch)
    old_discoveries = context.discoveries
    _save_assignments(
        context,
        members,
        stretch_number,
        AreaAssignment,
        area_id=area_id,
        discovery_json=msgspec.to_builtins(discovery) or None,
    )
    if members and effective_stretch == context.completed_stretch_count + 1:
        # `discovery` includes those of the rows that it replaced, so they need not be read again.
        context.discoveries = [*old_discoveries, (effective_stretch, discovery)]
    _update_recorded_party(
        context, members, stretch_number, AreaAssignment, area_id=area_id, area_name=area_name
    )


def _get_effective_stretch(context: CrawlContext, stretch_number: int | None) -> int:
    if stretch_number and stretch_number != context.state.current_stretch:
        return stretch_number
    # Also while the clock is blocked, or an undo would show players that it had been.
    return context.completed_stretch_count + 1


def _save_assignments(
    context: CrawlContext,
    members: Sequence[PartyMember],
    stretch_number: int | None,
    model: type[Assignment],
    **values: object,
) -> None:
    """Write `values` for `members`. They supersede what was typed for later, undone stretches."""
    crawl, next_stretch = context.crawl, context.completed_stretch_count + 1
    stretch_number = _get_effective_stretch(context, stretch_number)
    character_ids = [member.id for member in members]
    is_current = stretch_number >= next_stretch
    if is_current and crawl.head < crawl.last_move_number:
        keep_overwritten_assignments(crawl, model, character_ids, stretch_number=stretch_number)
    last_stretch = _MAX_STRETCH_NUMBER if is_current else stretch_number
    bounds = {"crawl_id": crawl.pk, "first": stretch_number, "last": last_stretch}
    _build_deletion(model).delete_rows(bounds | {"character_id": pk} for pk in character_ids)
    assignment = model(crawl_id=crawl.pk, stretch_number=stretch_number, **values)
    insert_copies(assignment, "character", character_ids)
    context.clear_cache()


@cache
def _build_deletion(model: type[Assignment]) -> CompiledDelete:
    return CompiledDelete(
        lambda: model._default_manager.filter(
            crawl=QueryParameter("crawl_id"),
            character=QueryParameter("character_id"),
            stretch_number__gte=QueryParameter("first"),
            stretch_number__lte=QueryParameter("last"),
        )
    )


def _update_recorded_party(
    context: CrawlContext,
    members: Sequence[PartyMember],
    stretch_number: int | None,
    model: type[Assignment],
    max_stretch_count: int = _MAX_UPDATED_STRETCHES,
    **changes: Any,
) -> None:
    """Apply `changes` to `members` in the records of completed stretches from `stretch_number`.

    Each member's change ends at their next `model` row. The record of a move that begins earlier
    or ends later is left as it is, and so is that of a later rest.
    """
    crawl, first_stretch = context.crawl, stretch_number or context.state.current_stretch
    if first_stretch > context.completed_stretch_count:
        return
    end_stretch = min(context.completed_stretch_count + 1, first_stretch + max_stretch_count)
    ids = [member.id for member in members]
    next_rows = model._default_manager.filter(
        crawl=crawl, character__in=ids, stretch_number__range=(first_stretch + 1, end_stretch)
    ).order_by("-stretch_number")
    end_stretches = dict.fromkeys(ids, end_stretch)
    end_stretches.update(next_rows.values_list("character", "stretch_number"))
    spans = (
        crawl.stretches.filter(number__range=(first_stretch - 1, end_stretch))
        .values_list("move_number", "pace")
        .annotate(first=Min("number"), last=Max("number"))
    )
    last_stretches = {
        move_number: last
        for move_number, pace, first, last in spans
        if first >= first_stretch and (pace == Pace.EXPLORING or last == first_stretch)
    }
    moves = list(crawl.moves.filter(number__in=last_stretches))
    for move in moves:
        last_stretch = last_stretches[move.number]
        party = [
            replace(member, **changes) if last_stretch < end_stretches.get(member.id, 0) else member
            for member in move.party
        ]
        move.party_json = msgspec.to_builtins(party)
    crawl.moves.bulk_update(moves, ["party_json"])
