"""The import form of the table pages, the admin and the dashboard.

Nothing is stored between preview and save: each request resubmits the source and the corrections.
"""

from base64 import b64decode, b64encode
from enum import StrEnum
from typing import Any

from django import forms
from django.http import QueryDict

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.drafts import get_name_key
from encounters_app.forms.table_text import TableTextForm, compute_digest
from encounters_app.importers.formats.detection import has_fixed_layout
from encounters_app.importers.limits import MAX_BYTES, MAX_TABLES, validate_size
from encounters_app.importers.readings import Reading
from encounters_app.importers.tables import ImportedTable, read_tables
from encounters_app.models import EncounterTable
from encounters_app.selectors.tables import get_tables_by_key
from encounters_app.services.imports import (
    ConflictPolicy,
    ImportItem,
    ImportItemError,
    save_import,
)


class ImportAction(StrEnum):
    SAVE = "save"
    REPLACE = "replace"
    SKIP = "skip"


class SourceForm(forms.Form):
    text = forms.CharField(
        label="Paste a table",
        required=False,
        strip=False,
        widget=forms.Textarea(
            {
                "rows": 12,
                "class": "source",
                "spellcheck": "false",
                "placeholder": "1–2 2d4 goblins (CR 1/4)\n3–5 A cold draught\n6 An ogre (CR 2)",
            }
        ),
        help_text="Markdown, a list, text from a PDF, spreadsheet cells, HTML or Foundry JSON.",
    )
    file = forms.FileField(
        label="Or choose a file", required=False, help_text="Any of those, CSV or xlsx, up to 5 MB."
    )
    # A file input cannot be prefilled, so the preview resubmits the upload as base64.
    file_content = forms.CharField(widget=forms.HiddenInput, required=False)
    filename = forms.CharField(widget=forms.HiddenInput, required=False)

    def read_source(self) -> tuple[bytes | str, str]:
        """Return the file's bytes and name, or the pasted text and an empty name."""
        data = self.cleaned_data
        if (upload := data["file"]) and data["text"].strip():
            raise InputError("Paste a table or choose a file, not both at once.", "file")
        if upload:
            return upload.read(MAX_BYTES + 1), upload.name
        if data["file_content"] and not data["text"].strip():
            try:
                return b64decode(data["file_content"]), data["filename"]
            except ValueError as error:
                raise InputError(
                    "The file was lost on the way. Choose it again.", "file"
                ) from error
        if not data["text"].strip():
            raise InputError("Paste a table or choose a file.", "text")
        return data["text"], ""

    def add_input_error(self, error: InputError) -> None:
        """Add `error` to the field that it names, or else to the field that held the source."""
        source_field = "text" if self.cleaned_data["text"].strip() else "file"
        self.add_error(error.field if error.field in ("text", "file") else source_field, str(error))


class ImportedTableForm(TableTextForm):
    """One table of the import, with the user's corrections."""

    prefix: str

    def __init__(self, imported: ImportedTable, data: QueryDict, initial_action: str) -> None:
        self.imported = imported
        # The stored table that has the same name.
        self.existing: EncounterTable | None = None
        prefix = f"t{imported.grid_index}-{imported.column_index}"
        self.action = str(data.get(f"{prefix}-action", initial_action))
        super().__init__(
            imported.draft,
            data if f"{prefix}-action" in data else None,
            prefix=prefix,
            use_required_attribute=False,
        )

    @property
    def name_key(self) -> str:
        """The key of the name in the form, which `draft` lacks while another field is invalid."""
        return get_name_key(normalize_line(self["name"].value() or ""))


