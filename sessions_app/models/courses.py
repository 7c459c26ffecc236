"""Courses that a later move replaced, and the base classes of the rows that belong to a course.

The rows of a replaced course stay in their tables, *detached*: `crawl` is null and
`replaced_course` is set. Queries by crawl and unique constraints therefore ignore them, while
their ids and foreign keys remain valid.
"""

from copy import copy
from datetime import timedelta
from typing import NamedTuple, Self

from django.db import models
from django.db.models import Q, QuerySet

RETENTION_PERIOD = timedelta(days=30)


class Fork(NamedTuple):
    """The last move that two courses of a crawl share, and the clock's value after it."""

    crawl_id: int
    move_number: int
    completed_stretch_count: int


class ReplacedCourse(models.Model):
    """The moves after `fork_move_number`, up to `last_move_number`, that were replaced.

    A course without `replaced_at` is *pending*: its moves are undone but still attached, and it
    holds only the typed values that were overwritten since the undo. A crawl has at most one.
    """

    crawl = models.ForeignKey("Crawl", models.CASCADE, related_name="replaced_courses")
    replaced_at = models.DateTimeField(null=True)
    # The crawl's revision when the course was replaced, which identifies it within the crawl.
    revision = models.PositiveBigIntegerField(default=0)
    # The `revision` of the replaced course that holds the fork's move; null if that is attached.
    parent_revision = models.PositiveBigIntegerField(null=True)
    fork_move_number = models.PositiveIntegerField(default=0)
    last_move_number = models.PositiveIntegerField(default=0)
    # The move that Restore makes current, and its label and clock value.
    head = models.PositiveIntegerField(default=0)
    label = models.TextField(blank=True)
    completed_stretch_count = models.PositiveIntegerField(default=0)
    # For each shared log entry that the course replaced: its move number, its subject, and its
    # `replaced_by_move_number`.
    replacements_json = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["crawl", "replaced_at", "revision"], name="course_by_time")]

    def __str__(self) -> str:
        return self.label

    @property
    def move_count(self) -> int:
        return self.last_move_number - self.fork_move_number


class CourseRow(models.Model):
    """A row of the present course of `crawl`, or else of `replaced_course`."""

    crawl = models.ForeignKey("Crawl", models.CASCADE, null=True, related_name="+", db_index=False)
    replaced_course = models.ForeignKey(
        ReplacedCourse, models.CASCADE, null=True, related_name="+", db_index=False
    )

    class Meta:
        abstract = True
        # Partial, so that it costs a move nothing.
        indexes = [
            models.Index(
                fields=["replaced_course"],
                condition=Q(replaced_course__isnull=False),
                name="%(class)s_course",
            )
        ]

    def build_copy(
        self, *, crawl_id: int | None = None, replaced_course_id: int | None = None
    ) -> Self:
        """Return an unsaved copy that belongs to `crawl_id`, or else to `replaced_course_id`."""
        row = copy(self)
        row.pk, row.crawl_id, row.replaced_course_id = None, crawl_id, replaced_course_id
        return row


class MoveRow(CourseRow):
    """A row that the move `move_number` wrote. Every subclass is replaced and restored with it."""

    move_number = models.PositiveIntegerField()

    class Meta(CourseRow.Meta):
        abstract = True

    @classmethod
    def select_after(cls, fork: Fork) -> QuerySet[Self]:
        """Return the attached rows of the moves after `fork`. The query must use an index."""
        return cls._default_manager.filter(crawl=fork.crawl_id, move_number__gt=fork.move_number)
