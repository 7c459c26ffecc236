"""Rules for damage, healing and temporary hit points, in a fight and outside one."""

import re
from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass
from enum import StrEnum

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import Dice, Roll, parse_dice
from sessions_app.domain.combat.state import (
    CharacterHealth,
    CharacterStatistics,
    Combatant,
    format_names,
)
from sessions_app.domain.combat.turns import assign_vacant_turn
from sessions_app.domain.combat.updates import get_combat, update_combatants
from sessions_app.domain.context import PartyMember, RuleContext
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import CrawlState

_CHANGE_PATTERN = re.compile(r"([+t]?) ?([0-9d][^/]*?) ?(?:/ ?([1-9][0-9]?))?")


class ChangeKind(StrEnum):
    """The values are the prefixes that the GM types."""

    DAMAGE = ""
    HEALING = "+"
    TEMPORARY = "t"


_CHANGE_NOUNS = {
    ChangeKind.DAMAGE: "damage",
    ChangeKind.HEALING: "healing",
    ChangeKind.TEMPORARY: "temporary hit points",
}


@dataclass(frozen=True)
class HitPointChange:
    """`amount`, rolled if it is dice, divided by `divisor` and rounded down."""

    kind: ChangeKind
    amount: int | Dice
    divisor: int = 1


def parse_hit_point_change(text: str) -> HitPointChange:
    """Return the change in `text`, such as 7, 2d6+3, +5, 14/2 or t5, or raise `InputError`."""
    normalized = text.strip().lower()
    match = _CHANGE_PATTERN.fullmatch(normalized) if len(normalized) <= 100 else None
    if not match or not (
        "d" in match[2] or re.fullmatch(r"[0-9]{1,6}( ?\+ ?[0-9]{1,6})*", match[2])
    ):
        problem = f"“{text[:40]}” is not an amount. Try" if normalized else "Type an amount:"
        raise InputError(f"{problem} 7, 2d6+3, 14/2, +5 to heal or t5 for temporary points.")
    amount = parse_dice(match[2]) if "d" in match[2] else sum(map(int, match[2].split("+")))
    return HitPointChange(ChangeKind(match[1]), amount, int(match[3] or 1))


def change_hit_points(builder: MoveBuilder, keys: Iterable[str], change: HitPointChange) -> None:
    """Apply `change`, rolled once, to each of the combatants with `keys`."""
    targets = get_combat(builder.state).get_combatants(keys)
    _store_combatants(builder, _apply_change(builder, targets, change))


def change_character_hit_points(
    builder: MoveBuilder, character_id: int, change: HitPointChange
) -> None:
    """Apply `change` to the character `character_id`, whether or not it is in a fight."""
    combat = builder.state.combat
    for combatant in combat.characters if combat else ():
        if combatant.character_id == character_id:
            change_hit_points(builder, [combatant.key], change)
            return
    characters = list_tracked_characters(builder.state, builder.context)
    if not (targets := [item for item in characters if item.character_id == character_id]):
        raise InputError("That character is absent, or has no maximum hit points.")
    _store_health(builder, _apply_change(builder, targets, change))


def mark_down(builder: MoveBuilder, keys: Iterable[str]) -> None:
    """Take the combatants with `keys` to 0 hit points, or mark those without a maximum as down."""
    targets = [
        replace(target, damage=target.max_hit_points, temporary_hit_points=0)
        if target.max_hit_points
        else replace(target, is_marked_down=True)
        for target in get_combat(builder.state).get_combatants(keys)
    ]
    _store_combatants(builder, targets)
    builder.add_log_record(LogKind.COMBAT, f"Down: {format_names(targets)}")


def restore_party(builder: MoveBuilder) -> None:
    """Restore every character's hit points, and remove temporary ones."""
    if builder.state.character_health:
        builder.update_state(character_health=())
        stretch = builder.state.completed_stretch_count
        builder.add_log_record(LogKind.SETTING, "Hit points restored", stretch=stretch)


def build_character_combatant(
    state: CrawlState, context: RuleContext, member: PartyMember
) -> Combatant:
    """Return `member`, without a key, with its statistics in `context` and health in `state`."""
    statistics = context.character_statistics.get(member.id, CharacterStatistics())
    combatant = Combatant(
        "",
        member.name,
        max_hit_points=statistics.max_hit_points,
        character_id=member.id,
        armor_class=statistics.armor_class,
    )
    for health in state.character_health:
        if health.character_id == member.id and statistics.max_hit_points:
            damage = min(health.damage, statistics.max_hit_points)
            return replace(
                combatant, damage=damage, temporary_hit_points=health.temporary_hit_points
            )
    return combatant


def list_tracked_characters(state: CrawlState, context: RuleContext) -> list[Combatant]:
    """Return the party members of `context` that have a maximum, with their health in `state`."""
    combatants = (build_character_combatant(state, context, member) for member in context.party)
    return [combatant for combatant in combatants if combatant.max_hit_points]


def _apply_change(
    builder: MoveBuilder, targets: list[Combatant], change: HitPointChange
) -> list[Combatant]:
    """Roll and log `change`, and return `targets` as it leaves them."""
    rolls: tuple[Roll, ...] = ()
    if isinstance(total := change.amount, Dice):
        rolls = (total.roll(builder.create_next_rng(DicePurpose.HIT_POINT_CHANGE)),)
        total = max(rolls[0].total, 0)
    amount = total // change.divisor
    results = [_apply_amount(target, change.kind, amount) for target in targets]
    text = f"{format_names(targets)}: {amount} {_CHANGE_NOUNS[change.kind]}"
    fallen = [new for old, new in zip(targets, results, strict=True) if new.is_down > old.is_down]
    if fallen:
        text += ", down" if fallen == results else f". Down: {format_names(fallen)}"
    builder.add_log_record(LogKind.COMBAT, text, rolls=rolls)
    return results


def _apply_amount(target: Combatant, kind: ChangeKind, amount: int) -> Combatant:
    if kind is ChangeKind.HEALING:
        is_marked_down = target.is_marked_down and not amount
        return replace(target, damage=max(target.damage - amount, 0), is_marked_down=is_marked_down)
    if not target.is_foe and not target.max_hit_points:
        return target
    if kind is ChangeKind.TEMPORARY:
        return replace(target, temporary_hit_points=amount)
    absorbed = min(amount, target.temporary_hit_points)
    damage = target.damage + amount - absorbed
    return replace(
        target,
        damage=min(damage, target.max_hit_points or damage),
        temporary_hit_points=target.temporary_hit_points - absorbed,
    )


def _store_combatants(builder: MoveBuilder, combatants: list[Combatant]) -> None:
    update_combatants(builder, combatants)
    _store_health(builder, combatants)
    assign_vacant_turn(builder)


def _store_health(builder: MoveBuilder, combatants: list[Combatant]) -> None:
    records = {health.character_id: health for health in builder.state.character_health}
    for combatant in combatants:
        if (character_id := combatant.character_id) is not None:
            records[character_id] = CharacterHealth(
                character_id, combatant.damage, combatant.temporary_hit_points
            )
    builder.update_state(
        character_health=tuple(
            health for health in records.values() if health.damage or health.temporary_hit_points
        )
    )
