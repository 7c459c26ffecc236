"""Actions on checks, encounters, paranormal activity and fights."""

from collections.abc import Callable
from functools import partial

from django import forms

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import parse_dice
from encounters_app.domain.tables import Table
from sessions_app.domain import checks, fights
from sessions_app.domain.context import get_check_paranormal_table
from sessions_app.domain.dice_rolls import roll_dice
from sessions_app.domain.encounters import RANDOM_ROW, RowChoice
from sessions_app.domain.moves import MoveBuilder
from sessions_app.forms.actions.base import (
    ActionForm,
    build_text_field,
    create_button_form,
    parse_target_number,
)
from sessions_app.selectors.access import MAX_ID
from sessions_app.services.moves import apply_move

# The `target` that selects the paranormal result instead of the encounter.
_PARANORMAL_TARGET = "omen"


class ManualRollForm(ActionForm):
    """Replaces the latest check's rolls with entered totals, in one move for each total."""

    title = "Type your own dice"
    submit_label = "Use these"
    requires_current_revision = True

    def configure_fields(self) -> None:
        if not (check := self.state.check):
            raise InputError("No check has been rolled since the clock last moved.")
        self._rules_by_field: dict[str, Callable[[MoveBuilder, int], None]] = {}
        if check.rule.die:
            label = f"Check ({check.rule.die}, hits on {check.rule.hits})"
            self._add_total_field("check", label, checks.enter_check_total)
        if check.is_paranormal and (
            table := get_check_paranormal_table(check, self.state, self.context)
        ):
            self._add_table_field("paranormal", table, checks.choose_paranormal_result)
        if check.encounter and (table := self.context.get_area_table(check.encounter.area_id)):
            self._add_table_field("table", table, checks.choose_encounter)

    def _add_total_field(
        self, field_name: str, label: str, rule: Callable[[MoveBuilder, int], None]
    ) -> None:
        widget = forms.NumberInput({"data-replay-enter": True})
        self.fields[field_name] = forms.IntegerField(label=label, required=False, widget=widget)
        self._rules_by_field[field_name] = rule

    def _add_table_field(
        self, field_name: str, table: Table, choose_row: Callable[[MoveBuilder, RowChoice], None]
    ) -> None:
        self._add_total_field(
            field_name,
            f"{table.name} ({table.die})",
            lambda builder, total: choose_row(builder, RowChoice(manual_total=total)),
        )

    def perform_action(self) -> None:
        totals = {name: total for name, total in self.cleaned_data.items() if total is not None}
        if not totals:
            raise InputError("Type the number that you rolled.", next(iter(self.fields), None))
        for field_name, total in totals.items():
            try:
                apply_move(self.context, partial(self._apply_total, field_name, total))
            except InputError as error:
                raise InputError(str(error), field_name) from error

    def _apply_total(self, field_name: str, total: int, builder: MoveBuilder) -> None:
        self._rules_by_field[field_name](builder, total)


class PickRowForm(ActionForm):
    """Selects a row of the encounter table, or of the paranormal table, as `target` specifies."""

    title = "Pick a row"
    dialog_template = "dashboard/dialogs/pick_row.html"
    requires_current_revision = True

    text = build_text_field("Find a row, or type what appears", required=False)
    row = forms.CharField(required=False, widget=forms.HiddenInput)

    def configure_fields(self) -> None:
        self.is_paranormal = self.target == _PARANORMAL_TARGET
        if self.is_paranormal:
            check = self.state.check
            table = get_check_paranormal_table(check, self.state, self.context) if check else None
            self.fields["text"].label = "Find a row"
        elif encounter := self.state.encounter:
            table = self.context.get_area_table(encounter.area_id)
        else:
            raise InputError("There is no encounter now.")
        # The key includes the id, so that a deleted row is not confused with the next at its index.
        rows = table.rows if table else ()
        self.rows_by_key = {f"{index}.{row.id}": row for index, row in enumerate(rows)}

    def build_move(self, builder: MoveBuilder) -> None:
        row_key, text = self.cleaned_data["row"], self.cleaned_data["text"]
        if row_key in self.rows_by_key:
            choice = RowChoice(row_index=list(self.rows_by_key).index(row_key))
            if self.is_paranormal:
                checks.choose_paranormal_result(builder, choice)
            else:
                checks.choose_encounter(builder, choice)
        elif row_key:
            raise InputError("That row is no longer in the table.", "text")
        elif text and not self.is_paranormal:
            checks.enter_encounter_text(builder, text)
        else:
            raise InputError("Pick one of the rows.", "text")


class ReinforceForm(ActionForm):
    title = "Reinforcements"
    submit_label = "Join"

    text = build_text_field(
        "Who joins the fight",
        help_text="Such as “2d4 goblins and a wolf”, or a name with its stat line.",
    )

    def build_move(self, builder: MoveBuilder) -> None:
        fights.add_reinforcements(builder, self.cleaned_data["text"])


def _restore_group(builder: MoveBuilder, target: str) -> None:
    if target == _PARANORMAL_TARGET:
        checks.restore_paranormal_group(builder)
    else:
        checks.restore_encounter_group(builder)


def _relocate_encounter(builder: MoveBuilder, character_id: str) -> None:
    checks.relocate_encounter(builder, parse_target_number(character_id, MAX_ID))


def _roll_notation(builder: MoveBuilder, notation: str) -> None:
    roll_dice(builder, parse_dice(notation))


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "check": create_button_form(lambda builder, _: checks.roll_extra_check(builder)),
    "type_dice": ManualRollForm,
    "pick": PickRowForm,
    "reroll": create_button_form(lambda builder, _: checks.reroll_encounter(builder)),
    "restore": create_button_form(_restore_group),
    "finds": create_button_form(_relocate_encounter),
    "no_fight": create_button_form(lambda builder, _: checks.avoid_encounter(builder)),
    "reroll_omen": create_button_form(
        lambda builder, _: checks.choose_paranormal_result(builder, RANDOM_ROW)
    ),
    "overrule": create_button_form(lambda builder, _: checks.toggle_paranormal_encounter(builder)),
    "fight": create_button_form(lambda builder, _: fights.start_fight(builder)),
    "next_round": create_button_form(lambda builder, _: fights.change_round(builder, +1)),
    "last_round": create_button_form(lambda builder, _: fights.change_round(builder, -1)),
    "reinforce": ReinforceForm,
    "end_fight": create_button_form(lambda builder, _: fights.end_fight(builder)),
    "roll": create_button_form(_roll_notation, requires_current_revision=False),
}
