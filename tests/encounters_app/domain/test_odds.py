from fractions import Fraction
from functools import cache
from itertools import accumulate
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from encounters_app.common.text import format_percent
from encounters_app.domain import paranormal_odds
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.odds import compute_odds
from encounters_app.domain.paranormal_odds import ParanormalSetup, compute_sequence_odds
from encounters_app.domain.row_pools import PooledTable
from encounters_app.domain.tables import RowFilter
from tests.support.fakes import build_table

THIRD = Fraction(1, 3)


def compute_reference_odds(check_count, hit_probability, setup):
    """Return P(no encounter) and E[encounters] by enumerating every outcome of every check."""
    table, difficulty = setup.table, setup.row_filter.difficulty

    def iterate_hits(used_row_ids):
        rows = [
            row
            for row in table.rows
            if not (row.is_once_only and row.id in used_row_ids)
            and any(row.low <= total <= row.high for total in table.die.outcome_counts)
        ]
        allowed_rows = [row for row in rows if (row.rating or difficulty) <= difficulty]
        rows = allowed_rows or [
            row for row in rows if row.rating == min(row.rating for row in rows)
        ]
        for total, weight in table.die.outcome_counts.items():
            if matches := [row for row in rows if row.low <= total <= row.high]:
                chance = max(
                    setup.default_chance if row.chance is None else row.chance for row in matches
                )
                yield weight, chance, used_row_ids | {row.id for row in matches if row.is_once_only}

    @cache
    def compute_remaining_odds(remaining_count, used_row_ids):
        if not remaining_count:
            return Fraction(1), Fraction(0)
        no_encounter, expected = (
            value * (1 - hit_probability)
            for value in compute_remaining_odds(remaining_count - 1, used_row_ids)
        )
        matches = list(iterate_hits(used_row_ids)) or [(1, setup.default_chance, used_row_ids)]
        for weight, chance, next_used_ids in matches:
            probability = hit_probability * Fraction(
                weight, sum(weight for weight, _, _ in matches)
            )
            next_no_encounter, next_expected = compute_remaining_odds(
                remaining_count - 1, next_used_ids
            )
            no_encounter += probability * (1 - Fraction(chance, 6)) * next_no_encounter
            expected += probability * (Fraction(chance, 6) + next_expected)
        return no_encounter, expected

    return compute_remaining_odds(check_count, setup.row_filter.used_row_ids)


row_fields = st.fixed_dictionaries(
    {
        "is_once_only": st.sampled_from([True, True, False]),
        "chance": st.none() | st.integers(0, 6),
        "rating": st.sampled_from([None, None, *Rating]),
    }
)


@st.composite
def draw_table(draw):
    """Generate a table of mostly consecutive rows, with some gaps and overlaps."""
    rows, high = [], 0
    for fields in draw(st.lists(row_fields, min_size=1, max_size=7)):
        low = high + draw(st.sampled_from([1, 1, 1, 1, 2, 0]))
        high = low + draw(st.sampled_from([0, 0, 0, 1]))
        rows.append((low, high, "Whispers", fields))
    return build_table(*rows, die=draw(st.sampled_from(["d6", "d10", "2d4"])))


@settings(max_examples=settings().max_examples * 2)
@given(
    draw_table(),
    st.builds(
        RowFilter,
        st.sampled_from(Rating),
        used_row_ids=st.frozensets(st.integers(1, 7), max_size=2),
    ),
    st.integers(0, 6),
    st.sampled_from([5, 3, 8, 2, 1, 0]),
    st.sampled_from([THIRD, Fraction(3, 20), Fraction(1)]),
)
def test_paranormal_odds_match_brute_force(table, row_filter, chance, check_count, hit_probability):
    setup = ParanormalSetup(table, row_filter, chance)
    odds = compute_odds(check_count, hit_probability, setup)
    assert odds.is_exact
    assert (
        1 - odds.encounter_probability,
        odds.expected_encounter_count,
    ) == compute_reference_odds(check_count, hit_probability, setup)
    assert odds.disturbance_probability == 1 - (1 - hit_probability) ** check_count


@pytest.mark.parametrize("row_count", [20, 100, 2_000])
def test_compute_odds_is_exact_for_long_once_only_table(row_count):
    row_specs = [
        (n, n, "A face", {"is_once_only": True, "chance": n % 5}) for n in range(1, row_count + 1)
    ]
    odds = compute_odds(
        48, THIRD, ParanormalSetup(build_table(*row_specs), RowFilter(), default_chance=2)
    )
    assert (odds.is_exact, odds.expected_encounter_count) == (True, 48 * THIRD * Fraction(2, 6))


