"""Immutable encounter tables, and the filtering of their rows by difficulty and prior use."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate

from encounters_app.domain.dice import Dice
from encounters_app.domain.difficulty import Budget, Rating
from encounters_app.domain.matches import Match, merge_matches
from encounters_app.domain.row_parser import CreatureCount, RowPart, parse_row_text

# Rows that do not match have no challenge rating, so a long table is not parsed row by row.
_RATING_PREFILTER = re.compile(r"cr(?![a-z])|challenge")


def format_range(low: int, high: int) -> str:
    """Return the totals from `low` to `high` as “3” or “3–5”."""
    return str(low) if low == high else f"{low}–{high}"


@dataclass(frozen=True, eq=False)
class Row:
    """The row for totals from `low` to `high`. Rows compare and hash by identity."""

    low: int
    high: int
    text: str
    rating: Rating | None = None
    is_once_only: bool = False
    # For paranormal activity: the chance in 6 that an encounter follows, and that encounter's text.
    chance: int | None = None
    sequel: str = ""
    is_quiet: bool = False
    id: int = 0
    # The GM's corrections of the matches, as pairs: see `Bestiary.match_mentions`.
    corrections: tuple[tuple[str, str], ...] = ()
    # Set by `Bestiary.match_row`, for one campaign's bestiary.
    matches: tuple[Match, ...] = ()

    @cached_property
    def parts(self) -> tuple[RowPart, ...]:
        parts = parse_row_text(self.text)
        return merge_matches(self.text, parts, self.matches) if self.matches else parts

    @cached_property
    def minimum_xp(self) -> int:
        """The XP of the smallest non-empty group, or 0 if no creature has a challenge rating."""
        counts: Sequence[Match | CreatureCount] = self.matches
        if _RATING_PREFILTER.search(self.text.lower()):
            counts = [part for part in self.parts if isinstance(part, CreatureCount)]
        counts = [count for count in counts if count.xp]
        total_xp = sum(count.minimum * count.xp for count in counts)
        return total_xp or min((count.xp for count in counts), default=0)

    @property
    def range_text(self) -> str:
        return format_range(self.low, self.high)

    def replace_text(self, text: str, sequel: str) -> Row:
        """Return a copy with `text` and `sequel`, or this same row if neither differs."""
        if (text, sequel) == (self.text, self.sequel):
            return self
        return replace(self, text=text, sequel=sequel)

    def get_chance(self, default_chance: int) -> int:
        """Return the chance in 6 that an encounter follows: `chance`, else `default_chance`."""
        return default_chance if self.chance is None else self.chance

    def get_minimum_rating(self, budget: Budget | None) -> Rating | None:
        """Return `rating` if set, else the rating of `minimum_xp` against `budget`, else None."""
        if self.rating or not budget or not self.minimum_xp:
            return self.rating
        return budget.rate_xp(self.minimum_xp)


@dataclass(frozen=True, eq=False)
class Table:
    """An encounter table. Tables compare and hash by identity, which makes cheap cache keys."""

    name: str
    die: Dice
    rows: tuple[Row, ...]
    id: int = 0
    owner_id: int | None = None

    @cached_property
    def totals(self) -> list[int]:
        """The totals that `die` can roll, in ascending order."""
        return list(self.die.outcome_counts)

    @cached_property
    def once_only_ids(self) -> frozenset[int]:
        return frozenset(row.id for row in self.rows if row.is_once_only)

    def has_available_row(self, used_row_ids: frozenset[int]) -> bool:
        """Return whether any row can be rolled, given the once-only rows in `used_row_ids`."""
        return any(self.is_row_available(row, used_row_ids) for row in self.rows)

    def is_row_available(self, row: Row, used_row_ids: frozenset[int]) -> bool:
        """Return whether `die` can roll `row`, unless it is once-only and in `used_row_ids`."""
        is_used = row.is_once_only and row.id in used_row_ids
        return not is_used and bool(range(*self.get_index_range(row)))

    def get_index_range(self, row: Row) -> tuple[int, int]:
        """Return the start and stop indexes of the slice of `totals` that selects `row`."""
        return bisect_left(self.totals, row.low), bisect_right(self.totals, row.high)


@dataclass(frozen=True)
class RowFilter:
    """The Difficulty dial, the party's XP budget and the once-only rows already used."""

    difficulty: Rating = Rating.DEADLY
    budget: Budget | None = None
    used_row_ids: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class FilteredTable:
    """The `rows` of `table` that pass a `RowFilter`. `note` tells the GM what was excluded."""

    table: Table
    rows: tuple[Row, ...]
    note: str
    is_rated: bool = False

    @cached_property
    def outcome_counts(self) -> Mapping[int, int]:
        """The die's outcome counts, without the totals that select none of `rows`."""
        deltas = [0] * (len(self.table.totals) + 1)
        for row in self.rows:
            start, stop = self.table.get_index_range(row)
            deltas[start] += 1
            deltas[stop] -= 1
        coverage = zip(self.table.die.outcome_counts.items(), accumulate(deltas), strict=False)
        return {total: count for (total, count), row_count in coverage if row_count}

    @cached_property
    def row_probabilities(self) -> Mapping[Row, Fraction]:
        """The probability of each of `rows`. The sum exceeds 1 if rows overlap."""
        counts = (self.outcome_counts.get(total, 0) for total in self.table.totals)
        prefix_sums = [0, *accumulate(counts)]
        ranges = ((row, *self.table.get_index_range(row)) for row in self.rows)
        return {
            row: Fraction(prefix_sums[stop] - prefix_sums[start], prefix_sums[-1])
            for row, start, stop in ranges
        }

    def find_rows(self, total: int) -> list[Row]:
        """Return those of `rows` whose range includes `total`."""
        return [row for row in self.rows if row.low <= total <= row.high]


