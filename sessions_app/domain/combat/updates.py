"""Reading and replacing the `Combat` of a `MoveBuilder`."""

from collections.abc import Iterable
from copy import replace
from typing import Any

from encounters_app.common.errors import InputError
from sessions_app.domain.combat.state import Combat, Combatant
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.state import CrawlState, Fight


def get_fight(state: CrawlState) -> Fight:
    """Return the fight of `state`, or raise `InputError`."""
    if not state.fight:
        raise InputError("There is no fight now.")
    return state.fight


def get_combat(state: CrawlState) -> Combat:
    """Return the `Combat` of the fight of `state`, or raise `InputError`."""
    if not (combat := get_fight(state).combat):
        raise InputError("This fight has no combatants.")
    return combat


def update_fight(builder: MoveBuilder, **changes: Any) -> None:
    """Replace the fight of `builder` with a copy that has the field values in `changes`."""
    builder.update_state(fight=replace(get_fight(builder.state), **changes))


def update_combat(builder: MoveBuilder, **changes: Any) -> Combat:
    """Replace the `Combat` of `builder` with a copy that has `changes`, and return the copy."""
    combat = replace(get_combat(builder.state), **changes)
    update_fight(builder, combat=combat)
    return combat


def update_combatants(builder: MoveBuilder, combatants: Iterable[Combatant]) -> None:
    """Store each of `combatants` in place of the one with its key."""
    updated = {combatant.key: combatant for combatant in combatants}
    current = get_combat(builder.state).combatants
    update_combat(builder, combatants=tuple(updated.get(old.key, old) for old in current))
