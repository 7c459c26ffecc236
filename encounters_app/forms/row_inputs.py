"""The editor's rows as raw form values. A formset renders about ten times slower."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Self

from django.http import QueryDict

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.drafts import clean_row
from encounters_app.domain.row_insertion import get_next_total, shift_rows
from encounters_app.domain.tables import Row
from encounters_app.importers.grid import quote_text
from encounters_app.importers.ranges import parse_range

# The `id` that static/js/tables.js gives to a new row that is placed between others.
_INSERTED_ID = "inserted"
_TEXT_FIELDS = ("id", "range", "text", "difficulty", "chance", "sequel")
_RATINGS = {"": None, **{str(rating.value): rating for rating in Rating}}
_CHANCES = {"": None, **{str(chance): chance for chance in range(7)}}


@dataclass
class RowInput:
    id: str = ""
    range: str = ""
    text: str = ""
    difficulty: str = ""
    chance: str = ""
    sequel: str = ""
    is_once_only: bool = False
    is_deleted: bool = False
    error: InputError | None = None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        """Return the initial form values of `row`."""
        difficulty = str(row.rating.value) if row.rating else ""
        chance = "" if row.chance is None else str(row.chance)
        return cls(
            str(row.id), row.range_text, row.text, difficulty, chance, row.sequel, row.is_once_only
        )

    @property
    def is_blank(self) -> bool:
        return not (self.range or self.text or self.sequel)

    @property
    def is_inserted(self) -> bool:
        return self.id == _INSERTED_ID and not self.range

    def to_row(self, *, row_id: int, default_total: int) -> Row:
        """Return a valid `Row` with `row_id`, at `default_total` if `range` is empty."""
        low, high = _parse_bounds(self.range) if self.range else (default_total, default_total)
        if self.difficulty not in _RATINGS:
            raise InputError("Choose a difficulty from the list.", "difficulty")
        if self.chance not in _CHANCES:
            raise InputError("A chance in 6 is a number from 0 to 6.", "chance")
        rating, chance = _RATINGS[self.difficulty], _CHANCES[self.chance]
        return clean_row(
            Row(low, high, self.text, rating, self.is_once_only, chance, self.sequel, id=row_id)
        )


def parse_row_inputs(data: QueryDict) -> list[RowInput]:
    """Return the rows in `data`, where a text field is a list and a checkbox is a row index."""
    once_only_indexes = set(data.getlist("is_once_only"))
    deleted_indexes = set(data.getlist("is_deleted"))
    row_inputs = []
    for index, values in enumerate(zip_longest(*map(data.getlist, _TEXT_FIELDS), fillvalue="")):
        row_id, range_text, text, difficulty, chance, sequel = map(normalize_line, values)
        row_inputs.append(
            RowInput(
                row_id,
                range_text,
                text,
                difficulty,
                chance,
                sequel,
                is_once_only=str(index) in once_only_indexes,
                is_deleted=str(index) in deleted_indexes,
            )
        )
    return row_inputs


def apply_row_inputs(
    stored_rows: Sequence[Row], row_inputs: Sequence[RowInput], *, totals: Sequence[int]
) -> list[Row]:
    """Return `stored_rows` with one page of `row_inputs` applied; set `error` on invalid inputs.

    An inserted row takes the one of the die's `totals` that follows the input above it.
    """
    unedited_rows = {str(row.id): row for row in stored_rows}
    old_rows = [unedited_rows.pop(row_input.id, None) for row_input in row_inputs]
    max_total = max((row.high for row in unedited_rows.values()), default=0)
    rows: list[Row] = []
    insertions: list[tuple[int, Row]] = []
    for row_input, old_row in zip(row_inputs, old_rows, strict=True):
        if row_input.is_deleted or row_input.is_blank:
            continue
        try:
            row = row_input.to_row(
                row_id=old_row.id if old_row else 0, default_total=get_next_total(max_total, totals)
            )
        except InputError as error:
            row_input.error = error
            continue
        if row_input.is_inserted:
            insertions.append((len(rows) + len(insertions), row))
        else:
            rows.append(row)
            max_total = max(max_total, row.high)
    first_total = rows[0].low if rows else get_next_total(max_total, totals)
    rows += unedited_rows.values()
    for index, row in insertions:
        total = get_next_total(rows[index - 1].high, totals) if index else first_total
        rows = shift_rows(rows, total, totals)
        rows.insert(index, replace(row, low=total, high=total))
    return rows


def _parse_bounds(text: str) -> tuple[int, int]:
    bounds = parse_range(text)
    if (
        not bounds
        or bounds.other_ranges
        or bounds.is_from_date
        or bounds.is_open_above
        or bounds.is_open_below
    ):
        raise InputError(f"{quote_text(text)} is not a range. Type one such as 3 or 4-6.", "low")
    return (100, 100) if text == "00" else (bounds.low, bounds.high)
