"""Maps the `kind` segment of the add, edit, change and delete URLs to a model and its forms."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Model
from django.http import Http404

from sessions_app.forms.areas import AreasForm
from sessions_app.forms.bulk_add import ActivitiesForm, CharactersForm, LevelsForm
from sessions_app.forms.campaigns import ActivityForm, CampaignForm, CharacterForm
from sessions_app.forms.crawls import CrawlForm, NewCrawlForm
from sessions_app.forms.dungeons import (
    AreaForm,
    DungeonForm,
    LevelForm,
    NewDungeonForm,
    PlannedEventForm,
)
from sessions_app.forms.preparation import EditForm
from sessions_app.models import (
    Activity,
    Area,
    Campaign,
    Character,
    Crawl,
    Dungeon,
    Level,
    PlannedEvent,
)


class Resource(NamedTuple):
    model: type[Model]
    # The HTML id of the card that lists the instances on the parent's page.
    card_id: str
    edit_form: type[EditForm]
    add_form: Callable[..., Any] | None

    @property
    def parent_model(self) -> type[Campaign | Dungeon]:
        return Campaign if hasattr(self.model, "campaign") else Dungeon


RESOURCES = {
    "campaign": Resource(Campaign, "campaigns", CampaignForm, None),
    "crawl": Resource(Crawl, "crawls", CrawlForm, NewCrawlForm),
    "dungeon": Resource(Dungeon, "dungeons", DungeonForm, NewDungeonForm),
    "character": Resource(Character, "party", CharacterForm, CharactersForm),
    "activity": Resource(Activity, "activities", ActivityForm, ActivitiesForm),
    "level": Resource(Level, "areas", LevelForm, LevelsForm),
    "area": Resource(Area, "areas", AreaForm, AreasForm),
    "event": Resource(PlannedEvent, "events", PlannedEventForm, PlannedEventForm),
}


def get_resource(kind: str) -> Resource:
    """Return the resource for `kind`, or raise `Http404`."""
    if kind not in RESOURCES:
        raise Http404
    return RESOURCES[kind]
