"""Rules that pass many stretches in one move, until the end or an interruption."""

from collections.abc import Sequence
from copy import replace

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_count
from encounters_app.domain.dice import Roll
from sessions_app.domain.clock import (
    STRETCHES_PER_DAY,
    format_duration,
    format_stretches_with_duration,
)
from sessions_app.domain.combat.hit_points import restore_party
from sessions_app.domain.context import PartyMember, RuleContext
from sessions_app.domain.durations import Duration
from sessions_app.domain.events import get_pending_events
from sessions_app.domain.log import LogKind, LogRecord
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.pace import Pace
from sessions_app.domain.presets import LONG_REST_DURATION, SHORT_REST_DURATION
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import CrawlState, Rest
from sessions_app.domain.stretches import (
    advance_clock,
    validate_clock_unblocked,
    validate_ready_to_advance,
)

MAX_REST_DURATION = 30 * STRETCHES_PER_DAY
WATCH_ACTIVITY = "Keep watch"
_NAMES_BY_PACE = {Pace.EXPLORING: "Exploring", Pace.RESTING: "Rest", Pace.SAFE: "Safe time"}
_NAMES_BY_DURATION = {SHORT_REST_DURATION: "Short rest", LONG_REST_DURATION: "Long rest"}


def pass_time(
    builder: MoveBuilder,
    duration: Duration,
    pace: Pace,
    check_interval: int = 0,
    watcher_ids: tuple[int, ...] = (),
) -> None:
    """Pass `duration` at `pace`, with the characters in `watcher_ids` keeping watch.

    A `check_interval` of 0 means the interval of the dials.
    """
    validate_ready_to_advance(builder.state)
    stretch_count, rolls = _roll_rest_duration(builder, duration)
    name = _NAMES_BY_PACE[pace]
    if pace is Pace.RESTING:
        name = _NAMES_BY_DURATION.get(stretch_count, name)
    rest = Rest(name, pace, stretch_count, check_interval=check_interval, watcher_ids=watcher_ids)
    _run_rest(builder, rest, rolls)


def resume_rest(
    builder: MoveBuilder,
    duration: Duration | None = None,
    watcher_ids: tuple[int, ...] | None = None,
) -> None:
    """Continue the interrupted rest for `duration`, with `watcher_ids` keeping watch.

    The defaults are its remaining time and the result of `get_resumed_watcher_ids`.
    """
    validate_clock_unblocked(builder.state)
    rest = get_interrupted_rest(builder.state)
    stretch_count, rolls = (
        _roll_rest_duration(builder, duration) if duration else (rest.remaining_stretch_count, ())
    )
    if watcher_ids is None:
        watcher_ids = get_resumed_watcher_ids(rest, builder.context.party)
    rest = replace(
        rest,
        remaining_stretch_count=stretch_count,
        watcher_ids=watcher_ids,
        player_visible_move_number=get_player_visible_move_number(builder.state, builder.context),
    )
    _run_rest(builder, rest, rolls)


def abandon_rest(builder: MoveBuilder) -> None:
    """End the interrupted rest without passing its remaining time."""
    validate_clock_unblocked(builder.state)
    rest = get_interrupted_rest(builder.state)
    builder.update_state(rest=None)
    summary = f"{rest.name} given up"
    builder.add_log_record(
        LogKind.REST,
        f"{summary} after {format_duration(rest.elapsed_stretch_count)}",
        is_public=True,
        public_text=_get_public_text(builder, summary),
    )


def get_interrupted_rest(state: CrawlState) -> Rest:
    """Return the interrupted rest of `state`, or raise `InputError`."""
    if not state.rest:
        raise InputError("No rest is waiting to be resumed.")
    return state.rest


def get_player_visible_move_number(state: CrawlState, context: RuleContext) -> int | None:
    """Return the earlier move that players see while the interruption in `state` is secret.

    None means that they see the current move, as they do once `context` reveals the interruption.
    """
    rest = state.rest
    if not rest or rest.player_visible_move_number is None:
        return None
    is_public, _ = context.get_visibility(rest.subject, False)
    return None if is_public else rest.player_visible_move_number


def is_keeping_watch(member: PartyMember) -> bool:
    """Return whether the activity of `member` mentions a watch."""
    return "watch" in member.activity.casefold()


