"""The odds of encounters after paranormal activity, which once-only rows change with every hit.

This is a Markov chain whose state is the number of rows used from each pool of a `PooledTable`.
Each pool's own encounter chances are averaged in afterwards. Sums use integers over a common
denominator, because reducing fractions would dominate the running time. Rows of many weights, as
on 3d6, make too many states, so `weighted_draws` computes those tables if it can.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise
from math import comb, lcm, prod, sumprod
from typing import NamedTuple

from encounters_app.domain.row_pools import PooledTable, UsedCounts
from encounters_app.domain.tables import Row, RowFilter, Table
from encounters_app.domain.weighted_draws import WeightedRow, iterate_hit_odds

# The dashboard computes the odds after every move. Past this limit they are extrapolated.
MAX_STEPS = 100_000
# Using a few rows hardly changes the odds of a table with more once-only rows than this, so its
# extrapolation is accurate after far fewer steps.
LARGE_TABLE_ROW_COUNT = 100
MAX_LARGE_TABLE_STEPS = 1_500
# `iterate_hit_odds` is faster than the chain above this many states, up to these sizes.
MAX_CHAIN_STATES = 100
_MAX_DRAW_ROWS = 50
_MAX_DRAW_WEIGHT = 300
# With repeatable rows, its integers grow with every hit.
_MAX_REPEATED_DRAWS = 48
# Hit counts are rounded up to these, so that the points of a chart share a cache entry.
_BATCH_SIZES = (16, 48, 144)


@dataclass(frozen=True)
class ParanormalSetup:
    """The table that a hit rolls on. `default_chance` in 6 applies to rows without a chance."""

    table: Table | None
    row_filter: RowFilter
    default_chance: int


class FirstHitOdds(NamedTuple):
    """The odds given one hit. `is_stationary` means that later hits have the same odds."""

    encounter_probability: Fraction
    disturbance_probability: Fraction
    is_stationary: bool


class SequenceOdds(NamedTuple):
    no_encounter_probability: Fraction
    expected_encounter_count: Fraction
    is_exact: bool = True


class _HitTotals(NamedTuple):
    """Numerators of P(no encounter) and E[encounters] after a number of hits."""

    no_encounter: int
    expected_count: int
    denominator: int


def get_encounter_chance(rows: Iterable[Row], default_chance: int) -> int:
    """Return the highest chance in 6 of an encounter among `rows`, or `default_chance`."""
    return max((row.get_chance(default_chance) for row in rows), default=default_chance)


@lru_cache(maxsize=128)
def compute_first_hit_odds(setup: ParanormalSetup) -> FirstHitOdds:
    """Return the odds of the next roll on the table of `setup`."""
    table = _get_pooled_table(setup)
    transitions = table.get_transitions(table.initial_counts)
    total_weight = sum(transition.weight for transition in transitions)
    encounter_sixths = sum(
        transition.weight * (transition.chance + table.compute_mean_chance(transition.used_counts))
        for transition in transitions
    )
    quiet_weight = sum(transition.weight for transition in transitions if transition.is_quiet)
    is_uniform = all(row.chance in (None, setup.default_chance) for row in table.rows)
    return FirstHitOdds(
        Fraction(encounter_sixths, 6 * total_weight),
        1 - Fraction(quiet_weight, total_weight),
        is_stationary=is_uniform or not any(row.is_once_only for row in table.rows),
    )


def compute_sequence_odds(
    setup: ParanormalSetup,
    check_count: int,
    hit_probability: Fraction,
    first_probabilities: tuple[Fraction, ...],
) -> SequenceOdds:
    """Return the odds for `setup` over `check_count` checks that hit with `hit_probability`.

    `first_probabilities` replace `hit_probability` in the first checks.
    Checks beyond the step limit are extrapolated from the last exact check.
    """
    batch_size = next((size for size in _BATCH_SIZES if size >= check_count), _BATCH_SIZES[-1])
    totals = _compute_hit_totals(setup, batch_size)
    probabilities = [*first_probabilities, *[hit_probability] * len(totals)]
    if check_count < len(totals):
        return _average_over_hit_counts(totals, probabilities[:check_count])
    exact_count = len(totals) - 1
    last = _average_over_hit_counts(totals, probabilities[:exact_count])
    previous = _average_over_hit_counts(totals, probabilities[: exact_count - 1])
    remaining_count = check_count - exact_count
    ratio = last.no_encounter_probability / (previous.no_encounter_probability or 1)
    increment = last.expected_encounter_count - previous.expected_encounter_count
    return SequenceOdds(
        last.no_encounter_probability * ratio.limit_denominator(1_000) ** remaining_count,
        last.expected_encounter_count + increment * remaining_count,
        is_exact=False,
    )


@lru_cache(maxsize=32)
def _get_pooled_table(setup: ParanormalSetup) -> PooledTable:
    return PooledTable(setup.table, setup.row_filter, setup.default_chance)


def _average_over_hit_counts(
    totals: list[_HitTotals], hit_probabilities: list[Fraction]
) -> SequenceOdds:
    """Weight `totals` by the distribution of the number of hits, given each check's probability."""
    weights = [1]
    for probability in hit_probabilities:
        hit_weight = probability.numerator
        miss_weight = probability.denominator - hit_weight
        weights = [
            fewer * hit_weight + same * miss_weight for fewer, same in pairwise([0, *weights, 0])
        ]
    denominator = totals[len(hit_probabilities)].denominator
    no_encounter = expected_count = 0
    for weight, total in zip(weights, totals, strict=False):
        weight *= denominator // total.denominator
        no_encounter += weight * total.no_encounter
        expected_count += weight * total.expected_count
    denominator *= sum(weights)
    return SequenceOdds(Fraction(no_encounter, denominator), Fraction(expected_count, denominator))


