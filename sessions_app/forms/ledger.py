"""The forms of the ledger page."""

from django import forms

from sessions_app.forms.actions.base import build_text_field
from sessions_app.forms.merging import MergingForm
from sessions_app.models.campaigns import MAX_NAME_LENGTH


class AddLootForm(forms.Form):
    text = build_text_field(
        "Add loot",
        help_text="Such as 120 gp, silver ladle (25 gp), 2d6x10 sp, 300 xp or spent 5 gp on rope.",
    )


class EditLootForm(MergingForm, forms.Form):
    prefix = "edit"

    text = build_text_field("Entry")
    # An area's title has its key as well.
    area_name = forms.CharField(label="Area", max_length=2 * MAX_NAME_LENGTH, required=False)
