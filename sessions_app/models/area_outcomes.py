from django.db import models

from sessions_app.models.courses import MoveRow
from sessions_app.models.dungeons import Area


class AreaOutcome(MoveRow):
    """Whether `area` is cleared from a move on, and the creatures of its text defeated so far."""

    area = models.ForeignKey(Area, models.CASCADE, related_name="+")
    completed_stretch_count = models.PositiveIntegerField()
    is_cleared = models.BooleanField()
    # Counts, keyed by `CreatureGroup.label`.
    defeated_json = models.JSONField(default=dict)

    class Meta(MoveRow.Meta):
        indexes = [
            *MoveRow.Meta.indexes,
            models.Index(fields=["crawl", "move_number"], name="area_outcome_by_move"),
        ]

    def __str__(self) -> str:
        return "cleared" if self.is_cleared else "not cleared"
