"""Rules for the foes' secret rolls: attacks and morale."""

from enum import IntEnum
from random import Random

from encounters_app.common.errors import InputError
from encounters_app.domain.creatures import Creature
from encounters_app.domain.dice import Roll, parse_dice
from encounters_app.domain.game_systems import MoraleMode
from sessions_app.domain.combat.state import Combat
from sessions_app.domain.combat.updates import get_combat, update_combat
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose

ATTACK_SUBJECT = "attack"
MORALE_SUBJECT = "morale"


class MoraleTrigger(IntEnum):
    """The values are stored."""

    NONE = 0
    FIRST_FALLEN = 1
    HALF_FALLEN = 2

    @property
    def label(self) -> str:
        is_first = self is MoraleTrigger.FIRST_FALLEN
        return "The first foe has fallen." if is_first else "Half of the foes have fallen."


def get_morale_trigger(combat: Combat, mode: MoraleMode) -> MoraleTrigger:
    """Return the reason for which `combat` offers a morale roll under `mode`, if it does."""
    foes = combat.foes
    fallen_count = sum(foe.defeated_count for foe in foes if foe.damage or foe.is_marked_down)
    if mode is MoraleMode.NONE or not fallen_count or not any(foe.takes_turns for foe in foes):
        return MoraleTrigger.NONE
    is_half = fallen_count * 2 >= sum(foe.head_count for foe in foes)
    trigger = MoraleTrigger.HALF_FALLEN if is_half else MoraleTrigger.FIRST_FALLEN
    return trigger if trigger > combat.settled_morale_trigger else MoraleTrigger.NONE


def dismiss_morale(builder: MoveBuilder) -> None:
    """Stop offering the morale roll that is on offer, or raise `InputError` if there is none."""
    trigger = get_morale_trigger(get_combat(builder.state), builder.context.game_system.morale)
    if not trigger:
        raise InputError("No morale roll is due.")
    builder.label = "Morale"
    update_combat(builder, settled_morale_trigger=trigger.value)


def roll_morale(builder: MoveBuilder) -> None:
    """Roll and log the morale on offer, once for each kind of foe that still fights."""
    dismiss_morale(builder)
    combat, context = get_combat(builder.state), builder.context
    numbers = {foe.group_number for foe in combat.foes if foe.takes_turns}
    keys_by_label = {
        group.label: group.stat_block_key for group in combat.groups if group.number in numbers
    }
    rng = builder.create_next_rng(DicePurpose.MORALE)
    outcomes = [
        _roll_creature_morale(
            context.get_stat_block(key) or Creature(label), label, context.game_system.morale, rng
        )
        for label, key in keys_by_label.items()
    ]
    builder.add_log_record(
        LogKind.COMBAT,
        f"Morale: {'; '.join(text for text, _ in outcomes)}",
        subject=MORALE_SUBJECT,
        rolls=tuple(roll for _, roll in outcomes),
    )


def roll_attack(builder: MoveBuilder, stat_block_key: str, feature_index: int) -> None:
    """Roll to hit and for damage with the feature `feature_index` of `stat_block_key`."""
    groups = get_combat(builder.state).groups
    is_in_fight = any(group.stat_block_key == stat_block_key for group in groups)
    creature = builder.context.get_stat_block(stat_block_key) if is_in_fight else None
    features = creature.features[feature_index : feature_index + 1] if creature else ()
    if not creature or not features or not features[0].is_rollable:
        raise InputError("No creature in this fight has that attack.")
    [feature] = features
    rng = builder.create_next_rng(DicePurpose.ATTACK)
    rolls, results = [], []
    if feature.attack_bonus is not None:
        rolls.append(roll := parse_dice(f"d20{feature.attack_bonus:+}").roll(rng, "To hit"))
        [face] = roll.faces
        results.append(f"{roll.total} to hit" + (f" (natural {face})" if face in (1, 20) else ""))
    if "d" in feature.damage:
        rolls.append(roll := parse_dice(feature.damage).roll(rng, "Damage"))
        results.append(f"{max(roll.total, 0)} damage")
    elif feature.damage:
        results.append(f"{feature.damage} damage")
    text = f"{creature.name}, {feature.name}: {', '.join(results)}"
    builder.add_log_record(LogKind.COMBAT, text, subject=ATTACK_SUBJECT, rolls=tuple(rolls))


def _roll_creature_morale(
    creature: Creature, label: str, mode: MoraleMode, rng: Random
) -> tuple[str, Roll]:
    if save_dc := mode.save_dc:
        roll = parse_dice(f"d20{creature.get_save_modifier('wis'):+}").roll(rng, label)
        is_broken, threshold = roll.total < save_dc, f"DC {save_dc}"
    else:
        roll = parse_dice("2d6").roll(rng, label)
        if creature.morale is None:
            return f"{label} rolls {roll.total}, and has no score", roll
        is_broken, threshold = roll.total > creature.morale, str(creature.morale)
    return f"{label} {'breaks' if is_broken else 'holds'} ({roll.total} against {threshold})", roll
