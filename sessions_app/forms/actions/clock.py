"""Actions that advance the clock, move the crawl's head or change the crawl's status."""

from django import forms

from encounters_app.common.text import format_count, format_percent
from sessions_app.domain import rests
from sessions_app.domain.context import RuleContext
from sessions_app.domain.dials import FREQUENCIES
from sessions_app.domain.durations import Duration, parse_duration
from sessions_app.domain.forecast import forecast_odds
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.pace import Pace
from sessions_app.domain.presets import LONG_REST_DURATION, SHORT_REST_DURATION
from sessions_app.domain.stretches import end_stretch
from sessions_app.forms.actions.base import ActionForm, create_button_form
from sessions_app.forms.fields import DurationField
from sessions_app.services.crawl_lifecycle import set_crawl_finished, set_current_crawl
from sessions_app.services.moves import redo_move, undo_move

_PACE_LABELS = {
    Pace.RESTING: "Resting in the dungeon",
    Pace.SAFE: "Somewhere safe",
    Pace.EXPLORING: "Exploring",
}


def _get_watcher_ids(context: RuleContext) -> tuple[int, ...]:
    return tuple(member.id for member in context.party if rests.is_keeping_watch(member))


def _create_rest_form(stretch_count: int) -> type[ActionForm]:
    duration = parse_duration(str(stretch_count))
    return create_button_form(
        lambda builder, _: rests.pass_time(
            builder, duration, Pace.RESTING, watcher_ids=_get_watcher_ids(builder.context)
        )
    )


class UndoForm(ActionForm):
    requires_current_revision = True

    def perform_action(self) -> None:
        self.status_message = f"Undid: {self.context.move.label}"
        undo_move(self.context)


class RedoForm(ActionForm):
    requires_current_revision = True

    def perform_action(self) -> None:
        redo_move(self.context)


class DurationForm(ActionForm):
    """The base class of the actions that advance the clock by an entered duration."""

    requires_current_revision = has_preview = True

    duration = DurationField(
        label="How long",
        help_text="Such as 6, 90 min, 8 hours, 2 days or 1d6+6. A bare number is stretches.",
    )

    def add_watchers_field(self, initial_ids: tuple[int, ...]) -> None:
        """Add the field `watcher_ids`, with `initial_ids` selected, unless the party is empty."""
        if choices := [(member.id, member.name) for member in self.context.party]:
            self.fields["watcher_ids"] = forms.TypedMultipleChoiceField(
                label="Keeping watch",
                choices=choices,
                coerce=int,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
            self.initial["watcher_ids"] = initial_ids

    def format_forecast(self, pace: Pace, check_interval: int) -> str:
        """Return the end time and odds of the entered duration at `pace` and `check_interval`."""
        duration: Duration | None = self.get_valid_value("duration")
        if not duration:
            return ""
        minimum, maximum = duration.bounds
        if maximum > rests.MAX_REST_DURATION:
            return f"{duration}: more than the 30 days that can pass at once."
        end_time = self.context.clock.format_day_and_time(
            self.state.completed_stretch_count + maximum
        )
        is_fixed = minimum == maximum
        prefix = f"{duration}, until {end_time}." if is_fixed else f"{duration}. At the longest:"
        stretch_count = 0 if pace is Pace.SAFE else maximum
        odds = forecast_odds(self.state, self.context, stretch_count, check_interval)
        if not odds.check_count:
            return f"{prefix} No checks."
        return (
            f"{prefix} {format_count(odds.check_count, 'check')}, "
            f"{format_percent(odds.disturbance_probability)} to be disturbed, "
            f"{'' if odds.is_exact else 'about '}"
            f"{float(odds.expected_encounter_count):.1f} encounters expected."
        )


class PassTimeForm(DurationForm):
    title = submit_label = "Pass time"

    pace = forms.TypedChoiceField(
        label="Spent",
        choices=list(_PACE_LABELS.items()),
        coerce=Pace,
        initial=Pace.RESTING,
        widget=forms.RadioSelect,
    )
    interval = forms.TypedChoiceField(
        label="Checks",
        choices=[("", "As the dials say"), *FREQUENCIES.items()],
        coerce=int,
        required=False,
    )

    def configure_fields(self) -> None:
        self.add_watchers_field(_get_watcher_ids(self.context))

    def get_preview_text(self) -> str:
        check_interval = self.get_valid_value("interval") or 0
        return self.format_forecast(self.get_valid_value("pace"), check_interval)

    def build_move(self, builder: MoveBuilder) -> None:
        data = self.cleaned_data
        rests.pass_time(
            builder,
            data["duration"],
            data["pace"],
            check_interval=data["interval"] or 0,
            watcher_ids=tuple(data.get("watcher_ids", ())),
        )


class ResumeRestForm(DurationForm):
    title = "Resume for another length"
    submit_label = "Resume"

    def configure_fields(self) -> None:
        self.rest = rests.get_interrupted_rest(self.state)
        self.initial["duration"] = self.rest.remaining_stretch_count
        if self.rest.pace is Pace.RESTING:
            self.add_watchers_field(rests.get_resumed_watcher_ids(self.rest, self.context.party))

    def get_preview_text(self) -> str:
        return self.format_forecast(self.rest.pace, self.rest.check_interval)

    def build_move(self, builder: MoveBuilder) -> None:
        data = self.cleaned_data
        rests.resume_rest(builder, data["duration"], tuple(data.get("watcher_ids", ())))


class ReopenCrawlForm(ActionForm):
    status_message = "The crawl goes on"

    def perform_action(self) -> None:
        set_crawl_finished(self.context.crawl, is_finished=False)


class SetCurrentCrawlForm(ActionForm):
    status_message = "Players now follow this crawl"

    def perform_action(self) -> None:
        set_current_crawl(self.context.crawl)


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "end": create_button_form(lambda builder, _: end_stretch(builder)),
    "rest_stretch": _create_rest_form(1),
    "short_rest": _create_rest_form(SHORT_REST_DURATION),
    "long_rest": _create_rest_form(LONG_REST_DURATION),
    "pass_time": PassTimeForm,
    "resume": create_button_form(lambda builder, _: rests.resume_rest(builder)),
    "resume_for": ResumeRestForm,
    "give_up": create_button_form(lambda builder, _: rests.abandon_rest(builder)),
    "undo": UndoForm,
    "redo": RedoForm,
    "reopen": ReopenCrawlForm,
    "make_present": SetCurrentCrawlForm,
}
