"""The admin's forms, which apply the same validation as the editor."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_percent
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.drafts import (
    clean_row,
    clean_table_die,
    clean_table_name,
    validate_row_count,
)
from encounters_app.domain.tables import Row, RowFilter
from encounters_app.models import EncounterTable, TableRow
from encounters_app.presenters.tables import TableOdds
from encounters_app.selectors.tables import load_table
from encounters_app.services.table_writes import StaleTableError, validate_unique_name


class AdminTableForm(forms.ModelForm[EncounterTable]):
    version = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["version"] = self.instance.version

    def clean_die(self) -> str:
        try:
            return clean_table_die(self.cleaned_data["die"])
        except InputError as error:
            raise ValidationError(str(error)) from error

    def clean(self) -> None:
        data, table = self.cleaned_data, self.instance
        owner_id = getattr(data["owner"], "pk", None) if "owner" in data else table.owner_id
        try:
            if "name" in data:
                name = clean_table_name(data["name"])
                validate_unique_name(name, owner_id=owner_id, excluded_id=table.pk)
        except InputError as error:
            self.add_error("name", str(error))
        if table.pk and data.get("version") != table.version:
            # With the current version, the next submission overwrites the concurrent change.
            self.data = {**dict(self.data.items()), "version": table.version}
            raise ValidationError(str(StaleTableError()))


class AdminRowForm(forms.ModelForm[TableRow]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "high" in self.fields:
            self.fields["high"].required = False

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if data["high"] is None:
            data["high"] = data["low"]
        try:
            clean_row(Row(data["low"], data["high"], data["text"], sequel=data["sequel"]))
        except InputError as error:
            self.add_error(error.field, str(error))


class AdminRowFormSet(forms.BaseInlineFormSet[TableRow, EncounterTable, forms.ModelForm[TableRow]]):
    """One page of a table's rows."""

    def clean(self) -> None:
        if any(self.errors):
            return
        stored_count = self.instance.rows.count() if self.instance.pk else 0
        added_count = sum(form.has_changed() for form in self.extra_forms)
        try:
            validate_row_count(stored_count + added_count - len(self.deleted_forms))
        except InputError as error:
            raise ValidationError(str(error)) from error

    def render_rows(self) -> SafeString:
        """Return the table rows of the forms, which Jinja renders faster than Django's engine."""
        return mark_safe(render_to_string("tables/admin_rows.html", {"formset": self}))

    def get_template_rows(self) -> Iterator[dict[str, object]]:
        """Yield each form's values as text, and last the empty form that “Add another” clones."""
        odds_by_id = self._format_odds()
        ratings = [(str(rating.value), rating.label) for rating in Rating]
        for form in [*self.forms, self.empty_form]:
            values = {name: form[name].value() for name in form.fields}
            yield {
                **{
                    name: "" if value is None or value is False else str(value)
                    for name, value in values.items()
                },
                "prefix": form.prefix,
                "ratings": ratings,
                "errors": [
                    f"{form[name].label}: {error}" if name in form.fields else error
                    for name, errors in form.errors.items()
                    for error in errors
                ],
                "odds": odds_by_id.get(form.instance.pk, ""),
            }

    def _format_odds(self) -> dict[int, str]:
        # `self.instance.die` is the submitted text, which may be invalid, so reload the table.
        if not (table := load_table(self.instance.pk)):
            return {}
        odds = TableOdds(table, RowFilter)
        row_ids = (form.instance.pk for form in self.initial_forms if form.instance.pk)
        return {
            row_id: " / ".join(map(format_percent, odds.get_row_probabilities(row_id).values()))
            for row_id in row_ids
        }

    def apply_changes(self, rows: Sequence[Row]) -> list[Row]:
        """Return `rows` with this page's additions, edits and deletions applied."""
        edited_rows = [row.to_row() for row in self.save(commit=False)]
        removed_ids = {row.pk for row in self.deleted_objects} | {row.id for row in edited_rows}
        return [*(row for row in rows if row.id not in removed_ids), *edited_rows]
