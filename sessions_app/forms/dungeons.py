"""Forms for a dungeon, its levels, its areas and its planned events."""

from copy import copy
from typing import Any

from django import forms

from encounters_app.common.errors import InputError
from encounters_app.common.text import collapse_whitespace
from sessions_app.domain.events import MAX_EVENTS
from sessions_app.forms.choice_fields import TableChoiceField, set_field_queryset
from sessions_app.forms.fields import DurationTextField, TimeOfDayField
from sessions_app.forms.preparation import EditForm
from sessions_app.models import Area, Campaign, Dungeon, Level, PlannedEvent
from sessions_app.models.dungeons import LIGHTING_CHOICES
from sessions_app.presenters.planned_events import format_event_timing
from sessions_app.services.areas import validate_level_change
from sessions_app.services.campaigns import create_dungeon
from sessions_app.services.visibility import hide_planned_event

_TABLE_FIELD_CLASSES = dict.fromkeys(
    ("table", "night_table", "paranormal_table", "night_paranormal_table"), TableChoiceField
)
_EVENT_PLACEHOLDERS = {
    "delay": "e.g. 90 min",
    "at_minute": "e.g. 21:30",
    "interval": "e.g. 1d6",
    "trigger": "e.g. The alarm",
}


def _build_lighting_field(empty_label: str) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[("", empty_label), *LIGHTING_CHOICES], required=False)


class DungeonForm(EditForm):
    lighting = _build_lighting_field("Say nothing of darkness")

    class Meta:
        model = Dungeon
        fields = [
            "name",
            "table",
            "night_table",
            "paranormal_table",
            "night_paranormal_table",
            "lighting",
            "notes",
        ]
        field_classes = _TABLE_FIELD_CLASSES
        help_texts = {"paranormal_table": "Used in a haunted house."}


class NewDungeonForm(EditForm):
    class Meta:
        model = Dungeon
        fields = ["name"]
        labels = {"name": "New dungeon"}

    def __init__(self, *args: Any, parent: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, instance=Dungeon(campaign=parent), **kwargs)

    def save(self, commit: bool = True) -> Dungeon:
        return create_dungeon(self.instance.campaign, self.instance.name)


class LevelForm(EditForm):
    empty_table_label = "The dungeon’s"

    class Meta:
        model = Level
        fields = ["name", "table", "night_table"]
        field_classes = _TABLE_FIELD_CLASSES
        labels = {"table": "Encounter table"}


class AreaForm(EditForm):
    empty_table_label = "Its level’s, or else the dungeon’s"
    level = forms.ModelChoiceField(Level.objects.none(), required=False, empty_label="None")
    lighting = _build_lighting_field("The dungeon’s")

    class Meta:
        model = Area
        fields = ["key", "name", "level", "table", "night_table", "lighting", "notes"]
        field_classes = _TABLE_FIELD_CLASSES
        labels = {"table": "Encounter table"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        set_field_queryset(self, "level", self.instance.dungeon.levels.all())

    def clean_name(self) -> str:
        if not self.cleaned_data.get("key"):
            return super().clean_name()
        return collapse_whitespace(self.cleaned_data["name"])  # Only the key must be unique.

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if {"key", "level"} <= data.keys() and {"key", "level"} & set(self.changed_data):
            area = copy(self.instance)
            area.key = data["key"]
            try:
                validate_level_change([area], data["level"])
            except InputError as error:
                self.add_error("key" if "key" in self.changed_data else "level", str(error))
        return data


class PlannedEventForm(EditForm):
    """Edits `instance`, or creates an event in the dungeon `parent`."""

    delay = DurationTextField(required=False, label="After")
    at_minute = TimeOfDayField(required=False, label="Or at")
    interval = DurationTextField(required=False, label="Repeats every")

    class Meta:
        model = PlannedEvent
        fields = ["text", "delay", "at_minute", "interval", "trigger", "is_public"]
        labels = {"trigger": "Waits for a trigger"}
        help_texts = {"trigger": "Time counts from when you start it in play, not from the start."}

    def __init__(self, *args: Any, parent: Dungeon | None = None, **kwargs: Any) -> None:
        kwargs.setdefault("instance", PlannedEvent(dungeon=parent) if parent else None)
        super().__init__(*args, **kwargs)
        for field_name, placeholder in _EVENT_PLACEHOLDERS.items():
            self.fields[field_name].widget.attrs["placeholder"] = placeholder

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        has_time_of_day = data.get("at_minute") is not None
        if data.get("delay") and has_time_of_day:
            self.add_error("at_minute", "Give a length of time or a time of day, not both.")
        elif not (data.get("delay") or has_time_of_day or data.get("interval") or self.errors):
            self.add_error("delay", "Say when: after a time, at a time of day, or repeating.")
        if not self.instance.pk and self.instance.dungeon.events.count() >= MAX_EVENTS:
            self.add_error("text", f"A dungeon holds at most {MAX_EVENTS} events.")
        return data

    def save(self, commit: bool = True) -> Any:
        if self.initial.get("is_public") and not self.instance.is_public:
            hide_planned_event(self.instance)
        return super().save(commit)

    def get_success_message(self) -> str:
        """Return a confirmation that states the saved event's timing."""
        return f"Planned. {format_event_timing(self.instance)}."
