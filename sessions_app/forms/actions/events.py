"""Actions on scheduled events and their triggers."""

from django import forms

from encounters_app.common.errors import InputError
from sessions_app.domain import events
from sessions_app.domain.clock import Clock
from sessions_app.domain.events import EventTime
from sessions_app.domain.moves import MoveBuilder
from sessions_app.forms.actions.base import ActionForm, build_text_field, create_button_form
from sessions_app.forms.fields import DurationField, TimeOfDayField
from sessions_app.forms.merging import MergingForm
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.models.crawls import MAX_STRETCHES
from sessions_app.services.moves import apply_move
from sessions_app.services.visibility import set_subject_visibility

_TIME_FIELD_NAMES = ("delay", "stretch", "at_minute")


def _build_example_input(example: str) -> forms.TextInput:
    return forms.TextInput({"placeholder": f"such as {example}"})


class EventTimeForm(ActionForm):
    """The base class of the actions that schedule an event, by one of three exclusive fields."""

    has_preview = True

    delay = DurationField(label="After", required=False, widget=_build_example_input("30 min"))
    stretch = forms.IntegerField(
        label="or at stretch", min_value=1, max_value=MAX_STRETCHES, required=False
    )
    at_minute = TimeOfDayField(
        label="or at the time", required=False, widget=_build_example_input("noon")
    )
    is_public = forms.BooleanField(label="Players see the countdown", required=False)

    def get_event_time(self) -> EventTime:
        """Return the entered time, or raise `InputError` if more than one time field is filled."""
        values = {
            name: value
            for name in _TIME_FIELD_NAMES
            if (value := self.get_valid_value(name)) is not None
        }
        if len(values) > 1:
            raise InputError("Give only one of these three.", list(values)[-1])
        return EventTime(**values)

    def get_preview_text(self) -> str:
        delay, stretch, at_minute = map(self.get_valid_value, _TIME_FIELD_NAMES)
        if at_minute is not None:
            now = self.state.completed_stretch_count
            stretch = self.context.clock.find_next_stretch_at(at_minute, now)
        if delay:
            return f"After {delay}."
        return self.describe_stretch(stretch) if stretch else ""

    def describe_stretch(self, stretch: int) -> str:
        """Return the preview of an event at the end of `stretch`."""
        time_text = self.context.clock.format_day_and_time(stretch)
        suffix = " That is past." if stretch <= self.state.completed_stretch_count else ""
        return f"At the end of stretch {stretch}: {time_text}.{suffix}"


class AddEventForm(EventTimeForm):
    """Adds an event. `target`, if any, is the initial value of `stretch`."""

    title = "A new event"
    submit_label = "Add"
    dialog_template = "dashboard/dialogs/add_event.html"

    text = build_text_field("What happens")
    interval = DurationField(
        label="Repeat every", required=False, widget=_build_example_input("2 hours")
    )
    trigger = forms.CharField(
        label="Count from a trigger",
        max_length=MAX_NAME_LENGTH,
        required=False,
        widget=_build_example_input("the alarm"),
    )

    def configure_fields(self) -> None:
        self.initial["stretch"] = self.target

    def get_preview_text(self) -> str:
        trigger, interval = map(self.get_valid_value, ("trigger", "interval"))
        time_text = (
            self._describe_triggered_time(trigger) if trigger else super().get_preview_text()
        )
        return f"{time_text} Every {interval}." if interval else time_text

    def _describe_triggered_time(self, trigger: str) -> str:
        delay, stretch, at_minute = map(self.get_valid_value, _TIME_FIELD_NAMES)
        start = events.find_trigger_start(self.state, self.context, trigger)
        if stretch:
            return "An event with a trigger counts from it. Give a duration."
        if at_minute is None:
            origin = f"“{trigger}”" + ("" if start is None else f", started at stretch {start}")
            return f"After {delay}, counted from {origin}." if delay else f"Counted from {origin}."
        if start is None:
            return f"At the first {Clock(at_minute).format_time(0)} after “{trigger}” starts."
        return self.describe_stretch(self.context.clock.find_next_stretch_at(at_minute, start))

    def build_move(self, builder: MoveBuilder) -> None:
        data = self.cleaned_data
        events.add_event(
            builder,
            data["text"],
            self.get_event_time(),
            repeat_interval=data["interval"],
            trigger=data["trigger"],
            is_public=data["is_public"],
        )


class EditEventForm(MergingForm, EventTimeForm):
    """Reschedules the event `target`, which is a move, and sets its visibility, an edit."""

    dialog_template = "dashboard/dialogs/edit_event.html"

    public_text = build_text_field("In these words (optional)", required=False)

    def configure_fields(self) -> None:
        self.pending_event = events.get_pending_event(self.state, self.context, self.target)
        event = self.pending_event.event
        self.title = event.text
        is_public, public_text = self.context.get_visibility(self.target, event.is_public)
        self.initial.update(is_public=is_public, public_text=public_text)

    def perform_action(self) -> None:
        if self.get_event_time() != EventTime():
            apply_move(self.context, self.build_move)
        data = self.cleaned_data
        if any(data[name] != initial_value for name, initial_value in self.initial.items()):
            set_subject_visibility(
                self.context,
                self.target,
                is_public=data["is_public"],
                public_text=data["public_text"],
            )

    def build_move(self, builder: MoveBuilder) -> None:
        events.reschedule_event(builder, self.target, self.get_event_time())


class UpcomingForm(ActionForm):
    """A dialog that lists every pending event and future note. It has nothing to submit."""

    title = "Coming up"
    dialog_template = "dashboard/dialogs/upcoming.html"

    def perform_action(self) -> None:
        """Write nothing."""


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "add_event": AddEventForm,
    "upcoming": UpcomingForm,
    "event": EditEventForm,
    "cancel_event": create_button_form(events.cancel_event, requires_current_revision=False),
    "trigger": create_button_form(events.start_trigger, requires_current_revision=False),
}
