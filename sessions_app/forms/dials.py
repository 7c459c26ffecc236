"""The form for a dungeon's starting dials and for a crawl's current dials."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.forms.renderers import Jinja2
from msgspec.structs import asdict

from encounters_app.common.errors import InputError
from encounters_app.domain.difficulty import Rating
from encounters_app.models import validate_table_die
from sessions_app.domain.clock import STRETCHES_PER_DAY
from sessions_app.domain.dials import (
    DIFFICULTIES,
    FREQUENCIES,
    LIKELIHOODS,
    MODE_LABELS,
    PRESETS,
    Dials,
    Mode,
    parse_faces,
)
from sessions_app.forms.merging import MergingForm


def _build_radio_field(
    labels: Mapping[Any, str], coerce: Callable[[str], object], help_text: str = ""
) -> forms.Field:
    return forms.TypedChoiceField(
        choices=list(labels.items()), coerce=coerce, help_text=help_text, widget=forms.RadioSelect
    )


class DialsForm(MergingForm, forms.Form):
    """Edits `dials`. The keys of `cleaned_data` are the fields of `Dials`."""

    # Its many radio buttons render faster than with Django's template language.
    default_renderer = Jinja2()

    mode = _build_radio_field(MODE_LABELS, Mode)
    frequency = _build_radio_field(
        FREQUENCIES, int, "A check every stretch, every third or every sixth."
    )
    likelihood = _build_radio_field(LIKELIHOODS, int, "An encounter on a 6, a 5 or 6, or a 4 to 6.")
    difficulty = _build_radio_field(
        DIFFICULTIES, lambda value: Rating(int(value)), "The worst that can turn up."
    )
    haunt_chance = forms.IntegerField(
        label="Chance in 6 that an encounter follows paranormal activity", min_value=0, max_value=6
    )
    preset = forms.ChoiceField(
        label="Game",
        choices=[
            (name, f"{preset.label}: {preset.check_rule}" if preset.check_rule else preset.label)
            for name, preset in PRESETS.items()
        ],
    )
    custom_interval = forms.IntegerField(
        label="Stretches apart", min_value=1, max_value=STRETCHES_PER_DAY
    )
    custom_die = forms.CharField(label="Die", max_length=40, validators=[validate_table_die])
    custom_hits = forms.CharField(label="Hits on", max_length=100)
    reaction = forms.BooleanField(label="Reaction (2d6)", required=False)
    distance = forms.BooleanField(label="Distance (2d6×10 ft)", required=False)
    surprise = forms.BooleanField(label="Surprise (1–2 on d6)", required=False)
    has_alert = forms.BooleanField(
        label="Track alert",
        required=False,
        help_text="Noise and fights make encounters likelier, until an hour passes quietly.",
    )

    def __init__(self, data: Any = None, *, dials: Dials, **kwargs: Any) -> None:
        super().__init__(data, initial=asdict(dials), **kwargs)

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if "custom_die" in data and "custom_hits" in data:
            try:
                parse_faces(data["custom_die"], data["custom_hits"])
            except InputError as error:
                self.add_error("custom_hits", str(error))
        if "preset" in data and "preset" in self.changed_data:
            data.update(dict.fromkeys(PRESETS[data["preset"]].extra_rolls, True))
        return data