def select_available_table(
    tables: Iterable[Table | None], used_row_ids: Iterable[int]
) -> Table | None:
    """Return the first of `tables` that has an available row, given `used_row_ids`.

    If every table is exhausted, return the first one, so that the GM can still pick a row.
    """
    used_ids, fallback = frozenset(used_row_ids), None
    for table in filter(None, tables):
        if table.has_available_row(used_ids):
            return table
        fallback = fallback or table
    return fallback


def filter_rows(table: Table, row_filter: RowFilter) -> FilteredTable:
    """Return the available rows of `table` that are rated at most `row_filter.difficulty`.

    If every row is rated higher, the rows with the lowest rating pass.
    """
    used_row_ids = row_filter.used_row_ids & table.once_only_ids
    return _filter_rows_cached(table, row_filter.difficulty, row_filter.budget, used_row_ids)


@lru_cache(maxsize=128)
def _filter_rows_cached(
    table: Table, difficulty: Rating, budget: Budget | None, used_row_ids: frozenset[int]
) -> FilteredTable:
    ratings = {
        row: row.get_minimum_rating(budget)
        for row in table.rows
        if table.is_row_available(row, used_row_ids)
    }
    lowest_rating = min((rating or difficulty for rating in ratings.values()), default=difficulty)
    max_rating = max(difficulty, lowest_rating)
    rows = tuple(row for row, rating in ratings.items() if (rating or difficulty) <= max_rating)
    if not ratings:
        note = "no row can come up"
    elif not any(ratings.values()):
        note = "no row is rated, so the dial has nothing to act on"
    elif max_rating > difficulty:
        note = f"every row is above {difficulty.label}, so the gentlest are used"
    elif excluded_count := len(ratings) - len(rows):
        note = f"{excluded_count} of {len(ratings)} rows left out"
    else:
        note = "no row left out"
    return FilteredTable(table, rows, note, is_rated=any(ratings.values()))
