"""Rules that start and end fights, which are counted in rounds and do not advance the clock.

A fight has combatants only if the campaign has a game system. Otherwise it counts rounds alone.
"""

from collections.abc import Sequence
from copy import replace

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_count
from encounters_app.domain.creatures import CreatureGroup
from encounters_app.domain.table_rolls import TableResult, roll_groups
from sessions_app.domain.alert import record_noise
from sessions_app.domain.check_log import UNNAMED_ENCOUNTER_TEXT, build_public_text
from sessions_app.domain.checks import archive_check, record_check
from sessions_app.domain.combat import roster, turns
from sessions_app.domain.combat.conditions import convert_conditions_to_timers
from sessions_app.domain.combat.outcome import build_outcome
from sessions_app.domain.combat.state import format_groups
from sessions_app.domain.combat.updates import get_fight, update_fight
from sessions_app.domain.encounters import resolve_text
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import Fight, Foe

MAX_FOES = 50


def start_fight(builder: MoveBuilder, area_id: int | None = None) -> None:
    """Start a fight with the open encounter, or else one with no foes in the area `area_id`."""
    state = builder.state
    if state.fight:
        raise InputError("A fight is already on.")
    builder.label = "Fight"
    if (check := state.check) and check.encounter and state.has_open_encounter:
        builder.update_state(fight=Fight(check.stretch, starting_check_ordinal=check.ordinal))
        record_check(builder, check)
        area_id = check.encounter.area_id
    else:
        builder.update_state(fight=Fight(max(state.completed_stretch_count, 1)))
    if state.rest:
        builder.update_state(rest=replace(state.rest, player_visible_move_number=None))
    set_up_combat(builder, area_id)


def set_up_combat(
    builder: MoveBuilder, area_id: int | None = None, *, should_match_text: bool = False
) -> None:
    """Give the fight its combatants in the area `area_id`, if the campaign has a game system.

    `should_match_text` finds the creatures of foes that were rolled before it had one.
    """
    bestiary = builder.context.bestiary
    if not bestiary.is_enabled:
        return
    check = builder.state.check
    builder.update_state(fight_outcome=None)
    roster.create_combat(builder, area_id)
    for foe in get_fight(builder.state).foes:
        result = TableResult(foe.text)
        if check and check.encounter and check.ordinal == foe.check_ordinal:
            result = check.encounter.result
        if should_match_text and not result.groups:
            rng = builder.create_next_rng(DicePurpose.FOE_COUNT)
            result = replace(result, groups=roll_groups(result.text, bestiary, rng))
        roster.add_foes(builder, result, check_ordinal=foe.check_ordinal, is_required=False)
    turns.restart_order(builder)


def add_combatants(builder: MoveBuilder) -> None:
    """Give combatants to a fight that began before its campaign had a game system."""
    if get_fight(builder.state).combat:
        raise InputError("This fight already has its combatants.")
    if not builder.context.bestiary.is_enabled:
        raise InputError("Choose a game system first.")
    builder.label = "Roll initiative"
    encounter = builder.state.encounter
    set_up_combat(builder, encounter.area_id if encounter else None, should_match_text=True)


def change_round(builder: MoveBuilder, step: int) -> None:
    """Add `step`, which is 1 or -1, to the fight's round number."""
    fight = get_fight(builder.state)
    round_number = fight.round_number + step
    if round_number < 1:
        raise InputError("This is the first round.")
    builder.label = f"Round {round_number}"
    if fight.combat and step > 0:
        turns.advance_round(builder)
    else:
        update_fight(builder, round_number=round_number)


def add_reinforcements(builder: MoveBuilder, text: str) -> None:
    """Add the group described by `text`, resolved as a row, to the fight."""
    get_fight(builder.state)
    _add_result(builder, resolve_text(builder, text))


def add_area_groups(builder: MoveBuilder, groups: Sequence[CreatureGroup], area_id: int) -> None:
    """Add `groups` from the text of the area `area_id` to the fight. See `FightOutcome`."""
    text = format_groups(CreatureGroup(group.label, group.count) for group in groups)
    _add_result(builder, TableResult(text, groups=tuple(groups)), area_id)


def end_fight(builder: MoveBuilder) -> None:
    """End and log the fight, store its `FightOutcome`, and archive the latest check."""
    fight = get_fight(builder.state)
    builder.label = "End fight"
    record_noise(builder, fight.stretch, "A fight")
    outcome = build_outcome(fight.combat) if fight.combat else None
    foe_texts = "; ".join(foe.text for foe in fight.foes if foe.text != UNNAMED_ENCOUNTER_TEXT)
    # The text is public, so the foes go in the detail.
    builder.add_log_record(
        LogKind.FIGHT,
        f"Fought for {format_count(fight.round_number, 'round')}",
        detail=" · ".join(filter(None, [foe_texts, outcome.summary if outcome else ""])),
        is_public=True,
    )
    if fight.combat:
        convert_conditions_to_timers(builder)
    builder.update_state(fight=None, fight_outcome=outcome)
    archive_check(builder)


def _add_result(builder: MoveBuilder, result: TableResult, area_id: int | None = None) -> None:
    fight = get_fight(builder.state)
    if len(fight.foes) >= MAX_FOES:
        raise InputError(f"A fight holds at most {MAX_FOES} groups.")
    update_fight(builder, foes=(*fight.foes, Foe(result.text, rolls=result.rolls)))
    builder.mark_rows_used(result.used_row_ids)
    if fight.combat:
        roster.add_joining_foes(builder, result, area_id=area_id)
    detail = " · ".join(["Joined the fight", *result.warnings])
    builder.add_log_record(
        LogKind.ENCOUNTER,
        result.text,
        detail=detail,
        rolls=result.rolls,
        public_text=build_public_text(result.text),
    )
