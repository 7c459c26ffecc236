"""Actions that change one dial, or all dials with the mode and the preset."""

from django.http import QueryDict

from encounters_app.common.errors import InputError
from sessions_app.domain.alert import lower_alert, raise_alert
from sessions_app.domain.dial_changes import change_dials
from sessions_app.domain.dials import DIAL_LABELS
from sessions_app.domain.moves import MoveBuilder
from sessions_app.forms.actions.base import ActionForm, create_button_form
from sessions_app.forms.dials import DialsForm
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.services.game_systems import infer_game_system

_CHANGES_BY_LABEL = {
    label: {dial_name: value}
    for dial_name, labels in DIAL_LABELS.items()
    for value, label in labels.items()
}


def _set_dial(builder: MoveBuilder, label: str) -> None:
    if label not in _CHANGES_BY_LABEL:
        raise InputError(f"No dial has a setting called “{label[:40]}”.")
    change_dials(builder, **_CHANGES_BY_LABEL[label])


class ChangeDialsForm(ActionForm, DialsForm):
    title = "Mode and game"
    dialog_template = "dashboard/dialogs/dials.html"
    requires_current_revision = True

    def __init__(self, data: QueryDict | None, *, context: CrawlContext, target: str) -> None:
        super().__init__(data, context=context, target=target, dials=context.state.dials)

    def perform_action(self) -> None:
        super().perform_action()
        context = self.context
        infer_game_system(
            context.crawl.campaign, old_dials=self.state.dials, new_dials=context.state.dials
        )

    def build_move(self, builder: MoveBuilder) -> None:
        change_dials(builder, **self.cleaned_data)


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "dial": create_button_form(_set_dial, requires_current_revision=False),
    "raise_alert": create_button_form(lambda builder, _: raise_alert(builder)),
    "lower_alert": create_button_form(lambda builder, _: lower_alert(builder)),
    "dials": ChangeDialsForm,
}