def get_resumed_watcher_ids(rest: Rest, party: Sequence[PartyMember]) -> tuple[int, ...]:
    """Return the watchers of `rest`, amended by the activities that `party` has changed since."""
    return tuple(
        member.id
        for member in party
        if (
            is_keeping_watch(member)
            if _has_new_activity(member, rest)
            else member.id in rest.watcher_ids
        )
    )


def _has_new_activity(member: PartyMember, rest: Rest) -> bool:
    """An activity that merely lapsed, since it does not carry over, is not a change of watch."""
    old_activity = rest.activities.get(member.name, "")
    if not member.activity:
        return is_keeping_watch(replace(member, activity=old_activity))
    return member.activity != old_activity


def _run_rest(builder: MoveBuilder, rest: Rest, rolls: tuple[Roll, ...]) -> None:
    builder.label = rest.name
    builder.party = [_assign_rest_activity(member, rest) for member in builder.context.party]
    # The first event interrupts the rest, so this list stays valid throughout the loop.
    pending_events = get_pending_events(builder.state, builder.context)
    remaining_count, is_interrupted = rest.remaining_stretch_count, False
    while remaining_count and not is_interrupted:
        # The summary goes before the records of the last stretch.
        summary_index = len(builder.log_records)
        is_interrupted = advance_clock(
            builder,
            rest.pace,
            pending_events,
            max_stretch_count=remaining_count,
            should_log_misses=False,
            check_interval=rest.check_interval,
        )
        remaining_count = rest.remaining_stretch_count - len(builder.completed_stretches)
    rest = replace(
        rest,
        remaining_stretch_count=remaining_count,
        elapsed_stretch_count=rest.elapsed_stretch_count + len(builder.completed_stretches),
    )
    builder.log_records.insert(summary_index, _build_summary_record(builder, rest, rolls))
    builder.update_state(rest=_interrupt_rest(builder, rest) if remaining_count else None)
    is_long_rest = (
        rest.pace is not Pace.EXPLORING and rest.elapsed_stretch_count >= LONG_REST_DURATION
    )
    if is_long_rest and not remaining_count and builder.context.game_system.is_fifth_edition:
        restore_party(builder)


def _interrupt_rest(builder: MoveBuilder, rest: Rest) -> Rest:
    """Return `rest` with its interruption secret, unless a public event caused it."""
    activities = {member.name: member.activity for member in builder.context.party}
    rest = replace(rest, activities=activities)
    if any(record.kind is LogKind.EVENT and record.is_public for record in builder.log_records):
        return replace(rest, player_visible_move_number=None)
    if rest.player_visible_move_number is None:
        rest = replace(rest, player_visible_move_number=builder.context.move_number)
    return replace(rest, subject=builder.create_subject("rest"))


def _build_summary_record(builder: MoveBuilder, rest: Rest, rolls: tuple[Roll, ...]) -> LogRecord:
    """Only the summary of a finished rest is public, and its text reveals no interruption."""
    stretches = builder.completed_stretches
    checks = format_count(sum(stretch.check_face is not None for stretch in stretches), "check")
    elapsed = format_duration(rest.elapsed_stretch_count)
    is_finished = not rest.remaining_stretch_count
    return LogRecord(
        LogKind.REST,
        f"{rest.name}, {elapsed}" if is_finished else f"{rest.name} stopped after {elapsed}",
        completed_stretch_count=builder.state.completed_stretch_count,
        stretch=builder.state.completed_stretch_count,
        detail=f"{format_stretches_with_duration(len(stretches))}, {checks}",
        rolls=rolls,
        is_public=is_finished,
        public_text=_get_public_text(builder, rest.name),
    )


def _get_public_text(builder: MoveBuilder, text_without_duration: str) -> str:
    """A duration would reveal the time to players from whom the clock is hidden."""
    return text_without_duration if builder.context.is_clock_hidden else ""


def _assign_rest_activity(member: PartyMember, rest: Rest) -> PartyMember:
    if rest.pace is Pace.EXPLORING:
        return member
    if rest.pace is Pace.SAFE:
        return replace(member, activity="Rest", area_name="", area_id=None)
    return replace(member, activity=WATCH_ACTIVITY if member.id in rest.watcher_ids else "Rest")


def _roll_rest_duration(builder: MoveBuilder, duration: Duration) -> tuple[int, tuple[Roll, ...]]:
    if duration.bounds[1] > MAX_REST_DURATION:
        raise InputError("At most 30 days can pass at once.", "duration")
    return builder.roll_duration(duration, DicePurpose.REST_DURATION)
