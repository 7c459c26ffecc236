"""Actions on the combatants of a fight. `target` lists their keys, separated by spaces."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.http import QueryDict

from encounters_app.common.errors import InputError
from encounters_app.domain.game_systems import InitiativeMode
from encounters_app.importers.srd import load_condition_names
from sessions_app.domain import fights
from sessions_app.domain.combat import conditions, hit_points, rolls, roster, turns
from sessions_app.domain.combat.state import Combatant, format_names
from sessions_app.domain.combat.updates import get_combat
from sessions_app.domain.moves import MoveBuilder
from sessions_app.forms.actions.base import ActionForm, create_button_form, parse_target_number
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.selectors.access import MAX_ID
from sessions_app.services.game_systems import set_game_system
from sessions_app.services.moves import apply_move
from sessions_app.services.visibility import set_foe_visibility

_MAX_INITIATIVE = 999
# shortcuts.js replays an Enter that was pressed before the dialog arrived only in such a field.
_QUICK_INPUT_ATTRIBUTES = {"autocomplete": "off", "data-replay-enter": True}


class SelectionForm(ActionForm):
    """Acts on the combatants in `target` or, without scripts, on the checked `keys`."""

    @property
    def selected_keys(self) -> list[str]:
        checked_keys = self.data.getlist("keys") if isinstance(self.data, QueryDict) else []
        return self.target.split() or checked_keys


def _create_selection_form(rule: Callable[[MoveBuilder, list[str]], None]) -> type[ActionForm]:
    class SelectionButtonForm(SelectionForm):
        def build_move(self, builder: MoveBuilder) -> None:
            rule(builder, self.selected_keys)

    return SelectionButtonForm


class DamageForm(SelectionForm):
    """It names its targets, so it applies at any revision."""

    amount = forms.CharField(required=False)

    def build_move(self, builder: MoveBuilder) -> None:
        change = hit_points.parse_hit_point_change(self.cleaned_data["amount"])
        hit_points.change_hit_points(builder, self.selected_keys, change)


class AddConditionForm(ActionForm):
    """Its combatants default to those in `target`, or else to the one whose turn it is."""

    title = "A condition"
    submit_label = "Set it"
    dialog_template = "dashboard/dialogs/add_condition.html"
    has_preview = True

    text = forms.CharField(
        label="Condition and rounds",
        max_length=MAX_NAME_LENGTH,
        help_text="Such as “prone” or “bless 10”. Three letters are enough for a suggested name.",
        widget=forms.TextInput({"list": "condition-names", **_QUICK_INPUT_ATTRIBUTES}),
    )
    keys = forms.MultipleChoiceField(
        label="On whom",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one combatant."},
    )
    is_secret = forms.BooleanField(label="Keep it from the players", required=False)

    def configure_fields(self) -> None:
        combat = get_combat(self.state)
        field = self.fields["keys"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = [(combatant.key, combatant.name) for combatant in combat.combatants]
        self.initial["keys"] = self.target.split() or [combat.turn]
        names = [condition.name for condition in combat.conditions]
        names += [*load_condition_names(), *conditions.COMMON_CONDITION_NAMES]
        self.known_names = list(dict.fromkeys(names))

    def get_preview_text(self) -> str:
        return conditions.format_condition(*self._parse_text(self.get_valid_value("text") or ""))

    def _parse_text(self, text: str) -> tuple[str, int | None]:
        return conditions.parse_condition(text, self.known_names)

    def build_move(self, builder: MoveBuilder) -> None:
        data = self.cleaned_data
        name, round_count = self._parse_text(data["text"])
        is_public = not data["is_secret"]
        conditions.add_condition(builder, data["keys"], name, round_count, is_public=is_public)


class InitiativeForm(ActionForm):
    """Replaces rolled initiative with typed totals. An empty field keeps its total."""

    title = "Initiative"
    submit_label = "Use these"
    dialog_template = "dashboard/dialogs/initiative.html"

    def configure_fields(self) -> None:
        self.combat = combat = get_combat(self.state)
        self._keys_by_field: dict[str, list[str]] = {}
        if combat.initiative_mode is InitiativeMode.NONE:
            raise InputError("This fight has no initiative.")
        if combat.initiative_mode is InitiativeMode.BY_SIDE:
            self._add_total_field("party", "The party", combat.party_initiative)
            self._add_total_field("foes", "Foes", combat.foe_initiative)
            return
        # In marching order, which is the same in every fight.
        positions = {member.id: index for index, member in enumerate(self.context.party)}
        for character in sorted(
            combat.characters,
            key=lambda item: positions.get(item.character_id or 0, len(positions)),
        ):
            self._add_combatants_field(character.name, [character])
        for group in combat.groups:
            foes = [foe for foe in combat.foes if foe.group_number == group.number]
            self._add_combatants_field(group.label, foes, is_in_enter_sequence=False)

    def _add_combatants_field(
        self, label: str, combatants: list[Combatant], *, is_in_enter_sequence: bool = True
    ) -> None:
        field_name = f"total-{min(combatant.key for combatant in combatants)}"
        self._keys_by_field[field_name] = [combatant.key for combatant in combatants]
        self._add_total_field(field_name, label, combatants[0].initiative, is_in_enter_sequence)

    def _add_total_field(
        self, field_name: str, label: str, total: int, is_in_enter_sequence: bool = True
    ) -> None:
        attributes = {
            "placeholder": total,
            "inputmode": "numeric",
            "data-enter-sequence": is_in_enter_sequence,
            **_QUICK_INPUT_ATTRIBUTES,
        }
        self.fields[field_name] = forms.IntegerField(
            label=label,
            required=False,
            min_value=-_MAX_INITIATIVE,
            max_value=_MAX_INITIATIVE,
            widget=forms.TextInput(attributes),
        )

    def build_move(self, builder: MoveBuilder) -> None:
        totals = {name: total for name, total in self.cleaned_data.items() if total is not None}
        if self.combat.initiative_mode is InitiativeMode.BY_SIDE:
            party_total = totals.get("party", self.combat.party_initiative)
            foe_total = totals.get("foes", self.combat.foe_initiative)
            turns.set_side_initiative(builder, party_total, foe_total)
        elif totals:
            turns.set_initiative(
                builder,
                {key: total for name, total in totals.items() for key in self._keys_by_field[name]},
            )


class FoeVisibilityForm(SelectionForm):
    """The base class of the actions on the selected foes, or on every foe if none is selected."""

    def configure_fields(self) -> None:
        combat, keys = get_combat(self.state), self.selected_keys
        is_everyone = keys in ([], ["all"])
        selected = combat.combatants if is_everyone else combat.get_combatants(keys)
        self.foes = [combatant for combatant in selected if combatant.is_foe]
        if not self.foes:
            raise InputError("Select a foe first." if combat.foes else "This fight has no foes.")


class ShowFoesForm(FoeVisibilityForm):
    status_message = "Shown to the players"

    def perform_action(self) -> None:
        set_foe_visibility(self.context, self.foes, is_public=True)


class HideFoesForm(FoeVisibilityForm):
    status_message = "Hidden from the players"

    def perform_action(self) -> None:
        set_foe_visibility(self.context, self.foes, is_public=False)


class ShowFoesAsForm(FoeVisibilityForm):
    submit_label = "Show players"
    status_message = "Shown to the players"

    public_text = forms.CharField(
        label="Other words for the players",
        max_length=MAX_NAME_LENGTH,
        required=False,
        help_text="Such as “Hooded figure”. Empty shows the creature’s name.",
    )

    def configure_fields(self) -> None:
        super().configure_fields()
        self.title = f"Show {format_names(self.foes)}"
        visibility = self.context.get_visibility(self.foes[0].subject, False)
        self.initial["public_text"] = visibility.public_text

    def perform_action(self) -> None:
        public_text = self.cleaned_data["public_text"]
        set_foe_visibility(self.context, self.foes, is_public=True, public_text=public_text)


class PartyHitPointsForm(ActionForm):
    """Changes characters' hit points, in one move."""

    title = "Hit points"
    submit_label = "Apply"
    dialog_template = "dashboard/dialogs/hit_points.html"

    def configure_fields(self) -> None:
        for character in hit_points.list_tracked_characters(self.state, self.context):
            label = f"{character.name}, {character.hit_points}/{character.max_hit_points}"
            field = forms.CharField(label=label, required=False)
            self.fields[f"amount-{character.character_id}"] = field

    def build_move(self, builder: MoveBuilder) -> None:
        for field_name, text in self.cleaned_data.items():
            if not text:
                continue
            try:
                change = hit_points.parse_hit_point_change(text)
            except InputError as error:
                raise InputError(str(error), field_name) from error
            character_id = int(field_name.removeprefix("amount-"))
            hit_points.change_character_hit_points(builder, character_id, change)