@pytest.mark.parametrize("seed", range(12))
def test_weighted_draws_match_chain(seed, monkeypatch):
    rng = Random(seed)
    widths = rng.choices(range(1, 6), k=rng.randint(1, 9))
    row_specs = [
        (
            high - width + 1,
            high,
            "A face",
            {
                "is_once_only": seed % 2 == 0 or rng.random() < 0.7,
                "chance": rng.randint(0, 6),
                "rating": rng.choice([None, None, Rating.DEADLY]),
            },
        )
        for width, high in zip(widths, accumulate(widths), strict=True)
    ]
    results = []
    for max_state_count in (0, 10**9):
        monkeypatch.setattr(paranormal_odds, "MAX_CHAIN_STATES", max_state_count)
        setup = ParanormalSetup(build_table(*row_specs), RowFilter(), default_chance=2)
        paranormal_odds._compute_hit_totals.cache_clear()
        results.append([compute_sequence_odds(setup, count, THIRD, ()) for count in (2, 7, 16)])
    assert results[0] == results[1]
    assert all(odds.is_exact for odds in results[0])


def test_compute_odds_is_exact_for_once_only_rows_of_many_widths():
    widths = [*range(1, 11), *range(10, 0, -1)]
    row_specs = [
        (high - width + 1, high, "A face", {"is_once_only": True, "chance": width % 7})
        for width, high in zip(widths, accumulate(widths), strict=True)
    ]
    setup = ParanormalSetup(build_table(*row_specs), RowFilter(), default_chance=0)
    odds = compute_odds(20, Fraction(1), setup)
    expected_count = Fraction(sum(width % 7 for width in widths), 6)
    assert (odds.is_exact, odds.expected_encounter_count) == (True, expected_count)


def test_compute_odds_is_inexact_past_step_limit():
    row_specs = [
        (n * n + 1, n * n + n, "A face", {"is_once_only": True, "chance": 6}) for n in range(1, 40)
    ]
    setup = ParanormalSetup(build_table(*row_specs), RowFilter(), default_chance=2)
    assert compute_odds(2, THIRD, setup).is_exact
    assert not compute_odds(48, THIRD, setup).is_exact


def test_large_table_of_mixed_widths_is_estimated_accurately_from_few_states(monkeypatch):
    widths = [1, 2, 3] * 666
    row_specs = [
        (high - width + 1, high, "A face", {"is_once_only": True, "chance": 2 * width})
        for width, high in zip(widths, accumulate(widths), strict=True)
    ]
    states, get_transitions = [], PooledTable.get_transitions

    def record_state(table, used_counts):
        states.append(used_counts)
        return get_transitions(table, used_counts)

    def compute_rest_odds():
        return compute_odds(16, THIRD, ParanormalSetup(build_table(*row_specs), RowFilter(), 2))

    monkeypatch.setattr(PooledTable, "get_transitions", record_state)
    estimate = compute_rest_odds()
    assert len(states) < 500
    monkeypatch.setattr(paranormal_odds, "LARGE_TABLE_ROW_COUNT", 2_000)
    exact = compute_rest_odds()
    assert (estimate.is_exact, exact.is_exact) == (False, True)
    assert abs(estimate.encounter_probability - exact.encounter_probability) < 1e-5
    assert abs(estimate.expected_encounter_count - exact.expected_encounter_count) < 1e-3


def test_estimated_odds_account_for_exhausted_rows():
    table = build_table(
        *[(n, n, "A face", {"is_once_only": True, "chance": 0}) for n in range(1, 7)]
    )
    odds = compute_odds(3_000, THIRD, ParanormalSetup(table, RowFilter(), default_chance=3))
    assert (odds.is_exact, round(odds.expected_encounter_count, 3)) == (False, (1_000 - 6) / 2)
    assert format_percent(odds.encounter_probability) == "over 99.9%"


def test_compute_odds_is_inexact_for_self_linking_table():
    table = build_table(
        "[[Table]] and [[Table]]", (2, 2, "A face", {"is_once_only": True, "chance": 6})
    )
    assert not compute_odds(
        2, THIRD, ParanormalSetup(table, RowFilter(), default_chance=2)
    ).is_exact
