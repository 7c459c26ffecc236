"""Actions that edit log entries and visibility. They are not moves, so undo keeps them."""

from django import forms

from encounters_app.common.errors import InputError
from sessions_app.domain.loot_parser import could_be_sentence, is_loot
from sessions_app.forms.actions.base import ActionForm, build_text_field, parse_target_number
from sessions_app.forms.merging import MergingForm
from sessions_app.models import LogEntry, Move, Stretch
from sessions_app.models.crawls import MAX_STRETCHES
from sessions_app.selectors.access import MAX_ID
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.dashboard import find_active_entry, get_completed_stretch
from sessions_app.selectors.log import get_stretch_entries
from sessions_app.services.ledger import add_loot
from sessions_app.services.log_edits import TYPED_KINDS, add_note, delete_entry, update_entry
from sessions_app.services.visibility import set_entry_visibility, set_subject_visibility


def _get_target_entry(context: CrawlContext, target: str) -> LogEntry:
    if entry := find_active_entry(context, parse_target_number(target, MAX_ID)):
        return entry
    raise InputError("That line is no longer in the log.")


class AddNoteForm(ActionForm):
    """Adds a note to the stretch number `target`, or else to the current stretch.

    Its dialog also shows the details of that stretch.
    """

    dialog_template = "dashboard/dialogs/stretch.html"

    text = build_text_field("Note")
    is_public = forms.BooleanField(required=False)
    # Keeps loot secret too. A note is secret without it.
    is_secret = forms.BooleanField(required=False)

    def configure_fields(self) -> None:
        self.stretch_number = self.state.current_stretch
        if self.target:
            self.stretch_number = parse_target_number(self.target, MAX_STRETCHES)
        self.title = f"Stretch {self.stretch_number}"

    def record_loot(self) -> bool:
        """Add the text to the ledger if `is_loot` and not a future note; return whether."""
        data = self.cleaned_data
        is_future = self.stretch_number > self.state.completed_stretch_count + 1
        if is_future or not is_loot(data["text"], (member.name for member in self.context.party)):
            return False
        is_secret = data["is_secret"] or could_be_sentence(data["text"])
        is_public = True if data["is_public"] else False if is_secret else None
        entries = add_loot(
            self.context, data["text"], stretch_number=self.stretch_number, is_public=is_public
        )
        label = "In the ledger, as a secret" if is_public is False else "In the ledger"
        self.status_message = f"{label}: {'; '.join(entry.text for entry in entries)}"
        return True

    def perform_action(self) -> None:
        if self.record_loot():
            return
        text, is_public = self.cleaned_data["text"], self.cleaned_data["is_public"]
        add_note(self.context, text, stretch_number=self.stretch_number, is_public=is_public)
        self.status_message = "Note shared" if is_public else "Note kept secret"

    def get_entries(self) -> list[LogEntry]:
        """Return the log entries of the stretch, oldest first."""
        number = self.stretch_number
        return list(get_stretch_entries(self.context, first_stretch=number, last_stretch=number))

    def find_completed_stretch(self) -> tuple[Stretch, Move] | tuple[None, None]:
        """Return the stretch and the move that completed it, or two Nones if it is incomplete."""
        if self.stretch_number > self.state.completed_stretch_count:
            return None, None
        return get_completed_stretch(self.context.crawl, self.stretch_number)


class ShowForm(ActionForm):
    """Publishes `target`: the id of a log entry, or the subject of a timer, event or rest."""

    is_public = True
    status_message = "Shown to the players"

    def perform_action(self) -> None:
        if self.target in self.context.active_subjects:
            set_subject_visibility(self.context, self.target, is_public=self.is_public)
        elif ":" in self.target:
            raise InputError("That is no longer there to show or hide.")
        else:
            entry = _get_target_entry(self.context, self.target)
            set_entry_visibility(self.context, entry, is_public=self.is_public)


class HideForm(ShowForm):
    """Makes `target` secret."""

    is_public = False
    status_message = "Hidden from the players"


class EditEntryForm(MergingForm, ActionForm):
    """Edits the log entry whose id is `target`. Only notes and results have a `text` field."""

    dialog_template = "dashboard/dialogs/edit_entry.html"
    status_message = "Saved"

    text = build_text_field("Your words")
    public_text = build_text_field(
        "Other words for the players",
        required=False,
        help_text="Such as “something large, breathing”. Empty shows the line as it is.",
    )
    is_public = forms.BooleanField(required=False)

    def configure_fields(self) -> None:
        self.entry = entry = _get_target_entry(self.context, self.target)
        time = self.context.clock.format_time(entry.completed_stretch_count)
        self.title = f"Stretch {entry.stretch_number}, {time}"
        self.initial.update(text=entry.text, public_text=entry.public_text)
        if entry.kind not in TYPED_KINDS:
            del self.fields["text"]

    def perform_action(self) -> None:
        data = self.cleaned_data
        update_entry(
            self.context,
            self.entry,
            text=data.get("text", self.entry.text),
            public_text=data["public_text"],
            is_public=data["is_public"],
        )


class DeleteEntryForm(ActionForm):
    """Deletes the note or result whose id is `target`."""

    status_message = "Erased"

    def perform_action(self) -> None:
        delete_entry(_get_target_entry(self.context, self.target))


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "note": AddNoteForm,
    "show": ShowForm,
    "hide": HideForm,
    "entry": EditEntryForm,
    "erase": DeleteEntryForm,
}
