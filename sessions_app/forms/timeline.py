"""The form that adds a dungeon's planned events from a pasted timeline."""

from typing import Any

from django import forms

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_count
from encounters_app.importers.grid import build_line_error
from sessions_app.domain.events import MAX_EVENTS
from sessions_app.forms.bulk_add import MAX_PASTE_LENGTH
from sessions_app.forms.preparation import AddForm
from sessions_app.importers.timelines import TimelineEvent, read_timeline
from sessions_app.models import PlannedEvent
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.models.dungeons import MAX_TEXT_LENGTH
from sessions_app.presenters.planned_events import format_event_timing

_PLACEHOLDER = """\
30 min: the bell rings
stretch 12: guards change
23:00 the tide turns
every hour: a patrol"""


class TimelineForm(AddForm):
    """Parses `timeline` into unsaved `events` of the dungeon `parent`."""

    timeline = forms.CharField(
        label="One event a line",
        max_length=MAX_PASTE_LENGTH,
        strip=False,
        widget=forms.Textarea({"rows": 4, "placeholder": _PLACEHOLDER}),
    )
    is_public = forms.BooleanField(label="Players see these countdowns", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, auto_id="timeline-%s", **kwargs)
        self.events: list[PlannedEvent] = []
        self.ignored_lines: list[str] = []

    def clean_timeline(self) -> str:
        text: str = self.cleaned_data["timeline"]
        dawn, dusk = self.parent.campaign.dawn_minute, self.parent.campaign.dusk_minute
        try:
            timeline = read_timeline(
                text, {"dawn": dawn, "sunrise": dawn, "dusk": dusk, "sunset": dusk}
            )
            if len(timeline.events) > MAX_EVENTS:
                raise InputError(f"A dungeon holds at most {MAX_EVENTS} events.")
            self.events = list(map(self._build_event, timeline.events))
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        self.ignored_lines = timeline.ignored_lines
        return text

    def get_preview_rows(self) -> list[tuple[str, str, bool]]:
        """Return the text and the timing of each of `events`, and whether it is new."""
        new_ids = set(map(id, self._get_new_events()))
        return [
            (event.text, format_event_timing(event), id(event) in new_ids) for event in self.events
        ]

    def save(self) -> None:
        """Create the new events. Raise `InputError` if `parent` would exceed `MAX_EVENTS`."""
        self.events = self._get_new_events()
        if self.parent.events.count() + len(self.events) > MAX_EVENTS:
            raise InputError(f"A dungeon holds at most {MAX_EVENTS} events.", "timeline")
        for event in self.events:
            event.is_public = self.cleaned_data["is_public"]
        PlannedEvent.objects.bulk_create(self.events)

    def get_success_message(self) -> str:
        """Return a confirmation with the number of saved events."""
        return f"Planned {format_count(len(self.events), 'event')}."

    def _build_event(self, event: TimelineEvent) -> PlannedEvent:
        for text, limit in ((event.text, MAX_TEXT_LENGTH), (event.trigger, MAX_NAME_LENGTH)):
            if len(text) > limit:
                cause = f"“{text[:40]}…” is longer than {limit:,} characters."
                raise build_line_error(event.line_number, cause)
        return PlannedEvent(
            dungeon=self.parent, text=event.text, trigger=event.trigger, **event.timing._asdict()
        )

    def _get_new_events(self) -> list[PlannedEvent]:
        existing_keys = set(map(_get_event_key, self.parent.events.all()))
        return [event for event in self.events if _get_event_key(event) not in existing_keys]


def _get_event_key(event: PlannedEvent) -> tuple[str, str]:
    return event.text.casefold(), format_event_timing(event)
