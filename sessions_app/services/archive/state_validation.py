"""Checks the invariants that the rules assume of a state in an untrusted campaign file."""

from sessions_app.domain.combat.state import MAX_COMBATANTS, Combat, Combatant, SharedTurn
from sessions_app.domain.state import CrawlState
from sessions_app.models.crawls import MAX_STRETCHES


def validate_state(state: CrawlState) -> None:
    """Raise `ValueError` if a stretch count or the fight of `state` is invalid."""
    stretch_counts = [
        state.completed_stretch_count,
        state.dungeon_stretch_count,
        state.stretches_since_check,
        state.stretches_since_rest,
        *(item.stretch for item in (state.check, state.fight) if item),
    ]
    if not all(0 <= count <= MAX_STRETCHES + 1 for count in stretch_counts):
        raise ValueError("a stretch count is out of range")
    if state.combat:
        _validate_combat(state.combat)


def _validate_combat(combat: Combat) -> None:
    keys = {combatant.key for combatant in combat.combatants}
    if len(keys) != len(combat.combatants) or len(combat.foes) > MAX_COMBATANTS:
        raise ValueError("a fight has duplicate or too many combatants")
    if combat.turn not in keys and combat.turn not in SharedTurn:
        raise ValueError("the turn of a fight belongs to no combatant")
    if {foe.group_number for foe in combat.foes} != combat.groups_by_number.keys():
        raise ValueError("the foes of a fight do not match its groups")
    if not all(map(_has_valid_hit_points, combat.combatants)):
        raise ValueError("the hit points of a combatant are out of range")


def _has_valid_hit_points(combatant: Combatant) -> bool:
    return combatant.head_count >= 1 and min(combatant.damage, combatant.hit_points or 0) >= 0
