"""Exact odds of successive rolls on a table whose rows do not overlap, in polynomial time.

Rerolling used rows gives the same order as a race in which each row arrives after an exponentially
distributed time t, with its weight w as the rate. With x = exp(-t) and z counting arrivals, a
once-only row with factor f has the generating function x**w + z * f * (1 - x**w). Rows are
independent, so these multiply, and the integral of x**s over t is 1 / s.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import lcm
from typing import NamedTuple


class WeightedRow(NamedTuple):
    """A row that `weight` outcomes of the die select, with its encounter `chance` in 6."""

    weight: int
    chance: int
    is_once_only: bool


def iterate_hit_odds(
    tiers: Sequence[Sequence[WeightedRow]], hit_count: int
) -> Iterator[tuple[Fraction, Fraction]]:
    """Yield P(no encounter) and E[encounters] after each of 0 to `hit_count` hits.

    A hit rolls on the first of `tiers` that has a row left. The last must have a repeatable row.
    """
    no_encounter, expected_count = Fraction(1), Fraction(0)
    yield no_encounter, expected_count
    for rows in tiers:
        is_exhaustible = all(row.is_once_only for row in rows)
        count = min(hit_count, len(rows)) if is_exhaustible else hit_count
        misses = _compute_means(rows, count, lambda row: 6 - row.chance, lambda row: 6 - row.chance)
        chances = _compute_means(rows, count, lambda _: 1, lambda row: row.chance)
        initial_no_encounter = no_encounter
        for number, (miss, chance) in enumerate(zip(misses, chances, strict=True), start=1):
            no_encounter = initial_no_encounter * miss / 6**number
            expected_count += chance / 6
            yield no_encounter, expected_count
        if not (hit_count := hit_count - count):
            return


def _compute_means(
    rows: Sequence[WeightedRow],
    hit_count: int,
    get_factor: Callable[[WeightedRow], int],
    get_value: Callable[[WeightedRow], int],
) -> Iterator[Fraction]:
    """Yield for each hit the mean of its row's value times the factors of all earlier hits.

    Factors and values are from 0 to 6.
    """
    once_only_rows = [row for row in rows if row.is_once_only]
    repeatable_rows = [row for row in rows if not row.is_once_only]
    total_weight = sum(row.weight for row in rows)
    # A polynomial in x is packed in one integer, with this many bytes for each coefficient.
    digit_size = (2 * 6 * total_weight * 13 ** len(once_only_rows)).bit_length() // 8 + 1
    # By the power of z: the product of the rows, and the density of the next arrival's value.
    products, densities = [1] + [0] * (hit_count - 1), [0] * hit_count
    for row in once_only_rows:
        shift, factor = 8 * digit_size * row.weight, get_factor(row)
        arrivals = [(product << shift) * row.weight * get_value(row) for product in products]
        densities = list(
            map(sum, zip(_multiply_polynomials(densities, shift, factor), arrivals, strict=True))
        )
        products = _multiply_polynomials(products, shift, factor)

    # Repeatable rows are one Poisson process, which makes the integral 1 / (s + w - z * w * f).
    repeatable_weight = sum(row.weight for row in repeatable_rows)
    repeatable_factor = sum(row.weight * get_factor(row) for row in repeatable_rows)
    repeatable_value = sum(row.weight * get_value(row) for row in repeatable_rows)
    rates = range(repeatable_weight, total_weight + 1)
    denominator = lcm(*filter(None, rates))
    inverses = [rate and denominator // rate for rate in rates]
    numerators, scale = [0] * len(rates), 1
    for product, density in zip(products, densities, strict=True):
        coefficients = _unpack_coefficients(
            density + product * repeatable_value, digit_size, len(rates)
        )
        numerators = [
            (coefficient * scale + repeatable_factor * numerator) * inverse
            for coefficient, numerator, inverse in zip(
                coefficients, numerators, inverses, strict=True
            )
        ]
        yield Fraction(sum(numerators), scale * denominator)
        scale *= denominator if repeatable_factor else 1


def _multiply_polynomials(polynomials: list[int], shift: int, factor: int) -> list[int]:
    """Multiply `polynomials`, by power of z, by the generating function of one row."""
    return [
        (same << shift) + factor * (fewer - (fewer << shift))
        for fewer, same in pairwise([0, *polynomials])
    ]


def _unpack_coefficients(polynomial: int, digit_size: int, digit_count: int) -> list[int]:
    """Return the signed coefficients of `polynomial`, from the constant one up."""
    bias = 1 << (8 * digit_size - 1)
    biases = int.from_bytes(bias.to_bytes(digit_size) * digit_count)
    content = (polynomial + biases).to_bytes(digit_size * digit_count)
    starts = reversed(range(0, len(content), digit_size))
    return [int.from_bytes(content[start : start + digit_size]) - bias for start in starts]
