"""`Campaign.version`: the row lock that serializes writes, and the signal that updates streams."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.http import Http404

from sessions_app.models import Campaign, Crawl
from sessions_app.models.campaigns import generate_secret
from sessions_app.selectors.compiled_query import QueryParameter
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.moves import load_crawl
from sessions_app.services.compiled_writes import CompiledUpdate

# Sent with `campaign_id` after a transaction that incremented its version commits.
campaign_changed = Signal()

_NEXT_VERSION = F("version") + 1
_VERSION_UPDATE = CompiledUpdate(
    lambda: Campaign.objects.filter(pk=QueryParameter("campaign_id")), version=_NEXT_VERSION
)


@contextmanager
def lock_campaign(campaign_id: int, *, can_change_layout: bool = True) -> Iterator[None]:
    """Open a transaction that locks `campaign_id` and increments its version.

    Every write to a campaign runs inside this. Read the rows to change after entering it.
    With `can_change_layout`, the cached layouts of its dungeons become stale.

    Raises:
        Http404: An earlier write deleted the campaign.
    """
    with transaction.atomic():
        # On PostgreSQL, the row lock of this update blocks concurrent writers.
        if not _VERSION_UPDATE.update_rows(campaign_id=campaign_id):
            raise Http404
        if can_change_layout:
            Campaign.objects.filter(pk=campaign_id).update(layout_token=generate_secret())
        yield
        _notify_on_commit(campaign_id)


@contextmanager
def lock_crawl(crawl: Crawl, *, gm_id: int | None = None) -> Iterator[CrawlContext]:
    """Lock the campaign of `crawl`, reload `crawl`, and yield its context for the GM `gm_id`."""
    with lock_campaign(crawl.campaign_id, can_change_layout=False):
        yield CrawlContext(load_crawl(crawl.pk), gm_id=gm_id)


def notify_campaigns(campaigns: QuerySet[Campaign]) -> None:
    """Increment the versions of `campaigns`, and update their streams on commit."""
    campaign_ids = set(campaigns.values_list("pk", flat=True))
    campaigns.update(version=_NEXT_VERSION)
    for campaign_id in campaign_ids:
        _notify_on_commit(campaign_id)


def _notify_on_commit(campaign_id: int) -> None:
    transaction.on_commit(partial(campaign_changed.send, Campaign, campaign_id=campaign_id))
