"""Rules that advance the clock, and process the timers, events and checks that become due."""

from encounters_app.common.errors import InputError
from sessions_app.domain.alert import find_fall_stretch, log_alert_level, record_activity_noise
from sessions_app.domain.checks import archive_check, record_check, roll_check
from sessions_app.domain.events import PendingEvent, fire_due_events, get_pending_events
from sessions_app.domain.fights import set_up_combat
from sessions_app.domain.forecast import get_check_stretches
from sessions_app.domain.moves import CompletedStretch, MoveBuilder
from sessions_app.domain.pace import Pace
from sessions_app.domain.state import CrawlState, Fight
from sessions_app.domain.timers import advance_timers


def end_stretch(
    builder: MoveBuilder,
    *,
    pace: Pace = Pace.EXPLORING,
    has_fight: bool = False,
    fight_area_id: int | None = None,
) -> None:
    """Complete the current stretch at `pace`, and if `has_fight` start one in `fight_area_id`."""
    validate_ready_to_advance(builder.state)
    stretch = builder.state.current_stretch
    builder.label = f"End stretch {stretch}"
    builder.party = list(builder.context.party)
    if has_fight:
        builder.update_state(fight=Fight(stretch))
    pending_events = get_pending_events(builder.state, builder.context)
    advance_clock(
        builder,
        pace,
        pending_events,
        max_stretch_count=1,
        should_log_misses=True,
        should_burn_real_time=False,
    )
    if has_fight:
        set_up_combat(builder, fight_area_id)


def advance_clock(
    builder: MoveBuilder,
    pace: Pace,
    pending_events: list[PendingEvent],
    *,
    max_stretch_count: int,
    should_log_misses: bool,
    should_burn_real_time: bool = True,
    check_interval: int = 0,
) -> bool:
    """Complete stretches up to the first at whose end a check, a timer or an event is due.

    Args:
        builder: The move being built.
        pace: The pace of the stretches.
        pending_events: The result of `get_pending_events`.
        max_stretch_count: The most stretches to complete.
        should_log_misses: Whether to log a check that does not interrupt.
        should_burn_real_time: Whether real-time lights lose the length of the stretches.
        check_interval: The stretches between checks, or 0 for the interval of the dials.

    Returns:
        Whether an event or a check requires the GM's attention.
    """
    archive_check(builder)
    if pace is not Pace.SAFE and record_activity_noise(builder):
        max_stretch_count = 1
    fall_stretch = find_fall_stretch(builder.state)
    state = builder.state
    now = state.completed_stretch_count
    is_in_dungeon = pace is not Pace.SAFE
    check_stretches = range(0)
    if is_in_dungeon:
        check_stretches = get_check_stretches(state, max_stretch_count, check_interval)[:1]
    due_stretches = (fall_stretch, *(pending.due_stretch for pending in pending_events))
    last_stretch = min(
        [
            now + max_stretch_count,
            *check_stretches,
            *(now + timer.remaining_stretch_count for timer in state.timers if timer.is_running),
            *(stretch for stretch in due_stretches if stretch and stretch > now),
        ]
    )
    stretch_count = last_stretch - now
    dungeon_stretch_count = stretch_count if is_in_dungeon else 0
    is_check_due = last_stretch in check_stretches
    builder.update_state(
        completed_stretch_count=last_stretch,
        dungeon_stretch_count=state.dungeon_stretch_count + dungeon_stretch_count,
        stretches_since_check=(
            0 if is_check_due else state.stretches_since_check + dungeon_stretch_count
        ),
        stretches_since_rest=(
            state.stretches_since_rest + stretch_count if pace is Pace.EXPLORING else 0
        ),
        roll_counts={},
        is_new_game_session=False,
        fight_outcome=None,
    )
    advance_timers(builder, stretch_count, should_burn_real_time=should_burn_real_time)
    if last_stretch == fall_stretch:
        log_alert_level(builder, "A quiet hour", last_stretch)
    has_event = fire_due_events(builder, pending_events)
    check = roll_check(builder, last_stretch, ordinal=0) if is_check_due else None
    if check and (should_log_misses or check.is_interrupting):
        record_check(builder, check)
    elif check:
        builder.update_state(check=check)
    builder.completed_stretches += [
        *(CompletedStretch(number, pace) for number in range(now + 1, last_stretch)),
        CompletedStretch(last_stretch, pace, check.face if check else None),
    ]
    return has_event or bool(check and check.is_interrupting)


def validate_clock_unblocked(state: CrawlState) -> None:
    """Raise `InputError` if `state` has a fight or an open encounter."""
    if state.is_clock_blocked:
        raise InputError("End the fight first." if state.fight else "Settle the encounter first.")


def validate_ready_to_advance(state: CrawlState) -> None:
    """Raise `InputError` if `state` has a fight, an open encounter or an interrupted rest."""
    validate_clock_unblocked(state)
    if state.rest:
        raise InputError("Resume the rest or give it up first.")