class ImportForm:
    """A `SourceForm`, and an `ImportedTableForm` for each table in its source.

    Args:
        data: `request.POST`.
        files: `request.FILES`.
        owner_id: The owner of the new tables, or None for the library.
        is_replace_allowed: Whether the user may overwrite the owner's tables.
    """

    def __init__(
        self, data: QueryDict, files: Any, *, owner_id: int | None, is_replace_allowed: bool = True
    ) -> None:
        self.data = data
        self.owner_id = owner_id
        self.is_replace_allowed = is_replace_allowed
        # The dashboard's page has a second form, so a POST alone does not bind this one.
        self.source_form = SourceForm(data, files) if "is_submitted" in data else SourceForm()
        self.table_forms: list[ImportedTableForm] = []
        self.source_digest = self.file_content = self.filename = ""
        self.switched_grid_indexes: set[int] = set()
        self.is_rejected = False
        # A pressed Read as button overrides the reading of the previous preview.
        reading = data.get("read_as") or data.get("reading", "")
        self.reading = Reading(reading) if reading in Reading else Reading.AUTOMATIC
        self.is_reading_selectable = False
        if self.source_form.is_valid():
            try:
                self._parse_source()
            except InputError as error:
                self.source_form.add_input_error(error)

    @property
    def has_errors(self) -> bool:
        return bool(
            self.is_rejected
            or self.source_form.errors
            or any(form.errors for form in self._included_forms)
        )

    def save(self) -> dict[str, EncounterTable]:
        """Save the previewed tables and return them by form prefix.

        The result is empty if the user did not press a save button, or if there are errors.
        """
        is_bound = self.table_forms and all(form.is_bound for form in self.table_forms)
        if not ("save" in self.data and is_bound):
            return {}
        included_forms = self._included_forms
        prefixes = [form.prefix for form in included_forms]
        if not prefixes or self.data["save"] not in ("all", *prefixes):
            self.source_form.add_error(None, "That leaves out the table that you asked to save.")
        if self.has_errors or any(form.has_new_notes for form in included_forms):
            self.is_rejected = True
            return {}
        items = [self._build_item(form) for form in included_forms]
        try:
            tables = save_import(items, owner_id=self.owner_id)
        except ImportItemError as error:
            included_forms[error.item_index].add_input_error(error)
            return {}
        except InputError as error:
            self.source_form.add_error(None, str(error))
            return {}
        return dict(zip(prefixes, tables, strict=True))

    @property
    def _included_forms(self) -> list[ImportedTableForm]:
        return [form for form in self.table_forms if form.action != ImportAction.SKIP]

    def _parse_source(self) -> None:
        source, filename = self.source_form.read_source()
        validate_size(len(source))
        if isinstance(source, bytes):
            self.file_content, self.filename = b64encode(source).decode(), filename
        self.is_reading_selectable = not has_fixed_layout(source, filename)
        self.source_digest = f"{self.reading}:{compute_digest(source)}"
        # Corrections apply only to the previewed source and reading. Else the forms are unbound.
        data = self.data if self.data.get("source_digest") == self.source_digest else QueryDict()
        toggles = [*data.getlist("switched"), *data.getlist("switch")]
        self.switched_grid_indexes = {
            index for index in range(2 * MAX_TABLES) if toggles.count(str(index)) % 2
        }
        imported_tables = self._read_tables(source, filename)
        # Replace and Leave out survive a new parse, for each table that keeps its name.
        actions_by_key = {
            get_name_key(self.data.get(f"{key.removesuffix('action')}name", "")): str(
                self.data[key]
            )
            for key in self.data
            if key.endswith("-action")
        }
        self.table_forms = [
            ImportedTableForm(
                imported,
                data,
                actions_by_key.get(get_name_key(imported.draft.name), ImportAction.SAVE),
            )
            for imported in imported_tables
        ]
        tables_by_key = get_tables_by_key(self.owner_id)
        for form in self.table_forms:
            form.full_clean()
            form.existing = tables_by_key.get(form.name_key)

    def _read_tables(self, source: bytes | str, filename: str) -> list[ImportedTable]:
        return read_tables(source, filename, self.switched_grid_indexes, self.reading)

    def _build_item(self, form: ImportedTableForm) -> ImportItem:
        is_replacement = form.action == ImportAction.REPLACE and self.is_replace_allowed
        return ImportItem(
            form.draft,
            source_name=form.imported.draft.name,
            conflict_policy=ConflictPolicy.REPLACE if is_replacement else ConflictPolicy.RENAME,
            version=form.cleaned_data["version"],
        )
