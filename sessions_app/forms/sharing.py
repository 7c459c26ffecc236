"""The form of the share panel."""

from django import forms

from sessions_app.models import Campaign
from sessions_app.services.sharing import rotate_player_token, update_sharing

# Each button changes one field, so that a stale panel in another tab cannot revert the others.
_FIELD_VALUES_BY_CHANGE = frozendict(
    on={"is_link_enabled": True},
    off={"is_link_enabled": False},
    vague={"has_vague_lights": True},
    exact={"has_vague_lights": False},
    hide_clock={"is_clock_hidden": True},
    show_clock={"is_clock_hidden": False},
)


class SharingForm(forms.Form):
    """`change` is the value of the pressed button."""

    change = forms.ChoiceField(
        choices=[(name, name) for name in (*_FIELD_VALUES_BY_CHANGE, "replace")]
    )

    def apply_change(self, campaign: Campaign) -> None:
        """Apply the validated `change` to `campaign`."""
        change = self.cleaned_data["change"]
        if change == "replace":
            rotate_player_token(campaign)
        else:
            update_sharing(campaign, **_FIELD_VALUES_BY_CHANGE[change])
