"""Stored encounter tables and rows, and their conversion to domain values."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import F, Q

from encounters_app.domain.dice import parse_table_die
from encounters_app.domain.difficulty import RATING_CHOICES, Rating
from encounters_app.domain.drafts import (
    MAX_DIE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_ROW_LENGTH,
    TableDraft,
    get_name_key,
)
from encounters_app.domain.tables import Row, Table
from encounters_app.models.validators import validate_table_die


class EncounterTable(models.Model):
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="tables",
        help_text="Leave empty for the shared library.",
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # The normalized `name`, for uniqueness and link resolution.
    key = models.TextField(editable=False)
    die = models.CharField(max_length=MAX_DIE_LENGTH, default="d6", validators=[validate_table_die])
    is_archived = models.BooleanField(
        "archived",
        default=False,
        help_text="Left out of lists and choices. It still works where it is used.",
    )
    # Part of the cache key of `to_table`, so every write to the rows must update it.
    edited_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["key"]
        constraints = [
            models.UniqueConstraint(fields=["owner", "key"], name="one_name_per_gm"),
            models.UniqueConstraint(
                fields=["key"], condition=Q(owner=None), name="one_name_in_library"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = get_name_key(self.name)
        super().save(*args, **kwargs)

    @property
    def version(self) -> str:
        """The token that forms submit for optimistic locking."""
        return self.edited_at.isoformat()

    def to_draft(self) -> TableDraft:
        """Return the name, die and rows as a `TableDraft`."""
        return TableDraft(self.name, self.die, self.to_table().rows)

    def to_table(self) -> Table:
        """Return the domain `Table`, which is cached until `edited_at` changes."""
        return _build_table(self.pk, self.owner_id, self.name, self.die, self.edited_at)


class TableRow(models.Model):
    table = models.ForeignKey(EncounterTable, models.CASCADE, related_name="rows")
    low = models.IntegerField("from")
    high = models.IntegerField("to")
    text = models.CharField(max_length=MAX_ROW_LENGTH)
    difficulty = models.PositiveSmallIntegerField(choices=RATING_CHOICES, null=True, blank=True)
    is_once_only = models.BooleanField("once only", default=False)
    chance = models.PositiveSmallIntegerField(
        "chance in 6",
        null=True,
        blank=True,
        validators=[MaxValueValidator(6)],
        help_text="For paranormal activity: that an encounter follows. Empty uses the dungeon's.",
    )
    sequel = models.CharField(
        max_length=MAX_ROW_LENGTH,
        blank=True,
        help_text="For paranormal activity: what follows. Empty rolls on the encounter table.",
    )

    class Meta:
        ordering = ["low", "high", "id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(low__lte=F("high")),
                name="range_runs_upward",
                violation_error_message="A range runs from the lower number to the higher.",
            )
        ]

    def __str__(self) -> str:
        return self.text

    def to_row(self) -> Row:
        """Return the domain `Row`, whose `id` is 0 if this instance is unsaved."""
        rating = Rating(self.difficulty) if self.difficulty else None
        return Row(
            self.low,
            self.high,
            self.text,
            rating,
            self.is_once_only,
            self.chance,
            self.sequel,
            id=self.pk or 0,
        )


@lru_cache(maxsize=128)
def _build_table(pk: int, owner_id: int | None, name: str, die: str, edited_at: datetime) -> Table:
    rows = tuple(row.to_row() for row in TableRow.objects.filter(table_id=pk))
    return Table(name, parse_table_die(die), rows, pk, owner_id)
