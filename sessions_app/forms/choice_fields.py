"""Model choice fields whose queryset depends on the campaign."""

from typing import Any, cast

from django import forms
from django.db.models import QuerySet

from encounters_app.models import EncounterTable


def set_field_queryset(form: forms.BaseForm, field_name: str, queryset: QuerySet[Any]) -> None:
    """Set the choices of the `ModelChoiceField` called `field_name` in `form` to `queryset`."""
    cast("forms.ModelChoiceField[Any]", form.fields[field_name]).queryset = queryset


class TableChoiceField(forms.ModelChoiceField[EncounterTable]):
    """Selects an encounter table. Its label says if it is archived or in the library."""

    def label_from_instance(self, table: EncounterTable) -> str:
        if table.is_archived:
            return f"{table.name} (archived)"
        return table.name if table.owner_id else f"{table.name} (library)"
