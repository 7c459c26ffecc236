"""Stored creatures: a GM's own, and the shared library's."""

from typing import Any

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q

from encounters_app.domain import creatures
from encounters_app.domain.creature_names import get_creature_key
from encounters_app.domain.drafts import MAX_NAME_LENGTH

MAX_CREATURES = 5_000


class Creature(models.Model):
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="creatures",
        help_text="Leave empty for the shared library.",
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # The normalized `name`, for uniqueness and matching.
    key = models.TextField(editable=False)
    # The domain `Creature`. `name` takes precedence over the name in it.
    stat_block_json = models.JSONField(default=dict, editable=False)
    # Part of the cache key of a bestiary.
    edited_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["key"]
        constraints = [
            models.UniqueConstraint(fields=["owner", "key"], name="one_creature_name_per_gm"),
            models.UniqueConstraint(
                fields=["key"], condition=Q(owner=None), name="one_creature_name_in_library"
            ),
        ]
        indexes = [models.Index(fields=["owner", "edited_at"], name="creature_version")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = get_creature_key(self.name)
        super().save(*args, **kwargs)

    @property
    def version(self) -> str:
        """The token that forms submit for optimistic locking."""
        return self.edited_at.isoformat()

    @property
    def stat_block(self) -> creatures.Creature:
        return msgspec.convert({**self.stat_block_json, "name": self.name}, creatures.Creature)

    @stat_block.setter
    def stat_block(self, creature: creatures.Creature) -> None:
        self.stat_block_json = msgspec.to_builtins(creature)
        self.name = creature.name
