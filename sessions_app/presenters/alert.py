"""The alert, as the dials card shows it."""

from typing import NamedTuple

from sessions_app.domain import alert
from sessions_app.domain.clock import format_duration
from sessions_app.domain.state import CrawlState


class AlertSummary(NamedTuple):
    level: int
    label: str
    description: str
    can_raise: bool


def summarize_alert(state: CrawlState) -> AlertSummary:
    """Return the level of the alert in `state`, with its effect and the time until it falls."""
    level, description = alert.get_alert_level(state), ""
    if fall_stretch := alert.find_fall_stretch(state):
        hits = alert.get_check_rule(state).hits
        duration = format_duration(fall_stretch - state.completed_stretch_count)
        description = f"Hits on {hits}, falls in {duration}" if hits else f"Falls in {duration}"
    return AlertSummary(level, alert.ALERT_LABELS[level], description, alert.can_raise_alert(state))
