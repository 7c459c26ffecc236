"""The creatures in a page of a table's rows."""

from collections.abc import Collection
from typing import NamedTuple

from encounters_app.domain.bestiary import Bestiary, BestiaryEntry
from encounters_app.domain.creature_names import get_creature_key
from encounters_app.domain.tables import Row
from encounters_app.selectors.matches import load_mentions


class MatchChip(NamedTuple):
    """One match or removal. `target` is the value for `CorrectionForm.target`."""

    label: str
    note: str
    target: str
    entry: BestiaryEntry | None = None
    is_corrected: bool = False


class TableMatches:
    """The matches of `rows`, which are from table `table_id` as `bestiary` resolves it."""

    def __init__(self, table_id: int, rows: Collection[Row], bestiary: Bestiary) -> None:
        self._bestiary, mentions = bestiary, load_mentions(table_id)
        self.chips_by_row = {row: chips for row in rows if (chips := self._build_chips(row))}
        self.target_choices = [
            (f"{row.id}:{name}", f"{row.range_text}: {f'“{name}”' if name else 'add a creature'}")
            for row in rows
            for name in dict.fromkeys([*(item.name for item in mentions.get(row.text, ())), ""])
        ]
        self.creature_names = sorted(entry.name for entry in bestiary.list_entries())

    def _build_chips(self, row: Row) -> list[MatchChip]:
        chips, corrections = [], dict(row.corrections)
        for match in row.matches:
            name, entry, note = match.mention.name, None, "stat line"
            if not match.has_stat_line:
                entry = self._bestiary.find_entry(get_creature_key(match.creature_name))
                note = "no stat block"
            if entry:
                note = f"CR {entry.challenge_rating}" if entry.challenge_rating else entry.source
            is_corrected = corrections.pop(name, None) is not None
            chips.append(MatchChip(match.label, note, f"{row.id}:{name}", entry, is_corrected))
        return chips + [
            MatchChip(name or creature_name, "removed", f"{row.id}:{name}", is_corrected=True)
            for name, creature_name in corrections.items()
        ]
