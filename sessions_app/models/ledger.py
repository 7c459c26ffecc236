"""The stored totals of a ledger's older entries."""

import msgspec
from django.db import models

from sessions_app.domain.stored_haul import StoredHaul


class LedgerCheckpoint(models.Model):
    """The haul of the entries of `crawl` whose `completed_stretch_count` is below `end_count`.

    It is derived data: without it, the totals are the same and only slower. `end_count` was the
    clock's value, so a later move logs nothing below it unless it replaces a course. That, and
    saving or deleting an entry, call `discard_if_covering`.
    """

    crawl = models.OneToOneField("Crawl", models.CASCADE, related_name="+")
    end_count = models.PositiveIntegerField()
    # It applies while the crawl's head is at least `move_number`, in the game system `system_key`.
    move_number = models.PositiveIntegerField()
    system_key = models.CharField(max_length=20)
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Ledger before stretch count {self.end_count}"

    @classmethod
    def discard_if_covering(cls, crawl_id: int | None, completed_stretch_count: int) -> None:
        """Delete the checkpoint of `crawl_id` if it covers `completed_stretch_count`."""
        cls.objects.filter(crawl=crawl_id, end_count__gt=completed_stretch_count).delete()

    @property
    def stored_haul(self) -> StoredHaul:
        return msgspec.json.decode(self.content, type=StoredHaul)
