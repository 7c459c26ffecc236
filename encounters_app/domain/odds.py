"""Exact odds of encounters over a sequence of checks."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, reduce

from encounters_app.domain.paranormal_odds import (
    FirstHitOdds,
    ParanormalSetup,
    compute_first_hit_odds,
    compute_sequence_odds,
)

_CERTAIN_ENCOUNTER = FirstHitOdds(Fraction(1), Fraction(1), is_stationary=True)


@dataclass(frozen=True)
class Odds:
    """The odds over `check_count` checks. Each probability is that of at least one occurrence.

    A disturbance is a hit that is not quiet. If `is_exact` is false, `encounter_probability` and
    `expected_encounter_count` are estimates.
    """

    check_count: int
    encounter_probability: Fraction
    expected_encounter_count: Fraction
    disturbance_probability: Fraction
    is_exact: bool = True


@lru_cache(maxsize=512)
def compute_odds(
    check_count: int,
    hit_probability: Fraction,
    paranormal: ParanormalSetup | None = None,
    first_probabilities: tuple[Fraction, ...] = (),
) -> Odds:
    """Return the `Odds` over `check_count` checks that each hit with `hit_probability`.

    With `paranormal`, a hit is a roll on its table, which an encounter may follow.
    `first_probabilities` replace `hit_probability` in the first checks.
    """
    first_hit = compute_first_hit_odds(paranormal) if paranormal else _CERTAIN_ENCOUNTER
    check_counts = Counter(first_probabilities)
    check_counts[hit_probability] += check_count - len(first_probabilities)
    odds = reduce(
        combine_odds,
        (
            _compute_independent_odds(
                count,
                probability * first_hit.encounter_probability,
                probability * first_hit.disturbance_probability,
            )
            for probability, count in check_counts.items()
        ),
    )
    if not paranormal or first_hit.is_stationary or check_count < 2:
        return odds
    sequence = compute_sequence_odds(paranormal, check_count, hit_probability, first_probabilities)
    return replace(
        odds,
        encounter_probability=1 - sequence.no_encounter_probability,
        expected_encounter_count=sequence.expected_encounter_count,
        is_exact=sequence.is_exact,
    )


def combine_odds(first: Odds, second: Odds) -> Odds:
    """Return the `Odds` over the checks of both `first` and `second`, which are independent."""
    return Odds(
        first.check_count + second.check_count,
        1 - (1 - first.encounter_probability) * (1 - second.encounter_probability),
        first.expected_encounter_count + second.expected_encounter_count,
        1 - (1 - first.disturbance_probability) * (1 - second.disturbance_probability),
        first.is_exact and second.is_exact,
    )


def _compute_independent_odds(
    check_count: int, encounter_probability: Fraction, disturbance_probability: Fraction
) -> Odds:
    return Odds(
        check_count=check_count,
        encounter_probability=1 - (1 - encounter_probability) ** check_count,
        expected_encounter_count=encounter_probability * check_count,
        disturbance_probability=1 - (1 - disturbance_probability) ** check_count,
    )
