"""The hypothetical party for which a table's odds and test rolls are computed."""

from collections.abc import Mapping

from django import forms
from django.http import QueryDict

from encounters_app.domain.difficulty import MAX_LEVEL, Rating, compute_party_budget
from encounters_app.domain.tables import RowFilter

DEFAULT_PARTY = frozendict(characters=4, level=3)


class PartyForm(forms.Form):
    characters = forms.IntegerField(min_value=1, max_value=50)
    level = forms.IntegerField(min_value=1, max_value=MAX_LEVEL)

    def __init__(self, query: QueryDict) -> None:
        super().__init__({name: query.get(name, value) for name, value in DEFAULT_PARTY.items()})

    @property
    def party(self) -> Mapping[str, int]:
        """The submitted values, or `DEFAULT_PARTY` if they are invalid."""
        return self.cleaned_data if self.is_valid() else DEFAULT_PARTY

    def build_row_filter(self, difficulty: Rating) -> RowFilter:
        """Return the filter for this party with the dial at `difficulty`."""
        levels = [self.party["level"]] * self.party["characters"]
        return RowFilter(difficulty, compute_party_budget(levels))
