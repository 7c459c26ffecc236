"""Rules that roll or revise a check, and keep the log and any fight consistent with it."""

from copy import replace

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import Roll, parse_table_die
from encounters_app.domain.table_rolls import TableResult
from sessions_app.domain import encounters
from sessions_app.domain.alert import get_check_rule
from sessions_app.domain.check_log import UNNAMED_ENCOUNTER_TEXT, build_check_log_records
from sessions_app.domain.combat import roster
from sessions_app.domain.encounters import RANDOM_ROW, RowChoice
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import (
    Check,
    Encounter,
    EncounterStatus,
    Fight,
    Foe,
    ParanormalResult,
)


def roll_check(builder: MoveBuilder, stretch: int, ordinal: int) -> Check:
    """Return check number `ordinal` of `stretch`, rolled and resolved but not recorded."""
    dials = builder.state.dials
    check = Check(stretch, ordinal, get_check_rule(builder.state), dials.is_paranormal)
    if not check.rule.die:
        return encounters.resolve_hit(builder, check)
    rng = encounters.create_check_rng(builder, check, DicePurpose.CHECK)
    return _resolve_roll(builder, check, parse_table_die(check.rule.die).roll(rng, check.label))


def record_check(builder: MoveBuilder, check: Check) -> None:
    """Make `check` the latest check, replacing the log records and foes of its earlier version."""
    if fight := builder.state.fight:
        if (encounter := check.encounter) and encounter.status is not EncounterStatus.AVOIDED:
            check = replace(check, encounter=replace(encounter, status=EncounterStatus.FOUGHT))
        builder.update_state(fight=_replace_check_foes(fight, check))
        if builder.state.combat:
            _replace_check_combatants(builder, check)
    state = builder.state
    old_records = build_check_log_records(state.check, state.completed_stretch_count)
    new_records = build_check_log_records(check, state.completed_stretch_count)
    builder.replaced_subjects += [old.subject for old in old_records if old not in new_records]
    builder.log_records += [new for new in new_records if new not in old_records]
    builder.label = builder.label or new_records[0].text
    builder.update_state(check=check)


def archive_check(builder: MoveBuilder) -> None:
    """Remove the latest check from the state, and keep its once-only rows as used."""
    if builder.state.check:
        builder.update_state(check=None, used_row_ids=tuple(sorted(builder.state.all_used_row_ids)))


def roll_extra_check(builder: MoveBuilder) -> None:
    """Roll and record an unscheduled check in the current stretch."""
    if builder.state.has_open_encounter:
        raise InputError("Settle this encounter before another check.")
    builder.label = "Extra check"
    archive_check(builder)
    ordinal = builder.increment_roll_count(DicePurpose.CHECK)
    record_check(builder, roll_check(builder, builder.state.current_stretch, ordinal))


def enter_check_total(builder: MoveBuilder, total: int) -> None:
    """Replace the latest check's roll with `total` from physical dice, and resolve it again."""
    check = builder.state.check
    if not check:
        raise InputError("There is no check to replace. Roll an extra check first.")
    if not check.rule.die:
        choose_paranormal_result(builder, RowChoice(manual_total=total))
        return
    roll = parse_table_die(check.rule.die).create_manual_roll(total, check.label)
    builder.label = f"Typed check {total}"
    record_check(builder, _resolve_roll(builder, check, roll))


def choose_encounter(builder: MoveBuilder, choice: RowChoice) -> None:
    """Replace the encounter's result with the row that `choice` selects, and reopen it."""
    check, encounter = _get_encounter(builder)
    builder.label = choice.label
    reroll_count = encounter.reroll_count + (choice == RANDOM_ROW)
    encounter = replace(encounter, status=EncounterStatus.OPEN, reroll_count=reroll_count)
    record_check(builder, encounters.roll_encounter_result(builder, check, encounter, choice))


def reroll_encounter(builder: MoveBuilder) -> None:
    """Replace the encounter's result with a new roll, and reopen it."""
    choose_encounter(builder, RANDOM_ROW)


def enter_encounter_text(builder: MoveBuilder, text: str) -> None:
    """Replace the encounter's result with `text`, resolved as a row, and reopen it."""
    check, encounter = _get_encounter(builder)
    result = encounters.resolve_text(builder, text)
    builder.label = "Type what appears"
    encounter = replace(encounter, status=EncounterStatus.OPEN, result=result)
    record_check(builder, replace(check, encounter=encounter))


def restore_encounter_group(builder: MoveBuilder) -> None:
    """Replace the encounter's thinned result with the result as rolled."""
    check, encounter = _get_encounter(builder)
    result = _restore_result(builder, encounter.result)
    record_check(builder, replace(check, encounter=replace(encounter, result=result)))


