"""Forms that search the bestiary, generate a table from it and correct a table's matches."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict

from encounters_app.domain.bestiary import Bestiary, BestiaryEntry, Source
from encounters_app.domain.creature_names import get_creature_key
from encounters_app.domain.difficulty import CHALLENGE_RATINGS, MAX_LEVEL
from encounters_app.domain.drafts import MAX_NAME_LENGTH, MAX_ROW_LENGTH
from encounters_app.forms.party import DEFAULT_PARTY

_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "2d6", "d100")


def _list_type_choices(entries: Iterable[BestiaryEntry]) -> list[tuple[str, str]]:
    types = sorted({entry.creature_type for entry in entries} - {""})
    return [(name, name.capitalize()) for name in types]


class SearchForm(forms.Form):
    """Filters `entries`. A field with an invalid value filters nothing."""

    q = forms.CharField(
        label="Name",
        required=False,
        max_length=200,
        widget=forms.SearchInput({"autofocus": True, "autocomplete": "off"}),
    )
    type = forms.ChoiceField(required=False)
    cr = forms.ChoiceField(
        label="CR", required=False, choices=[("", "Any"), *((cr, cr) for cr in CHALLENGE_RATINGS)]
    )
    source = forms.ChoiceField(
        required=False, choices=[("", "All"), *((item.slug, item.value) for item in Source)]
    )

    def __init__(self, query: QueryDict, *, entries: list[BestiaryEntry]) -> None:
        super().__init__(query)
        self.entries = entries
        choices = [("", "Any"), *_list_type_choices(entries)]
        self.fields["type"] = forms.ChoiceField(required=False, choices=choices)

    def find_entries(self) -> list[BestiaryEntry]:
        """Return the matching entries by name: first exact names, then prefixes, then the GM's."""
        self.is_valid()
        data = self.cleaned_data
        words, key = data.get("q", "").casefold().split(), get_creature_key(data.get("q", ""))

        def is_match(entry: BestiaryEntry) -> bool:
            text = f"{entry.name} {entry.creature_type}".casefold()
            return (
                (all(word in text for word in words) or get_creature_key(entry.name) == key)
                and data.get("type") in (None, "", entry.creature_type)
                and data.get("cr") in (None, "", entry.challenge_rating)
                and data.get("source") in (None, "", entry.source.slug)
            )

        return sorted(
            filter(is_match, self.entries),
            key=lambda entry: (
                bool(key) and get_creature_key(entry.name) != key,
                not entry.name.casefold().startswith(" ".join(words)),
                entry.source is not Source.OWN,
                entry.name.casefold(),
            ),
        )


class GenerateTableForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, initial="Generated encounters")
    die = forms.ChoiceField(choices=[(die, die) for die in _DICE], initial="d12")
    characters = forms.IntegerField(min_value=1, max_value=50)
    level = forms.IntegerField(min_value=1, max_value=MAX_LEVEL)

    def __init__(self, data: QueryDict | None, *, bestiary: Bestiary, **kwargs: Any) -> None:
        super().__init__(data, initial=dict(DEFAULT_PARTY), **kwargs)
        self.fields["creature_types"] = forms.MultipleChoiceField(
            choices=_list_type_choices(bestiary.list_entries()),
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="Tick none for every type.",
        )


class CorrectionForm(forms.Form):
    """`target` is a row's id, a colon and a name as that row writes it."""

    target = forms.RegexField(r"^[0-9]{1,18}:", max_length=MAX_ROW_LENGTH + 20, strip=False)
    creature = forms.CharField(required=False, max_length=MAX_NAME_LENGTH)
