"""Forms that add many characters, activities or levels from one pasted list."""

from copy import replace
from typing import Any, ClassVar, cast

from django import forms
from django.db.models import Field

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_count
from encounters_app.domain.drafts import get_name_key
from encounters_app.importers.grid import build_line_error
from sessions_app.domain.activities import choose_shortcuts
from sessions_app.domain.modifiers import merge_modifiers
from sessions_app.forms.preparation import AddForm
from sessions_app.importers.list_entries import parse_character
from sessions_app.importers.lists import ListItem, ParsedList, read_list
from sessions_app.importers.party_sheet import ParsedSheet, parse_sheets
from sessions_app.importers.sheet_headings import SHEET_HEADINGS, normalize_heading
from sessions_app.models import Activity, Character, Level
from sessions_app.models.campaigns import (
    MAX_ACTIVITIES,
    MAX_CHARACTERS,
    MAX_NAME_LENGTH,
    NamedModel,
)
from sessions_app.models.dungeons import MAX_LEVELS
from sessions_app.selectors.preparation import get_children
from sessions_app.services.preparation import create_characters, create_children

MAX_PASTE_LENGTH = 500_000
_MAX_QUOTED_COUNT = 6
# A row that starts with one of these belongs to a transposed party sheet.
_ROW_HEADINGS = SHEET_HEADINGS | {"level"}

# Model field values by field name.
type Row = dict[str, Any]


