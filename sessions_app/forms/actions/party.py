"""The actions that edit the party's activities, areas and results. They are not moves."""

import re

from django import forms

from encounters_app.common.text import format_count
from sessions_app.domain.context import PartyMember
from sessions_app.forms.actions.base import ActionForm, build_text_field, parse_target_number
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.models.crawls import MAX_STRETCHES
from sessions_app.services.log_edits import set_result
from sessions_app.services.party_edits import set_activity, set_area
from sessions_app.services.results import roll_activities

_ALL_MEMBERS_KEY = "all"


def _reject_absent_member_result(_text: str) -> None:
    raise forms.ValidationError("This character is no longer present. The text cannot be saved.")


class PartyForm(ActionForm):
    """Has only the submitted fields, so that two GMs do not overwrite each other's edits.

    A field's name is `<column>-<member key>`, such as `activity-12`, `result-12` or `area-all`.
    `target` is the stretch that the values were typed in, by default the current one.
    """

    title = "Around the table"
    status_message = "Saved"

    def configure_fields(self) -> None:
        self._stretch_number = self.state.current_stretch
        if self.target:
            self._stretch_number = parse_target_number(self.target, MAX_STRETCHES)
        self._members_by_key = {str(member.id): member for member in self.context.party}
        names_by_key = {key: member.name for key, member in self._members_by_key.items()}
        for key, name in (names_by_key | {_ALL_MEMBERS_KEY: "Everyone"}).items():
            for column in ("activity", "area"):
                if f"{column}-{key}" in self.data:
                    self.fields[f"{column}-{key}"] = forms.CharField(
                        label=f"{name}: {column}", max_length=MAX_NAME_LENGTH, required=False
                    )
            if key != _ALL_MEMBERS_KEY and f"result-{key}" in self.data:
                self.fields[f"result-{key}"] = build_text_field(f"{name}: result", required=False)
        # The result of an absent character is shown with an error, so that its text is not lost.
        for field_name in self.data.keys() - self.fields.keys():
            if re.fullmatch("result-[0-9]+", field_name) and self.data[field_name].strip():
                self.fields[field_name] = build_text_field("Result", required=False)
                self.fields[field_name].validators.append(_reject_absent_member_result)

    def perform_action(self) -> None:
        for field_name, text in self.cleaned_data.items():
            column, key = field_name.split("-")
            if key == _ALL_MEMBERS_KEY:
                if text:
                    self._assign_members(list(self._members_by_key.values()), column, text)
                continue
            member = self._members_by_key[key]
            if column == "result":
                set_result(self.context, member, text=text, stretch_number=self._stretch_number)
            elif not self._is_current_value(member, column, text):
                self._assign_members([member], column, text)

    def _is_current_value(self, member: PartyMember, column: str, text: str) -> bool:
        if column == "activity" and member.id in self.context.carried_over_ids:
            return False
        value = member.activity if column == "activity" else member.area_name
        return text == value and self._stretch_number == self.state.current_stretch

    def _assign_members(self, members: list[PartyMember], column: str, text: str) -> None:
        if column == "activity":
            set_activity(self.context, members, activity=text, stretch_number=self._stretch_number)
        else:
            self.has_moved_party = len(members) == len(self._members_by_key)
            set_area(self.context, members, area_name=text, stretch_number=self._stretch_number)


class RollActivitiesForm(ActionForm):
    """Makes the secret roll of each character's activity."""

    requires_current_revision = True

    def perform_action(self) -> None:
        self.status_message = f"Made {format_count(roll_activities(self.context), 'secret roll')}"


ACTION_FORMS: dict[str, type[ActionForm]] = {"party": PartyForm, "roll_all": RollActivitiesForm}
