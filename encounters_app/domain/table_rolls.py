"""Rolls on a table: the row, its nested tables and the number appearing."""

import re
from collections.abc import Callable, Sequence
from copy import replace
from dataclasses import dataclass, field
from random import Random

import msgspec

from encounters_app.common.structs import StoredStruct
from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.creatures import CreatureGroup
from encounters_app.domain.dice import DiceError, Roll
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.rolled_counts import (
    RolledCount,
    format_segments,
    list_groups,
    sum_xp,
    thin_counts,
)
from encounters_app.domain.row_parser import CreatureCount, Link, RowPart
from encounters_app.domain.tables import FilteredTable, Row, RowFilter, Table, filter_rows

MAX_DEPTH = 10
MAX_TABLE_ROLLS = 100
# A result is stored with every move until its check is archived, so its size is limited.
MAX_RESULT_LENGTH = 20_000
MAX_DICE_ROLLED = 1_000
MAX_GROUPS = 30
_MAX_REJECTED_ROLLS = 200
_MAX_GROUP_NAME_LENGTH = 40

type TableFinder = Callable[[Table, Link], Table | None]


class TableResult(StoredStruct, frozen=True):
    """The result of a table roll, as a copy that later edits of the table do not change."""

    text: str
    rolls: tuple[Roll, ...] = ()
    rating: Rating | None = None
    xp: int = 0
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    used_row_ids: tuple[int, ...] = msgspec.field(default=(), name="met")
    # The result as rolled, if its groups were then reduced to fit the Difficulty dial.
    unthinned: TableResult | None = None
    groups: tuple[CreatureGroup, ...] = ()

    @property
    def fight_groups(self) -> tuple[CreatureGroup, ...]:
        """`groups`, or else one unknown creature named after the first clause of `text`."""
        clause = re.split(r"[,;:(]|\.\s", self.text, maxsplit=1)[0].strip()
        if self.groups or not clause:
            return self.groups
        return (CreatureGroup(clause[:_MAX_GROUP_NAME_LENGTH].strip()),)


def roll_table(
    table: Table,
    row_filter: RowFilter,
    rng: Random,
    find_table: TableFinder,
    *,
    manual_total: int | None = None,
) -> tuple[TableResult, list[Row]] | None:
    """Roll on `table`, and resolve the counts and links of the selected rows.

    Args:
        table: The table to roll on.
        row_filter: Excludes rows of `table` and of nested tables, and sets the thinning budget.
        rng: The generator for every roll.
        find_table: Returns the table that a link in a given table refers to.
        manual_total: A total from physical dice. Its rows are neither filtered nor thinned.

    Returns:
        The result and the selected rows of `table`, or None if no row is available.

    Raises:
        DiceError: `manual_total` selects no row.
    """
    filtered = filter_rows(table, row_filter)
    if manual_total is not None:
        roll = table.die.create_manual_roll(manual_total, table.name)
        rows = [row for row in table.rows if row.low <= manual_total <= row.high]
        if not rows:
            raise DiceError(f"{table.name} has no row for {manual_total}.", "total")
    elif filtered.rows:
        roll = _roll_available_total(filtered, rng)
        rows = filtered.find_rows(roll.total)
    else:
        return None
    builder = _ResultBuilder(row_filter, rng, find_table, rolls=[roll], table_roll_count=1)
    builder.add_rows(table, rows, depth=1)
    # The note of an unrated table would contradict the notes of rated nested tables.
    if manual_total is None and (filtered.is_rated or not builder.notes):
        builder.notes.insert(0, f"{row_filter.difficulty.label}: {filtered.note}.")
    return builder.build_result(should_thin=manual_total is None), rows


def resolve_row(
    table: Table,
    row: Row,
    row_filter: RowFilter,
    rng: Random,
    find_table: TableFinder,
    *,
    should_thin: bool = False,
) -> TableResult:
    """Return the result of a given `row`, thinned if `should_thin`. See `roll_table`."""
    builder = _ResultBuilder(row_filter, rng, find_table)
    builder.add_rows(table, [row], depth=1)
    return builder.build_result(should_thin=should_thin)


def roll_groups(text: str, bestiary: Bestiary, rng: Random) -> tuple[CreatureGroup, ...]:
    """Return the creatures in `text` that `bestiary` or a stat line defines, counted with `rng`."""
    groups = (match.roll_group(rng) for match in bestiary.match_text(text))
    return tuple(group for group in groups if group.count > 0)


def _roll_available_total(filtered: FilteredTable, rng: Random) -> Roll:
    """Use rejection sampling, then a weighted choice, which has the same distribution."""
    table, outcome_counts = filtered.table, filtered.outcome_counts
    for _ in range(_MAX_REJECTED_ROLLS):
        if (roll := table.die.roll(rng, table.name)).total in outcome_counts:
            return roll
    [total] = rng.choices(list(outcome_counts), list(outcome_counts.values()))
    is_one_plain_die = str(table.die) == f"d{table.die.maximum}" != "d66"
    return Roll(table.name, str(table.die), total, (total,) if is_one_plain_die else ())


