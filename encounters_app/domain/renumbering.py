"""Reassignment of a table's ranges to fit a die."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import Dice
from encounters_app.domain.tables import Row, Table


def renumber_rows(rows: Sequence[Row], old_die: Dice, new_die: Dice) -> list[Row]:
    """Return `rows` with gapless ranges on `new_die` that approximate their odds on `old_die`.

    Order is preserved, and rows with identical ranges keep identical ranges.

    Raises:
        InputError: `new_die` has fewer totals than `rows` has distinct ranges.
    """
    ranges = sorted({(row.low, row.high) for row in rows})
    totals = list(new_die.outcome_counts)
    if len(ranges) > len(totals):
        raise InputError(
            f"{new_die} has {len(totals):,} results, too few for {len(ranges):,} rows.", "die"
        )
    cumulative_weights = list(accumulate(_compute_weights(ranges, old_die)))
    cumulative_counts = list(accumulate(new_die.outcome_counts.values()))
    new_ranges = {}
    start = 0
    for index, (old_range, cumulative_weight) in enumerate(
        zip(ranges, cumulative_weights, strict=True)
    ):
        target = cumulative_weight * cumulative_counts[-1] / cumulative_weights[-1]
        end = min(bisect_left(cumulative_counts, target), len(totals) - 1)
        if end and target - cumulative_counts[end - 1] < cumulative_counts[end] - target:
            end -= 1
        end = min(max(end, start), len(totals) - len(ranges) + index)
        new_ranges[old_range] = totals[start], totals[end]
        start = end + 1
    new_bounds = ((row, *new_ranges[row.low, row.high]) for row in rows)
    return [replace(row, low=low, high=high) for row, low, high in new_bounds]


def _compute_weights(ranges: list[tuple[int, int]], die: Dice) -> list[int]:
    """Return each range's outcome count on `die`, or its width if `die` cannot roll it."""
    table = Table("", die, ())
    cumulative_counts = [0, *accumulate(die.outcome_counts.values())]
    index_ranges = (table.get_index_range(Row(low, high, "")) for low, high in ranges)
    return [
        cumulative_counts[stop] - cumulative_counts[start] or high - low + 1
        for (start, stop), (low, high) in zip(index_ranges, ranges, strict=True)
    ]
