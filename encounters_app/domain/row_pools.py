"""Reduces a table of paranormal activity to the little that its odds depend on.

Tracking each subset of used once-only rows doubles the work with every row. But once-only rows of
equal weight and rating form a *pool*: given the number used, every subset of that size is equally
likely. So it is enough to track the number of rows used from each pool.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from encounters_app.domain.difficulty import Rating
from encounters_app.domain.row_parser import Link
from encounters_app.domain.tables import Row, RowFilter, Table
from encounters_app.domain.weighted_draws import WeightedRow

# With more overlapping once-only rows than this, only the first hit is computed exactly.
MAX_OVERLAPPING_ROWS = 40

# The number of rows used from each pool.
type UsedCounts = tuple[int, ...]


class Transition(NamedTuple):
    """One outcome of a hit, with its relative `weight` and its encounter `chance` in 6."""

    weight: int
    chance: int
    is_quiet: bool
    used_counts: UsedCounts


class _RowSummary(NamedTuple):
    """`chance` is 0 for a pooled row that overlaps no other, because its pool has the chance."""

    rating: Rating
    chance: int
    is_quiet: bool
    pool_index: int | None


class PooledTable:
    """The available rows of `table`, as pools and as the distinct outcomes of its die."""

    def __init__(self, table: Table | None, row_filter: RowFilter, default_chance: int) -> None:
        self.table, self.row_filter, self.default_chance = table, row_filter, default_chance
        # The encounter chances of the rows in each pool.
        self.pools: list[list[int]] = []
        self.rows: list[Row] = []
        self._outcome_weights: Counter[frozenset[_RowSummary]] = Counter()
        self._has_too_many_overlaps = False
        self._segments: list[tuple[int, tuple[Row, ...]]] = []
        if table:
            used_ids = row_filter.used_row_ids
            self.rows = [row for row in table.rows if table.is_row_available(row, used_ids)]
            self._segments = list(_iterate_segments(table, self.rows))
            self._build_pools(self._segments)
        self.initial_counts = (0,) * len(self.pools)
        self.steps_per_state = max(1, sum(map(len, self._outcome_weights)))

    @cached_property
    def is_tractable(self) -> bool:
        """Whether `get_transitions` is exact after the first hit."""
        return not (self._has_too_many_overlaps or self._has_self_link())

    def list_tiers(self) -> list[list[WeightedRow]] | None:
        """Return the rows grouped in the order in which hits reach them, or None if any overlap."""
        rows_by_rating = defaultdict(list)
        for weight, (row, *other_rows) in self._segments:
            if other_rows:
                return None
            summary = self._summarize_row(row)
            rows_by_rating[summary.rating].append(
                WeightedRow(weight, summary.chance, row.is_once_only)
            )
        default_tier = [WeightedRow(1, self.default_chance, is_once_only=False)]
        return [*(rows for _, rows in sorted(rows_by_rating.items())), default_tier]

    def get_transitions(self, used_counts: UsedCounts) -> list[Transition]:
        """Return the outcomes of the next hit, once `used_counts` rows have been used."""
        remaining = [len(pool) - count for pool, count in zip(self.pools, used_counts, strict=True)]
        outcomes = [
            (weight, [row for row in rows if row.pool_index is None or remaining[row.pool_index]])
            for rows, weight in self._outcome_weights.items()
        ]
        max_rating = min((row.rating for _, rows in outcomes for row in rows), default=None)
        transitions = []
        for weight, rows in outcomes:
            if allowed_rows := [row for row in rows if row.rating == max_rating]:
                next_counts = list(used_counts)
                for row in allowed_rows:
                    if row.pool_index is not None:
                        weight *= remaining[row.pool_index]
                        next_counts[row.pool_index] += 1
                chance = max(row.chance for row in allowed_rows)
                is_quiet = all(row.is_quiet for row in allowed_rows)
                transitions.append(Transition(weight, chance, is_quiet, tuple(next_counts)))
        return transitions or [Transition(1, self.default_chance, False, used_counts)]

    def compute_mean_chance(self, used_counts: UsedCounts) -> Fraction:
        """Return the expected sum of the chances of `used_counts` rows from the pools."""
        pools = zip(self.pools, used_counts, strict=True)
        means = (Fraction(count * sum(pool), len(pool)) for pool, count in pools if count)
        return sum(means, Fraction())

    def _build_pools(self, segments: list[tuple[int, tuple[Row, ...]]]) -> None:
        overlapping = {row for _, rows in segments if len(rows) > 1 for row in rows}
        summaries = {row: self._summarize_row(row) for row in self.rows}
        # A once-only row that overlaps another is a pool by itself, and keeps its own chance.
        singleton_rows = [row for row in self.rows if row.is_once_only and row in overlapping]
        self._has_too_many_overlaps = len(singleton_rows) > MAX_OVERLAPPING_ROWS
        for row in [] if self._has_too_many_overlaps else singleton_rows:
            summaries[row] = summaries[row]._replace(pool_index=self._add_pool([0]))
        chances_by_pool = defaultdict(list)
        for weight, rows in segments:
            if rows[0].is_once_only and rows[0] not in overlapping:
                summary = summaries[rows[0]]
                chances_by_pool[weight, summary._replace(chance=0)].append(summary.chance)
            else:
                self._outcome_weights[frozenset(summaries[row] for row in rows)] += weight
        for (weight, summary), chances in chances_by_pool.items():
            pooled_summary = summary._replace(pool_index=self._add_pool(chances))
            self._outcome_weights[frozenset([pooled_summary])] = weight

    def _add_pool(self, chances: list[int]) -> int:
        self.pools.append(chances)
        return len(self.pools) - 1

    def _summarize_row(self, row: Row) -> _RowSummary:
        difficulty = self.row_filter.difficulty
        rating = max(row.get_minimum_rating(self.row_filter.budget) or difficulty, difficulty)
        return _RowSummary(rating, row.get_chance(self.default_chance), row.is_quiet, None)

    def _has_self_link(self) -> bool:
        """With such a link, one hit may use further rows that do not affect its chance."""
        name = self.table.name.casefold() if self.table else ""
        parts = (part for row in self.rows if "[[" in row.text for part in row.parts)
        links = (part for part in parts if isinstance(part, Link))
        return any(name in map(str.casefold, link.candidate_names) for link in links)


def _iterate_segments(table: Table, rows: list[Row]) -> Iterator[tuple[int, tuple[Row, ...]]]:
    """Yield the outcome count and the rows of each range of totals that selects the same rows."""
    rows_by_boundary = defaultdict(list)
    for row in rows:
        for index in table.get_index_range(row):
            rows_by_boundary[index].append(row)
    outcome_counts, active_rows = list(table.die.outcome_counts.values()), set[Row]()
    for start, stop in pairwise(sorted(rows_by_boundary)):
        active_rows.symmetric_difference_update(rows_by_boundary[start])
        if active_rows:
            yield sum(outcome_counts[start:stop]), tuple(active_rows)