class ChooseSystemForm(ActionForm):
    """Chooses the game system whose key is `target`, and gives the fight its combatants."""

    def perform_action(self) -> None:
        campaign = self.context.crawl.campaign
        if not campaign.needs_system:
            raise InputError("This campaign already has a game system. Change it on its page.")
        set_game_system(campaign, self.target)
        if self.state.fight and not self.state.combat:
            apply_move(self.context, fights.add_combatants)


def _roll_attack(builder: MoveBuilder, target: str) -> None:
    stat_block_key, _, feature_number = target.partition(" ")
    rolls.roll_attack(builder, stat_block_key, parse_target_number(feature_number, MAX_ID) - 1)


def _remove_condition(builder: MoveBuilder, target: str) -> None:
    bearer_key, _, name = target.partition(":")
    conditions.remove_condition(builder, bearer_key, name)


def _add_character(builder: MoveBuilder, character_id: str) -> None:
    roster.add_character(builder, parse_target_number(character_id, MAX_ID))


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "next_turn": create_button_form(lambda builder, _: turns.advance_turn(builder)),
    "initiative": InitiativeForm,
    "move_earlier": _create_selection_form(partial(turns.reorder_combatants, offset=-1)),
    "move_later": _create_selection_form(partial(turns.reorder_combatants, offset=1)),
    "damage": DamageForm,
    "mark_down": _create_selection_form(hit_points.mark_down),
    "flee": _create_selection_form(partial(roster.set_fled, has_fled=True)),
    "return": _create_selection_form(partial(roster.set_fled, has_fled=False)),
    "condition": AddConditionForm,
    "end_condition": create_button_form(_remove_condition, requires_current_revision=False),
    "attack": create_button_form(_roll_attack, requires_current_revision=False),
    "morale": create_button_form(lambda builder, _: rolls.roll_morale(builder)),
    "skip_morale": create_button_form(lambda builder, _: rolls.dismiss_morale(builder)),
    "add_character": create_button_form(_add_character, requires_current_revision=False),
    "show_foes": ShowFoesForm,
    "hide_foes": HideFoesForm,
    "show_foes_as": ShowFoesAsForm,
    "hit_points": PartyHitPointsForm,
    "choose_system": ChooseSystemForm,
    "add_combatants": create_button_form(lambda builder, _: fights.add_combatants(builder)),
}
