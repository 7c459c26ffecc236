"""The base class of the dashboard's actions. An action is a form that calls a service."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import QueryDict

from encounters_app.common.errors import InputError
from sessions_app.domain.moves import MoveBuilder
from sessions_app.models.dungeons import MAX_TEXT_LENGTH
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.services.moves import apply_move


class ActionForm(forms.Form):
    """An action on `context`. `target` identifies a timer, event, log entry or stretch.

    Attributes:
        title: The heading of the dialog. An action without a title has no dialog.
        requires_current_revision: Whether a request that names a stale revision is rejected.
        has_preview: Whether the dialog shows `preview_text` during input.
        has_moved_party: Whether the area panel drops its selection and follows the party again.
        status_message: Announced to screen readers on success, instead of the move's summary.
    """

    title = ""
    submit_label = "Save"
    dialog_template = "dashboard/dialogs/form.html"
    requires_current_revision = False
    has_preview = False
    has_moved_party = False
    status_message = ""

    def __init__(
        self, data: QueryDict | None, *, context: CrawlContext, target: str, **kwargs: Any
    ) -> None:
        super().__init__(data, **kwargs)
        self.context, self.state, self.target = context, context.state, target
        self.configure_fields()

    def configure_fields(self) -> None:
        """Adapt the fields to `context` and `target`; raise `InputError` if they do not apply."""

    def perform_action(self) -> None:
        """Write the validated action to the locked `context`. By default, store one move."""
        apply_move(self.context, self.build_move)

    def build_move(self, builder: MoveBuilder) -> None:
        """Apply the action's rule to `builder`."""
        raise NotImplementedError

    def get_next_dialog(self) -> tuple[str, ActionForm] | None:
        """Return the slug and the form of the action whose dialog opens after this one, if any."""
        return None

    def get_preview_text(self) -> str:
        """Return a description of the values entered so far, or raise `InputError`."""
        return ""

    @property
    def preview_text(self) -> str:
        """The result of `get_preview_text`, or an empty string if the values are invalid."""
        try:
            return self.get_preview_text()
        except InputError:
            return ""

    def get_valid_value(self, field_name: str) -> Any:
        """Return the cleaned value of `field_name`, or None if invalid, ignoring other fields."""
        try:
            return self.fields[field_name].clean(self[field_name].value())
        except forms.ValidationError:
            return None


def create_button_form(
    rule: Callable[[MoveBuilder, str], None], *, requires_current_revision: bool = True
) -> type[ActionForm]:
    """Return a form class without fields whose move is `rule(builder, target)`."""

    class ButtonForm(ActionForm):
        def build_move(self, builder: MoveBuilder) -> None:
            rule(builder, self.target)

    ButtonForm.requires_current_revision = requires_current_revision
    return ButtonForm


def parse_target_number(target: str, max_value: int) -> int:
    """Return `target` as an integer from 1 to `max_value`, or raise `InputError`."""
    try:
        number: int = forms.IntegerField(min_value=1, max_value=max_value).clean(target)
    except forms.ValidationError as error:
        raise InputError(f"“{target[:40]}” is not a number from 1 to {max_value:,}.") from error
    return number


def build_text_field(label: str, *, required: bool = True, help_text: str = "") -> forms.CharField:
    """Return a field with `label` for at most `MAX_TEXT_LENGTH` characters."""
    return forms.CharField(
        label=label, max_length=MAX_TEXT_LENGTH, required=required, help_text=help_text
    )
