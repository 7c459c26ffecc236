"""Starting, finishing and resuming a crawl, and choosing the one that players see."""

from django.db.models import Max

from sessions_app.domain import lifecycle
from sessions_app.domain.moves import apply_rule
from sessions_app.models import Campaign, Crawl, Dungeon, Move
from sessions_app.models.crawls import DEFAULT_START_MINUTE
from sessions_app.selectors.access import get_player_crawls
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.moves import load_crawl
from sessions_app.selectors.preparation import has_completed_stretches
from sessions_app.services.locking import lock_campaign
from sessions_app.services.move_storage import save_move
from sessions_app.services.real_time import update_real_time


def start_crawl(
    *, dungeon: Dungeon, name: str, start_minute: int = DEFAULT_START_MINUTE, start_day: int = 1
) -> Crawl:
    """Create and return the crawl `name` in `dungeon`. Players do not see it yet."""
    with lock_campaign(dungeon.campaign_id):
        crawls = Crawl.objects.filter(campaign=dungeon.campaign_id)
        crawl = Crawl.objects.create(
            campaign=dungeon.campaign,
            dungeon=dungeon,
            name=name,
            number=crawls.aggregate(last_number=Max("number", default=0))["last_number"] + 1,
            start_minute=start_minute,
            start_day=start_day,
        )
        context = CrawlContext(crawl, Move.build_initial(dungeon.starting_dials))
        builder = apply_rule(
            lambda builder: lifecycle.start_crawl(builder, name), context.state, context
        )
        save_move(crawl, builder, number=0)
    return crawl


def set_crawl_finished(crawl: Crawl, *, is_finished: bool) -> None:
    """Finish or resume `crawl`. A resumed crawl becomes current if it has been played."""
    with lock_campaign(crawl.campaign_id):
        crawl.is_finished = is_finished
        crawl.save(update_fields=["is_finished"])
        if is_finished:
            update_real_time(CrawlContext(load_crawl(crawl.pk)), is_running=False)
        if not is_finished and has_completed_stretches(crawl):
            set_current_crawl(crawl)


def set_current_crawl(crawl: Crawl) -> None:
    """Make the players' link show `crawl`. The caller holds the campaign's lock."""
    Campaign.objects.filter(pk=crawl.campaign_id).update(current_crawl=crawl)
    crawl.campaign.current_crawl = crawl


def publish_if_link_is_idle(context: CrawlContext) -> None:
    """Make `context.crawl` current, after a public log entry before its first stretch.

    It never replaces an unfinished current crawl, which may be in play while this one is prepared.
    """
    crawl = context.crawl
    current_crawl_id = crawl.campaign.current_crawl_id
    if context.completed_stretch_count or crawl.is_finished or current_crawl_id == crawl.pk:
        return
    if not current_crawl_id or Crawl.objects.filter(pk=current_crawl_id, is_finished=True).exists():
        set_current_crawl(crawl)


def unpublish_crawl(crawl: Crawl) -> None:
    """If `crawl` is current, make the latest played crawl current instead, or none.

    The caller holds the campaign's lock. Players can still open `crawl` if it has been played.
    """
    campaigns = Campaign.objects.filter(pk=crawl.campaign_id, current_crawl=crawl)
    if campaigns.update(current_crawl=None):
        crawl.campaign.current_crawl = None
        publish_latest_played_crawl(crawl.campaign)


def publish_latest_played_crawl(campaign: Campaign) -> None:
    """If the locked `campaign` has no current crawl, make its latest played crawl current."""
    if not campaign.current_crawl_id and (crawl := get_player_crawls(campaign).first()):
        set_current_crawl(crawl)
