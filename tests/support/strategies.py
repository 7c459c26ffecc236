"""Hypothesis strategies for moves of every kind.

Each generated move is a rule. The state rejects many of `any_moves` and some of
`applicable_moves` with `InputError`. Text that players must never see contains `SECRET`.
"""

from dataclasses import dataclass

from hypothesis import strategies as st

from encounters_app.domain.dice import parse_dice
from encounters_app.domain.difficulty import Rating
from sessions_app.domain import alert, checks, events, fights, rests, timers
from sessions_app.domain.combat import conditions, hit_points, rolls, roster, turns
from sessions_app.domain.dial_changes import change_dials
from sessions_app.domain.dials import FREQUENCIES, LIKELIHOODS, PRESETS, Dials, Mode
from sessions_app.domain.dice_rolls import roll_dice
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.encounters import RANDOM_ROW, RowChoice
from sessions_app.domain.events import EventTime
from sessions_app.domain.lifecycle import end_game_session
from sessions_app.domain.pace import Pace
from sessions_app.domain.presets import LIGHT_DURATIONS
from sessions_app.domain.stretches import end_stretch

SECRET = "Xyzzy"
ENCOUNTER_ROWS = [
    (1, 2, f"1d8 {SECRET} goblins (CR 1/4)"),
    (3, 3, f"The {SECRET} abbot", {"is_once_only": True}),
    (4, 4, f"A {SECRET} wolf, and [[{SECRET} halls]]"),
    (6, 6, f"A {SECRET} dragon (CR 10)"),
]
PARANORMAL_ROWS = [
    (1, 3, f"{SECRET} whispers"),
    (
        4,
        5,
        f"A {SECRET} face",
        {"is_once_only": True, "chance": 5, "sequel": f"1d4 {SECRET} shades"},
    ),
    (6, 6, f"{SECRET} dust", {"chance": 0}),
]


@dataclass(frozen=True)
class Placeholder:
    """An argument that resolves to a timer, an event, a character or combatants at the move."""

    kind: str
    index: int

    def resolve_id(self, builder):
        combat = builder.state.combat
        keys = [combatant.key for combatant in combat.combatants] if combat else []
        match self.kind:
            case "combatant":
                ids = keys
            case "combatants":
                return keys[self.index :: 3]
            case "initiative":
                return dict.fromkeys(keys[self.index :: 3], 5 * self.index)
            case "stat block":
                ids = [group.stat_block_key for group in combat.groups] if combat else []
            case "timer":
                ids = [timer.subject for timer in builder.state.timers]
            case "event":
                pending_events = events.get_pending_events(builder.state, builder.context)
                ids = [pending.event.subject for pending in pending_events]
            case "character":
                ids = [member.id for member in builder.context.party]
        return ids[self.index % len(ids)] if ids else "none"


@dataclass(frozen=True, repr=False)
class RuleCall:
    """A rule bound to its arguments."""

    rule: object
    args: tuple
    kwargs: dict

    def __call__(self, builder):
        args = (
            arg.resolve_id(builder) if isinstance(arg, Placeholder) else arg for arg in self.args
        )
        self.rule(builder, *args, **self.kwargs)

    def __repr__(self):
        return f"{self.rule.__name__}{self.args}{self.kwargs or ''}"


@dataclass(frozen=True)
class ApplicableMove:
    """Makes whichever of its moves suits the state, so that few moves are rejected."""

    fight: RuleCall
    encounter: RuleCall
    paranormal: RuleCall
    rest: RuleCall
    default: RuleCall

    def select_move(self, state):
        if state.is_clock_blocked:
            return self.fight if state.fight else self.encounter
        if state.rest:
            return self.rest
        return self.paranormal if state.check and state.check.paranormal else self.default

    def __call__(self, builder):
        self.select_move(builder.state)(builder)


def _build_calls(rule, *args, **kwargs):
    return st.builds(RuleCall, st.just(rule), st.tuples(*args), st.fixed_dictionaries(kwargs))


