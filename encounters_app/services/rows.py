"""Replacing a table's rows while preserving their ids, by which crawls record once-only rows."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from operator import attrgetter

from encounters_app.domain.tables import Row
from encounters_app.models import MatchCorrection, TableRow
from encounters_app.services.statements import delete_many, insert_many, update_many

ROW_FIELDS = ["low", "high", "text", "difficulty", "is_once_only", "chance", "sequel"]
# In order of precedence.
_MATCH_KEYS = (attrgetter("low", "high", "text"), attrgetter("text"), attrgetter("low", "high"))


@dataclass
class RowChanges:
    # Values of `ROW_FIELDS`. Those in `updated` are followed by the row's id.
    inserted: list[tuple[object, ...]] = field(default_factory=list)
    updated: list[tuple[object, ...]] = field(default_factory=list)
    deleted_ids: list[int] = field(default_factory=list)


def compare_rows(
    old_rows: Sequence[Row], new_rows: Sequence[Row], *, corrected_ids: Collection[int]
) -> RowChanges:
    """Return the changes that turn `old_rows` into `new_rows`.

    `corrected_ids` are the ids of those of `old_rows` that have a `MatchCorrection`.
    """
    old_values = {row.id: _get_field_values(row) for row in old_rows}
    changes = RowChanges()
    row_ids = _match_row_ids(old_rows, new_rows, corrected_ids)
    for row_id, row in zip(row_ids, new_rows, strict=True):
        values = _get_field_values(row)
        if not row_id:
            changes.inserted.append(values)
        elif old_values.pop(row_id) != values:
            changes.updated.append((*values, row_id))
    # The ids left in `old_values` matched no new row.
    changes.deleted_ids.extend(old_values)
    return changes


def write_row_changes(changes_by_table_id: Mapping[int, RowChanges]) -> None:
    """Store `changes_by_table_id` with four statements."""
    items = changes_by_table_id.items()
    deleted_ids = [pk for _, changes in items for pk in changes.deleted_ids]
    delete_many(MatchCorrection, deleted_ids, column="row_id")
    delete_many(TableRow, deleted_ids)
    update_many(TableRow, ROW_FIELDS, (row for _, changes in items for row in changes.updated))
    insert_many(
        TableRow,
        [*ROW_FIELDS, "table_id"],
        ((*row, table_id) for table_id, changes in items for row in changes.inserted),
    )


def _get_field_values(row: Row) -> tuple[object, ...]:
    difficulty = row.rating.value if row.rating else None
    return row.low, row.high, row.text, difficulty, row.is_once_only, row.chance, row.sequel


def _match_row_ids(
    old_rows: Sequence[Row], new_rows: Sequence[Row], corrected_ids: Collection[int]
) -> list[int]:
    """Return the id of the old row that each of `new_rows` continues, or 0 if there is none."""
    unmatched = {row.id: row for row in old_rows}
    row_ids = [row.id if unmatched.pop(row.id, None) else 0 for row in new_rows]
    # Rows parsed from text have no ids, so they are matched by content.
    for get_key in _MATCH_KEYS:
        candidates_by_key: dict[object, list[Row]] = defaultdict(list)
        for old_row in reversed(unmatched.values()):
            candidates_by_key[get_key(old_row)].append(old_row)
        for index, row in enumerate(new_rows):
            candidates = candidates_by_key.get(get_key(row))
            if (
                candidates
                and not row_ids[index]
                and _is_same_encounter(candidates[-1], row, corrected_ids)
            ):
                row_ids[index] = unmatched.pop(candidates.pop().id).id
    return row_ids


def _is_same_encounter(old_row: Row, new_row: Row, corrected_ids: Collection[int]) -> bool:
    """Return False if unrelated text would inherit a once-only row's use or a match correction."""
    if old_row.text == new_row.text or not (old_row.is_once_only or old_row.id in corrected_ids):
        return True
    return SequenceMatcher(None, old_row.text[:100], new_row.text[:100]).ratio() > 0.5
