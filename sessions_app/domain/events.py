"""Rules for scheduled events, which are planned on the dungeon or added during play."""

from dataclasses import dataclass

from encounters_app.common.errors import InputError
from encounters_app.common.text import collapse_whitespace
from encounters_app.domain.dice import Roll
from sessions_app.domain.clock import STRETCHES_PER_DAY, format_duration
from sessions_app.domain.context import RuleContext
from sessions_app.domain.durations import MAX_DURATION, Duration, parse_duration
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose, create_seeded_rng
from sessions_app.domain.state import CrawlState, Event

MAX_EVENTS = 200
_MISSING_TIME_MESSAGE = (
    "Say when it happens: at a stretch, after a length of time or at a time of day."
)


@dataclass(frozen=True)
class EventTime:
    """One of: a stretch's number, a delay from now, or a time of day in minutes after midnight."""

    stretch: int | None = None
    delay: Duration | None = None
    at_minute: int | None = None


@dataclass(frozen=True)
class PendingEvent:
    """An event that has yet to occur. `due_stretch` is None until its trigger starts."""

    event: Event
    due_stretch: int | None

    def get_occurrences(self, last_stretch: int) -> range:
        """Return the stretches at which the event occurs, up to and including `last_stretch`."""
        if not self.due_stretch:
            return range(0)
        step = self.event.repeat_interval or max(last_stretch, 1)
        return range(self.due_stretch, last_stretch + 1, step)


def resolve_planned_event(
    *,
    seed: str,
    event_id: int,
    subject: str,
    text: str,
    delay_text: str,
    at_minute: int | None,
    repeat_text: str,
    trigger: str,
    is_public: bool,
) -> Event:
    """Return a dungeon's planned event as an `Event` of the crawl that has `seed`.

    `delay_text` and `repeat_text` are durations as entered, or empty. Their dice are keyed by
    `event_id`, so every call gives the same result. The other arguments are copied.
    """

    def roll_stretch_count(duration_text: str, purpose: DicePurpose) -> int:
        if not duration_text:
            return 0
        key = (DicePurpose.PLANNED_EVENT, event_id, purpose)
        return parse_duration(duration_text).roll(lambda: create_seeded_rng(seed, *key))[0]

    repeat_interval = roll_stretch_count(repeat_text, DicePurpose.PLANNED_INTERVAL)
    return Event(
        subject=subject,
        text=text,
        delay=roll_stretch_count(delay_text, DicePurpose.PLANNED_DELAY) or repeat_interval,
        at_minute=at_minute,
        repeat_interval=repeat_interval,
        trigger=trigger,
        is_public=is_public,
    )


def get_trigger_key(name: str) -> str:
    """Return the comparison key of the trigger `name`, which ignores case and spacing."""
    return collapse_whitespace(name.casefold())


def get_pending_events(state: CrawlState, context: RuleContext) -> list[PendingEvent]:
    """Return the unfinished events of `state` and `context`, ordered by due stretch.

    An event that was planned for an already completed stretch keeps that `due_stretch`.
    """
    pending_events = [
        PendingEvent(event, _get_due_stretch(event, state, context))
        for event in _get_unfinished_events(state, context)
    ]
    return sorted(pending_events, key=lambda item: (item.due_stretch is None, item.due_stretch))


def get_pending_event(state: CrawlState, context: RuleContext, subject: str) -> PendingEvent:
    """Return the pending event of `state` and `context` with `subject`, or raise `InputError`."""
    for pending in get_pending_events(state, context):
        if pending.event.subject == subject:
            return pending
    raise InputError("That event has happened or was cancelled.")


def find_trigger_start(state: CrawlState, context: RuleContext, trigger: str) -> int | None:
    """Return the stretch from which a new event with `trigger` counts, or None if it must wait."""
    key = get_trigger_key(trigger)
    return state.started_triggers.get(key) if _is_trigger_used(state, context, key) else None


