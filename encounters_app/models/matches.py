"""What is stored about the creatures in a table's rows."""

from django.db import models

from encounters_app.domain.drafts import MAX_NAME_LENGTH, MAX_ROW_LENGTH
from encounters_app.models.tables import EncounterTable, TableRow


class TableMentions(models.Model):
    """The mentions in `table`, so that no move parses its rows. Derived from the rows' texts."""

    table = models.OneToOneField(EncounterTable, models.CASCADE, related_name="mentions")
    # The value of `table.edited_at` when the mentions were found.
    table_edited_at = models.DateTimeField()
    # See `encode_mentions`. It is keyed by text, so an outdated value is incomplete, never wrong.
    mentions_json = models.TextField()

    def __str__(self) -> str:
        return f"Mentions in table {self.table_id}"


class MatchCorrection(models.Model):
    """The GM's decision that `written_name` in `row` is `creature_name`, or no creature if empty.

    An empty `written_name` adds a creature that the row's text does not name.
    """

    row = models.ForeignKey(TableRow, models.CASCADE, related_name="corrections")
    written_name = models.CharField(max_length=MAX_ROW_LENGTH, blank=True)
    creature_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.written_name}: {self.creature_name}"
