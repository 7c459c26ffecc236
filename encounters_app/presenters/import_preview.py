"""What `tables/import_form.html` displays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from encounters_app.domain.drafts import get_table_warnings
from encounters_app.domain.tables import Row, RowFilter, filter_rows
from encounters_app.forms.table_import import ImportedTableForm, ImportForm
from encounters_app.importers.readings import Reading

# Shared between all tables of an import. The other rows appear only in each table's text field.
MAX_PREVIEW_ROWS = 500
MIN_PREVIEW_ROWS_PER_TABLE = 3


@dataclass(frozen=True)
class TablePreview:
    form: ImportedTableForm
    warnings: list[str]
    row_probabilities: list[tuple[Row, Fraction]]

    @property
    def is_truncated(self) -> bool:
        return len(self.row_probabilities) < len(self.form.draft.rows)


@dataclass(frozen=True)
class ImportPreview:
    """The preview of `form`. With `is_for_dungeon`, saving also selects one of the tables."""

    form: ImportForm
    is_for_dungeon: bool = False
    # Resubmitted with each request, for the page that contains the form.
    hidden_fields: Mapping[str, str] = field(default_factory=dict)

    @property
    def readings(self) -> list[Reading]:
        return list(Reading) if self.form.is_reading_selectable else []

    @property
    def alternative_reading(self) -> Reading | None:
        readings = (form.imported.alternative_reading for form in self.form.table_forms)
        return next(filter(None, readings), None)

    @property
    def status_code(self) -> int:
        return 422 if self.form.has_errors else 200

    @property
    def tables(self) -> list[TablePreview]:
        table_forms = self.form.table_forms
        row_limit = max(MAX_PREVIEW_ROWS // (len(table_forms) or 1), MIN_PREVIEW_ROWS_PER_TABLE)
        return [_build_table_preview(form, row_limit) for form in table_forms]


def _build_table_preview(form: ImportedTableForm, row_limit: int) -> TablePreview:
    table = form.draft.to_table()
    probabilities = filter_rows(table, RowFilter()).row_probabilities
    return TablePreview(
        form,
        warnings=[*form.imported.notes, *form.notes, *get_table_warnings(table)],
        row_probabilities=[
            (row, probabilities.get(row, Fraction())) for row in table.rows[:row_limit]
        ],
    )
