"""Tables with their creatures, as one bestiary resolves them."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.mentions.storage import MentionsByText, decode_mentions
from encounters_app.domain.tables import Table
from encounters_app.models import MatchCorrection, TableMentions


def load_mentions(table_id: int) -> MentionsByText:
    """Return the stored mentions of the table `table_id`."""
    stored = TableMentions.objects.filter(table=table_id).values_list("mentions_json", flat=True)
    return decode_mentions(stored.first())


@lru_cache(maxsize=128)
def match_table(table: Table, bestiary: Bestiary) -> Table:
    """Return the stored `table` with the matches of `bestiary` and the GM's corrections."""
    if not bestiary.is_enabled:
        return table
    mentions, corrections = load_mentions(table.id), defaultdict(list)
    for item in MatchCorrection.objects.filter(row__table=table.id):
        corrections[item.row_id].append((item.written_name, item.creature_name))
    rows = (
        replace(row, corrections=tuple(corrections[row.id])) if row.id in corrections else row
        for row in table.rows
    )
    return replace(
        table, rows=tuple(bestiary.match_row(row, mentions.get(row.text)) for row in rows)
    )
