"""Starting and stopping a crawl's real-time clock, and waking its streams when a light changes."""

from collections.abc import Collection

from django.db.models.expressions import RawSQL

from sessions_app.common import wall_clock
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.real_time import (
    ABSENCE_TIMEOUT_SECONDS,
    RealTimeClock,
    find_change_delay,
    get_burning_subjects,
)
from sessions_app.domain.state import CrawlState
from sessions_app.models import Crawl
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.versions import format_id_list
from sessions_app.services.locking import lock_crawl

# An open dashboard postpones the clock's stop once in this many seconds.
HEARTBEAT_INTERVAL_SECONDS = 10


def get_running_change(old_state: CrawlState, builder: MoveBuilder) -> bool | None:
    """Return True if `builder` lights a light in `old_state`, False for a Wrap up, else None."""
    if any(record.kind is LogKind.GAME_SESSION for record in builder.log_records):
        return False
    return True if get_burning_subjects(builder.state) - get_burning_subjects(old_state) else None


def update_real_time(context: CrawlContext, *, is_running: bool | None = None) -> None:
    """Start or stop the clock of the locked `context` by `is_running`; None only postpones a stop.

    A crawl that has no real-time light causes no query.
    """
    clock, wall_time = context.crawl.real_time_clock, context.wall_time
    if is_running is None:
        is_running = clock.is_running(wall_time) and bool(get_burning_subjects(context.state))
        _save_clock(context, clock.start(wall_time) if is_running else clock)
    else:
        _save_clock(context, clock.start(wall_time) if is_running else clock.stop(wall_time))


def find_due_crawls(campaign_ids: Collection[int], gm_campaign_ids: Collection[int]) -> list[Crawl]:
    """Return the crawls of `campaign_ids` for which `process_due_crawl` has work.

    `gm_campaign_ids` are the campaigns that have an open dashboard.
    """
    wall_time = wall_clock.get_wall_time()
    heartbeat_stop_time = wall_time + ABSENCE_TIMEOUT_SECONDS - HEARTBEAT_INTERVAL_SECONDS
    id_list = RawSQL(format_id_list(campaign_ids), ())
    return [
        crawl
        for crawl in Crawl.objects.filter(campaign__in=id_list, wake_time__isnull=False)
        if _is_wake_due(crawl, wall_time)
        or (crawl.campaign_id in gm_campaign_ids and crawl.real_time_stop <= heartbeat_stop_time)
    ]


def process_due_crawl(crawl: Crawl, *, has_dashboard: bool) -> None:
    """Postpone the stop of `crawl` if `has_dashboard`, and update its streams if that is due.

    This makes no move, so the GM's next key is not stale and undone moves can still be redone.
    """
    wall_time = wall_clock.get_wall_time()
    if has_dashboard and crawl.real_time_clock.is_running(wall_time):
        # Matches no row if another process has paused the clock since `crawl` was read.
        Crawl.objects.filter(pk=crawl.pk, real_time_stop=crawl.real_time_stop).update(
            real_time_stop=wall_time + ABSENCE_TIMEOUT_SECONDS
        )
    if _is_wake_due(crawl, wall_time):
        with lock_crawl(crawl) as context:
            _save_clock(context, context.crawl.real_time_clock)


def _is_wake_due(crawl: Crawl, wall_time: int) -> bool:
    return crawl.wake_time is not None and min(crawl.wake_time, crawl.real_time_stop) <= wall_time


def _save_clock(context: CrawlContext, clock: RealTimeClock) -> None:
    crawl, delay = context.crawl, None
    if clock.is_running(context.wall_time):
        delay = find_change_delay((*context.state.timers, *context.player_context.state.timers))
    wake_time = None if delay is None else context.wall_time + delay
    changed_fields = ["real_time_offset", "real_time_stop"] * (clock != crawl.real_time_clock)
    changed_fields += ["wake_time"] * (wake_time != crawl.wake_time)
    (crawl.real_time_offset, crawl.real_time_stop), crawl.wake_time = clock, wake_time
    crawl.save(update_fields=changed_fields)
