"""Rules for lights and effects, and for the party's stock of torches and oil."""

from copy import replace
from typing import Any

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_count
from encounters_app.domain.dice import Roll
from encounters_app.domain.game_systems import TorchMode
from sessions_app.domain.clock import format_stretches_with_duration
from sessions_app.domain.durations import Duration
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.presets import LIGHT_DURATIONS
from sessions_app.domain.real_time import (
    LIGHT_SECONDS,
    SECONDS_PER_STRETCH,
    format_seconds,
    set_remaining_seconds,
)
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import CrawlState, Timer

MAX_TIMERS = 60
# The suffixes of a timer's log records that name nothing but the change.
_PUBLIC_CHANGE_TEXTS = (
    "went out",
    "ended",
    "ended early",
    "was discarded",
    "was relit",
    "was put out",
    "resumed",
    "was suspended",
)


def add_light(builder: MoveBuilder, name: str, bearer: str = "") -> None:
    """Light a `name` from `LIGHT_DURATIONS`, carried by `bearer`, and deduct it from the stock."""
    if name not in LIGHT_DURATIONS:
        raise InputError("Choose a torch, a lantern or a candle.")
    state, duration = builder.state, LIGHT_DURATIONS[name]
    if name == "Torch":
        builder.update_state(torch_count=_decrement_stock(state.torch_count, "torches"))
    elif name == "Lantern":
        builder.update_state(flask_count=_decrement_stock(state.flask_count, "flasks"))
        duration = state.dials.active_preset.lantern_duration
    subject = builder.create_subject("timer")
    timer = Timer(subject, name, duration, duration, is_light=True, bearer=bearer)
    if builder.context.game_system.torches is TorchMode.REAL_TIME:
        timer = replace(timer, total_stretch_count=0)
        timer = set_remaining_seconds(timer, LIGHT_SECONDS, builder.context.real_time)
    text = f"{bearer} lit a {name.lower()}" if bearer else f"A {name.lower()} was lit"
    add_timer(builder, timer, text)


def start_effect(
    builder: MoveBuilder,
    name: str,
    duration: Duration,
    *,
    bearer: str,
    is_light: bool,
    is_public: bool,
) -> None:
    """Start a timer that runs for `duration`. The other arguments are fields of its `Timer`."""
    count, rolls = builder.roll_duration(duration, DicePurpose.TIMER_DURATION)
    subject = builder.create_subject("timer")
    timer = Timer(subject, name, count, count, is_light, bearer, is_public=is_public)
    add_timer(builder, timer, f"{timer.title} began", rolls)


def add_timer(builder: MoveBuilder, timer: Timer, text: str, rolls: tuple[Roll, ...] = ()) -> None:
    """Start `timer`, and log it as `text` with `rolls`."""
    if len(builder.state.timers) >= MAX_TIMERS:
        raise InputError(f"At most {MAX_TIMERS} lights and effects can run at once.")
    _set_timers(builder, (*builder.state.timers, timer), changed_timer=timer)
    builder.add_log_record(
        LogKind.TIMER,
        text,
        subject=timer.subject,
        detail="1 h of real time"
        if timer.is_real_time
        else format_stretches_with_duration(timer.total_stretch_count),
        rolls=rolls,
        is_public=timer.is_public,
    )


def set_timer_running(builder: MoveBuilder, subject: str, is_running: bool) -> None:
    """Resume the timer `subject` if `is_running`, or else pause it."""
    if get_timer(builder.state, subject).is_running == is_running:
        return
    timer = _update_timer(builder, subject, is_running=is_running)
    if timer.is_light:
        change_text = "was relit" if is_running else "was put out"
    else:
        change_text = "resumed" if is_running else "was suspended"
    _log_timer_change(builder, timer, change_text)


def adjust_timer(
    builder: MoveBuilder, subject: str, remaining_duration: Duration | None, bearer: str
) -> None:
    """Set the `bearer` of the timer `subject`, and its `remaining_duration` unless that is None."""
    original = timer = get_timer(builder.state, subject)
    if remaining_duration:
        count, rolls = builder.roll_duration(remaining_duration, DicePurpose.TIMER_DURATION)
        if timer.is_real_time:
            seconds = count * SECONDS_PER_STRETCH if rolls else int(remaining_duration.minutes * 60)
            timer = _update_timer(builder, subject, remaining_seconds=max(seconds, 1))
            text = f"{timer.title}: {format_seconds(seconds)} left"
            builder.add_log_record(LogKind.SETTING, text, rolls=rolls)
        elif count != timer.remaining_stretch_count:
            timer = _update_timer(
                builder,
                subject,
                remaining_stretch_count=count,
                total_stretch_count=max(count, timer.total_stretch_count),
            )
            text = f"{timer.title}: {format_stretches_with_duration(count)} left"
            builder.add_log_record(LogKind.SETTING, text, rolls=rolls)
    if bearer != original.bearer:
        timer = _update_timer(builder, subject, bearer=bearer)
        change_text = f"passed to {bearer}" if bearer else "has no bearer now"
        _log_timer_change(builder, original, change_text)
    builder.label = builder.label or f"Adjust {timer.title}"