def _compute_no_encounter_numerators(chances: list[int], max_hit_count: int) -> list[int]:
    """Return P(no encounter) by the number of rows used from a pool. Index 0 is the denominator."""
    max_count = min(max_hit_count, len(chances))
    # The elementary symmetric polynomials of the rows' chances of no encounter.
    sums = [1] + [0] * max_count
    for chance, row_count in Counter(chances).items():
        # Multiply by the binomial expansion of (1 + (6 - chance) x) ** row_count.
        terms = [comb(row_count, power) * (6 - chance) ** power for power in range(max_count + 1)]
        sums = [int(sumprod(sums[: power + 1], terms[power::-1])) for power in range(max_count + 1)]
    denominators = [comb(len(chances), count) * 6**count for count in range(max_count + 1)]
    common_denominator = lcm(*denominators)
    return [
        total * (common_denominator // denominator)
        for total, denominator in zip(sums, denominators, strict=True)
    ]


@lru_cache(maxsize=32)
def _compute_hit_totals(setup: ParanormalSetup, max_hit_count: int) -> list[_HitTotals]:
    """Return totals for 0 to `max_hit_count` hits, or for fewer past the step limit."""
    table = _get_pooled_table(setup)
    if not table.is_tractable:
        return _compute_chain_totals(table, 1)
    state_count = prod(len(pool) + 1 for pool in table.pools)
    if state_count > MAX_CHAIN_STATES and sum(map(len, table.pools)) <= _MAX_DRAW_ROWS:
        tiers = table.list_tiers()
        if tiers and sum(row.weight for rows in tiers for row in rows) <= _MAX_DRAW_WEIGHT:
            return _compute_draw_totals(tiers, max_hit_count)
    return _compute_chain_totals(table, max_hit_count)


def _compute_draw_totals(tiers: list[list[WeightedRow]], max_hit_count: int) -> list[_HitTotals]:
    if not all(row.is_once_only for rows in tiers[:-1] for row in rows):
        max_hit_count = min(max_hit_count, _MAX_REPEATED_DRAWS)
    totals, denominator = [], 1
    for odds in iterate_hit_odds(tiers, max_hit_count):
        denominator = lcm(denominator, *(value.denominator for value in odds))
        no_encounter, expected_count = (
            value.numerator * (denominator // value.denominator) for value in odds
        )
        totals.append(_HitTotals(no_encounter, expected_count, denominator))
    return totals


def _compute_chain_totals(table: PooledTable, max_hit_count: int) -> list[_HitTotals]:
    is_large = sum(row.is_once_only for row in table.rows) > LARGE_TABLE_ROW_COUNT
    max_steps = MAX_LARGE_TABLE_STEPS if is_large else MAX_STEPS
    numerators = [_compute_no_encounter_numerators(pool, max_hit_count) for pool in table.pools]
    pool_denominator = prod(values[0] for values in numerators)
    mean_denominator = lcm(*map(len, table.pools))
    mean_chances = [sum(pool) * mean_denominator // len(pool) for pool in table.pools]
    get_transitions = cache(table.get_transitions)

    @cache
    def multiply_numerators(used_counts: UsedCounts) -> int:
        return prod(values[count] for values, count in zip(numerators, used_counts, strict=True))

    # For each state: its weight, and its weight on the paths that have no encounter.
    states = {table.initial_counts: [1, 1]}
    totals: list[_HitTotals] = []
    denominator, unpooled_sixths, step_count = 1, 0, 0
    while True:
        pooled_sixths = no_encounter = 0
        for used_counts, (weight, no_encounter_weight) in states.items():
            pooled_sixths += weight * int(sumprod(used_counts, mean_chances))
            no_encounter += no_encounter_weight * multiply_numerators(used_counts)
        totals.append(
            _HitTotals(
                no_encounter * 6 * mean_denominator,
                (unpooled_sixths * mean_denominator + pooled_sixths) * pool_denominator,
                denominator * pool_denominator * 6 * mean_denominator,
            )
        )
        # The cost of a step grows with the length of the integers.
        step_count += len(states) * table.steps_per_state * (1 + denominator.bit_length() // 4_000)
        if len(totals) > max_hit_count or (step_count > max_steps and len(totals) > 1):
            return totals
        weight_sums = {
            used_counts: sum(transition.weight for transition in get_transitions(used_counts))
            for used_counts in states
        }
        scale = lcm(*weight_sums.values())
        denominator, unpooled_sixths = denominator * scale * 6, unpooled_sixths * scale * 6
        next_states: dict[UsedCounts, list[int]] = defaultdict(lambda: [0, 0])
        for used_counts, (weight, no_encounter_weight) in states.items():
            for transition in get_transitions(used_counts):
                factor = transition.weight * (scale // weight_sums[used_counts])
                unpooled_sixths += weight * (factor * 6 * transition.chance)
                next_weights = next_states[transition.used_counts]
                next_weights[0] += weight * (factor * 6)
                next_weights[1] += no_encounter_weight * (factor * (6 - transition.chance))
        states = next_states
