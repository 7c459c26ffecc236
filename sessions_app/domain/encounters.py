"""Resolves a check that hits: paranormal activity, the encounter and its location."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass
from random import Random

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import Roll, parse_dice
from encounters_app.domain.paranormal_odds import get_encounter_chance
from encounters_app.domain.table_rolls import TableResult, resolve_row, roll_table
from encounters_app.domain.tables import Row, RowFilter, Table
from sessions_app.domain.context import PartyMember, build_row_filter, get_check_paranormal_table
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.presets import REACTIONS
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import Check, Encounter, ParanormalResult

EMPTY_RESULT = TableResult("")
_D6 = parse_dice("d6")
_SURPRISE_PURPOSES = {"Party": DicePurpose.PARTY_SURPRISE, "Foes": DicePurpose.FOE_SURPRISE}


@dataclass(frozen=True)
class RowChoice:
    """Selects a table's row by a total from physical dice, by its index, or else at random."""

    manual_total: int | None = None
    row_index: int | None = None

    @property
    def label(self) -> str:
        if self.row_index is not None:
            return "Pick a row"
        return "Reroll" if self.manual_total is None else f"Typed roll {self.manual_total}"


RANDOM_ROW = RowChoice()


def resolve_hit(builder: MoveBuilder, check: Check) -> Check:
    """Return `check` with the paranormal activity or the encounter that its hit causes."""
    if check.is_paranormal:
        return roll_paranormal_result(builder, check)
    return roll_encounter(builder, check)


def roll_paranormal_result(
    builder: MoveBuilder, check: Check, choice: RowChoice = RANDOM_ROW, reroll_count: int = 0
) -> Check:
    """Return `check` with the paranormal activity that `choice` selects, and any encounter.

    `reroll_count` is part of the dice key.
    """
    check = replace(check, paranormal=None, encounter=None)
    rng = create_check_rng(builder, check, DicePurpose.PARANORMAL_TABLE, reroll_count)
    table = get_check_paranormal_table(check, builder.state, builder.context)
    result, rows = _resolve_choice(builder, table, _build_check_filter(builder, check), rng, choice)
    chance = get_encounter_chance(rows, builder.state.dials.haunt_chance)
    encounter_roll = None
    if 0 < chance < 6:
        rng = create_check_rng(builder, check, DicePurpose.ENCOUNTER_CHANCE, reroll_count)
        encounter_roll = _D6.roll(rng, f"{chance} in 6")
    sequel = "; ".join(row.sequel for row in rows if row.sequel)
    is_quiet = bool(rows) and all(row.is_quiet for row in rows)
    paranormal = ParanormalResult(result, chance, encounter_roll, sequel, is_quiet, reroll_count)
    check = replace(check, paranormal=paranormal)
    has_encounter = encounter_roll.total > 6 - chance if encounter_roll else chance == 6
    return roll_encounter(builder, check) if has_encounter else check


def roll_encounter(builder: MoveBuilder, check: Check) -> Check:
    """Return `check` with a new encounter in the area of a random character."""
    encounter = Encounter(EMPTY_RESULT, extra_rolls=_roll_extra_dice(builder, check))
    if party := builder.context.party:
        target = create_check_rng(builder, check, DicePurpose.ENCOUNTER_TARGET).choice(party)
        encounter = locate_encounter(encounter, party, target)
    return roll_encounter_result(builder, check, encounter)


def locate_encounter(
    encounter: Encounter, party: Sequence[PartyMember], target: PartyMember
) -> Encounter:
    """Return `encounter` in the area of `target`, naming those there if `party` is split."""
    names = tuple(member.name for member in party if member.area_id == target.area_id)
    return replace(
        encounter,
        area_id=target.area_id,
        area_name=target.area_name,
        character_names=names if len(names) < len(party) else (),
    )


