"""Reads of the preparation pages: the campaign > dungeon hierarchy, and list queries."""

from collections import defaultdict
from typing import Any, cast

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AbstractBaseUser
from django.db.models import Max, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, Left

from sessions_app.domain.clock import Clock
from sessions_app.models import Campaign, Crawl, Dungeon, Stretch
from sessions_app.models.crawls import DEFAULT_START_MINUTE


def get_parent(instance: Model) -> Campaign | Dungeon | None:
    """Return the campaign or dungeon whose page lists `instance`, or None for a campaign."""
    return getattr(instance, "campaign", None) or getattr(instance, "dungeon", None)


def get_root_campaign(instance: Model) -> Campaign:
    """Return the campaign that `instance` belongs to, or `instance` if it is a campaign."""
    parent = get_parent(instance)
    return get_root_campaign(parent) if parent else cast(Campaign, instance)


def get_parent_lookup(parent: Campaign | Dungeon) -> dict[str, Model]:
    """Return the keyword argument that sets or filters a child's foreign key to `parent`."""
    return {str(parent._meta.model_name): parent}


def get_children(model: type[Model], parent: Campaign | Dungeon) -> QuerySet[Any]:
    """Return the `model` instances under `parent`, including archived ones."""
    return model._default_manager.filter(**get_parent_lookup(parent))


def annotate_progress(crawls: QuerySet[Crawl]) -> QuerySet[Any]:
    """Return `crawls` annotated with the `completed_stretch_count` at each one's head."""
    stretches = Stretch.objects.filter(crawl=OuterRef("pk"), move_number__lte=OuterRef("head"))
    last_number = Subquery(stretches.order_by("-number").values("number")[:1])
    return crawls.annotate(completed_stretch_count=Coalesce(last_number, 0))


def get_campaign_rows(campaigns: QuerySet[Campaign]) -> list[Any]:
    """Return a named tuple with the home page's columns for each of `campaigns`."""
    columns = ("pk", "name", "is_archived", "owner_id", "owner__username", "current_crawl_id")
    return list(campaigns.values_list(*columns, named=True))


def get_unfinished_crawl_rows(campaigns: QuerySet[Campaign]) -> defaultdict[int, list[Any]]:
    """Return the unfinished crawls of the unarchived `campaigns` as named tuples by campaign id."""
    crawls = Crawl.objects.filter(
        campaign__in=campaigns.filter(is_archived=False), is_finished=False
    )
    columns = ("pk", "name", "campaign_id", "start_minute", "start_day", "completed_stretch_count")
    rows_by_campaign_id = defaultdict(list)
    for row in annotate_progress(crawls).values_list(*columns, named=True):
        rows_by_campaign_id[row.campaign_id].append(row)
    return rows_by_campaign_id


def get_area_rows(dungeon: Dungeon, *, excerpt_length: int) -> list[Any]:
    """Return a named tuple per room of `dungeon`, with `excerpt_length` characters of notes."""
    areas = dungeon.areas.filter(is_corridor=False).annotate(excerpt=Left("notes", excerpt_length))
    columns = ("pk", "key", "name", "is_archived", "level_id", "table__name", "excerpt")
    return list(areas.values_list(*columns, named=True))


def get_startable_dungeons(campaign: Campaign) -> QuerySet[Any]:
    """Return the unarchived dungeons of `campaign`, annotated with `last_crawl_number` or 0."""
    dungeons = campaign.dungeons.filter(is_archived=False).defer("notes").order_by("name", "id")
    return dungeons.annotate(last_crawl_number=Max("crawls__number", default=0))


def find_default_dungeon(campaign: Campaign) -> Dungeon | None:
    """Return the newest dungeon of `campaign` with no crawl, else that of its latest crawl."""
    dungeon: Dungeon | None = max(
        get_startable_dungeons(campaign),
        key=lambda item: (not item.last_crawl_number, item.last_crawl_number, item.pk),
        default=None,
    )
    return dungeon


def get_next_crawl_clock(campaign: Campaign) -> Clock:
    """Return a clock that starts when the last crawl of `campaign` stopped.

    That is its current crawl if played, else its newest played crawl, else its newest crawl.
    """
    crawl = max(
        annotate_progress(campaign.crawls.all()),
        key=lambda crawl: (
            crawl.completed_stretch_count > 0,
            crawl.completed_stretch_count > 0 and crawl.pk == campaign.current_crawl_id,
            crawl.number,
        ),
        default=None,
    )
    if not crawl:
        return Clock(DEFAULT_START_MINUTE)
    clock: Clock = crawl.clock
    return clock.advance_start(crawl.completed_stretch_count)


def has_completed_stretches(crawl: Crawl) -> bool:
    """Return whether `crawl` has a completed stretch that is not undone."""
    return crawl.stretches.filter(move_number__lte=crawl.head).exists()


def find_active_user(username: str) -> AbstractBaseUser | None:
    """Return the active user called `username`, preferring an exact match of case, or None."""
    users = get_user_model().objects.filter(is_active=True)
    return (
        users.filter(username=username).first() or users.filter(username__iexact=username).first()
    )
