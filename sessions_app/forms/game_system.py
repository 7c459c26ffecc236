"""The forms for a campaign's game system and its overrides."""

from collections.abc import Mapping
from typing import Any

from django import forms

from encounters_app.domain import game_systems
from sessions_app.forms.merging import MergingForm
from sessions_app.models import Campaign

# The label, the attribute of `GameSystem` and the labels of the values, by field of `Campaign`.
_OVERRIDES: dict[str, tuple[str, str, Mapping[Any, str]]] = {
    "bestiary_mode": ("Bestiary", "bestiary", game_systems.BESTIARY_LABELS),
    "initiative_mode": ("Initiative", "initiative", game_systems.INITIATIVE_LABELS),
    "hit_point_mode": ("Hit points", "hit_points", game_systems.HIT_POINT_LABELS),
    "morale_mode": ("Morale", "morale", game_systems.MORALE_LABELS),
    "torch_mode": ("Torches", "torches", game_systems.TORCH_LABELS),
}


class NewCampaignSystemForm(forms.Form):
    """The game system of an implicitly created campaign. The default's value is empty."""

    system_key = forms.ChoiceField(
        label="Game system",
        required=False,
        choices=[
            ("" if system is game_systems.FIFTH_2024 else key, system.label)
            for key, system in game_systems.GAME_SYSTEMS.items()
        ],
    )


class GameSystemForm(MergingForm, forms.Form):
    """The keys of `cleaned_data` are fields of `campaign`."""

    game_system = forms.ChoiceField(
        label="System",
        choices=[(key, system.label) for key, system in game_systems.GAME_SYSTEMS.items()],
    )

    def __init__(self, data: Any = None, *, campaign: Campaign) -> None:
        initial = {name: getattr(campaign, name) for name in ("game_system", *_OVERRIDES)}
        super().__init__(data, initial=initial)
        system = game_systems.GAME_SYSTEMS[campaign.game_system]
        for name, (label, attribute, labels) in _OVERRIDES.items():
            default = ("", f"{labels[getattr(system, attribute)]} (default)")
            choices = [default, *labels.items()]
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
