"""Creation of campaigns, dungeons and crawls, with their defaults and limits."""

from typing import cast

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.db import transaction

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import get_name_key
from sessions_app.domain.darkness import Lighting
from sessions_app.domain.dials import Dials
from sessions_app.models import Campaign, Crawl, Dungeon, Move
from sessions_app.models.campaigns import MAX_CAMPAIGNS
from sessions_app.models.crawls import MAX_CRAWLS
from sessions_app.models.dungeons import MAX_DUNGEONS
from sessions_app.selectors.preparation import get_next_crawl_clock, get_startable_dungeons
from sessions_app.services.activities import create_default_activities
from sessions_app.services.crawl_lifecycle import start_crawl
from sessions_app.services.game_systems import (
    get_starting_dials,
    infer_game_system,
    set_game_system,
)
from sessions_app.services.locking import lock_campaign


class AmbiguousDungeonError(Exception):
    """The name of a new crawl does not determine which of its campaign's dungeons it is in."""


@transaction.atomic
def create_campaign(
    *, owner: AbstractBaseUser | AnonymousUser, name: str, system_key: str = ""
) -> Campaign:
    """Create and return a campaign `name` of `owner`, with the default activities.

    An empty `system_key` leaves the default game system, unchosen.

    Raises:
        InputError: `owner` already has `MAX_CAMPAIGNS` campaigns, or `system_key` is unknown.
    """
    validate_campaign_count(cast(int, owner.pk))
    campaign = Campaign.objects.create(owner_id=cast(int, owner.pk), name=name)
    if system_key:
        set_game_system(campaign, system_key)
    create_default_activities(campaign)
    return campaign


def validate_campaign_count(owner_id: int) -> None:
    """Raise `InputError` if `owner_id` already has `MAX_CAMPAIGNS` campaigns."""
    if Campaign.objects.filter(owner=owner_id).count() >= MAX_CAMPAIGNS:
        raise InputError(
            f"A GM owns at most {MAX_CAMPAIGNS:,} campaigns. Delete one first.", "name"
        )


def create_dungeon(campaign: Campaign, name: str) -> Dungeon:
    """Create and return a dungeon `name` in `campaign`, which the caller has locked.

    Raises:
        InputError: `campaign` already has `MAX_DUNGEONS` dungeons.
    """
    if campaign.dungeons.count() >= MAX_DUNGEONS:
        raise InputError(f"A campaign holds at most {MAX_DUNGEONS:,} dungeons.", "name")
    dungeon = Dungeon(campaign=campaign, name=name, lighting=Lighting.DARK)
    dungeon.starting_dials = get_starting_dials(campaign)
    dungeon.save()
    return dungeon


def start_named_crawl(
    campaign: Campaign,
    name: str,
    *,
    dungeon: Dungeon | None = None,
    start_minute: int | None = None,
    start_day: int | None = None,
) -> Crawl:
    """Start and return a crawl in `campaign`.

    Args:
        campaign: The campaign, which this function locks.
        name: The crawl's name. If empty, the name of `dungeon`.
        dungeon: Defaults to the dungeon called `name`, which is created if there is none.
        start_minute: Minutes after midnight. Defaults to when the last crawl stopped.
        start_day: Defaults to the first day since then that has `start_minute`.

    Raises:
        InputError: The campaign is at its limit of crawls or dungeons, or `name` is that of an
            archived dungeon.
    """
    with lock_campaign(campaign.pk):
        if campaign.crawls.count() >= MAX_CRAWLS:
            raise InputError(f"A campaign holds at most {MAX_CRAWLS:,} crawls.", "name")
        dungeon = dungeon or _get_or_create_dungeon(campaign, name)
        clock = get_next_crawl_clock(campaign)
        if start_minute is None:
            start_minute = clock.start_minute
        is_next_day = start_minute < clock.start_minute and campaign.crawls.exists()
        return start_crawl(
            dungeon=dungeon,
            name=name or dungeon.name,
            start_minute=start_minute,
            start_day=start_day or clock.start_day + is_next_day,
        )


@transaction.atomic
def start_crawl_for_user(
    user: AbstractBaseUser | AnonymousUser,
    *,
    name: str,
    campaign: Campaign | None,
    system_key: str = "",
) -> Crawl:
    """Start and return a crawl `name` in `campaign`, or in a new campaign `name` of `user`.

    Its dungeon is the one called `name`, else the only one with no crawl. A dungeon is created only
    if `campaign` has none that is unarchived. `system_key` applies only to a new campaign.

    Raises:
        AmbiguousDungeonError: `campaign` has dungeons, and neither rule selects one.
    """
    campaign = campaign or create_campaign(owner=user, name=name, system_key=system_key)
    dungeons = list(get_startable_dungeons(campaign))
    candidates = [
        dungeon for dungeon in dungeons if get_name_key(dungeon.name) == get_name_key(name)
    ] or [dungeon for dungeon in dungeons if not dungeon.last_crawl_number]
    if dungeons and len(candidates) != 1:
        raise AmbiguousDungeonError
    return start_named_crawl(campaign, name, dungeon=next(iter(candidates), None))


def set_starting_dials(dungeon: Dungeon, dials: Dials) -> None:
    """Store `dials` on `dungeon` and on each of its crawls that has no move yet."""
    with lock_campaign(dungeon.campaign_id):
        infer_game_system(dungeon.campaign, old_dials=dungeon.starting_dials, new_dials=dials)
        dungeon.starting_dials = dials
        dungeon.save(update_fields=["dials_json"])
        initial_moves = Move.objects.filter(
            crawl__dungeon=dungeon, crawl__last_move_number=0, number=0
        )
        initial_moves.update(state_json=Move.build_initial(dials).state_json)


def _get_or_create_dungeon(campaign: Campaign, name: str) -> Dungeon:
    name_key = get_name_key(name)
    for dungeon in campaign.dungeons.all():
        if get_name_key(dungeon.name) == name_key:
            if dungeon.is_archived:
                message = (
                    f"The dungeon “{dungeon.name}” is archived. Restore it, or use another name."
                )
                raise InputError(message, "name")
            return dungeon
    return create_dungeon(campaign, name)
