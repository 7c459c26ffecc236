from django.db import models

from sessions_app.models.courses import MoveRow


class StatBlockCopy(MoveRow):
    """A creature as it was when it joined a fight. `key` is a digest of `stat_block_json`."""

    key = models.CharField(max_length=16)
    stat_block_json = models.JSONField()

    class Meta(MoveRow.Meta):
        indexes = [
            *MoveRow.Meta.indexes,
            models.Index(fields=["crawl", "move_number"], name="stat_block_by_move"),
            models.Index(fields=["crawl", "key"], name="stat_block_by_key"),
        ]

    def __str__(self) -> str:
        return self.key