def fire_due_events(builder: MoveBuilder, pending_events: list[PendingEvent]) -> bool:
    """Log the `pending_events` due at the last completed stretch. Return whether there were any."""
    stretch = builder.state.completed_stretch_count
    due_events = [pending.event for pending in pending_events if pending.due_stretch == stretch]
    for event in due_events:
        is_public, public_text = builder.context.get_visibility(event.subject, event.is_public)
        builder.add_log_record(
            LogKind.EVENT,
            event.text,
            stretch=stretch,
            subject=event.subject,
            is_public=is_public,
            public_text=public_text,
        )
        if not event.repeat_interval:
            _finish_event(builder, event)
    return bool(due_events)


def add_event(
    builder: MoveBuilder,
    text: str,
    time: EventTime,
    *,
    repeat_interval: Duration | None,
    trigger: str,
    is_public: bool,
) -> None:
    """Schedule an event with `text` in this crawl only.

    Args:
        builder: The move being built.
        text: The text to log when the event occurs.
        time: The first occurrence. If it is empty, that is after one `repeat_interval`.
        repeat_interval: The time between occurrences, or None for a single occurrence.
        trigger: The name of the trigger from whose start `time` counts, or empty for now.
        is_public: Whether players see the event by default.
    """
    trigger = trigger.strip()
    # The trigger's earlier events may have been deleted from the dungeon.
    _reset_unused_trigger(builder, get_trigger_key(trigger))
    state = builder.state
    now = state.completed_stretch_count
    if len(state.events) >= MAX_EVENTS:
        raise InputError(f"At most {MAX_EVENTS} events can be added to a crawl at once.")
    if time == EventTime() and not repeat_interval:
        raise InputError(_MISSING_TIME_MESSAGE, "delay")
    if trigger and time.stretch is not None:
        raise InputError("An event with a trigger counts from it. Give a duration.", "stretch")
    interval, interval_rolls = _roll_optional_duration(builder, repeat_interval)
    delay, delay_rolls = _roll_optional_duration(builder, time.delay)
    if time.stretch is not None:
        _validate_due_stretch(state, time.stretch)
        delay = time.stretch - now
    event = Event(
        subject=builder.create_subject("event"),
        text=text,
        delay=delay or interval,
        at_minute=time.at_minute,
        repeat_interval=interval,
        trigger=trigger,
        start_stretch=now,
        is_public=is_public,
    )
    first_stretch = _get_first_stretch(event, state, builder.context)
    if first_stretch is not None and first_stretch <= now:
        raise InputError(
            f"“{trigger}” has already started, so that would be stretch {first_stretch:,}, "
            "which is past.",
            "delay",
        )
    builder.update_state(events=(*state.events, event))
    detail = f"At stretch {first_stretch}" if first_stretch else f"Waits for “{trigger}”"
    detail += f", then every {format_duration(interval)}" if interval else ""
    rolls = (*delay_rolls, *interval_rolls)
    builder.add_log_record(LogKind.SETTING, f"Planned: {text}", detail=detail, rolls=rolls)


def reschedule_event(builder: MoveBuilder, subject: str, time: EventTime) -> None:
    """Move the next occurrence of the event `subject` to `time`."""
    state, context = builder.state, builder.context
    event = get_pending_event(state, context, subject).event
    if time == EventTime():
        raise InputError(_MISSING_TIME_MESSAGE, "delay")
    now = state.completed_stretch_count
    delay, rolls = _roll_optional_duration(builder, time.delay)
    due_stretch = now + delay if time.stretch is None else time.stretch
    if time.at_minute is not None:
        due_stretch = context.clock.find_next_stretch_at(time.at_minute, now)
    _validate_due_stretch(state, due_stretch)
    builder.update_state(rescheduled_events={**state.rescheduled_events, subject: due_stretch})
    text = f"Moved to stretch {due_stretch}: {event.text}"
    builder.add_log_record(LogKind.SETTING, text, rolls=rolls)


