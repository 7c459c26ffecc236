"""A form base class that preserves concurrent edits to the fields that the user did not change."""

from typing import Any

from django import forms


class MergingForm(forms.BaseForm):
    """Cleans each field that is submitted unchanged to its current `initial` value.

    Each field renders a hidden copy of its value, which `changed_data` compares with the input.
    """

    def __getitem__(self, name: str) -> forms.BoundField:
        bound_field = super().__getitem__(name)
        bound_field.field.show_hidden_initial = True
        return bound_field

    def clean(self) -> dict[str, Any]:
        for name in self.cleaned_data:
            bound_field = self[name]
            if bound_field.html_initial_name in self.data and name not in self.changed_data:
                self.cleaned_data[name] = bound_field.field.clean(bound_field.initial)
        return self.cleaned_data
