"""Rules for conditions, which last a number of rounds or until they are removed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from copy import replace

from encounters_app.common.errors import InputError
from encounters_app.common.text import collapse_whitespace, format_count
from encounters_app.domain.dice import Roll
from sessions_app.domain.combat.state import Combat, Condition, SharedTurn, format_names
from sessions_app.domain.combat.updates import get_combat, update_combat
from sessions_app.domain.durations import Duration
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import Timer
from sessions_app.domain.timers import MAX_TIMERS, add_timer

MAX_CONDITIONS = 300
MAX_ROUND_COUNT = 9_999
# Suggested after the conditions of the SRD.
COMMON_CONDITION_NAMES = (
    *("Bane", "Bless", "Concentrating", "Dodging", "Haste", "Hidden"),
    *("Raging", "Sleep", "Slow", "Surprised"),
)
_MIN_PREFIX_LENGTH = 3
_CONDITION_PATTERN = re.compile(r"(.*?)(?:,? ?(?:for )?([0-9]+) ?(?:r|rounds?)?)?", re.IGNORECASE)


def parse_condition(text: str, known_names: Sequence[str]) -> tuple[str, int | None]:
    """Return the name and the round count in `text`, such as “ble 10”, or raise `InputError`.

    A name that is a prefix of one of `known_names` is completed.
    """
    match = _CONDITION_PATTERN.fullmatch(collapse_whitespace(text))
    if not match or not (name := match[1]):
        raise InputError("Type a name, and then any number of rounds: bless 10.", "text")
    round_count = int(match[2]) if match[2] else None
    prefix = name.casefold()
    completions = [known for known in known_names if known.casefold() == prefix]
    if len(prefix) >= _MIN_PREFIX_LENGTH:
        completions += [known for known in known_names if known.casefold().startswith(prefix)]
    return next(iter(completions), name[0].upper() + name[1:]), round_count


def format_condition(name: str, round_count: int | None) -> str:
    """Return `name` with its `round_count`, such as “Bless, 10 rounds”."""
    duration = "until removed" if round_count is None else format_count(round_count, "round")
    return f"{name}, {duration}"


def add_condition(
    builder: MoveBuilder,
    keys: Iterable[str] | None,
    name: str,
    round_count: int | None = None,
    *,
    is_public: bool = True,
    rolls: tuple[Roll, ...] = (),
) -> None:
    """Give the condition `name` to the combatants with `keys`, or to the whole fight for None.

    It lasts `round_count` rounds, or until removed for None, and replaces one of the same name.
    Players never see it unless `is_public`. `rolls` are logged with it.
    """
    combat = get_combat(builder.state)
    if round_count is not None and not 1 <= round_count <= MAX_ROUND_COUNT:
        raise InputError(f"A condition lasts from 1 to {MAX_ROUND_COUNT:,} rounds.")
    bearers = [] if keys is None else combat.get_combatants(keys)
    bearer_keys = [bearer.key for bearer in bearers] or [""]
    conditions = [
        *(
            old
            for old in combat.conditions
            if old.bearer_key not in bearer_keys or old.name.casefold() != name.casefold()
        ),
        *(Condition(name, key, round_count, combat.turn, is_public) for key in bearer_keys),
    ]
    if len(conditions) > MAX_CONDITIONS:
        raise InputError(f"A fight holds at most {MAX_CONDITIONS} conditions.")
    update_combat(builder, conditions=tuple(conditions))
    title = f"{name} on {format_names(bearers)}" if bearers else name
    builder.add_log_record(LogKind.COMBAT, format_condition(title, round_count), rolls=rolls)


def add_effect_condition(
    builder: MoveBuilder, name: str, duration: Duration, *, bearer: str, is_public: bool
) -> None:
    """Add the effect `name`, whose `duration` is in rounds, as a condition that is `is_public`.

    It belongs to the combatants that `bearer` lists by name, or else to the whole fight.
    """
    keys_by_name = {item.name.casefold(): item.key for item in get_combat(builder.state).combatants}
    names = [part.casefold() for part in re.split(r", ?| and ", bearer)]
    keys = [keys_by_name[part] for part in names if part in keys_by_name]
    has_bearers = len(keys) == len(names)
    round_count, rolls = duration.roll_rounds(
        lambda: builder.create_next_rng(DicePurpose.TIMER_DURATION)
    )
    add_condition(
        builder,
        keys if has_bearers else None,
        name if has_bearers or not bearer else f"{name} on {bearer}",
        round_count,
        is_public=is_public,
        rolls=rolls,
    )


def remove_condition(builder: MoveBuilder, bearer_key: str, name: str) -> None:
    """Remove the condition `name` of the combatant `bearer_key`, or of the fight if it is empty."""
    combat = get_combat(builder.state)
    ended = [old for old in combat.conditions if (old.bearer_key, old.name) == (bearer_key, name)]
    if not ended:
        raise InputError("That condition has already ended.")
    update_combat(builder, conditions=tuple(old for old in combat.conditions if old not in ended))
    _log_ended_conditions(builder, combat, ended)


def advance_conditions(builder: MoveBuilder, started_turns: Collection[str]) -> None:
    """Deduct a round from the conditions set in one of `started_turns`, and end those at 0."""
    combat = get_combat(builder.state)
    if not combat.conditions:
        return
    turns = set(started_turns)
    # A simultaneous turn is a turn of each side, and the first turn of its round.
    if SharedTurn.BOTH_SIDES in turns:
        turns = {SharedTurn.PARTY, SharedTurn.FOES}
    if SharedTurn.ROUND in turns:
        turns.add(SharedTurn.BOTH_SIDES)
    conditions = [
        replace(condition, remaining_round_count=condition.remaining_round_count - 1)
        if condition.remaining_round_count and condition.turn in turns
        else condition
        for condition in combat.conditions
    ]
    remaining = tuple(item for item in conditions if item.remaining_round_count != 0)
    update_combat(builder, conditions=remaining)
    ended = [item for item in conditions if item.remaining_round_count == 0]
    _log_ended_conditions(builder, combat, ended)


def convert_conditions_to_timers(builder: MoveBuilder) -> None:
    """Start a timer of one stretch for each condition, except those of foes that are gone.

    A foe's timer is secret. Conditions beyond `MAX_TIMERS` end with the fight.
    """
    combat = get_combat(builder.state)
    bearers = {combatant.key: combatant for combatant in combat.combatants}
    bearer_names: defaultdict[tuple[bool, str], list[str]] = defaultdict(list)
    for condition in combat.conditions:
        bearer = bearers.get(condition.bearer_key)
        is_foe = bool(bearer and bearer.is_foe)
        if not bearer or not is_foe or bearer.takes_turns:
            is_secret = is_foe or not condition.is_public
            bearer_names[is_secret, condition.name] += [bearer.name] if bearer else []
    capacity = MAX_TIMERS - len(builder.state.timers)
    for index, ((is_secret, name), names) in enumerate(sorted(bearer_names.items())[:capacity]):
        subject = f"{builder.create_subject('timer')}.{index}"
        timer = Timer(subject, name, 1, 1, bearer=", ".join(names), is_public=not is_secret)
        add_timer(builder, timer, f"{timer.title} outlasts the fight")


def _log_ended_conditions(builder: MoveBuilder, combat: Combat, ended: list[Condition]) -> None:
    for name in dict.fromkeys(condition.name for condition in ended):
        keys = {condition.bearer_key for condition in ended if condition.name == name}
        names = format_names(item for item in combat.combatants if item.key in keys)
        builder.add_log_record(
            LogKind.COMBAT, f"{name} on {names} ended" if names else f"{name} ended"
        )