def cancel_event(builder: MoveBuilder, subject: str) -> None:
    """Cancel every remaining occurrence of the event `subject`."""
    event = get_pending_event(builder.state, builder.context, subject).event
    _finish_event(builder, event)
    builder.add_log_record(LogKind.SETTING, f"Cancelled: {event.text}")


def start_trigger(builder: MoveBuilder, name: str) -> None:
    """Start the countdown of the events that wait for the trigger `name`."""
    state, key = builder.state, get_trigger_key(name)
    waiting_keys = {
        get_trigger_key(pending.event.trigger)
        for pending in get_pending_events(state, builder.context)
        if pending.due_stretch is None
    }
    if key not in waiting_keys:
        raise InputError(f"Nothing is waiting for “{name}”.")
    started_triggers = {**state.started_triggers, key: state.completed_stretch_count}
    builder.update_state(started_triggers=started_triggers)
    builder.add_log_record(LogKind.SETTING, f"Started: {name}")


def _get_unfinished_events(state: CrawlState, context: RuleContext) -> list[Event]:
    finished = set(state.finished_event_subjects)
    events = (*context.planned_events, *state.events)
    return [event for event in events if event.subject not in finished]


def _roll_optional_duration(
    builder: MoveBuilder, duration: Duration | None
) -> tuple[int, tuple[Roll, ...]]:
    return builder.roll_duration(duration, DicePurpose.EVENT_TIME) if duration else (0, ())


def _get_first_stretch(event: Event, state: CrawlState, context: RuleContext) -> int | None:
    if rescheduled_stretch := state.rescheduled_events.get(event.subject):
        return rescheduled_stretch
    start: int | None = event.start_stretch
    if event.trigger:
        start = state.started_triggers.get(get_trigger_key(event.trigger))
    if start is None:
        return None
    if event.at_minute is not None:
        return context.clock.find_next_stretch_at(event.at_minute, start)
    return start + max(event.delay, 1)


def _get_due_stretch(event: Event, state: CrawlState, context: RuleContext) -> int | None:
    first_stretch = _get_first_stretch(event, state, context)
    now = state.completed_stretch_count
    # An event that was planned after its time of day had passed is due on the next day.
    interval = event.repeat_interval or (STRETCHES_PER_DAY if event.at_minute is not None else 0)
    if first_stretch is None or first_stretch > now or not interval:
        return first_stretch
    return first_stretch + ((now - first_stretch) // interval + 1) * interval


def _validate_due_stretch(state: CrawlState, stretch: int) -> None:
    now = state.completed_stretch_count
    if stretch <= now:
        raise InputError(f"Stretch {stretch} is past. The next to end is {now + 1}.", "stretch")
    if stretch > now + MAX_DURATION:
        raise InputError("That stretch is more than a year away.", "stretch")


def _finish_event(builder: MoveBuilder, event: Event) -> None:
    """Remove `event` if it was added during play; list its subject as finished if planned."""
    state, subject = builder.state, event.subject
    events = tuple(other for other in state.events if other.subject != subject)
    is_planned = len(events) == len(state.events)
    builder.update_state(
        events=events,
        finished_event_subjects=state.finished_event_subjects + ((subject,) if is_planned else ()),
        rescheduled_events=_omit_key(state.rescheduled_events, subject),
    )
    if event.trigger:
        _reset_unused_trigger(builder, get_trigger_key(event.trigger))


def _reset_unused_trigger(builder: MoveBuilder, key: str) -> None:
    """Reset the trigger `key` if no unfinished event has it, so that its name can be reused."""
    if not _is_trigger_used(builder.state, builder.context, key):
        builder.update_state(started_triggers=_omit_key(builder.state.started_triggers, key))


def _is_trigger_used(state: CrawlState, context: RuleContext, key: str) -> bool:
    events = _get_unfinished_events(state, context)
    return any(get_trigger_key(event.trigger) == key for event in events)


def _omit_key(mapping: dict[str, int], omitted_key: str) -> dict[str, int]:
    return {key: value for key, value in mapping.items() if key != omitted_key}
