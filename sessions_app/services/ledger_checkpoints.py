"""Advancing the checkpoints of a campaign's ledger, so that its totals read few entries."""

from contextlib import suppress

import msgspec
from django.db import OperationalError

from encounters_app.domain.game_systems import GameSystem
from sessions_app.domain.stored_haul import StoredHaul
from sessions_app.models import Campaign, LedgerCheckpoint
from sessions_app.selectors.ledger_totals import CrawlLedger, LedgerTotals, load_crawl_ledgers
from sessions_app.selectors.moves import get_move
from sessions_app.services.locking import lock_campaign

# Reading this many entries takes under a millisecond.
MAX_RECENT_ENTRIES = 100


def load_ledger_totals(campaign: Campaign) -> LedgerTotals:
    """Return the totals of `campaign`, and advance its checkpoints if that read many entries."""
    totals = LedgerTotals(campaign)
    if sum(map(_count_earlier_entries, totals.ledgers)) > MAX_RECENT_ENTRIES:
        # The totals must stay readable while the disk is full or another writer holds the lock.
        with suppress(OperationalError):
            save_checkpoints(campaign.pk)
    return totals


def save_checkpoints(campaign_id: int) -> None:
    """Advance the checkpoint of each crawl of `campaign_id` to the crawl's clock."""
    with lock_campaign(campaign_id, can_change_layout=False):
        campaign = Campaign.objects.get(pk=campaign_id)
        for ledger in load_crawl_ledgers(campaign):
            _save_checkpoint(ledger, campaign.system)


def _count_earlier_entries(ledger: CrawlLedger) -> int:
    """Omits the latest stretch with loot, which may be in progress and so cannot be covered."""
    counts = [entry.completed_stretch_count for entry in ledger.recent_entries]
    return counts.index(counts[-1]) if counts else 0


def _save_checkpoint(ledger: CrawlLedger, system: GameSystem) -> None:
    crawl = ledger.crawl
    end_count = get_move(crawl, crawl.head).state.completed_stretch_count
    entries = [item for item in ledger.recent_entries if item.completed_stretch_count < end_count]
    if not entries:
        return
    haul = ledger._replace(recent_entries=entries).build_haul(system)
    old_move_number = ledger.checkpoint.move_number if ledger.checkpoint else 0
    values = {
        "end_count": end_count,
        "move_number": max(old_move_number, *(entry.move_number for entry in entries)),
        "system_key": system.key,
        "content": msgspec.json.encode(StoredHaul.from_haul(haul)),
    }
    LedgerCheckpoint.objects.update_or_create(values, crawl=crawl)