def _build_placeholders(kind):
    return st.builds(Placeholder, st.just(kind), st.integers(0, 3))


def _sample_values(*values):
    return st.sampled_from(values)


def _mix_strategies(*strategies):
    """Unlike `one_of`, this doubles the weight of a strategy that is given twice."""
    return st.sampled_from(strategies).flatmap(lambda strategy: strategy)


_durations = _sample_values("1", "2", "3", "6", "1d4", "1d6+6", "8 hours").map(parse_duration)
_optional_durations = st.none() | _durations
_bearers = _sample_values("", "Issa", "Odo")
_foe_texts = _sample_values(f"{SECRET} rats", f"2d4 {SECRET} bats (CR 1/4)")
_row_choices = st.one_of(
    st.builds(RowChoice, manual_total=st.integers(1, 6)),
    st.builds(RowChoice, row_index=st.integers(0, 5)),
)
_event_times = st.one_of(
    st.builds(EventTime, stretch=st.integers(1, 20)),
    st.builds(EventTime, delay=_durations),
    st.builds(EventTime, at_minute=st.integers(9 * 60, 12 * 60)),
)
_DIAL_VALUES = {
    "mode": _sample_values(*Mode),
    "preset": _sample_values("stretches", *PRESETS),
    "frequency": _sample_values(*FREQUENCIES),
    "likelihood": _sample_values(*LIKELIHOODS),
    "difficulty": _sample_values(*Rating),
    "haunt_chance": st.integers(0, 6),
    "reaction": st.booleans(),
    "has_alert": st.booleans(),
}
any_dials = st.fixed_dictionaries(_DIAL_VALUES).map(lambda values: Dials(**values))


def _build_effect_calls(name, *, is_public):
    return _build_calls(
        timers.start_effect,
        st.just(name),
        _durations,
        bearer=_bearers,
        is_light=st.booleans(),
        is_public=st.just(is_public),
    )


def _build_event_calls(text, *, is_public):
    return _build_calls(
        events.add_event,
        st.just(text),
        _event_times,
        repeat_interval=_optional_durations,
        trigger=_sample_values("", "", f"{SECRET} alarm"),
        is_public=st.just(is_public),
    )