def remove_timer(builder: MoveBuilder, subject: str) -> None:
    """Remove the timer `subject` before it expires."""
    timer = get_timer(builder.state, subject)
    timers = tuple(other for other in builder.state.timers if other is not timer)
    builder.update_state(timers=timers)
    _log_timer_change(builder, timer, "was discarded" if timer.is_light else "ended early")


def set_stock(builder: MoveBuilder, torch_count: int | None, flask_count: int | None) -> None:
    """Set the party's `torch_count` and `flask_count`. None stops tracking that item."""
    if (torch_count, flask_count) == (builder.state.torch_count, builder.state.flask_count):
        return
    builder.update_state(torch_count=torch_count, flask_count=flask_count)
    text = f"Stock: {format_stock(builder.state) or 'not counted'}"
    builder.add_log_record(LogKind.SETTING, text)


def format_stock(state: CrawlState) -> str:
    """Return the tracked stock of `state`, such as “3 torches, 1 flask”, or an empty string."""
    items = [(state.torch_count, "torch", "torches"), (state.flask_count, "flask", "flasks")]
    return ", ".join(format_count(count, *nouns) for count, *nouns in items if count is not None)


def format_public_change(public_title: str, text: str) -> str:
    """Return the public text of the record `text` of a timer that players know as `public_title`.

    It is empty if `public_title` is.
    """
    change_text = next(
        (suffix for suffix in _PUBLIC_CHANGE_TEXTS if text.endswith(f" {suffix}")), "changed"
    )
    return f"“{public_title}” {change_text}" if public_title else ""


def log_burnt_out_lights(builder: MoveBuilder, old_state: CrawlState) -> None:
    """Remove the lights that had burnt out in `old_state`, and log them before `builder` began.

    A wholly secret move leaves them, since the new public line would reveal that it was made.
    """
    lights = [timer for timer in old_state.timers if timer.is_burnt_out]
    is_visible = builder.completed_stretches or any(item.is_public for item in builder.log_records)
    if lights and is_visible:
        earlier_builder = MoveBuilder(old_state, builder.context)
        for light in lights:
            _log_timer_change(earlier_builder, light, "went out", LogKind.RAN_OUT)
        builder.log_records[:0] = earlier_builder.log_records
        timers = tuple(timer for timer in builder.state.timers if timer not in lights)
        builder.update_state(timers=timers)


def advance_timers(
    builder: MoveBuilder, stretch_count: int, *, should_burn_real_time: bool
) -> None:
    """Deduct `stretch_count` from the running timers, and log and remove those that expire.

    `stretch_count` must not exceed the remaining time of any running timer. Real-time lights are
    unchanged unless `should_burn_real_time`.
    """
    if not builder.state.timers:
        return
    timers = []
    for timer in builder.state.timers:
        if not timer.is_running or (timer.is_real_time and not should_burn_real_time):
            timers.append(timer)
            continue
        if timer.remaining_seconds is not None:
            seconds = timer.remaining_seconds - stretch_count * SECONDS_PER_STRETCH
            timer = set_remaining_seconds(timer, seconds, builder.context.real_time)
        else:
            remaining_count = timer.remaining_stretch_count - stretch_count
            timer = replace(timer, remaining_stretch_count=remaining_count)
        if timer.remaining_stretch_count:
            timers.append(timer)
        else:
            change_text = "went out" if timer.is_light else "ended"
            stretch = builder.state.completed_stretch_count
            _log_timer_change(builder, timer, change_text, LogKind.RAN_OUT, stretch)
    builder.update_state(timers=tuple(timers))


def get_timer(state: CrawlState, subject: str) -> Timer:
    """Return the timer of `state` with `subject`, or raise `InputError`."""
    for timer in state.timers:
        if timer.subject == subject and not timer.is_burnt_out:
            return timer
    raise InputError("That light or effect is gone.")


def _decrement_stock(count: int | None, plural_noun: str) -> int | None:
    if count == 0:
        raise InputError(f"The party has no {plural_noun} left. Correct the stock if it does.")
    return None if count is None else count - 1


def _update_timer(builder: MoveBuilder, subject: str, **changes: Any) -> Timer:
    timer = replace(get_timer(builder.state, subject), **changes)
    if timer.remaining_seconds is not None:
        timer = set_remaining_seconds(timer, timer.remaining_seconds, builder.context.real_time)
    timers = tuple(timer if other.subject == subject else other for other in builder.state.timers)
    _set_timers(builder, timers, changed_timer=timer)
    return timer


def _set_timers(builder: MoveBuilder, timers: tuple[Timer, ...], changed_timer: Timer) -> None:
    bearer = changed_timer.bearer if changed_timer.name == "Torch" else builder.state.torch_bearer
    builder.update_state(timers=timers, torch_bearer=bearer)


def _log_timer_change(
    builder: MoveBuilder,
    timer: Timer,
    change_text: str,
    kind: LogKind = LogKind.TIMER,
    stretch: int | None = None,
) -> None:
    is_public, public_title = builder.context.get_visibility(timer.subject, timer.is_public)
    text = f"{timer.title} {change_text}"
    builder.add_log_record(
        kind,
        text,
        stretch=stretch,
        subject=timer.subject,
        is_public=is_public,
        public_text=format_public_change(public_title, text),
    )
