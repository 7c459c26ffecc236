from django.db import models
from django.utils import timezone

from sessions_app.models.dungeons import Dungeon


class DungeonImport(models.Model):
    """The latest import into `dungeon`, with what is needed to undo it."""

    dungeon = models.OneToOneField(Dungeon, models.CASCADE, related_name="+")
    imported_at = models.DateTimeField(default=timezone.now)
    summary = models.TextField()
    # An encoded `ImportChanges`.
    changes = models.BinaryField()

    def __str__(self) -> str:
        return self.summary
