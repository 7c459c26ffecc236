"""The outcome of a fight: who was defeated, who fled, and the XP."""

from collections import Counter

from encounters_app.domain.creatures import CreatureGroup
from sessions_app.domain.combat.state import AreaDefeat, Combat, FightOutcome


def build_outcome(combat: Combat) -> FightOutcome:
    """Return the outcome of `combat` if it ends now."""
    defeated_counts: Counter[str] = Counter()
    fled_counts: Counter[str] = Counter()
    area_counts: Counter[tuple[int, str]] = Counter()
    xp = 0
    for group in combat.groups:
        foes = [foe for foe in combat.combatants if foe.group_number == group.number]
        defeated_count = sum(foe.defeated_count for foe in foes)
        defeated_counts[group.label] += defeated_count
        fled_counts[group.label] += sum(foe.standing_count for foe in foes if foe.has_fled)
        xp += defeated_count * group.xp
        if group.area_id is not None:
            area_counts[group.area_id, group.label] += defeated_count
    return FightOutcome(
        defeated=tuple(CreatureGroup(*item) for item in (+defeated_counts).items()),
        fled=tuple(CreatureGroup(*item) for item in (+fled_counts).items()),
        xp=xp,
        area_id=combat.area_id,
        area_defeats=tuple(AreaDefeat(*key, count) for key, count in (+area_counts).items()),
    )
