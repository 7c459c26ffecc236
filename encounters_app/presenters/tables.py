"""The odds, warnings and uses of a stored table, for its pages and the admin."""

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cached_property, lru_cache

from encounters_app.common.text import format_count, format_list
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.drafts import get_table_warnings
from encounters_app.domain.tables import RowFilter, Table, filter_rows
from encounters_app.models import EncounterTable
from encounters_app.selectors.links import find_broken_links, find_linking_tables
from encounters_app.selectors.tables import get_restricting_objects

MAX_USES_PER_RELATION = 20
_ZERO = Fraction()
# A stored table is loaded once per version, and hashes by identity.
_get_cached_warnings = lru_cache(maxsize=8)(get_table_warnings)


class TableOdds:
    """The odds of `table` at each difficulty, under the filter that `build_row_filter` returns."""

    def __init__(self, table: Table, build_row_filter: Callable[[Rating], RowFilter]) -> None:
        self._filtered = {rating: filter_rows(table, build_row_filter(rating)) for rating in Rating}
        self.notes = {rating: result.note for rating, result in self._filtered.items()}
        # Keyed by the id as a string, which is how a form submits it.
        self._rows_by_id = {str(row.id): row for row in table.rows}

    @cached_property
    def max_probability(self) -> float:
        groups = (result.row_probabilities.values() for result in self._filtered.values())
        return max((float(value) for group in groups for value in group), default=1)

    def get_row_probabilities(self, row_id: int | str) -> dict[Rating, Fraction]:
        """Return the probability of row `row_id` at each difficulty, 0 where it is excluded."""
        row = self._rows_by_id.get(str(row_id))
        return {
            rating: result.row_probabilities.get(row, _ZERO) if row else _ZERO
            for rating, result in self._filtered.items()
        }


def collect_warnings(table: Table) -> list[str]:
    """Return the messages about gaps, overlaps, unreachable rows and broken links in `table`."""
    warnings = list(_get_cached_warnings(table))
    if targets := sorted({f"“{link.target}”" for link in find_broken_links(table)}):
        warnings.append(
            f"No table is named {format_list(targets)}. Such a link reads as plain words."
        )
    return warnings


def describe_uses(table: EncounterTable) -> list[str]:
    """Return a label for each dungeon, level or area that prevents the deletion of `table`."""
    return [
        f"{instance} ({instance._meta.verbose_name})"
        for queryset in get_restricting_objects(table)
        for instance in queryset[:MAX_USES_PER_RELATION]
    ]


def describe_links(targets: Collection[EncounterTable], *, is_superuser: bool) -> list[str]:
    """Return a warning for each of `targets` that other tables link to.

    GMs' own tables are named only if `is_superuser`, and otherwise counted.
    """
    warnings = []
    for target, sources in find_linking_tables(targets).items():
        labels = [f"“{source}”" for source in sources if is_superuser or not source.owner_id]
        if hidden_count := len(sources) - len(labels):
            labels.append(format_count(hidden_count, "GM’s table", "GMs’ tables"))
        if labels:
            warnings.append(
                f"Links to “{target}” will no longer roll on it. They are in {format_list(labels)}."
            )
    return warnings
