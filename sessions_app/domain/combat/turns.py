"""Rules for initiative and turns."""

from collections.abc import Iterable, Mapping
from copy import replace

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import parse_dice
from encounters_app.domain.game_systems import InitiativeMode
from sessions_app.domain.combat.conditions import advance_conditions
from sessions_app.domain.combat.state import Combat, Combatant, SharedTurn
from sessions_app.domain.combat.updates import get_combat, get_fight, update_combat, update_fight
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose

SHARED_TURN_LABELS = {
    SharedTurn.ROUND.value: "",
    SharedTurn.PARTY.value: "The party",
    SharedTurn.FOES.value: "Foes",
    SharedTurn.BOTH_SIDES.value: "Both sides at once",
}
_D6 = parse_dice("d6")


def list_turns(combat: Combat) -> list[tuple[str, bool]]:
    """Return each turn of the current round of `combat`, and whether anyone takes it."""
    if combat.initiative_mode is InitiativeMode.NONE:
        return []
    if combat.initiative_mode is InitiativeMode.INDIVIDUAL:
        return [(combatant.key, combatant.takes_turns) for combatant in combat.combatants]
    if combat.party_initiative == combat.foe_initiative:
        return [(SharedTurn.BOTH_SIDES.value, True)]
    has_foes = any(foe.takes_turns for foe in combat.foes)
    turns = [(SharedTurn.PARTY.value, True), (SharedTurn.FOES.value, has_foes)]
    return turns if combat.party_initiative > combat.foe_initiative else turns[::-1]


def list_later_turns(combat: Combat) -> list[tuple[str, bool]]:
    """Return the items of `list_turns(combat)` that follow the current turn."""
    turns = list_turns(combat)
    indexes = (index for index, (turn, _) in enumerate(turns) if turn == combat.turn)
    return turns[next(indexes, len(turns)) + 1 :]


def find_taken_turn(turns: Iterable[tuple[str, bool]]) -> str:
    """Return the first of `turns` that anyone takes, or else `SharedTurn.ROUND`."""
    return next((turn for turn, is_taken in turns if is_taken), SharedTurn.ROUND.value)


def get_turn_label(combat: Combat, turn: str) -> str:
    """Return the name of the combatant or the side of `combat` that has `turn`."""
    if turn in SHARED_TURN_LABELS:
        return SHARED_TURN_LABELS[turn]
    return combat.get_combatants([turn])[0].name


def advance_turn(builder: MoveBuilder) -> None:
    """Start the next turn that anyone takes, in a new round if this round has none left."""
    combat = update_combat(builder, has_started=True)
    if not _start_first_turn(builder, list_later_turns(combat)):
        _start_round(builder)
    combat = get_combat(builder.state)
    round_label = f"Round {get_fight(builder.state).round_number}"
    builder.label = ": ".join(filter(None, [round_label, get_turn_label(combat, combat.turn)]))


def advance_round(builder: MoveBuilder) -> None:
    """Pass the remaining turns of the round, and start the next one."""
    combat = update_combat(builder, has_started=True)
    advance_conditions(builder, [turn for turn, _ in list_later_turns(combat)])
    _start_round(builder)


def roll_side_initiative(builder: MoveBuilder) -> None:
    """Roll a d6 for each side, if the fight's initiative is by side."""
    if get_combat(builder.state).initiative_mode is InitiativeMode.BY_SIDE:
        party_total, foe_total = (
            _D6.roll(builder.create_next_rng(DicePurpose.SIDE_INITIATIVE)).total for _ in range(2)
        )
        _store_side_initiative(builder, party_total, foe_total)


def set_side_initiative(builder: MoveBuilder, party_total: int, foe_total: int) -> None:
    """Replace this round's initiative by side with `party_total` and `foe_total`."""
    combat = _get_combat_in_mode(builder, InitiativeMode.BY_SIDE)
    builder.label = "Initiative"
    if (party_total, foe_total) != (combat.party_initiative, combat.foe_initiative):
        _store_side_initiative(builder, party_total, foe_total)
        restart_order(builder)


