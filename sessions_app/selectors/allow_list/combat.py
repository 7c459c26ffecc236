"""The public state of a fight's combatants. It has no number, key or trace of a hidden foe."""

from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from sessions_app.domain.combat.state import Combat, SharedTurn
from sessions_app.domain.combat.turns import SHARED_TURN_LABELS, list_later_turns
from sessions_app.selectors.crawl_context import CrawlContext


class PublicCombatant(NamedTuple):
    """`health_label` is empty for a character."""

    name: str
    has_turn: bool
    health_label: str
    condition_names: tuple[str, ...]


class PublicCombat(NamedTuple):
    """`turn_label` is empty if only rounds are counted."""

    turn_label: str
    combatants: tuple[PublicCombatant, ...]
    condition_names: tuple[str, ...]


def build_public_combat(context: CrawlContext) -> PublicCombat | None:
    """Return what players may see of the combatants of `context`, or None if it has none."""
    if not (combat := context.state.combat):
        return None
    names = {character.key: character.name for character in combat.characters}
    names |= _name_shown_foes(context, combat)
    labels = SHARED_TURN_LABELS | names
    condition_names = defaultdict(list)
    merged_turns = () if combat.turn in labels else _list_merged_turns(combat, labels)
    for condition in combat.conditions:
        is_ending = condition.remaining_round_count == 1 and condition.turn in merged_turns
        if condition.is_public and not is_ending:
            condition_names[condition.bearer_key].append(condition.name)
    return PublicCombat(
        turn_label=labels.get(combat.turn, labels[SharedTurn.FOES]),
        combatants=tuple(
            PublicCombatant(
                names[combatant.key],
                combat.has_turn(combatant),
                combatant.health_label if combatant.is_foe else "",
                tuple(condition_names[combatant.key]),
            )
            for combatant in combat.combatants
            if combatant.key in names and not combatant.has_fled
        ),
        condition_names=tuple(condition_names[""]),
    )


def _list_merged_turns(combat: Combat, labels: dict[str, str]) -> list[str]:
    """Return the later turns that players see as part of the current one, “Foes”.

    A condition that ends in one of them is hidden from the first, or it would reveal a second.
    """
    later_turns = list_later_turns(combat)
    merged = takewhile(lambda item: item[0] not in labels or not item[1], later_turns)
    return [turn for turn, _ in merged]


def _name_shown_foes(context: CrawlContext, combat: Combat) -> dict[str, str]:
    """Number the shown foes anew, because “Goblin 3” would reveal two hidden goblins."""
    groups = combat.groups_by_number
    keys_by_label = defaultdict(list)
    for foe in sorted(combat.foes, key=lambda foe: (foe.group_number, len(foe.key), foe.key)):
        is_public, public_text = context.get_visibility(foe.subject, False)
        if is_public:
            label = groups[foe.group_number].label + (" group" if foe.head_count > 1 else "")
            keys_by_label[public_text or label].append(foe.key)
    return {
        key: f"{label} {number}" if len(keys) > 1 else label
        for label, keys in keys_by_label.items()
        for number, key in enumerate(keys, 1)
    }
