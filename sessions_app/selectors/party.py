"""The party of a crawl at one stretch, in one query."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import FilteredRelation, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, NullIf

from sessions_app.domain.area_keys import format_area_title
from sessions_app.domain.context import PartyMember
from sessions_app.domain.modifiers import parse_modifiers
from sessions_app.models import (
    Activity,
    ActivityAssignment,
    AreaAssignment,
    Character,
    Crawl,
    Dungeon,
)
from sessions_app.models.assignments import Assignment
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter
from sessions_app.selectors.table_cache import AREA_TABLE_COLUMNS, AreaTableIds


class ActivityOption(NamedTuple):
    name: str
    shortcut: str
    roll: str


class CharacterSheet(NamedTuple):
    """The fields of a character that exploration uses."""

    passive_perception: int | None
    has_darkvision: bool
    modifiers_text: str

    @property
    def modifiers(self) -> dict[str, int]:
        """The modifiers by case-folded name. Perception defaults to its passive score minus 10."""
        score = self.passive_perception
        defaults = {} if score is None else {"perception": score - 10}
        modifiers = parse_modifiers(self.modifiers_text)
        return defaults | {name.casefold(): value for name, value in modifiers.items()}


@dataclass(frozen=True)
class Party:
    """The characters who are present, in marching order, and data of the areas they occupy."""

    members: list[PartyMember]
    # Keyed by area id.
    area_table_ids: dict[int, AreaTableIds]
    area_lighting: dict[int | None, str] = field(default_factory=dict)
    # Keyed by character id.
    sheets: dict[int, CharacterSheet] = field(default_factory=dict)
    # The ids of the members whose activity was assigned in an earlier stretch.
    carried_over_ids: set[int] = field(default_factory=set)


def load_party(crawl: Crawl, *, stretch_number: int) -> Party:
    """Return the party of `crawl` with the activities and areas that apply in `stretch_number`."""
    rows = _PARTY_QUERY.fetch_rows(
        crawl_id=crawl.pk,
        dungeon_id=crawl.dungeon_id,
        campaign_id=crawl.campaign_id,
        stretch_number=stretch_number,
    )
    party = Party([], {})
    for row in rows:
        pk, name, level, activity, activity_stretch, is_carried_over, area_id, lighting = row[:8]
        party.sheets[pk], area_columns = CharacterSheet(*row[8:11]), row[11:]
        party.area_lighting[area_id] = lighting
        if activity and activity_stretch < stretch_number:
            if is_carried_over:
                party.carried_over_ids.add(pk)
            else:
                activity = ""
        key, area_name, *table_ids = area_columns
        area_name = format_area_title(key, area_name or "")
        party.members.append(PartyMember(pk, name, level, activity or "", area_id, area_name))
        if area_id is not None:
            party.area_table_ids[area_id] = tuple(table_ids)
    return party


def get_activities(campaign_id: int) -> list[ActivityOption]:
    """Return the unarchived activities of the campaign `campaign_id`."""
    return [ActivityOption(*row) for row in _ACTIVITIES_QUERY.fetch_rows(campaign_id=campaign_id)]


def _join_latest(model: type[Assignment]) -> FilteredRelation:
    """Join the outer character's latest `model` row, which one index seek finds."""
    assignments = model._default_manager.filter(
        crawl=QueryParameter("crawl_id"),
        character=OuterRef("pk"),
        stretch_number__lte=QueryParameter("stretch_number"),
    )
    latest_stretch = Subquery(assignments.order_by("-stretch_number").values("stretch_number")[:1])
    name = str(model._meta.model_name)
    lookups = {
        f"{name}__crawl": QueryParameter("crawl_id"),
        f"{name}__stretch_number": latest_stretch,
    }
    return FilteredRelation(name, condition=Q(**lookups))


def _build_party_queryset() -> QuerySet[Character, tuple[Any, ...]]:
    characters = Character.objects.filter(
        campaign=QueryParameter("campaign_id"), is_present=True, is_archived=False
    )
    dungeons = Dungeon.objects.filter(pk=QueryParameter("dungeon_id")).order_by()
    return characters.annotate(
        task=_join_latest(ActivityAssignment),
        location=_join_latest(AreaAssignment),
        lighting=Coalesce(
            NullIf("location__area__lighting", Value("")), Subquery(dungeons.values("lighting"))
        ),
    ).values_list(
        "pk",
        "name",
        "level",
        "task__activity",
        "task__stretch_number",
        "task__is_carried_over",
        "location__area",
        "lighting",
        "passive_perception",
        "has_darkvision",
        "modifiers",
        "location__area__key",
        "location__area__name",
        *(f"location__area__{column}" for column in AREA_TABLE_COLUMNS),
    )


_PARTY_QUERY = CompiledQuery(_build_party_queryset)
_ACTIVITIES_QUERY = CompiledQuery(
    lambda: Activity.objects.filter(
        campaign=QueryParameter("campaign_id"), is_archived=False
    ).values_list(*ActivityOption._fields)
)
