"""Forecasts from a state: the stretches that will have a check, and the odds of encounters."""

from collections.abc import Iterable, Iterator, Sequence
from copy import replace
from functools import reduce
from itertools import takewhile

from encounters_app.domain.odds import Odds, combine_odds, compute_odds
from encounters_app.domain.paranormal_odds import ParanormalSetup
from sessions_app.domain.alert import get_alert_level, get_check_rule
from sessions_app.domain.context import RuleContext, build_row_filter, get_paranormal_table
from sessions_app.domain.dials import Mode
from sessions_app.domain.pace import Pace
from sessions_app.domain.state import CrawlState


def get_check_stretches(state: CrawlState, stretch_count: int, check_interval: int = 0) -> range:
    """Return which of the next `stretch_count` stretches in the dungeon end with a check.

    A `check_interval` of 0 means the interval of the dials in `state`.
    """
    if state.dials.mode is Mode.TICKING:
        return range(0)
    interval = check_interval or state.dials.check_rule.interval
    now = state.completed_stretch_count
    first_stretch = now + max(1, interval - state.stretches_since_check)
    return range(first_stretch, now + stretch_count + 1, interval)


def forecast_check_stretches(state: CrawlState, stretch_count: int) -> Iterator[int]:
    """Yield which of the next `stretch_count` stretches end with a check.

    An interrupted rest in `state` is assumed to resume.
    """
    if rest := state.rest:
        dungeon_stretch_count = 0 if rest.pace is Pace.SAFE else rest.remaining_stretch_count
        rest_checks = get_check_stretches(
            state, min(dungeon_stretch_count, stretch_count), rest.check_interval
        )
        yield from rest_checks
        last_stretch = state.completed_stretch_count + rest.remaining_stretch_count
        if rest_checks:
            stretches_since_check = last_stretch - rest_checks[-1]
        else:
            stretches_since_check = state.stretches_since_check + dungeon_stretch_count
        state = replace(
            state, completed_stretch_count=last_stretch, stretches_since_check=stretches_since_check
        )
        stretch_count -= rest.remaining_stretch_count
    yield from get_check_stretches(state, stretch_count)


def forecast_odds(
    state: CrawlState, context: RuleContext, stretch_count: int, check_interval: int = 0
) -> Odds:
    """Return the `Odds` over the next `stretch_count` stretches, for `state` and `context`.

    A `check_interval` of 0 means the interval of the dials. No further noise is assumed.
    """
    stretches = get_check_stretches(state, stretch_count, check_interval)
    groups: Iterable[Sequence[int]] = [stretches]
    if state.dials.is_paranormal and context.night_paranormal_table not in (
        None,
        context.paranormal_table,
    ):
        groups = [
            [stretch for stretch in stretches if context.is_daytime(stretch) == is_daytime]
            for is_daytime in (True, False)
        ]
    return reduce(combine_odds, (_compute_check_odds(state, context, group) for group in groups))


def _compute_check_odds(state: CrawlState, context: RuleContext, stretches: Sequence[int]) -> Odds:
    """Return the odds of the checks after `stretches`, which share one paranormal table."""
    paranormal = None
    if state.dials.is_paranormal:
        check_state = replace(state, completed_stretch_count=stretches[0]) if stretches else state
        paranormal = ParanormalSetup(
            get_paranormal_table(check_state, context),
            build_row_filter(state, context, state.all_used_row_ids),
            state.dials.haunt_chance,
        )
    alerted_probabilities = tuple(
        get_check_rule(state, stretch).hit_probability
        for stretch in takewhile(lambda stretch: get_alert_level(state, stretch), stretches)
    )
    hit_probability = state.dials.check_rule.hit_probability
    return compute_odds(len(stretches), hit_probability, paranormal, alerted_probabilities)
