"""Each character's activity and area over the course of a crawl."""

from typing import Self

from django.db import models
from django.db.models import QuerySet

from sessions_app.models.campaigns import MAX_NAME_LENGTH, Character
from sessions_app.models.courses import CourseRow, Fork
from sessions_app.models.dungeons import Area


class Assignment(CourseRow):
    """Applies to `character` from `stretch_number` until a row with a higher one replaces it."""

    character = models.ForeignKey(Character, models.CASCADE)
    stretch_number = models.PositiveIntegerField()

    class Meta(CourseRow.Meta):
        abstract = True
        constraints = [
            models.UniqueConstraint(
                fields=["crawl", "character", "stretch_number"], name="unique_%(class)s"
            )
        ]

    @classmethod
    def select_crawl(cls, crawl_id: int) -> QuerySet[Self]:
        """Return the attached rows of `crawl_id`. A filter on `stretch_number` uses an index."""
        # Implied, but it lets the database seek in the index of the unique constraint.
        characters = Character.objects.filter(campaign__crawls=crawl_id)
        return cls._default_manager.filter(crawl=crawl_id, character__in=characters)

    @classmethod
    def select_after(cls, fork: Fork) -> QuerySet[Self]:
        """Return the attached rows of the stretches after `fork`."""
        rows = cls.select_crawl(fork.crawl_id)
        return rows.filter(stretch_number__gt=fork.completed_stretch_count)


class ActivityAssignment(Assignment):
    activity = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    # Copied from the `Activity`. If false, the row applies to `stretch_number` only.
    is_carried_over = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.activity


class AreaAssignment(Assignment):
    area = models.ForeignKey(Area, models.SET_NULL, null=True, related_name="+")
    # A `Discovery`, or null if nothing was new. Stored here, visits follow undo and Restore.
    discovery_json = models.JSONField(null=True, blank=True)

    class Meta(Assignment.Meta):
        indexes = [
            *Assignment.Meta.indexes,
            models.Index(
                fields=["crawl", "stretch_number"],
                condition=models.Q(discovery_json__isnull=False),
                name="discovery_by_stretch",
            ),
        ]

    def __str__(self) -> str:
        return str(self.area)
