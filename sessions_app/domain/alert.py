"""Alert: noise adds hitting faces to the check, and quiet stretches remove them."""

from copy import replace
from functools import lru_cache
from itertools import groupby

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import parse_table_die
from encounters_app.domain.tables import format_range
from sessions_app.domain.dials import CheckRule
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.state import Alert, CrawlState

ALERT_LABELS = ("Quiet", "Wary", "Alarmed")
# The number of consecutive quiet stretches that lower the alert by one level.
FALL_INTERVAL = 6


def get_alert_level(state: CrawlState, completed_stretch_count: int | None = None) -> int:
    """Return the level of `state` at `completed_stretch_count`, if no further noise is made."""
    if completed_stretch_count is None:
        completed_stretch_count = state.completed_stretch_count
    return _get_level(_get_alert(state), completed_stretch_count)


def find_fall_stretch(state: CrawlState) -> int | None:
    """Return the stretch at whose end the alert of `state` next falls, or None if it is Quiet."""
    alert = _get_alert(state)
    level = _get_level(alert, state.completed_stretch_count)
    return alert.noise_stretch + (alert.level - level + 1) * FALL_INTERVAL if level else None


def can_raise_alert(state: CrawlState) -> bool:
    """Return whether `state` has an alert, and no noise yet in its current stretch."""
    return state.dials.has_alert and _get_alert(state).noise_stretch < state.current_stretch


def get_check_rule(state: CrawlState, completed_stretch_count: int | None = None) -> CheckRule:
    """Return the rule of the dials of `state`, with its alert at `completed_stretch_count`."""
    rule, level = state.dials.check_rule, get_alert_level(state, completed_stretch_count)
    return _add_hit_faces(rule, level) if level and rule.die else rule


def record_noise(builder: MoveBuilder, stretch: int, cause: str) -> None:
    """Store noise made by `cause` in `stretch`, and log the new level if it raises the alert."""
    state = builder.state
    if not state.dials.has_alert:
        return
    now = state.completed_stretch_count
    alert = _add_noise(state.alert, stretch, now)
    builder.update_state(alert=alert)
    if _get_level(alert, now) > _get_level(state.alert, now):
        log_alert_level(builder, cause, stretch)


def record_activity_noise(builder: MoveBuilder) -> bool:
    """Store any noise of `builder.party` in the next stretch, and return whether there was any."""
    if not builder.state.dials.has_alert:
        return False
    noisy_names = builder.context.noisy_activity_names
    cause = next(
        (member.activity for member in builder.party if member.activity in noisy_names), ""
    )
    if cause:
        record_noise(builder, builder.state.completed_stretch_count + 1, cause)
    return bool(cause)


def raise_alert(builder: MoveBuilder) -> None:
    """Store noise that the GM declares in the current stretch."""
    if not can_raise_alert(builder.state):
        raise InputError("The alert rises at most once a stretch, and only if it is turned on.")
    builder.label = "Noise"
    record_noise(builder, builder.state.current_stretch, "Noise")


def lower_alert(builder: MoveBuilder) -> None:
    """Lower the alert by one level, without postponing its next fall."""
    if get_alert_level(builder.state):
        alert = _get_alert(builder.state)
        builder.update_state(alert=replace(alert, level=alert.level - 1))
        log_alert_level(builder, "Lowered", builder.state.current_stretch)


def log_alert_level(builder: MoveBuilder, cause: str, stretch: int) -> None:
    """Log the current level in `stretch`, in secret, with its `cause`."""
    text = f"Alert: {ALERT_LABELS[get_alert_level(builder.state)]}"
    builder.add_log_record(LogKind.SETTING, text, stretch=stretch, detail=cause)


def _get_alert(state: CrawlState) -> Alert:
    """A fight's noise is stored only when it ends, since retyping its check can cancel it."""
    if not state.dials.has_alert:
        return Alert()
    if state.fight:
        return _add_noise(state.alert, state.fight.stretch, state.completed_stretch_count)
    return state.alert


def _get_level(alert: Alert, completed_stretch_count: int) -> int:
    quiet_count = max(0, completed_stretch_count - alert.noise_stretch)
    return max(0, alert.level - quiet_count // FALL_INTERVAL)


def _add_noise(alert: Alert, stretch: int, completed_stretch_count: int) -> Alert:
    if stretch <= alert.noise_stretch:
        return alert
    level = _get_level(alert, min(completed_stretch_count, stretch - 1))
    return Alert(min(level + 1, len(ALERT_LABELS) - 1), stretch)


@lru_cache(maxsize=128)
def _add_hit_faces(rule: CheckRule, count: int) -> CheckRule:
    """Add the `count` totals that are nearest to a hit, but leave at least one miss."""
    totals = sorted(parse_table_die(rule.die).outcome_counts)
    hits = {index for index, total in enumerate(totals) if total in rule.hit_faces}
    for _ in range(min(count, len(totals) - len(hits) - 1)):
        neighbors = {index + step for index in hits for step in (-1, 1)} - hits - {-1, len(totals)}
        hits.add(min(neighbors))
    runs = (
        [totals[index] for index in run]
        for is_hit, run in groupby(range(len(totals)), hits.__contains__)
        if is_hit
    )
    return replace(rule, hits=", ".join(format_range(run[0], run[-1]) for run in runs))
