"""The public state of one crawl."""

from dataclasses import dataclass
from typing import NamedTuple

from sessions_app.domain.context import PartyMember
from sessions_app.domain.log import LogKind
from sessions_app.domain.real_time import Countdown
from sessions_app.domain.sheet import SheetMark, SheetRow, build_sheet, get_sheet_range
from sessions_app.domain.state import Timer
from sessions_app.models import Crawl
from sessions_app.selectors.allow_list.combat import PublicCombat, build_public_combat
from sessions_app.selectors.allow_list.log import (
    PublicLine,
    get_latest_public_lines,
    get_public_entries,
)
from sessions_app.selectors.allow_list.maps import (
    PublicLevel,
    get_public_levels,
    get_read_aloud_text,
)
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.darkness import get_darkness
from sessions_app.selectors.log import CONTEXT_PARAMETERS, get_context_values

SHEET_ROW_COUNT = 4

_MARKS_BY_KIND: dict[str, SheetMark] = {
    LogKind.FIGHT: SheetMark.FIGHT,
    LogKind.EVENT: SheetMark.EVENT,
}
_SHEET_MARKS_QUERY = CompiledQuery(
    lambda: (
        get_public_entries(CONTEXT_PARAMETERS)
        .filter(
            completed_stretch_count__gte=QueryParameter("min_completed_stretch_count"),
            kind__in=_MARKS_BY_KIND,
        )
        .values_list("completed_stretch_count", "kind")
    )
)


class PublicClock(NamedTuple):
    completed_stretch_count: int
    day: int
    time: str
    dungeon_stretch_count: int


class PublicTimer(NamedTuple):
    """A light or an effect. A vague light has `vague_text` and no count or `countdown`."""

    title: str
    is_light: bool
    is_running: bool
    remaining_stretch_count: int | None = None
    total_stretch_count: int | None = None
    vague_text: str = ""
    countdown: Countdown | None = None
    is_burnt_out: bool = False


class PublicCountdown(NamedTuple):
    text: str
    remaining_stretch_count: int


class PublicMember(NamedTuple):
    """`has_darkvision` is set only while `is_in_dark` is."""

    name: str
    activity: str
    is_in_dark: bool
    has_darkvision: bool


@dataclass(frozen=True)
class Timeline:
    """`clock` is `None` and `sheet` is empty while the clock is hidden."""

    name: str
    number: int
    is_finished: bool
    clock: PublicClock | None
    sheet: tuple[SheetRow, ...]
    timers: tuple[PublicTimer, ...]
    countdowns: tuple[PublicCountdown, ...]
    has_later_countdowns: bool
    members: tuple[PublicMember, ...]
    is_party_in_dark: bool
    fight_round_number: int | None
    combat: PublicCombat | None
    lines: tuple[PublicLine, ...]
    has_older_lines: bool
    levels: tuple[PublicLevel, ...]
    read_aloud_text: str


def get_timeline(crawl: Crawl, *, line_limit: int) -> Timeline:
    """Return what players may see of `crawl`, with at most `line_limit` lines and countdowns."""
    context = CrawlContext(crawl).player_context
    state = context.state
    countdowns = _get_countdowns(context)
    lines = get_latest_public_lines(context, limit=line_limit + 1)
    public_timers = (
        timer
        for timer in state.timers
        if context.get_visibility(timer.subject, timer.is_public).is_public
    )
    darkness = get_darkness(context, public_timers)
    return Timeline(
        name=crawl.name,
        number=crawl.number,
        is_finished=crawl.is_finished,
        clock=None if context.is_clock_hidden else _build_clock(context),
        sheet=() if context.is_clock_hidden else _build_public_sheet(context, countdowns),
        timers=tuple(
            _build_timer(
                timer,
                context.get_countdown(timer),
                title=visibility.public_text or timer.title,
                has_vague_lights=crawl.campaign.has_vague_lights,
            )
            for timer in state.timers
            if (visibility := context.get_visibility(timer.subject, timer.is_public)).is_public
        ),
        countdowns=countdowns[:line_limit],
        has_later_countdowns=len(countdowns) > line_limit,
        members=tuple(
            _build_member(context, member, is_in_dark=member.id in darkness.character_ids)
            for member in context.party
        ),
        is_party_in_dark=darkness.is_total,
        fight_round_number=state.fight.round_number if state.fight else None,
        combat=build_public_combat(context),
        lines=lines[:line_limit],
        has_older_lines=len(lines) > line_limit,
        levels=get_public_levels(context),
        read_aloud_text=get_read_aloud_text(context),
    )


def _build_member(context: CrawlContext, member: PartyMember, *, is_in_dark: bool) -> PublicMember:
    has_darkvision = is_in_dark and context.sheets[member.id].has_darkvision
    return PublicMember(member.name, member.activity, is_in_dark, has_darkvision)


def _build_clock(context: CrawlContext) -> PublicClock:
    completed_stretch_count = context.completed_stretch_count
    return PublicClock(
        completed_stretch_count,
        context.clock.get_day(completed_stretch_count),
        context.clock.format_time(completed_stretch_count),
        context.state.dungeon_stretch_count,
    )


def _build_timer(
    timer: Timer, countdown: Countdown | None, *, title: str, has_vague_lights: bool
) -> PublicTimer:
    if has_vague_lights and timer.is_light:
        return PublicTimer(
            title,
            True,
            timer.is_running,
            vague_text=_describe_light(timer),
            is_burnt_out=timer.is_burnt_out,
        )
    return PublicTimer(
        title,
        timer.is_light,
        timer.is_running,
        timer.remaining_stretch_count,
        timer.total_stretch_count,
        countdown=countdown,
        is_burnt_out=timer.is_burnt_out,
    )


def _describe_light(timer: Timer) -> str:
    if not timer.is_running:
        return "went out" if timer.is_burnt_out else "put out"
    if timer.remaining_stretch_count == 1:
        return "guttering"
    is_over_half = timer.remaining_stretch_count * 2 > timer.total_stretch_count
    return "burning bright" if is_over_half else "burning low"


def _get_countdowns(context: CrawlContext) -> tuple[PublicCountdown, ...]:
    """Return only the next occurrence of each public event: its repeat interval is secret."""
    countdowns = []
    for pending in context.countdown_events:
        event = pending.event
        is_public, public_text = context.get_visibility(event.subject, event.is_public)
        if is_public and pending.due_stretch:
            remaining_stretch_count = pending.due_stretch - context.completed_stretch_count
            countdowns.append(PublicCountdown(public_text or event.text, remaining_stretch_count))
    return tuple(countdowns)


def _build_public_sheet(
    context: CrawlContext, countdowns: tuple[PublicCountdown, ...]
) -> tuple[SheetRow, ...]:
    completed_stretch_count = context.completed_stretch_count
    stretch_numbers = get_sheet_range(completed_stretch_count + 1, SHEET_ROW_COUNT)
    rows = _SHEET_MARKS_QUERY.fetch_rows(
        **get_context_values(context), min_completed_stretch_count=stretch_numbers.start - 1
    )
    marks = [
        (max(entry_stretch_count, 1), _MARKS_BY_KIND[kind]) for entry_stretch_count, kind in rows
    ]
    if context.state.fight:
        marks.append((max(completed_stretch_count, 1), SheetMark.FIGHT))
    marks += [
        (completed_stretch_count + countdown.remaining_stretch_count, SheetMark.EVENT)
        for countdown in countdowns
    ]
    return build_sheet(
        stretch_numbers,
        context.clock,
        completed_stretch_count=completed_stretch_count,
        current_stretch=completed_stretch_count + 1,
        marks=marks,
    )
