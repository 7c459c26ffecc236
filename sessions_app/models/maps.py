"""What joins a dungeon's areas, and the images that they are drawn on."""

import msgspec
from django.db import models

from sessions_app.domain.geometry import ConnectionKind, Doorway
from sessions_app.models.dungeons import Area, Dungeon, Level

MAX_CONNECTIONS = 10_000


class Connection(models.Model):
    """A two-way passage between two areas, or a way out of the dungeon if `target` is null."""

    dungeon = models.ForeignKey(Dungeon, models.CASCADE, related_name="connections")
    source = models.ForeignKey(Area, models.CASCADE, related_name="+")
    target = models.ForeignKey(Area, models.CASCADE, null=True, blank=True, related_name="+")
    kind = models.CharField(
        max_length=10, choices=[(kind.value, kind.value) for kind in ConnectionKind]
    )
    doorway_json = models.JSONField(null=True, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.kind

    @property
    def doorway(self) -> Doorway | None:
        return msgspec.convert(self.doorway_json, Doorway) if self.doorway_json else None


class MapImage(models.Model):
    """The image of a level, or of the areas without one. Their shapes are in its pixels.

    It is stored in the database so that backups, exports and several hosts need nothing else.
    """

    dungeon = models.ForeignKey(Dungeon, models.CASCADE, related_name="map_images")
    level = models.ForeignKey(Level, models.CASCADE, null=True, related_name="map_images")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    # Changes with either content, so it keys caches and URLs.
    digest = models.CharField(max_length=64)
    content = models.BinaryField()
    # Of the same size as `content`. If empty, the players' map is cut from `content`.
    player_content = models.BinaryField(default=b"")
    # How often the players' source was replaced. Unlike `digest`, it tells nothing of its pixels.
    replacement_count = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.width} × {self.height}"
