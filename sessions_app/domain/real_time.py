"""Real time: seconds of wall time during which a crawl's real-time clock has been running.

The clock is stored outside the state and never decreases, so undo cannot return time to a light.
A burning light stores its deadline on that clock, and all else about it is derived.
"""

from collections.abc import Iterable
from copy import replace
from typing import NamedTuple

from sessions_app.domain.clock import MINUTES_PER_STRETCH
from sessions_app.domain.state import CrawlState, Timer

SECONDS_PER_STRETCH = 60 * MINUTES_PER_STRETCH
LIGHT_SECONDS = 3_600
# The clock stops this long after a dashboard was last open.
ABSENCE_TIMEOUT_SECONDS = 300


class RealTimeClock(NamedTuple):
    """Reads `offset` seconds less than the wall clock, until the wall time `stop_time`."""

    offset: int
    stop_time: int

    def is_running(self, wall_time: int) -> bool:
        """Return whether the clock runs at `wall_time`."""
        return wall_time < self.stop_time

    def get_real_time(self, wall_time: int) -> int:
        """Return the clock's value at `wall_time`."""
        return min(wall_time, self.stop_time) - self.offset

    def start(self, wall_time: int) -> RealTimeClock:
        """Return this clock running from `wall_time` for `ABSENCE_TIMEOUT_SECONDS`."""
        offset = wall_time - self.get_real_time(wall_time)
        return RealTimeClock(offset, wall_time + ABSENCE_TIMEOUT_SECONDS)

    def stop(self, wall_time: int) -> RealTimeClock:
        """Return this clock stopped at `wall_time`, unless it stopped earlier."""
        return RealTimeClock(self.offset, min(wall_time, self.stop_time))


class Countdown(NamedTuple):
    """A real-time light for display: `deadline` in wall time, or else a constant `text`."""

    text: str
    deadline: int | None = None


def set_remaining_seconds(timer: Timer, seconds: int, real_time: int) -> Timer:
    """Return `timer` as a real-time light that has `seconds` left at `real_time`."""
    seconds = max(seconds, 0)
    stretch_count = -(-seconds // SECONDS_PER_STRETCH)
    is_running = timer.is_running and seconds > 0
    return replace(
        timer,
        remaining_seconds=seconds,
        deadline=real_time + seconds if is_running else None,
        is_running=is_running,
        remaining_stretch_count=stretch_count,
        total_stretch_count=max(stretch_count, timer.total_stretch_count),
    )


def apply_real_time(state: CrawlState, real_time: int) -> CrawlState:
    """Return `state` with what its burning real-time lights have left at `real_time`."""
    if all(timer.deadline is None for timer in state.timers):
        return state
    timers = tuple(
        timer
        if timer.deadline is None
        else set_remaining_seconds(timer, timer.deadline - real_time, real_time)
        for timer in state.timers
    )
    return replace(state, timers=timers)


def get_burning_subjects(state: CrawlState) -> set[str]:
    """Return the subjects of the real-time lights that burn in `state`."""
    return {timer.subject for timer in state.timers if timer.deadline is not None}


def find_change_delay(timers: Iterable[Timer]) -> int | None:
    """Return the seconds until the stretch count of one of `timers` changes by itself, or None."""
    burning_seconds = (timer.remaining_seconds for timer in timers if timer.deadline is not None)
    delays = ((seconds - 1) % SECONDS_PER_STRETCH + 1 for seconds in burning_seconds if seconds)
    return min(delays, default=None)


def build_countdown(timer: Timer, clock: RealTimeClock, wall_time: int) -> Countdown | None:
    """Return the countdown of `timer` on `clock` at `wall_time`, or None if not in real time.

    The result changes only when `find_change_delay` says so. Otherwise a secret write, which
    renders the players' page again, would change its bytes.
    """
    if timer.remaining_seconds is None:
        return None
    if timer.is_burnt_out:
        return Countdown("went out")
    if timer.deadline is not None and clock.is_running(wall_time):
        minutes = timer.remaining_stretch_count * MINUTES_PER_STRETCH
        return Countdown(f"up to {minutes} min", timer.deadline + clock.offset)
    status = "paused" if timer.is_running else "put out"
    return Countdown(f"{status}, {format_seconds(timer.remaining_seconds)}")


def format_seconds(seconds: int) -> str:
    """Return `seconds` as minutes and seconds, such as “34:05”."""
    return f"{seconds // 60}:{seconds % 60:02}"
