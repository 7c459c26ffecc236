"""Forms of a dungeon's page that add, select and connect its areas."""

from typing import Any

from django import forms

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_count
from encounters_app.domain.drafts import get_name_key
from encounters_app.importers.grid import build_line_error
from sessions_app.domain.geometry import ConnectionKind
from sessions_app.forms.bulk_add import BulkAddForm, Row
from sessions_app.forms.choice_fields import set_field_queryset
from sessions_app.forms.preparation import AddForm
from sessions_app.importers.lists import ListItem
from sessions_app.models import Area, Connection, Level
from sessions_app.models.dungeons import MAX_AREAS
from sessions_app.services import areas as area_services

CONNECTION_LABELS = {
    ConnectionKind.DOOR: "Door",
    ConnectionKind.OPEN: "Open",
    ConnectionKind.STAIRS: "Stairs",
    ConnectionKind.SECRET: "Secret door",
}


class AreasForm(BulkAddForm):
    """Adds a plain list of names, each with an optional key, to one level."""

    model = Area
    max_count = MAX_AREAS
    label = "Add areas, one on each line"
    placeholder = "1. Wine store\n2. Well"
    field_order = ["level", "names"]

    level = forms.ModelChoiceField(Level.objects.none(), required=False, empty_label="None")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        set_field_queryset(self, "level", self.parent.levels.filter(is_archived=False))

    def get_row_key(self, row: Row) -> object:
        return (
            row["level_id"],
            row["key"].casefold(),
            "" if row["key"] else get_name_key(row["name"]),
        )

    def parse_item(self, item: ListItem, *, has_header: bool) -> Row:
        if item.heading or item.level or any(item.other_cells) or item.name.count(" ") > 7:
            raise build_line_error(
                item.line_number, "this takes names only. Put a room key in Import a dungeon."
            )
        level = self.cleaned_data.get("level")
        return {"key": item.key, "name": item.name, "level_id": level and level.pk}

    def validate_duplicate(self, row: Row, existing_row: Row, line_number: int) -> None:
        if get_name_key(row["name"]) != get_name_key(existing_row["name"]):
            cause = f"the key {row['key']} is used by “{existing_row['name']}”."
            raise build_line_error(line_number, cause)

    def save(self) -> None:
        area_services.append_areas(self.parent, [Area(**row) for row in self.new_rows])


class AreaSelectionForm(AddForm):
    """Applies the pressed button, `action`, to the selected areas of the dungeon `parent`."""

    area = forms.ModelMultipleChoiceField(Area.objects.none(), required=False)
    level = forms.ModelChoiceField(Level.objects.none(), required=False)
    action = forms.CharField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        set_field_queryset(self, "area", self.parent.areas.all())
        set_field_queryset(self, "level", self.parent.levels.all())

    def apply_action(self) -> str:
        """Make the change, and return its confirmation. Raise `InputError` if it is refused."""
        if not self.is_valid():
            raise InputError("One of those areas or levels no longer exists. Try again.")
        selection, action = self.cleaned_data["area"], self.cleaned_data["action"]
        areas, dungeon = list(selection), self.parent
        count_text = format_count(len(areas), "area")
        if action == "sort":
            area_services.sort_areas(dungeon)
            return "Sorted by key."
        if not areas:
            raise InputError("Select some areas first.")
        match action:
            case "up" | "down":
                area_services.shift_areas(
                    dungeon, {area.pk for area in areas}, is_upward=action == "up"
                )
                return f"Moved {count_text} {action}."
            case "move":
                area_services.move_areas(dungeon, areas, level := self.cleaned_data["level"])
                return f"Moved {count_text} to {level or 'no level'}."
            case "archive" | "restore":
                selection.update(is_archived=action == "archive", is_archived_with_level=False)
                return f"{action.capitalize()}d {count_text}."
            case "delete":
                selection.delete()
                return f"Deleted {count_text}."
        raise InputError(f"Areas do not support the action {action!r}.")


class ConnectionsForm(AddForm):
    """Adds a connection to the dungeon `parent`, or changes or removes the selected ones."""

    source = forms.ModelChoiceField(Area.objects.none(), required=False)
    target = forms.ModelChoiceField(Area.objects.none(), required=False)
    connection = forms.ModelMultipleChoiceField(Connection.objects.none(), required=False)
    kind = forms.ChoiceField(choices=[(kind.value, kind.value) for kind in ConnectionKind])
    action = forms.CharField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("source", "target"):
            set_field_queryset(self, name, self.parent.areas.all())
        set_field_queryset(self, "connection", self.parent.connections.all())

    def apply_action(self) -> str:
        """Make the change, and return its confirmation. Raise `InputError` if it is refused."""
        if not self.is_valid():
            raise InputError("One of those areas or connections no longer exists. Try again.")
        data = self.cleaned_data
        if source := data["source"]:
            area_services.connect_areas(source, data["target"], data["kind"])
            return f"Connected {source} to {data['target'] or 'the outside'}."
        if not (selection := data["connection"]):
            raise InputError("Select some connections first.")
        count_text = format_count(len(selection), "connection")
        if data["action"] == "remove":
            selection.delete()
            return f"Removed {count_text}."
        selection.update(kind=data["kind"])
        return f"Changed {count_text}."
