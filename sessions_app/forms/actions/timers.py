"""Actions on lights, effects and the party's stock."""

from django import forms

from encounters_app.common.errors import InputError
from sessions_app.domain import timers
from sessions_app.domain.clock import format_duration
from sessions_app.domain.combat.conditions import add_effect_condition
from sessions_app.domain.durations import Duration, parse_duration
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.presets import LIGHT_DURATIONS, LIGHT_SPELL_DURATIONS, SPELL_DURATIONS
from sessions_app.domain.real_time import format_seconds
from sessions_app.forms.actions.base import ActionForm, create_button_form
from sessions_app.forms.fields import DurationField, RealTimeField
from sessions_app.forms.merging import MergingForm
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.services.real_time import update_real_time

_MAX_STOCK_COUNT = 9_999
_SPELL_DURATIONS_BY_KEY = {name.casefold(): count for name, count in SPELL_DURATIONS.items()}
_LIGHT_SPELL_KEYS = {name.casefold() for name in LIGHT_SPELL_DURATIONS}


def _build_bearer_field(label: str) -> forms.CharField:
    widget = forms.TextInput({"list": "party-names", "autocomplete": "off"})
    return forms.CharField(label=label, max_length=MAX_NAME_LENGTH, required=False, widget=widget)


def _light_torch(builder: MoveBuilder, _target: str) -> None:
    """Add a torch, carried by the previous torch's bearer if that character is present."""
    bearer = builder.state.torch_bearer
    is_present = any(member.name == bearer for member in builder.context.party)
    timers.add_light(builder, "Torch", bearer if is_present else "")


def _pause_timer(builder: MoveBuilder, subject: str) -> None:
    timers.set_timer_running(builder, subject, is_running=False)


def _resume_timer(builder: MoveBuilder, subject: str) -> None:
    timers.set_timer_running(builder, subject, is_running=True)


class AddLightForm(ActionForm):
    title = "A new light"
    submit_label = "Light it"

    source = forms.ChoiceField(
        label="Light",
        choices=[(name, name) for name in LIGHT_DURATIONS],
        initial="Lantern",
        widget=forms.RadioSelect,
    )
    bearer = _build_bearer_field("Carried by (optional)")

    def build_move(self, builder: MoveBuilder) -> None:
        timers.add_light(builder, self.cleaned_data["source"], self.cleaned_data["bearer"])


class AddEffectForm(ActionForm):
    title = "A new effect"
    submit_label = "Start"
    dialog_template = "dashboard/dialogs/add_effect.html"
    has_preview = True
    spell_durations = SPELL_DURATIONS

    name = forms.CharField(
        label="Effect",
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"list": "spells", "autocomplete": "off"}),
    )
    duration = DurationField(
        label="Lasts",
        required=False,
        help_text="Such as 6, 1 hour or 1d6+6. A suggested spell needs none.",
    )
    bearer = _build_bearer_field("On whom (optional)")
    is_light = forms.BooleanField(label="It gives light", required=False)
    is_secret = forms.BooleanField(label="Keep it from the players", required=False)

    def _get_duration(self) -> Duration | None:
        """Return the entered duration, or else that of the spell called `name`, or else None."""
        duration: Duration | None = self.get_valid_value("duration")
        stretch_count = _SPELL_DURATIONS_BY_KEY.get((self.get_valid_value("name") or "").casefold())
        return duration or (parse_duration(str(stretch_count)) if stretch_count else None)

    def get_preview_text(self) -> str:
        duration = self._get_duration()
        if duration and duration.is_in_rounds and self.state.combat:
            return "Counted in rounds, as a condition"
        return str(duration or "")

    def build_move(self, builder: MoveBuilder) -> None:
        data = self.cleaned_data
        if not (duration := self._get_duration()):
            raise InputError("Say how long it lasts.", "duration")
        if duration.is_in_rounds and builder.state.combat:
            name, is_public = data["name"], not data["is_secret"]
            add_effect_condition(
                builder, name, duration, bearer=data["bearer"], is_public=is_public
            )
            return
        timers.start_effect(
            builder,
            data["name"],
            duration,
            bearer=data["bearer"],
            is_light=data["is_light"] or data["name"].casefold() in _LIGHT_SPELL_KEYS,
            is_public=not data["is_secret"],
        )


class EditTimerForm(MergingForm, ActionForm):
    """Changes the remaining duration or the bearer of the timer whose subject is `target`."""

    dialog_template = "dashboard/dialogs/edit_timer.html"
    has_preview = True

    remaining_duration = DurationField(label="Correct what is left", required=False)
    bearer = _build_bearer_field("Bearer")

    def configure_fields(self) -> None:
        self.timer = timer = timers.get_timer(self.state, self.target)
        self.title = timer.title
        self.initial["bearer"] = timer.bearer
        # A placeholder instead of an initial value, so that a stale dialog cannot reset the timer.
        placeholder = format_duration(timer.remaining_stretch_count)
        if timer.remaining_seconds is not None:
            placeholder, self.has_preview = format_seconds(timer.remaining_seconds), False
            self.fields["remaining_duration"] = RealTimeField(
                label="Correct what is left", required=False, help_text="Minutes: 25, or 12:30."
            )
        self.fields["remaining_duration"].widget.attrs["placeholder"] = placeholder

    def get_preview_text(self) -> str:
        return str(self.get_valid_value("remaining_duration") or "")

    def build_move(self, builder: MoveBuilder) -> None:
        data = self.cleaned_data
        timers.adjust_timer(builder, self.target, data["remaining_duration"], data["bearer"])


class PauseRealTimeForm(ActionForm):
    """Stops or starts the real-time clock. This is an edit, which undo does not revert."""

    status_message = "Real time is paused"
    is_running = False

    def perform_action(self) -> None:
        update_real_time(self.context, is_running=self.is_running)


class ResumeRealTimeForm(PauseRealTimeForm):
    status_message = "Real time is running"
    is_running = True


class StockForm(MergingForm, ActionForm):
    title = "The party’s stock"

    torch_count = forms.IntegerField(
        label="Torches", min_value=0, max_value=_MAX_STOCK_COUNT, required=False
    )
    flask_count = forms.IntegerField(
        label="Flasks of oil",
        min_value=0,
        max_value=_MAX_STOCK_COUNT,
        required=False,
        help_text="Leave empty whatever you do not count.",
    )

    def configure_fields(self) -> None:
        self.initial.update(torch_count=self.state.torch_count, flask_count=self.state.flask_count)

    def build_move(self, builder: MoveBuilder) -> None:
        data = self.cleaned_data
        timers.set_stock(builder, data["torch_count"], data["flask_count"])


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "torch": create_button_form(_light_torch, requires_current_revision=False),
    "light": AddLightForm,
    "effect": AddEffectForm,
    "timer": EditTimerForm,
    "put_out": create_button_form(_pause_timer, requires_current_revision=False),
    "relight": create_button_form(_resume_timer, requires_current_revision=False),
    "end_timer": create_button_form(timers.remove_timer, requires_current_revision=False),
    "pause_real_time": PauseRealTimeForm,
    "resume_real_time": ResumeRealTimeForm,
    "stock": StockForm,
}
