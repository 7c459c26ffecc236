"""Darkness as the GM sees it and as players see it. Neither needs a query of its own."""

from collections.abc import Iterable

from sessions_app.domain.darkness import Darkness, compute_darkness
from sessions_app.domain.state import Timer
from sessions_app.selectors.crawl_context import CrawlContext


def get_darkness(context: CrawlContext, timers: Iterable[Timer]) -> Darkness:
    """Return the darkness of the party of `context`, counting only the lights among `timers`."""
    bearers = (timer.bearer for timer in timers if timer.is_light and timer.is_running)
    is_daytime = context.is_daytime()
    return compute_darkness(context.party, context.area_lighting, bearers, is_daytime=is_daytime)
