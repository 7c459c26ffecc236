"""Actions on the area whose id is `target`, and on the players' map."""

from django import forms

from encounters_app.common.errors import InputError
from encounters_app.domain.row_parser import LINK_PATTERN
from sessions_app.domain.area_keys import MAX_KEY_LENGTH
from sessions_app.domain.area_text import parse_blocks
from sessions_app.domain.encounters import resolve_text
from sessions_app.domain.exploration import MapSubject
from sessions_app.domain.fights import add_area_groups
from sessions_app.domain.layout import LayoutArea
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.stretches import end_stretch
from sessions_app.forms.actions.base import ActionForm, parse_target_number
from sessions_app.forms.merging import MergingForm
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.models.dungeons import MAX_AREA_TEXT_LENGTH, MAX_TEXT_LENGTH
from sessions_app.selectors.access import MAX_ID
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.services import area_edits
from sessions_app.services.area_outcomes import get_remaining_groups, save_area_outcome
from sessions_app.services.party_edits import move_to_area


def _get_area(context: CrawlContext, area_id: str) -> LayoutArea:
    if area := context.layout.get_area(parse_target_number(area_id, MAX_ID)):
        return area
    raise InputError("That area is no longer in this dungeon.")


class _AreaForm(ActionForm):
    """`target` is an area's id, optionally followed by a colon and `argument`."""

    def configure_fields(self) -> None:
        area_id, _, self.argument = self.target.partition(":")
        self.area = _get_area(self.context, area_id)


class MoveHereForm(_AreaForm):
    """Moves the character whose id is `argument`, or else the whole party."""

    def perform_action(self) -> None:
        members = [item for item in self.context.party if self.argument in ("", str(item.id))]
        if not members:
            raise InputError("Nobody is present to move.")
        move_to_area(self.context, members, self.area)
        self.has_moved_party = not self.argument
        self.status_message = f"Moved to {self.area.title}"


class SetClearedForm(_AreaForm):
    """A move that marks the area as cleared, or as not cleared if `argument` is “off”."""

    requires_current_revision = True

    def build_move(self, builder: MoveBuilder) -> None:
        status = "not cleared" if self.argument == "off" else "cleared"
        builder.add_log_record(LogKind.SETTING, f"{self.area.title}: {status}")

    def perform_action(self) -> None:
        super().perform_action()
        save_area_outcome(self.context, self.area.id, is_cleared=self.argument != "off")


class ShowReadAloudForm(_AreaForm):
    """Shows the read-aloud block whose `digest` is `argument`, so never text that was not seen."""

    status_message = "Shown to the players"

    def perform_action(self) -> None:
        for block in parse_blocks(self.area.text):
            if block.is_read_aloud and block.digest == self.argument:
                return area_edits.show_read_aloud(self.context, self.area.id, block.text)
        raise InputError("That text has changed, so nothing was shown. This is it now.")


class HideReadAloudForm(ActionForm):
    status_message = "Hidden from the players"

    def perform_action(self) -> None:
        area_edits.hide_read_aloud(self.context)


class ShowOnMapForm(ActionForm):
    """Shows `target`: “map”, or the subject of an area, its name or a secret door."""

    is_public = True
    status_message = "Shown to the players"

    def perform_action(self) -> None:
        context, (prefix, _, text) = self.context, self.target.partition(":")
        if self.target == "map":
            return area_edits.set_map_public(context, is_public=self.is_public)
        if prefix in (MapSubject.AREA, MapSubject.NAME):
            object_id = _get_area(context, text).id
        else:
            object_id = parse_target_number(text, MAX_ID)
            connection_ids = (connection.id for connection in context.layout.connections)
            if prefix != MapSubject.SECRET_DOOR or object_id not in connection_ids:
                raise InputError("That is no longer there to show or hide.")
        return area_edits.set_map_visibility(
            context, MapSubject(prefix), object_id, is_public=self.is_public
        )


class HideOnMapForm(ShowOnMapForm):
    is_public = False
    status_message = "Hidden from the players"


class EditAreaForm(MergingForm, _AreaForm):
    status_message = "Saved"

    key = forms.CharField(max_length=MAX_KEY_LENGTH, required=False)
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    text = forms.CharField(
        max_length=MAX_AREA_TEXT_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 12, "autofocus": True}),
        help_text="Markdown. A line that starts with > is read aloud.",
    )

    def configure_fields(self) -> None:
        super().configure_fields()
        self.title = self.area.title
        self.initial.update(key=self.area.key, name=self.area.name, text=self.area.text)

    def perform_action(self) -> None:
        area_edits.update_area(self.context, self.area.id, **self.cleaned_data)


class CreatureForm(ActionForm):
    """Only a dialog: the stat block of the creature named `target`."""

    dialog_template = "dashboard/dialogs/creature.html"

    def configure_fields(self) -> None:
        if not (creature := self.context.bestiary.find_creature(self.target[:MAX_NAME_LENGTH])):
            raise InputError("That creature is no longer in the bestiary.")
        self.creature, self.title = creature, creature.name

    def perform_action(self) -> None:
        raise InputError("A stat block can only be viewed here.")


class RollTableForm(ActionForm):
    """Rolls on the table that `target`, such as “[[Trinkets]]”, links to."""

    def build_move(self, builder: MoveBuilder) -> None:
        link = LINK_PATTERN.fullmatch(self.target[:MAX_TEXT_LENGTH])
        if not link:
            raise InputError("That is not a link to a table.")
        result = resolve_text(builder, f"[[{link['target']}]]")
        if not result.rolls:
            raise InputError(" ".join(result.warnings) or f"No table is named “{link['target']}”.")
        builder.mark_rows_used(result.used_row_ids)
        builder.add_log_record(LogKind.ROLL, f"{link['target']}: {result.text}", rolls=result.rolls)


class EndWithFightForm(ActionForm):
    """Ends the stretch with a fight against the creatures that remain in the fight's area."""

    requires_current_revision = True

    def build_move(self, builder: MoveBuilder) -> None:
        context = self.context
        occupied_ids = [member.area_id for member in context.party]
        # In a split party, the fight is in the area with creatures that has the most characters.
        for area_id in sorted(dict.fromkeys(occupied_ids), key=occupied_ids.count, reverse=True):
            area = context.layout.get_area(area_id)
            if area and (groups := get_remaining_groups(context, area)):
                end_stretch(builder, has_fight=True, fight_area_id=area.id)
                add_area_groups(builder, groups, area.id)
                return
        end_stretch(builder, has_fight=True)


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "move_here": MoveHereForm,
    "set_cleared": SetClearedForm,
    "show_read_aloud": ShowReadAloudForm,
    "hide_read_aloud": HideReadAloudForm,
    "show_on_map": ShowOnMapForm,
    "hide_on_map": HideOnMapForm,
    "edit_area": EditAreaForm,
    "creature": CreatureForm,
    "roll_table": RollTableForm,
    "end_with_fight": EndWithFightForm,
}
