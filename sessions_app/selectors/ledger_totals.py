"""The totals of whole crawls and of a campaign: each crawl's checkpoint plus its later entries."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import F

from encounters_app.domain.game_systems import GameSystem
from sessions_app.domain.log import LogKind
from sessions_app.domain.loot import Haul, Loot
from sessions_app.domain.stored_haul import StoredHaul
from sessions_app.models import Campaign, Crawl, LedgerCheckpoint, LogEntry
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter
from sessions_app.selectors.game_sessions import LOG_KEY_COLUMNS
from sessions_app.selectors.ledger import LOOT_COLUMN, decode_loot

_CRAWLS = CompiledQuery(
    lambda: Crawl.objects.filter(campaign=QueryParameter("campaign_id"), has_loot=True).order_by(
        "number"
    )
)
_CHECKPOINTS = CompiledQuery(
    lambda: LedgerCheckpoint.objects.filter(
        crawl__campaign=QueryParameter("campaign_id"),
        move_number__lte=F("crawl__head"),
        system_key=QueryParameter("system_key"),
    )
)
_ENTRIES_SINCE = CompiledQuery(
    lambda: (
        LogEntry.objects.filter(
            crawl=QueryParameter("crawl_id"),
            kind=LogKind.LOOT,
            loot_json__isnull=False,
            move_number__lte=QueryParameter("head"),
            completed_stretch_count__gte=QueryParameter("min_count"),
        )
        .order_by(*LOG_KEY_COLUMNS)
        .values_list("completed_stretch_count", "move_number", LOOT_COLUMN)
    )
)


class RecentEntry(NamedTuple):
    completed_stretch_count: int
    move_number: int
    loot: Loot


class CrawlLedger(NamedTuple):
    """The ledger of `crawl`: any `checkpoint` with its `stored_haul`, and the entries after it."""

    crawl: Crawl
    checkpoint: LedgerCheckpoint | None
    stored_haul: StoredHaul | None
    recent_entries: list[RecentEntry]

    @property
    def removed_item_keys(self) -> set[str]:
        """The keys of the items that this ledger may cancel in a checkpoint."""
        removals = self.stored_haul.removals if self.stored_haul else []
        entries = (*removals, *(entry.loot for entry in self.recent_entries))
        return {loot.item_key for loot in entries if loot.name and loot.sign < 0}

    def build_haul(self, system: GameSystem, *, item_keys: Collection[str] | None = None) -> Haul:
        """Return the haul in `system`. Of the checkpoint's items, it lists only any `item_keys`."""
        stored_haul = self.stored_haul
        haul = stored_haul.to_haul(system, item_keys=item_keys) if stored_haul else Haul(system)
        for entry in self.recent_entries:
            haul.add_loot(entry.loot)
        return haul


class LedgerTotals:
    """The totals of `campaign` and of each of its crawls. Their lists of items are incomplete."""

    def __init__(self, campaign: Campaign) -> None:
        self.ledgers = load_crawl_ledgers(campaign)
        self.campaign_haul = Haul(campaign.system)
        self._hauls_by_crawl_id: dict[int, Haul] = {}
        item_keys = {key for ledger in self.ledgers for key in ledger.removed_item_keys}
        for ledger in self.ledgers:
            haul = ledger.build_haul(campaign.system, item_keys=item_keys)
            self._hauls_by_crawl_id[ledger.crawl.pk] = haul
            self.campaign_haul.add_haul(haul)

    def get_crawl_haul(self, crawl_id: int) -> Haul:
        """Return the totals of `crawl_id`."""
        return self._hauls_by_crawl_id.get(crawl_id) or Haul(self.campaign_haul.system)


def load_crawl_ledgers(campaign: Campaign) -> list[CrawlLedger]:
    """Return the ledger of each crawl of `campaign` that has had loot, oldest first."""
    checkpoints = _CHECKPOINTS.fetch_objects(
        campaign_id=campaign.pk, system_key=campaign.system.key
    )
    checkpoints_by_crawl_id = {checkpoint.crawl_id: checkpoint for checkpoint in checkpoints}
    return [
        _load_ledger(crawl, checkpoints_by_crawl_id.get(crawl.pk))
        for crawl in _CRAWLS.fetch_objects(campaign_id=campaign.pk)
    ]


def _load_ledger(crawl: Crawl, checkpoint: LedgerCheckpoint | None) -> CrawlLedger:
    rows = _ENTRIES_SINCE.fetch_rows(
        crawl_id=crawl.pk, head=crawl.head, min_count=checkpoint.end_count if checkpoint else 0
    )
    entries = [RecentEntry(count, number, decode_loot(text)) for count, number, text in rows]
    return CrawlLedger(crawl, checkpoint, checkpoint.stored_haul if checkpoint else None, entries)
