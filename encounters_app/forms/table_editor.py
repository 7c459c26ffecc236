"""The form that edits a table's name, die and one page of its rows."""

from collections.abc import Iterable
from dataclasses import replace

from django.http import QueryDict

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import parse_table_die
from encounters_app.domain.drafts import TableDraft, clean_draft, clean_table_die
from encounters_app.domain.renumbering import renumber_rows
from encounters_app.domain.tables import Row
from encounters_app.forms.row_inputs import RowInput, apply_row_inputs, parse_row_inputs
from encounters_app.forms.table_text import TableForm
from encounters_app.importers.ranges import RollRange, format_die_for_range, infer_die
from encounters_app.models import EncounterTable

NEW_TABLE_ROW_COUNT = 6


class TableEditorForm(TableForm):
    """Edits `page_rows` of `table`, or creates a table if it is None. A valid form has `draft`."""

    draft: TableDraft

    def __init__(
        self,
        data: QueryDict | None,
        *,
        table: EncounterTable | None = None,
        page_rows: Iterable[Row] = (),
    ) -> None:
        super().__init__(data)
        self.table = table
        if table:
            self.initial = {"name": table.name, "die": table.die, "version": table.version}
        else:
            self.fields["die"].required = False
            self.fields["die"].widget.attrs["placeholder"] = "Fit the rows"
        if data is None:
            blank_inputs = (RowInput() for _ in range(1 if table else NEW_TABLE_ROW_COUNT))
            self.row_inputs = [*map(RowInput.from_row, page_rows), *blank_inputs]
        else:
            self.row_inputs = parse_row_inputs(data)

    @property
    def has_row_errors(self) -> bool:
        return any(row_input.error for row_input in self.row_inputs)

    @property
    def has_paranormal_values(self) -> bool:
        return any(row_input.chance or row_input.sequel for row_input in self.row_inputs)

    def is_valid(self) -> bool:
        return super().is_valid() and not self.has_row_errors

    def clean(self) -> None:
        table = self.table.to_table() if self.table else None
        rows = apply_row_inputs(
            table.rows if table else (), self.row_inputs, totals=table.totals if table else ()
        )
        if self.errors or self.has_row_errors:
            return
        try:
            self.draft = self._build_draft(rows)
        except InputError as error:
            self.add_input_error(error)

    def _build_draft(self, rows: list[Row]) -> TableDraft:
        ranges = [RollRange(row.low, row.high) for row in rows] or [RollRange(1, 6)]
        die = self.cleaned_data["die"] or infer_die(ranges)[0]
        draft = clean_draft(TableDraft(self.cleaned_data["name"], die, rows))
        if "renumber" not in self.data:
            return self._enlarge_die(draft)
        old_die = parse_table_die(self.table.die if self.table else draft.die)
        return replace(draft, rows=renumber_rows(draft.rows, old_die, parse_table_die(draft.die)))

    def _enlarge_die(self, draft: TableDraft) -> TableDraft:
        """Return `draft` with a larger single die if inserted rows pushed others past its faces."""
        inserted_count = sum(row.is_inserted and not row.is_blank for row in self.row_inputs)
        max_total = max((row.high for row in draft.rows), default=0)
        totals = draft.to_table().totals
        is_single_die = draft.die == f"d{len(totals)}"
        is_overflowing = 0 < max_total - len(totals) <= inserted_count
        if is_single_die and is_overflowing and "die" not in self.changed_data:
            return replace(draft, die=clean_table_die(format_die_for_range(1, max_total)))
        return draft
