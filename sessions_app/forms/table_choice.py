from django import forms
from django.http import QueryDict

from encounters_app.models import EncounterTable
from encounters_app.selectors.access import get_selectable_tables
from sessions_app.forms.choice_fields import TableChoiceField, set_field_queryset


class TableChoiceForm(forms.Form):
    """Selects a table that `owner_id` may read. It is bound only if `data` contains its field."""

    table = TableChoiceField(
        EncounterTable.objects.none(),
        label="Or use a table that is already here",
        empty_label="Choose one",
    )

    def __init__(self, data: QueryDict, *, owner_id: int) -> None:
        super().__init__(data if "table" in data else None)
        set_field_queryset(self, "table", get_selectable_tables(owner_id))
