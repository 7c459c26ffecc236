"""Base classes of the preparation pages' forms."""

from typing import Any, ClassVar

from django import forms
from django.db.models import Model

from encounters_app.common.text import collapse_whitespace
from encounters_app.domain.drafts import get_name_key
from encounters_app.selectors.access import get_selectable_tables
from sessions_app.forms.choice_fields import TableChoiceField
from sessions_app.forms.merging import MergingForm
from sessions_app.models.campaigns import NamedModel
from sessions_app.selectors.preparation import get_children, get_parent, get_root_campaign

NIGHT_FIELD_PREFIX = "night_"


class AddForm(forms.Form):
    """Adds to `parent`, a campaign or a dungeon."""

    def __init__(self, *args: Any, parent: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.parent = parent

    def save(self) -> Model | None:
        """Store the cleaned data, and return the new instance if there is exactly one."""
        raise NotImplementedError


class EditForm(MergingForm, forms.ModelForm[Any]):
    """Limits table fields to those the campaign's owner may read, and keeps names unique."""

    empty_table_label: ClassVar[str] = "None yet"
    # Optional in the form, though the model requires a value.
    fields_kept_if_empty: ClassVar[tuple[str, ...]] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if isinstance(field, TableChoiceField):
                field.queryset = get_selectable_tables(
                    get_root_campaign(self.instance).owner_id, selected_id=self.initial.get(name)
                )
                is_night = name.startswith(NIGHT_FIELD_PREFIX)
                field.empty_label = "The same as by day" if is_night else self.empty_table_label
        for name in self.fields_kept_if_empty:
            self.fields[name].required = False

    def clean(self) -> dict[str, Any]:
        for name in self.fields_kept_if_empty:
            if name not in self.errors and self.cleaned_data.get(name) is None:
                self.cleaned_data[name] = getattr(self.instance, name)
        return super().clean()

    @property
    def table_field_names(self) -> list[str]:
        """The fields that select a table. Each gets a button that pastes one."""
        return [name for name, field in self.fields.items() if isinstance(field, TableChoiceField)]

    def clean_name(self) -> str:
        name = collapse_whitespace(self.cleaned_data["name"])
        name_key = get_name_key(name)
        instance, parent = self.instance, get_parent(self.instance)
        if parent and isinstance(instance, NamedModel) and name_key != get_name_key(instance.name):
            siblings = get_children(type(instance), parent)
            for sibling_name, is_archived in siblings.values_list("name", "is_archived"):
                if get_name_key(sibling_name) == name_key:
                    suffix = " in the archive" if is_archived else ""
                    raise forms.ValidationError(f"There is already a “{sibling_name}”{suffix}.")
        return name
