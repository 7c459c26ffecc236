"""Forms that edit a whole table as text, in the editor and in the import preview."""

import hashlib
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import (
    MAX_DIE_LENGTH,
    MAX_NAME_LENGTH,
    TableDraft,
    clean_draft,
    clean_table_die,
)
from encounters_app.exporters.tables import export_markdown_rows
from encounters_app.importers.tables import read_tables

# The die has its own field, so the text's header row does not repeat it.
_DIE_PLACEHOLDER = "Roll"


def compute_digest(content: str | bytes) -> str:
    """Return the SHA-256 hex digest of `content`, treating CRLF in text as LF."""
    data = (
        content.replace("\r\n", "\n").encode(errors="replace")
        if isinstance(content, str)
        else content
    )
    return hashlib.sha256(data).hexdigest()


class TableForm(forms.Form):
    """A table's name and die, and the `version` that the user loaded."""

    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    die = forms.CharField(max_length=MAX_DIE_LENGTH)
    version = forms.CharField(widget=forms.HiddenInput, required=False)

    def add_input_error(self, error: InputError) -> None:
        """Attach `error` to the field that it names, or to the form if there is no such field."""
        self.add_error(error.field if error.field in self.fields else None, str(error))

    def set_bound_value(self, field_name: str, value: str) -> None:
        """Replace the bound data of `field_name` with `value`, for rendering and resubmission."""
        self.data = ChainMap({self.add_prefix(field_name): value}, self.data)  # type: ignore[arg-type]


class TableTextForm(TableForm):
    """Edits `draft` as Markdown. After validation, `draft` holds the edited table."""

    rows = forms.CharField(
        strip=False, widget=forms.Textarea({"rows": 16, "spellcheck": "false", "class": "source"})
    )
    # Digest of the `rows` text whose notes the user has already seen.
    warned_digest = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(
        self, draft: TableDraft, data: Any = None, *, version: str = "", **kwargs: Any
    ) -> None:
        self.draft = draft
        self.notes: Sequence[str] = ()
        self.has_new_notes = False
        rows = export_markdown_rows(replace(draft, die=_DIE_PLACEHOLDER))
        initial = {"name": draft.name, "die": draft.die, "rows": rows, "version": version}
        super().__init__(data, initial=initial, **kwargs)

    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors:
            return
        try:
            die = clean_table_die(values["die"])
            draft = TableDraft(values["name"], die, self.draft.rows)
            if compute_digest(values["rows"]) != compute_digest(self.initial["rows"]):
                draft = self._parse_rows(draft, values["rows"])
            self.draft = clean_draft(draft)
        except InputError as error:
            self.add_input_error(InputError(str(error), error.field or "rows"))

    def _parse_rows(self, draft: TableDraft, text: str) -> TableDraft:
        tables = read_tables(text.replace(f"| {_DIE_PLACEHOLDER} |", f"| {draft.die} |", 1))
        if len(tables) > 1:
            raise InputError(
                f"This reads as {len(tables)} tables. Keep to one here, with its numbers rising."
            )
        self.notes = tables[0].notes
        self.has_new_notes = bool(self.notes) and self.cleaned_data[
            "warned_digest"
        ] != compute_digest(text)
        self.set_bound_value("warned_digest", compute_digest(text))
        # Use the die parsed from `text` unless the user has changed the `die` field.
        die = tables[0].draft.die if draft.die == self.draft.die else draft.die
        self.set_bound_value("die", die)
        return TableDraft(draft.name, die, tables[0].draft.rows)
