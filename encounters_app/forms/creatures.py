"""Forms that write a creature: field by field, or as pasted text."""

from copy import replace
from typing import Any

from django import forms
from django.http import QueryDict
from msgspec.structs import asdict

from encounters_app.domain.creatures import ABILITIES, Creature, Feature, Section
from encounters_app.domain.difficulty import CHALLENGE_RATINGS, XP_BY_CR
from encounters_app.domain.drafts import MAX_NAME_LENGTH
from encounters_app.domain.stat_lines import convert_hit_dice, has_only_hit_points, parse_hit_points
from encounters_app.importers.features import format_features, parse_features
from encounters_app.importers.stat_blocks import MAX_STAT_BLOCK_LENGTH, parse_saving_throws

_TEXT_FIELDS = ("name", "size", "armor_class", "speed", "senses", "hit_dice", "unparsed_text")


def _build_text_field(label: str, example: str = "", max_length: int = 200) -> forms.CharField:
    widget = forms.TextInput({"placeholder": f"e.g. {example}"} if example else {})
    return forms.CharField(label=label, required=False, max_length=max_length, widget=widget)


def _build_textarea(label: str, help_text: str = "", rows: int = 2) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        required=False,
        max_length=MAX_STAT_BLOCK_LENGTH,
        widget=forms.Textarea({"rows": rows}),
    )


class OwnerForm(forms.Form):
    """Offers the shared library as the owner, if `can_share`."""

    is_shared = forms.BooleanField(label="Put it in the shared library", required=False)

    def __init__(self, data: QueryDict | None, *, can_share: bool, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        if not can_share:
            del self.fields["is_shared"]


class PasteCreatureForm(OwnerForm):
    text = forms.CharField(
        label="Stat line or stat block",
        max_length=MAX_STAT_BLOCK_LENGTH,
        widget=forms.Textarea({"rows": 16, "autofocus": True}),
    )
    name = forms.CharField(
        required=False, max_length=MAX_NAME_LENGTH, help_text="Empty uses the name in the text."
    )


class CreatureForm(OwnerForm):
    """Starts from `original`, and builds the edited stat block."""

    version = forms.CharField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    size = _build_text_field("Size", "Medium")
    creature_type = _build_text_field("Type", "undead")
    armor_class = _build_text_field("Armour class", "12")
    hit_points = _build_text_field("Hit points", "3d8+3")
    initiative_modifier = forms.IntegerField(
        label="Initiative", required=False, min_value=-999, max_value=999
    )
    challenge_rating = forms.ChoiceField(
        label="CR", required=False, choices=[("", "None"), *((cr, cr) for cr in CHALLENGE_RATINGS)]
    )
    hit_dice = _build_text_field("Hit dice", "1+1")
    xp = forms.IntegerField(label="XP", required=False, min_value=0, max_value=1_000_000)
    morale = forms.IntegerField(required=False, min_value=-999, max_value=999)
    speed = _build_text_field("Speed", "30 ft", 1_000)
    senses = _build_text_field("Senses", "darkvision", 1_000)
    saving_throws = _build_text_field("Saving throws", "Dex +4, Wis +2")
    details = _build_textarea("Details", "One to a line, as in “Immunities: poison”.")
    unparsed_text = _build_textarea("Other text")

    def __init__(
        self, data: QueryDict | None, *, original: Creature, version: str, **kwargs: Any
    ) -> None:
        self.original = original
        initial = {**self._get_initial(), "version": version, **kwargs.pop("initial", {})}
        super().__init__(data, initial=initial, **kwargs)
        for ability in ABILITIES:
            self.fields[ability] = forms.IntegerField(
                label=ability.upper(), required=False, min_value=-999, max_value=999
            )
        for section in Section:
            self.fields[section] = _build_textarea(section.label)
        self.fields[Section.ACTIONS] = _build_textarea(
            "Actions", "One to a paragraph, as in “Bite. +4 to hit, 1d6+2 damage. Reach 5 ft.”", 6
        )

    def clean_hit_points(self) -> tuple[int | None, str]:
        text = self.cleaned_data["hit_points"]
        if text and not has_only_hit_points(text):
            raise forms.ValidationError("Give a number, dice or both, as in 16 (3d8+3).")
        return parse_hit_points(text)

    def clean_saving_throws(self) -> dict[str, int]:
        text = self.cleaned_data["saving_throws"]
        if not (saves := parse_saving_throws(text)) and text:
            raise forms.ValidationError("Give abilities and modifiers, as in Dex +4, Wis +2.")
        return saves

    def clean(self) -> dict[str, Any]:
        features: list[Feature] = []
        for section in Section:
            if self.cleaned_data.get(section, "").split() == self.initial[section].split():
                features += self._get_original_features(section)
                continue
            parsed, unparsed = parse_features(
                self.cleaned_data.get(section, "").splitlines(), section
            )
            features += parsed
            if unparsed:
                message = f"Start “{unparsed[0][:40]}” with a short name and a full stop."
                self.add_error(section, message)
        return self.cleaned_data | {"features": tuple(features)}

    def build_creature(self) -> Creature:
        """Return the stat block in the cleaned data."""
        data, (hit_points, dice) = self.cleaned_data, self.cleaned_data["hit_points"]
        details = (line.partition(":") for line in data["details"].splitlines() if line.strip())
        creature = Creature(
            **{name: data[name] for name in _TEXT_FIELDS},
            creature_type=data["creature_type"].lower(),
            hit_points=hit_points,
            hit_point_dice=dice or ("" if hit_points else convert_hit_dice(data["hit_dice"])),
            ability_scores={key: data[key] for key in ABILITIES if data[key] is not None},
            saving_throws=data["saving_throws"],
            details=tuple(
                (label.strip(), text.strip()) if text else ("", label) for label, _, text in details
            ),
            features=data["features"],
            morale=data["morale"],
            challenge_rating=data["challenge_rating"],
            xp=XP_BY_CR.get(data["challenge_rating"], 0) if data["xp"] is None else data["xp"],
        )
        initiative = data["initiative_modifier"]
        if initiative is None:
            initiative = creature.get_ability_modifier("dex")
        return replace(creature, initiative_modifier=initiative)

    def _get_original_features(self, section: Section) -> list[Feature]:
        return [feature for feature in self.original.features if feature.section is section]

    def _get_initial(self) -> dict[str, Any]:
        """Values that follow from others stay empty, so that they keep following."""
        original = self.original
        initiative, xp = original.initiative_modifier, original.xp
        is_derived = initiative == original.get_ability_modifier("dex")
        return {
            **asdict(original),
            **original.ability_scores,
            **{item: format_features(self._get_original_features(item)) for item in Section},
            "hit_points": original.hit_point_text,
            "initiative_modifier": None if is_derived else initiative,
            "xp": None if xp == XP_BY_CR.get(original.challenge_rating, 0) else xp,
            "saving_throws": original.saving_throw_text,
            "details": "\n".join(": ".join(filter(None, pair)) for pair in original.details),
        }