def roll_encounter_result(
    builder: MoveBuilder, check: Check, encounter: Encounter, choice: RowChoice = RANDOM_ROW
) -> Check:
    """Return `check` with `encounter`, whose result `choice` selects from the area's table.

    For `RANDOM_ROW`, the sequel of the check's paranormal activity takes precedence.
    """
    check = replace(check, encounter=None)
    context = builder.context
    rng = create_check_rng(builder, check, DicePurpose.ENCOUNTER_TABLE, encounter.reroll_count)
    row_filter = _build_check_filter(builder, check)
    sequel = check.paranormal.sequel if check.paranormal and choice == RANDOM_ROW else ""
    if sequel and (source := get_check_paranormal_table(check, builder.state, context)):
        row = context.bestiary.match_row(Row(0, 0, sequel))
        result = resolve_row(
            source, row, row_filter, rng, context.find_linked_table, should_thin=True
        )
    else:
        table = get_encounter_table(builder, encounter)
        result, _ = _resolve_choice(builder, table, row_filter, rng, choice)
    return replace(check, encounter=replace(encounter, result=result))


def get_encounter_table(builder: MoveBuilder, encounter: Encounter) -> Table | None:
    """Return the table that applies now in the area of `encounter`, if there is one."""
    state, context = builder.state, builder.context
    is_daytime = context.is_daytime(state.completed_stretch_count)
    return context.get_area_table(encounter.area_id, state.used_row_ids, is_daytime=is_daytime)


def resolve_text(builder: MoveBuilder, text: str) -> TableResult:
    """Return `text` resolved as a row: its counts rolled, links followed and XP summed."""
    context = builder.context
    source = Table("", _D6, (), owner_id=context.gm_id)
    row_filter = build_row_filter(builder.state, context, builder.state.all_used_row_ids)
    rng = builder.create_next_rng(DicePurpose.ENTERED_TEXT)
    row = context.bestiary.match_row(Row(0, 0, text))
    return resolve_row(source, row, row_filter, rng, context.find_linked_table)


def create_check_rng(
    builder: MoveBuilder, check: Check, purpose: DicePurpose, reroll_count: int = 0
) -> Random:
    """Return the generator for the `purpose` roll of `check` after `reroll_count` rerolls."""
    return builder.context.create_rng(
        builder.state.completed_stretch_count, purpose, check.ordinal, reroll_count
    )


def _build_check_filter(builder: MoveBuilder, check: Check) -> RowFilter:
    used_row_ids = frozenset((*builder.state.used_row_ids, *check.used_row_ids))
    return build_row_filter(builder.state, builder.context, used_row_ids)


def _resolve_choice(
    builder: MoveBuilder, table: Table | None, row_filter: RowFilter, rng: Random, choice: RowChoice
) -> tuple[TableResult, list[Row]]:
    if not table:
        if choice != RANDOM_ROW:
            raise InputError("There is no table here. Type what appears instead.")
        return EMPTY_RESULT, []
    find_table = builder.context.find_linked_table
    if choice.row_index is not None:
        if not 0 <= choice.row_index < len(table.rows):
            raise InputError(f"{table.name} no longer has that row. Pick again.")
        row = table.rows[choice.row_index]
        return resolve_row(table, row, row_filter, rng, find_table), [row]
    outcome = roll_table(table, row_filter, rng, find_table, manual_total=choice.manual_total)
    return outcome or (EMPTY_RESULT, [])


def _roll_extra_dice(builder: MoveBuilder, check: Check) -> tuple[Roll, ...]:
    dials, rolls = builder.state.dials, []
    if dials.reaction:
        roll = parse_dice("2d6").roll(create_check_rng(builder, check, DicePurpose.REACTION))
        reaction = next(label for maximum, label in REACTIONS.items() if roll.total <= maximum)
        rolls.append(replace(roll, label=f"Reaction: {reaction}"))
    if dials.distance:
        roll = parse_dice("2d6×10").roll(create_check_rng(builder, check, DicePurpose.DISTANCE))
        rolls.append(replace(roll, label=f"Distance: {roll.total} ft"))
    if dials.surprise:
        for side, purpose in _SURPRISE_PURPOSES.items():
            roll = _D6.roll(create_check_rng(builder, check, purpose))
            status = "surprised" if roll.total <= 2 else "alert"
            rolls.append(replace(roll, label=f"{side} {status}"))
    return tuple(rolls)