@dataclass
class _ResultBuilder:
    row_filter: RowFilter
    rng: Random
    find_table: TableFinder
    rolls: list[Roll] = field(default_factory=list)
    table_roll_count: int = 0
    dice_count: int = 0
    text_length: int = 0
    rows: list[Row] = field(default_factory=list)
    segments: list[str | RolledCount] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def counts(self) -> list[RolledCount]:
        return [segment for segment in self.segments if isinstance(segment, RolledCount)]

    def add_rows(self, table: Table, rows: Sequence[Row], depth: int) -> None:
        for index, row in enumerate(rows):
            if self._warn_if_full():
                return
            self.text_length += len(row.text) + len("; ")
            self.rows.append(row)
            if row.is_once_only:
                used_row_ids = self.row_filter.used_row_ids | {row.id}
                self.row_filter = replace(self.row_filter, used_row_ids=used_row_ids)
            self.segments.append("; " if index else "")
            for part in row.parts:
                self._add_part(table, row, part, depth)

    def build_result(self, *, should_thin: bool) -> TableResult:
        unthinned = self._snapshot_result()
        budget, difficulty = self.row_filter.budget, self.row_filter.difficulty
        if not (should_thin and thin_counts(self.counts, budget, difficulty)):
            return unthinned
        thinned = self._snapshot_result()
        note = f"Thinned from {unthinned.xp:,} XP."
        return replace(thinned, notes=(*thinned.notes, note), unthinned=unthinned)

    def _warn_if_full(self) -> bool:
        is_full = self.text_length >= MAX_RESULT_LENGTH
        if is_full:
            self.warnings.append(f"Stopped after {MAX_RESULT_LENGTH:,} characters.")
        return is_full

    def _add_part(self, table: Table, row: Row, part: RowPart, depth: int) -> None:
        if isinstance(part, str):
            self.segments.append(part)
        elif isinstance(part, CreatureCount):
            self._add_count(part, row)
        elif linked_table := self.find_table(table, part):
            self._add_link(part, linked_table, depth)
        else:
            self.segments.append(part.display_text)

    def _add_count(self, count: CreatureCount, row: Row) -> None:
        size = count.fixed_count
        if count.dice:
            if self.dice_count >= MAX_DICE_ROLLED:
                self.warnings.append(f"Stopped rolling after {MAX_DICE_ROLLED:,} dice.")
                self.segments.append(count.source_text)
                return
            self.dice_count += sum(term.count for term in count.dice.terms)
            self.rolls.append(roll := count.dice.roll(self.rng, "Number"))
            size = max(roll.total, 0)
        self.segments.append(RolledCount(count, size, has_row_rating=bool(row.rating)))

    def _add_link(self, link: Link, linked_table: Table, depth: int) -> None:
        repeat_count = self._pop_repeat_count() if link.is_standalone else 1
        self.segments.append("" if repeat_count else f"no {link.display_text}")
        for index in range(repeat_count):
            self.segments.append(", " if index else "")
            if not self._add_nested_roll(linked_table, depth + 1):
                self.segments.append(link.display_text)
                break

    def _pop_repeat_count(self) -> int:
        """Consume the count in “1d4 [[Undead]]”, which is the number of rolls on that table."""
        match self.segments[-2:]:
            case [RolledCount(CreatureCount(xp=0, dice=dice), size), " "] if dice or size > 1:
                del self.segments[-2:]
                return size
        return 1

    def _add_nested_roll(self, table: Table, depth: int) -> bool:
        """Roll on `table` and return True, or add a warning and return False."""
        if self._warn_if_full():
            return False
        if depth > MAX_DEPTH:
            self.warnings.append(f"Nesting stopped at {MAX_DEPTH} tables deep.")
        elif self.table_roll_count >= MAX_TABLE_ROLLS:
            self.warnings.append(f"Nesting stopped after {MAX_TABLE_ROLLS} rolls.")
        elif not (filtered := filter_rows(table, self.row_filter)).rows:
            self.warnings.append(f"{table.name} has no row that can come up.")
        else:
            self.table_roll_count += 1
            if filtered.is_rated:
                difficulty = self.row_filter.difficulty
                self.notes.append(f"{difficulty.label}, in {table.name}: {filtered.note}.")
            self.rolls.append(roll := _roll_available_total(filtered, self.rng))
            self.add_rows(table, filtered.find_rows(roll.total), depth)
            return True
        return False

    def _snapshot_result(self) -> TableResult:
        budget, difficulty = self.row_filter.budget, self.row_filter.difficulty
        xp = sum_xp(self.counts)
        ratings = [row.rating for row in self.rows if row.rating]
        warnings = list(dict.fromkeys(self.warnings))
        if budget and any(item.count.xp and not item.has_row_rating for item in self.counts):
            ratings.append(budget.rate_xp(xp))
            if xp > budget.high:
                warnings.append(f"Past the party's High budget of {budget.high:,} XP.")
        rating = max(ratings, default=None)
        if rating and rating > difficulty:
            warnings.insert(0, f"Tougher than the dial's {difficulty.label}.")
        return TableResult(
            text=format_segments(self.segments),
            rolls=tuple(self.rolls),
            rating=rating,
            xp=xp,
            notes=tuple(dict.fromkeys(self.notes)),
            warnings=tuple(warnings),
            used_row_ids=tuple(row.id for row in self.rows if row.is_once_only),
            groups=tuple(list_groups(self.counts)[:MAX_GROUPS]),
        )
