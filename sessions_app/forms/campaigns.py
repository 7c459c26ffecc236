"""Forms for a campaign, its characters, its activities and its co-GMs."""

from typing import Any

from django import forms
from django.contrib.auth.models import AbstractBaseUser

from encounters_app.common.errors import InputError
from sessions_app.domain.activities import parse_activity_roll
from sessions_app.domain.modifiers import format_modifiers, parse_modifiers
from sessions_app.forms.fields import TimeOfDayField
from sessions_app.forms.preparation import AddForm, EditForm
from sessions_app.models import Activity, Campaign, Character
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.selectors.preparation import find_active_user


class NewCampaignForm(forms.Form):
    name = forms.CharField(label="New campaign", max_length=MAX_NAME_LENGTH)


class CampaignForm(EditForm):
    fields_kept_if_empty = ("dawn_minute", "dusk_minute")
    dawn_minute = TimeOfDayField(label="Dawn")
    dusk_minute = TimeOfDayField(label="Dusk", help_text="Night tables apply from dusk until dawn.")

    class Meta:
        model = Campaign
        fields = ["name", "dawn_minute", "dusk_minute"]


class ActivityForm(EditForm):
    class Meta:
        model = Activity
        fields = ["name", "shortcut", "roll", "is_carried_over", "is_noisy"]
        help_texts = {
            "shortcut": "Typed after a character’s number. If another activity has it, they swap.",
            "roll": "What Roll all rolls, such as d20 + Perception or 1 in 6.",
            "is_noisy": "Raises the alert, in a dungeon that tracks it.",
        }

    def clean_shortcut(self) -> str:
        shortcut: str = self.cleaned_data["shortcut"].lower()
        if shortcut and not (len(shortcut) == 1 and shortcut.isalpha()):
            raise forms.ValidationError(f"“{shortcut}” is not a letter.")
        return shortcut

    def clean_roll(self) -> str:
        roll: str = self.cleaned_data["roll"]
        try:
            if roll:
                parse_activity_roll(roll)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return roll

    def save(self, commit: bool = True) -> Any:
        if shortcut := self.instance.shortcut:
            others = self.instance.campaign.activities.exclude(pk=self.instance.pk)
            others.filter(shortcut=shortcut).update(shortcut=self.initial["shortcut"])
        return super().save(commit)


class CharacterForm(EditForm):
    class Meta:
        model = Character
        fields = [
            "name", "level", "is_present", "armor_class", "max_hit_points", "initiative_modifier",
            "passive_perception", "has_darkvision", "modifiers",
        ]  # fmt: skip
        help_texts = {
            "level": "Used to rate encounters that carry a challenge rating.",
            "modifiers": "Such as Perception +5, Stealth -1.",
        }

    def clean_modifiers(self) -> str:
        try:
            return format_modifiers(parse_modifiers(self.cleaned_data["modifiers"]))
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class CoGmForm(AddForm):
    """`username` cleans to the user, whom `save` adds to the campaign `parent`."""

    username = forms.CharField(label="Add a co-GM by username", max_length=150)

    def clean_username(self) -> AbstractBaseUser:
        username = self.cleaned_data["username"]
        if not (user := find_active_user(username)):
            raise forms.ValidationError(
                f"Nobody here is called “{username}”. Ask the admin to invite them."
            )
        if user.pk == self.parent.owner_id:
            raise forms.ValidationError("That is you, and you own this campaign.")
        return user

    def save(self) -> None:
        self.parent.co_gms.add(self.cleaned_data["username"])
