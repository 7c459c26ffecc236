"""Text that describes a planned event."""

from django.utils.text import capfirst

from sessions_app.domain.clock import Clock
from sessions_app.domain.durations import parse_duration
from sessions_app.models import PlannedEvent


def format_event_timing(event: PlannedEvent) -> str:
    """Return when `event` occurs, with its `delay` and `interval` converted to stretches."""
    clauses = []
    if event.at_minute is not None:
        clauses.append(f"at {Clock(event.at_minute).format_time(0)}")
    if event.delay:
        clauses.append(f"after {parse_duration(event.delay)}")
    if event.interval:
        clauses.append(f"{'then ' if clauses else ''}every {parse_duration(event.interval)}")
    if event.trigger:
        clauses.append(f"counted from “{event.trigger}”")
    return str(capfirst(", ".join(clauses)))
