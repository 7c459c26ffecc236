"""Rules by which combatants join and leave a fight."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import replace
from hashlib import blake2b
from itertools import count, islice

import msgspec

from encounters_app.common.errors import InputError
from encounters_app.domain.creatures import Creature, CreatureGroup
from encounters_app.domain.dice import parse_dice
from encounters_app.domain.game_systems import InitiativeMode
from encounters_app.domain.table_rolls import TableResult
from sessions_app.domain.combat import turns
from sessions_app.domain.combat.hit_points import build_character_combatant
from sessions_app.domain.combat.state import (
    MAX_COMBATANTS,
    CharacterStatistics,
    Combat,
    Combatant,
    FoeGroup,
    SharedTurn,
    format_names,
)
from sessions_app.domain.combat.updates import (
    get_combat,
    get_fight,
    update_combat,
    update_combatants,
    update_fight,
)
from sessions_app.domain.context import PartyMember
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose

# A larger group is one combatant with a head count.
MAX_GROUP_SIZE = 20
_MAX_LABEL_LENGTH = 60
_D20 = parse_dice("d20")


def create_combat(builder: MoveBuilder, area_id: int | None) -> None:
    """Give the fight a `Combat` with the characters in `area_id`.

    If nobody is there, or the players start it in no area, it is where most characters are.
    """
    party = builder.context.party
    member_counts = Counter(member.area_id for member in party)
    is_located = area_id is not None or get_fight(builder.state).starting_check_ordinal is not None
    if party and not (is_located and area_id in member_counts):
        [(area_id, _)] = member_counts.most_common(1)
    update_fight(builder, combat=Combat(builder.context.game_system.initiative, area_id))
    turns.roll_side_initiative(builder)
    _add_characters(builder, [member for member in party if member.area_id == area_id])
    turns.restart_order(builder)


def add_character(builder: MoveBuilder, character_id: int) -> None:
    """Add the character `character_id`, who was in another area, with its own initiative."""
    combat = get_combat(builder.state)
    absent_members = list_absent_members(combat, builder.context.party)
    if not (members := [member for member in absent_members if member.id == character_id]):
        raise InputError("That character is absent, or is already in the fight.")
    _validate_capacity(combat, 1)
    _add_characters(builder, members)
    turns.assign_vacant_turn(builder)
    builder.add_log_record(LogKind.COMBAT, f"{members[0].name} joins the fight")


def list_absent_members(combat: Combat, party: Sequence[PartyMember]) -> list[PartyMember]:
    """Return the members of `party` who are not in `combat`."""
    character_ids = {combatant.character_id for combatant in combat.combatants}
    return [member for member in party if member.id not in character_ids]


def add_foes(
    builder: MoveBuilder,
    result: TableResult,
    *,
    check_ordinal: int | None = None,
    area_id: int | None = None,
    is_required: bool = True,
) -> None:
    """Add the creatures of `result`, each group with its own initiative.

    Args:
        builder: The move being built.
        result: Its `fight_groups` join.
        check_ordinal: The check that brought them, if one did.
        area_id: The area whose text names them, if one does.
        is_required: Whether to raise `InputError` if they exceed `MAX_COMBATANTS`. Otherwise a
            group that does not fit joins with a head count, or not at all if the fight is full.
    """
    combat = get_combat(builder.state)
    groups = result.fight_groups
    if is_required:
        _validate_capacity(combat, sum(map(_count_combatants, groups)))
    context = builder.context
    creatures = [
        context.bestiary.get_creature(group) or context.dungeon_bestiary.find_creature(group.label)
        for group in groups
    ]
    pairs = list(zip(groups, creatures, strict=True))
    # A row such as “3 cultists (CR 1/8)” has XP although its creature has no stat block.
    unrated_xp = result.xp - sum(group.count * creature.xp for group, creature in pairs if creature)
    unknown_count = sum(group.count for group, creature in pairs if not creature)
    totals_by_label: dict[str, int] = {}
    for index, (group, creature) in enumerate(pairs):
        combat = get_combat(builder.state)
        if not (capacity := MAX_COMBATANTS - len(combat.combatants)):
            break
        foe_group = FoeGroup(
            max((other.number for other in combat.groups), default=0) + 1,
            group.label[:_MAX_LABEL_LENGTH],
            stat_block_key=_copy_stat_block(builder, creature) if creature else "",
            armor_class=creature.armor_class[:_MAX_LABEL_LENGTH] if creature else "",
            xp=creature.xp if creature else max(unrated_xp, 0) // unknown_count,
            check_ordinal=check_ordinal,
            area_id=area_id,
        )
        if group.label not in totals_by_label:
            modifier = creature.initiative_modifier if creature else 0
            totals_by_label[group.label] = _roll_initiative(builder, modifier, is_foe=True)
        # Each later group needs at least one position.
        later_count = len(pairs) - index - 1
        size = _count_combatants(group)
        size = size if size <= capacity - later_count else 1
        template = Combatant(
            "",
            foe_group.label,
            totals_by_label[group.label],
            group_number=foe_group.number,
            head_count=group.count // size,
        )
        update_combat(builder, groups=(*combat.groups, foe_group))
        _insert_combatants(builder, _build_foes(builder, template, creature, size))


def add_joining_foes(
    builder: MoveBuilder,
    result: TableResult,
    *,
    check_ordinal: int | None = None,
    area_id: int | None = None,
) -> None:
    """Call `add_foes` with these arguments. Only foes that the GM typed are required to fit.

    Only a fight's first foes, and those of its area, can take the first turn.
    """
    combat = get_combat(builder.state)
    is_required = check_ordinal is None and area_id is None
    add_foes(builder, result, check_ordinal=check_ordinal, area_id=area_id, is_required=is_required)
    is_original = area_id is not None or not combat.foes
    if not combat.turn or (is_original and not combat.has_started):
        turns.restart_order(builder)


def remove_check_foes(builder: MoveBuilder, check_ordinal: int) -> None:
    """Remove the combatants that the check `check_ordinal` brought, and their conditions.

    Their turn, and the conditions that count it, pass to the next combatant that remains.
    """
    combat = get_combat(builder.state)
    groups = tuple(group for group in combat.groups if group.check_ordinal != check_ordinal)
    numbers = {None, *(group.number for group in groups)}
    remaining = tuple(item for item in combat.combatants if item.group_number in numbers)
    successors, successor = {}, SharedTurn.ROUND.value
    for combatant in reversed(combat.combatants):
        if combatant.group_number in numbers:
            successor = combatant.key
        else:
            successors[combatant.key] = successor
    turn = combat.turn
    if turn in successors:
        # With no later turn the last one resumes, because the round must not change.
        candidates = [*turns.list_later_turns(combat), *reversed(turns.list_turns(combat))]
        turn = turns.find_taken_turn(item for item in candidates if item[0] not in successors)
    conditions = tuple(
        replace(condition, turn=successors.get(condition.turn, condition.turn))
        for condition in combat.conditions
        if condition.bearer_key not in successors
    )
    update_combat(
        builder,
        groups=groups,
        combatants=remaining,
        conditions=conditions,
        turn=turn,
        settled_morale_trigger=combat.settled_morale_trigger if groups else 0,
    )


def set_fled(builder: MoveBuilder, keys: Iterable[str], has_fled: bool) -> None:
    """Make the combatants with `keys` flee if `has_fled`, or else return to the fight."""
    targets = [
        replace(target, has_fled=has_fled)
        for target in get_combat(builder.state).get_combatants(keys)
        if target.has_fled != has_fled and not (has_fled and target.is_foe and target.is_down)
    ]
    if not targets:
        raise InputError("Nobody selected can flee." if has_fled else "Nobody selected has fled.")
    update_combatants(builder, targets)
    turns.assign_vacant_turn(builder)
    title = "Fled" if has_fled else "Returned"
    builder.add_log_record(LogKind.COMBAT, f"{title}: {format_names(targets)}")


def _count_combatants(group: CreatureGroup) -> int:
    return group.count if group.count <= MAX_GROUP_SIZE else 1


def _validate_capacity(combat: Combat, added_count: int) -> None:
    if len(combat.combatants) + added_count > MAX_COMBATANTS:
        raise InputError(
            f"A fight holds at most {MAX_COMBATANTS} combatants. "
            f"A group of over {MAX_GROUP_SIZE} counts as one."
        )


def _copy_stat_block(builder: MoveBuilder, creature: Creature) -> str:
    key = blake2b(msgspec.json.encode(creature), digest_size=8).hexdigest()
    builder.stat_blocks[key] = creature
    return key


def _roll_initiative(builder: MoveBuilder, modifier: int, *, is_foe: bool) -> int:
    combat = get_combat(builder.state)
    if combat.initiative_mode is not InitiativeMode.INDIVIDUAL:
        return combat.foe_initiative if is_foe else combat.party_initiative
    # Separate purposes keep the characters' order, which is public, independent of the foes.
    purpose = DicePurpose.FOE_INITIATIVE if is_foe else DicePurpose.CHARACTER_INITIATIVE
    return _D20.roll(builder.create_next_rng(purpose)).total + modifier


def _add_characters(builder: MoveBuilder, members: Iterable[PartyMember]) -> None:
    combatants = []
    for member in members:
        statistics = builder.context.character_statistics.get(member.id, CharacterStatistics())
        total = _roll_initiative(builder, statistics.initiative_modifier or 0, is_foe=False)
        combatant = build_character_combatant(builder.state, builder.context, member)
        combatants.append(replace(combatant, initiative=total))
    _insert_combatants(builder, combatants)


def _build_foes(
    builder: MoveBuilder, template: Combatant, creature: Creature | None, size: int
) -> list[Combatant]:
    """Return `size` copies of `template`, each with its own name and hit points."""
    rng = builder.create_next_rng(DicePurpose.FOE_HIT_POINTS)
    names = _generate_names(get_combat(builder.state), template.name, is_single=size == 1)
    mode = builder.context.game_system.hit_points
    foes = []
    for name in islice(names, size):
        hit_points = creature.get_hit_points(mode, rng) if creature else None
        max_hit_points = hit_points * template.head_count if hit_points else None
        foes.append(replace(template, name=name, max_hit_points=max_hit_points))
    return foes


def _generate_names(combat: Combat, label: str, *, is_single: bool) -> Iterator[str]:
    """Yield the names for `label` that `combat` does not use. “Wolf” counts as “Wolf 1”."""
    used_names = {combatant.name for combatant in combat.combatants}
    if not used_names & {label, f"{label} 1"}:
        yield label if is_single else f"{label} 1"
    yield from (name for number in count(2) if (name := f"{label} {number}") not in used_names)


def _insert_combatants(builder: MoveBuilder, combatants: Iterable[Combatant]) -> None:
    order = get_combat(builder.state).combatants
    prefix = f"{builder.context.next_revision}."
    first_index = sum(combatant.key.startswith(prefix) for combatant in order)
    additions = (
        replace(combatant, key=f"{prefix}{index}")
        for index, combatant in enumerate(combatants, first_index)
    )
    update_combat(builder, combatants=turns.insert_by_initiative(order, additions))