clock_moves = _mix_strategies(
    _build_calls(end_stretch),
    _build_calls(end_stretch, pace=_sample_values(*Pace), has_fight=st.booleans()),
    _build_calls(rests.pass_time, _durations, _sample_values(*Pace), _sample_values(0, 0, 1, 6)),
    _build_calls(rests.resume_rest, _optional_durations),
)
_RESOLUTION_RULES = (checks.avoid_encounter, fights.start_fight)
resolution_moves = _mix_strategies(*map(_build_calls, (*_RESOLUTION_RULES, fights.end_fight)))
_check_moves = (
    _build_calls(checks.roll_extra_check),
    _build_calls(checks.enter_check_total, _sample_values(6, 6, 5, 1, 2)),
)
_encounter_moves = (
    _build_calls(checks.choose_encounter, _row_choices),
    _build_calls(checks.reroll_encounter),
    _build_calls(checks.enter_encounter_text, _foe_texts),
    *3 * [_build_calls(checks.restore_encounter_group)],
    _build_calls(checks.relocate_encounter, _build_placeholders("character")),
)
_paranormal_moves = (
    _build_calls(checks.choose_paranormal_result, st.just(RANDOM_ROW) | _row_choices),
    _build_calls(checks.toggle_paranormal_encounter),
)
_combatants = _build_placeholders("combatants")
_hit_point_changes = _sample_values("3", "2d6+3", "14/2", "99", "+5", "+99", "t5").map(
    hit_points.parse_hit_point_change
)
combat_moves = _mix_strategies(
    *4 * [_build_calls(turns.advance_turn)],
    *3 * [_build_calls(hit_points.change_hit_points, _combatants, _hit_point_changes)],
    _build_calls(
        hit_points.change_character_hit_points, _build_placeholders("character"), _hit_point_changes
    ),
    _build_calls(hit_points.mark_down, _combatants),
    _build_calls(turns.set_initiative, _build_placeholders("initiative")),
    _build_calls(turns.set_side_initiative, st.integers(1, 3), st.integers(1, 3)),
    _build_calls(turns.reorder_combatants, _combatants, _sample_values(-1, 1)),
    _build_calls(
        conditions.add_condition, _combatants, st.just("Prone"), _sample_values(None, 1, 2)
    ),
    _build_calls(conditions.remove_condition, _build_placeholders("combatant"), st.just("Prone")),
    _build_calls(roster.set_fled, _combatants, st.booleans()),
    _build_calls(roster.add_character, _build_placeholders("character")),
    _build_calls(rolls.roll_morale),
    _build_calls(rolls.roll_attack, _build_placeholders("stat block"), st.integers(0, 1)),
    _build_calls(fights.add_reinforcements, _sample_values("2 wolves", "25 goblins")),
    _build_calls(fights.change_round, _sample_values(1, -1)),
)
_fight_moves = (
    _build_calls(fights.change_round, _sample_values(1, 1, -1)),
    _build_calls(fights.add_reinforcements, _foe_texts),
)
revision_moves = _mix_strategies(*_check_moves, *_encounter_moves, *_paranormal_moves)
# These moves alone change nothing that players see.
secret_moves = _mix_strategies(
    *(_build_calls(change_dials, **{name: values}) for name, values in _DIAL_VALUES.items()),
    _build_calls(alert.raise_alert),
    _build_calls(alert.lower_alert),
    _build_calls(roll_dice, _sample_values("d20", "4d6kh3").map(parse_dice)),
    _build_effect_calls(f"{SECRET} curse", is_public=False),
    _build_event_calls(f"The {SECRET} wakes", is_public=False),
)
other_moves = _mix_strategies(
    _build_calls(rests.abandon_rest),
    *_fight_moves,
    _build_calls(timers.add_light, _sample_values(*LIGHT_DURATIONS), _bearers),
    _build_effect_calls("Invisibility", is_public=True),
    _build_calls(timers.set_timer_running, _build_placeholders("timer"), st.booleans()),
    _build_calls(timers.adjust_timer, _build_placeholders("timer"), _optional_durations, _bearers),
    _build_calls(timers.remove_timer, _build_placeholders("timer")),
    _build_calls(timers.set_stock, _sample_values(None, 0, 3), _sample_values(None, 1)),
    _build_event_calls("The bell tolls", is_public=True),
    _build_calls(events.reschedule_event, _build_placeholders("event"), _event_times),
    _build_calls(events.cancel_event, _build_placeholders("event")),
    _build_calls(events.start_trigger, st.just(f"{SECRET} alarm")),
    _build_calls(end_game_session, st.just("4 January")),
)
any_moves = _mix_strategies(
    *2 * [clock_moves, resolution_moves, revision_moves, other_moves], secret_moves
)
applicable_moves = st.builds(
    ApplicableMove,
    fight=_mix_strategies(
        *2 * [_build_calls(fights.end_fight), combat_moves], *_fight_moves, revision_moves
    ),
    encounter=_mix_strategies(
        *_encounter_moves, *_paranormal_moves, *map(_build_calls, 2 * _RESOLUTION_RULES)
    ),
    paranormal=_mix_strategies(*_paranormal_moves, clock_moves),
    rest=_mix_strategies(
        _build_calls(rests.abandon_rest), _build_calls(rests.resume_rest, _optional_durations)
    ),
    default=_mix_strategies(
        clock_moves, _mix_strategies(*_check_moves), secret_moves, *2 * [other_moves]
    ),
)
seeds = st.integers(1, 10_000).map(str)
# The seconds of real time that pass before a move.
real_time_delays = _sample_values(0, 1, 599, 600, 1_500, 3_600)