def set_initiative(builder: MoveBuilder, totals_by_key: Mapping[str, int]) -> None:
    """Give each combatant in `totals_by_key` its total, and move it to its position."""
    combat = _get_combat_in_mode(builder, InitiativeMode.INDIVIDUAL)
    builder.label = "Initiative"
    changed = {
        combatant.key: replace(combatant, initiative=totals_by_key[combatant.key])
        for combatant in combat.get_combatants(totals_by_key)
        if combatant.initiative != totals_by_key[combatant.key]
    }
    unchanged = [combatant for combatant in combat.combatants if combatant.key not in changed]
    update_combat(builder, combatants=insert_by_initiative(unchanged, changed.values()))
    if not combat.has_started:
        restart_order(builder)


def reorder_combatants(builder: MoveBuilder, keys: Iterable[str], offset: int) -> None:
    """Move the combatants with `keys` by one position: earlier for `offset` -1, later for 1."""
    combat = get_combat(builder.state)
    order = list(combat.combatants)
    for combatant in combat.get_combatants(keys)[::-offset]:
        index = order.index(combatant)
        if not 0 <= index + offset < len(order):
            raise InputError(f"{combatant.name} is already {'first' if offset < 0 else 'last'}.")
        neighbor = order[index + offset]
        if combat.initiative_mode is InitiativeMode.INDIVIDUAL:
            # The totals stay in descending order, on which `insert_by_initiative` relies.
            combatant = replace(combatant, initiative=neighbor.initiative)
        order[index], order[index + offset] = neighbor, combatant
    builder.label = "Reorder"
    update_combat(builder, combatants=tuple(order))
    if not combat.has_started:
        restart_order(builder)


def insert_by_initiative(
    order: Iterable[Combatant], additions: Iterable[Combatant]
) -> tuple[Combatant, ...]:
    """Return `order` with each of `additions` before the first combatant that it outranks."""
    result = list(order)
    for addition in additions:
        rank = _get_rank(addition)
        indexes = (index for index, other in enumerate(result) if _get_rank(other) < rank)
        result.insert(next(indexes, len(result)), addition)
    return tuple(result)


def restart_order(builder: MoveBuilder) -> None:
    """Give the turn to whoever is first. Before the first turn ends, conditions count from it."""
    combat = get_combat(builder.state)
    turn = find_taken_turn(list_turns(combat))
    conditions = combat.conditions
    if not combat.has_started:
        conditions = tuple(replace(condition, turn=turn) for condition in conditions)
    update_combat(builder, turn=turn, conditions=conditions)


def assign_vacant_turn(builder: MoveBuilder) -> None:
    """Give the turn to whoever is first, if nobody has it."""
    if not get_combat(builder.state).turn:
        restart_order(builder)


def _get_rank(combatant: Combatant) -> tuple[int, bool]:
    """Ties go to characters."""
    return combatant.initiative, not combatant.is_foe


def _get_combat_in_mode(builder: MoveBuilder, mode: InitiativeMode) -> Combat:
    combat = get_combat(builder.state)
    if combat.initiative_mode is not mode:
        raise InputError("This fight does not use that kind of initiative.")
    return combat


def _store_side_initiative(builder: MoveBuilder, party_total: int, foe_total: int) -> None:
    combatants = (
        replace(combatant, initiative=foe_total if combatant.is_foe else party_total)
        for combatant in get_combat(builder.state).combatants
    )
    update_combat(
        builder,
        party_initiative=party_total,
        foe_initiative=foe_total,
        combatants=tuple(sorted(combatants, key=_get_rank, reverse=True)),
    )


def _start_round(builder: MoveBuilder) -> None:
    update_fight(builder, round_number=get_fight(builder.state).round_number + 1)
    roll_side_initiative(builder)
    advance_conditions(builder, [SharedTurn.ROUND])
    combat = update_combat(builder, turn=SharedTurn.ROUND.value)
    _start_first_turn(builder, list_turns(combat))


def _start_first_turn(builder: MoveBuilder, turns: Iterable[tuple[str, bool]]) -> bool:
    """Start each of `turns` until one is taken, and return whether one was."""
    started_turns = []
    taken_turn = None
    for turn, is_taken in turns:
        started_turns.append(turn)
        if is_taken:
            taken_turn = turn
            update_combat(builder, turn=turn)
            break
    advance_conditions(builder, started_turns)
    return taken_turn is not None
