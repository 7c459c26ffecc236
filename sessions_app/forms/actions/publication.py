"""Wrap up, and the checklist that publishes a game session to the players' recap."""

from functools import cached_property

from django.utils import timezone

from sessions_app.domain.lifecycle import end_game_session
from sessions_app.domain.loot import Haul
from sessions_app.domain.moves import MoveBuilder
from sessions_app.forms.actions.base import ActionForm, parse_target_number
from sessions_app.selectors.game_sessions import get_game_sessions
from sessions_app.selectors.ledger import get_haul
from sessions_app.selectors.publication import ChecklistItem, get_checklist
from sessions_app.services.publication import update_checklist


class PublishForm(ActionForm):
    """Publishes from the game session number `target`, by default the last one played.

    The request lists the keys that the page showed as `public` and as `secret`, and the `checked`
    ones. Only those that the GM changed are saved, so a stale page publishes nothing else.
    """

    dialog_template = "dashboard/dialogs/publish.html"
    status_message = "The players’ recap is updated"

    def configure_fields(self) -> None:
        game_sessions = get_game_sessions(self.context)
        number = parse_target_number(self.target, game_sessions.count) if self.target else 0
        self.game_session = game_sessions.get_by_number(number) or game_sessions.last_played
        self.target = str(self.game_session.number)
        self.title = f"Game session {self.target}: the players’ recap"

    @cached_property
    def items(self) -> list[ChecklistItem]:
        return get_checklist(self.context, self.game_session)

    @cached_property
    def haul(self) -> Haul:
        return get_haul(self.context, self.game_session)

    def perform_action(self) -> None:
        public_keys, secret_keys, checked_keys = (
            set(self.data.getlist(name))  # type: ignore[attr-defined]
            for name in ("public", "secret", "checked")
        )
        if "all" in self.data:
            checked_keys = public_keys | secret_keys
        changes = dict.fromkeys(public_keys - checked_keys, False)
        changes |= dict.fromkeys(secret_keys & checked_keys, True)
        update_checklist(self.context, self.game_session, changes)


class WrapUpForm(ActionForm):
    """Ends the game session, and opens its checklist unless that is empty."""

    requires_current_revision = True

    def build_move(self, builder: MoveBuilder) -> None:
        end_game_session(builder, timezone.localdate().isoformat())

    def get_next_dialog(self) -> tuple[str, ActionForm] | None:
        form = PublishForm(None, context=self.context, target="")
        return ("publish", form) if form.items else None


ACTION_FORMS: dict[str, type[ActionForm]] = {"wrap_up": WrapUpForm, "publish": PublishForm}
