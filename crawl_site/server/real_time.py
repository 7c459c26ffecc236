"""The task that keeps real-time lights burning while a dashboard is open, and wakes streams."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import closing, suppress
from functools import partial
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django.http import Http404

from sessions_app.models import Crawl
from sessions_app.services.real_time import find_due_crawls, process_due_crawl
from sessions_app.streams import GM_AUDIENCE

logger = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 0.5


async def watch_real_time(
    topics_by_campaign: Mapping[int, Collection[str]],
    run_query: Callable[[Callable[[], Any]], Awaitable[Any]],
) -> None:
    """Process the due crawls of `topics_by_campaign` until cancelled. `run_query` runs reads."""
    while True:
        await asyncio.sleep(POLL_INTERVAL_SECONDS)
        if not (campaign_ids := set(topics_by_campaign)):
            continue
        gm_campaign_ids = {
            campaign_id
            for campaign_id, topics in topics_by_campaign.items()
            if any(topic.startswith(f"{GM_AUDIENCE}:") for topic in topics)
        }
        with suppress(DatabaseError):  # The broker's poll reports it.
            for crawl in await run_query(partial(find_due_crawls, campaign_ids, gm_campaign_ids)):
                # In another thread, so that waiting for the write lock delays no stream.
                await asyncio.to_thread(_process_crawl, crawl, crawl.campaign_id in gm_campaign_ids)


def _process_crawl(crawl: Crawl, has_dashboard: bool) -> None:
    try:
        with closing(connection), suppress(Http404, DatabaseError):
            process_due_crawl(crawl, has_dashboard=has_dashboard)
    except Exception:
        logger.exception("The real-time lights of crawl %s could not be updated.", crawl.pk)
