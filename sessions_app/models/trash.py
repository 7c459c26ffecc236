"""Deleted objects, serialized, so that no query on live rows needs to exclude them."""

from datetime import datetime

from django.conf import settings
from django.db import models
from django.utils import timezone

from sessions_app.models.campaigns import MAX_NAME_LENGTH, Campaign
from sessions_app.models.courses import RETENTION_PERIOD


class TrashItem(models.Model):
    class Kind(models.TextChoices):
        CAMPAIGN = "campaign"
        DUNGEON = "dungeon"
        CRAWL = "crawl"
        TABLE = "table"

    kind = models.CharField(max_length=10, choices=Kind)
    object_id = models.PositiveBigIntegerField()
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    deleted_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Set for a campaign or a table, except a table of the library.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    # A dungeon or a crawl has `campaign`, or `container` while that is in the trash too.
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    container = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    # The kind and the id of each table or dungeon that the object needs.
    dependencies_json = models.JSONField(default=list)
    # Deleted for good, and stored only as a dependency of another item.
    is_discarded = models.BooleanField(default=False)
    # The highest id in `content`, by model label.
    last_ids_json = models.JSONField(default=dict)
    # The campaign's current crawl before and after the deletion.
    old_current_crawl_id = models.PositiveBigIntegerField(null=True)
    new_current_crawl_id = models.PositiveBigIntegerField(null=True)
    # A campaign's co-GMs. As a relation, it loses a user who is deleted.
    co_gms = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    # Set in a restored backup, whose players' link may have been replaced since.
    needs_new_link = models.BooleanField(default=False)
    # Last, so that SQLite reads the other columns without its pages.
    content = models.BinaryField()

    class Meta:
        ordering = ["-deleted_at", "-id"]
        indexes = [models.Index(fields=["kind", "object_id"], name="trash_by_object")]

    def __str__(self) -> str:
        return self.name

    @property
    def expires_at(self) -> datetime:
        return self.deleted_at + RETENTION_PERIOD