class BulkAddForm(AddForm):
    """Creates a `model` instance for each item in `names` that `parent` does not have yet."""

    model: ClassVar[type[NamedModel]]
    max_count: ClassVar[int]
    label: ClassVar[str]
    placeholder: ClassVar[str]

    names = forms.CharField(max_length=MAX_PASTE_LENGTH, strip=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["names"].label = self.label
        self.fields["names"].widget = forms.Textarea({"rows": 3, "placeholder": self.placeholder})
        self.new_rows: list[Row] = []
        self.duplicate_names: list[str] = []
        self.ignored_texts: list[str] = []

    def prepare_list(self, parsed_list: ParsedList) -> None:
        """Read what depends on all of `parsed_list`, before `parse_item` reads each item."""

    def parse_item(self, item: ListItem, *, has_header: bool) -> Row:
        """Return the row for `item`, and append the text that it omits to `ignored_texts`."""
        self.ignored_texts += [item.heading, item.level, *item.other_cells]
        return {"name": item.name}

    def get_row_key(self, row: Row) -> object:
        """Return the value that `row` shares with its duplicates."""
        return get_name_key(row["name"])

    def validate_duplicate(self, row: Row, existing_row: Row, line_number: int) -> None:
        """Raise `InputError` about `line_number` if skipping `row` would lose one of its values."""
        if any(existing_row.get(key) != value for key, value in row.items() if key != "name"):
            raise build_line_error(
                line_number, f"there is another “{row['name']}”. Give this one its own name."
            )

    def clean_names(self) -> str:
        text: str = self.cleaned_data["names"]
        rows_by_key = {
            self.get_row_key(row): row for row in get_children(self.model, self.parent).values()
        }
        try:
            parsed_list = read_list(text, has_person_names=self.model is Character)
            self.ignored_texts += parsed_list.ignored_lines
            self.prepare_list(parsed_list)
            for item in parsed_list.items:
                row = self.parse_item(item, has_header=parsed_list.has_header)
                self._add_row(row, rows_by_key, item.line_number)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        if not parsed_list.items:
            raise forms.ValidationError("There is no name here. Type one on each line.")
        return text

    def save(self) -> None:
        create_children(self.model, self.parent, rows=self.new_rows)

    def get_success_message(self) -> str:
        """Return the number of rows added, the duplicate names and the ignored texts."""
        meta = self.model._meta
        count_text = format_count(
            len(self.new_rows), str(meta.verbose_name), str(meta.verbose_name_plural)
        )
        texts_by_label = {"Already there": self.duplicate_names, "Left out": self.ignored_texts}
        return f"Added {count_text}." + "".join(
            f" {label}: {_quote_texts(texts)}."
            for label, texts in texts_by_label.items()
            if any(texts)
        )

    def _add_row(self, row: Row, rows_by_key: dict[object, Row], line_number: int) -> None:
        name = row["name"]
        if len(name) > MAX_NAME_LENGTH:
            raise build_line_error(line_number, f"a name has at most {MAX_NAME_LENGTH} characters.")
        existing_row = rows_by_key.setdefault(self.get_row_key(row), row)
        if existing_row is row:
            self.new_rows.append(row)
        else:
            self.validate_duplicate(row, existing_row, line_number)
            is_archived = existing_row.get("is_archived")
            self.duplicate_names.append(f"{name} (archived)" if is_archived else name)
        if len(rows_by_key) > self.max_count:
            plural = self.model._meta.verbose_name_plural
            raise build_line_error(
                line_number, f"there can be at most {self.max_count:,} {plural}."
            )


class ActivitiesForm(BulkAddForm):
    model = Activity
    max_count = MAX_ACTIVITIES
    label = "Add activities, one on each line"
    placeholder = "Pray\nForage"

    def save(self) -> None:
        used_shortcuts = self.parent.activities.values_list("shortcut", flat=True)
        shortcuts = choose_shortcuts([row["name"] for row in self.new_rows], used_shortcuts)
        for row, shortcut in zip(self.new_rows, shortcuts, strict=True):
            row["shortcut"] = shortcut
        super().save()


class LevelsForm(BulkAddForm):
    model = Level
    max_count = MAX_LEVELS
    label = "Add levels, one on each line"
    placeholder = "The cellars\nThe deep"


class CharactersForm(BulkAddForm):
    """A table with a header row also fills the party sheet, and updates existing characters."""

    model = Character
    max_count = MAX_CHARACTERS
    label = "Add characters, one on each line"
    placeholder = "Brannoc, 3\nIssa (level 2)\nOdo"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sheets_by_line: dict[int, ParsedSheet] = {}
        self.changes_by_id: dict[int, Row] = {}

    def prepare_list(self, parsed_list: ParsedList) -> None:
        for item in parsed_list.items:
            if item.other_cells and normalize_heading(item.name) in _ROW_HEADINGS:
                cause = f"“{item.name}” starts a row. Put each character in a row, not a column."
                raise build_line_error(item.line_number, cause)
        if parsed_list.has_header:
            self.sheets_by_line = parse_sheets(parsed_list.items)

    def parse_item(self, item: ListItem, *, has_header: bool) -> Row:
        values, cells = self.sheets_by_line.get(item.line_number, ({}, item.other_cells))
        item = replace(item, other_cells=cells)
        name, level, ignored_texts = parse_character(item, has_header=has_header)
        self.ignored_texts += ignored_texts
        _validate_sheet(values, item.line_number)
        return {"name": name, **({"level": level} if level else {}), **values}

    def save(self) -> None:
        create_characters(self.parent, rows=self.new_rows)
        for pk, changes in self.changes_by_id.items():
            self.parent.characters.filter(pk=pk).update(**changes)

    def get_success_message(self) -> str:
        message = super().get_success_message()
        if not self.changes_by_id:
            return message
        return f"Updated {format_count(len(self.changes_by_id), 'character')}. {message}"

    def _add_row(self, row: Row, rows_by_key: dict[object, Row], line_number: int) -> None:
        stored_row = rows_by_key.get(get_name_key(row["name"]), {})
        if self.sheets_by_line and "id" in stored_row and not stored_row["is_archived"]:
            modifiers = merge_modifiers(stored_row["modifiers"], row.get("modifiers", ""))
            _validate_sheet({"modifiers": modifiers}, line_number)
            row = {**row, "name": stored_row["name"], "modifiers": modifiers}
            # Without `id`, a second row of this name is compared with this one.
            pk = stored_row.pop("id")
            if not row.items() <= stored_row.items():
                self.changes_by_id[pk] = row
                stored_row.update(row)
                return
        super()._add_row(row, rows_by_key, line_number)


def _validate_sheet(values: Row, line_number: int) -> None:
    for field_name, value in values.items():
        field = cast("Field[Any, Any]", Character._meta.get_field(field_name))
        try:
            field.run_validators(value)
        except forms.ValidationError as error:
            cause = f"{field.verbose_name} cannot be “{str(value)[:40]}”. {error.messages[0]}"
            raise build_line_error(line_number, cause) from error


def _quote_texts(texts: list[str]) -> str:
    quoted_texts = [f"“{text[:40]}”" for text in dict.fromkeys(texts) if text]
    omitted_count = len(quoted_texts) - _MAX_QUOTED_COUNT
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return ", ".join(quoted_texts[:_MAX_QUOTED_COUNT]) + suffix
