"""Inserting a row between others, which shifts their ranges."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from encounters_app.domain.tables import Row


def get_next_total(total: int, totals: Sequence[int]) -> int:
    """Return the first of the sorted `totals` above `total`, or `total + 1` if there is none."""
    index = bisect_right(totals, total)
    return totals[index] if index < len(totals) else total + 1


def shift_rows(rows: Sequence[Row], total: int, totals: Sequence[int]) -> list[Row]:
    """Return `rows`, in the same order, with those from `total` to the first gap moved up by one.

    `totals` are the sorted totals of the die, which need not be consecutive, as on a d66.
    """
    shifted_rows, occupied_total = {}, total
    for row in sorted((row for row in rows if row.low >= total), key=lambda row: row.low):
        if row.low > occupied_total:
            break
        low, high = get_next_total(row.low, totals), get_next_total(row.high, totals)
        shifted_rows[row] = replace(row, low=low, high=high)
        occupied_total = max(occupied_total, high)
    return [shifted_rows.get(row, row) for row in rows]
