"""The party sheet: one form for each character, shown as a grid."""

from typing import Any

from django.http import QueryDict

from sessions_app.forms.campaigns import CharacterForm
from sessions_app.models import Campaign


class SheetRowForm(CharacterForm):
    """A row has no visible labels, so each widget is labelled with its character and column."""

    class Meta(CharacterForm.Meta):
        fields = [name for name in CharacterForm.Meta.fields if name != "is_present"]
        help_texts: dict[str, str] = {}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget.attrs["aria-label"] = f"{self.instance.name}: {field.label}"


def build_row_forms(campaign: Campaign, data: QueryDict | None = None) -> list[SheetRowForm]:
    """Return a form for each unarchived character of `campaign`, bound if `data` has its row."""
    return [
        SheetRowForm(
            data if data and f"{character.pk}-name" in data else None,
            instance=character,
            prefix=str(character.pk),
        )
        for character in campaign.characters.filter(is_archived=False)
    ]