def restore_paranormal_group(builder: MoveBuilder) -> None:
    """Replace the paranormal activity's thinned result with the result as rolled."""
    check, paranormal = _get_paranormal_result(builder)
    result = _restore_result(builder, paranormal.result)
    record_check(builder, replace(check, paranormal=replace(paranormal, result=result)))


def relocate_encounter(builder: MoveBuilder, character_id: int) -> None:
    """Move the encounter to the area of `character_id`, and roll again if its table differs."""
    check, encounter = _get_encounter(builder)
    party = builder.context.party
    target = next((member for member in party if member.id == character_id), None)
    if not target:
        raise InputError("That character is not present.")
    builder.label = f"Encounter finds {target.name}"
    relocated = encounters.locate_encounter(encounter, party, target)
    new_table = encounters.get_encounter_table(builder, relocated)
    if new_table is encounters.get_encounter_table(builder, encounter):
        record_check(builder, replace(check, encounter=relocated))
    else:
        record_check(builder, encounters.roll_encounter_result(builder, check, relocated))


def avoid_encounter(builder: MoveBuilder) -> None:
    """Close the open encounter without a fight."""
    check, encounter = _get_encounter(builder)
    if encounter.status is not EncounterStatus.OPEN:
        raise InputError("This encounter is already settled.")
    builder.label = "No fight"
    encounter = replace(encounter, status=EncounterStatus.AVOIDED)
    record_check(builder, replace(check, encounter=encounter))


def choose_paranormal_result(builder: MoveBuilder, choice: RowChoice) -> None:
    """Replace the paranormal activity with the row that `choice` selects, and resolve it again."""
    check, paranormal = _get_paranormal_result(builder)
    builder.label = choice.label
    reroll_count = paranormal.reroll_count + (choice == RANDOM_ROW)
    record_check(builder, encounters.roll_paranormal_result(builder, check, choice, reroll_count))


def toggle_paranormal_encounter(builder: MoveBuilder) -> None:
    """Remove the encounter that follows the paranormal activity, or add one if there is none."""
    check, _ = _get_paranormal_result(builder)
    if check.encounter:
        builder.label = "No encounter follows"
        record_check(builder, replace(check, encounter=None))
    else:
        builder.label = "An encounter follows"
        record_check(builder, encounters.roll_encounter(builder, check))


def _resolve_roll(builder: MoveBuilder, check: Check, roll: Roll) -> Check:
    check = replace(check, roll=roll, paranormal=None, encounter=None)
    return encounters.resolve_hit(builder, check) if roll.total in check.rule.hit_faces else check


def _restore_result(builder: MoveBuilder, result: TableResult) -> TableResult:
    if not result.unthinned:
        raise InputError("This group was not thinned.")
    builder.label = "Restore the group"
    return result.unthinned


def _replace_check_foes(fight: Fight, check: Check) -> Fight | None:
    """Return `fight` with the foe of `check` updated in place, added or removed.

    Returns None if `check` started the fight and nothing else has happened in it.
    """
    ordinals = [foe.check_ordinal for foe in fight.foes]
    index = ordinals.index(check.ordinal) if check.ordinal in ordinals else len(ordinals)
    foes = [foe for foe in fight.foes if foe.check_ordinal != check.ordinal]
    if (encounter := check.encounter) and encounter.status is EncounterStatus.FOUGHT:
        foes.insert(index, Foe(encounter.result.text or UNNAMED_ENCOUNTER_TEXT, check.ordinal))
    combat = fight.combat
    has_progress = fight.round_number > 1 or (combat and (combat.has_started or combat.conditions))
    if not foes and not has_progress and fight.starting_check_ordinal == check.ordinal:
        return None
    return replace(fight, foes=tuple(foes))


def _replace_check_combatants(builder: MoveBuilder, check: Check) -> None:
    """Replace the combatants of the earlier version of `check`, unless its result is the same."""
    result = _get_fought_result(check)
    if result == _get_fought_result(builder.state.check):
        return
    roster.remove_check_foes(builder, check.ordinal)
    if result:
        roster.add_joining_foes(builder, result, check_ordinal=check.ordinal)


def _get_fought_result(check: Check | None) -> TableResult | None:
    encounter = check.encounter if check else None
    return encounter.result if encounter and encounter.status is EncounterStatus.FOUGHT else None


def _get_encounter(builder: MoveBuilder) -> tuple[Check, Encounter]:
    check = builder.state.check
    if not check or not check.encounter:
        raise InputError("There is no encounter now.")
    return check, check.encounter


def _get_paranormal_result(builder: MoveBuilder) -> tuple[Check, ParanormalResult]:
    check = builder.state.check
    if not check or not check.paranormal:
        raise InputError("There is no paranormal activity now.")
    return check, check.paranormal
