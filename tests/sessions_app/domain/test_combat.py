from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from encounters_app.common.errors import InputError
from encounters_app.domain.creatures import CreatureGroup
from encounters_app.domain.game_systems import FIFTH_2024, OLD_SCHOOL, OTHER, SHADOWDARK
from sessions_app.domain import checks, fights
from sessions_app.domain.combat import conditions, hit_points, rolls, roster, turns
from sessions_app.domain.combat.rolls import MoraleTrigger
from sessions_app.domain.combat.state import AreaDefeat
from sessions_app.domain.context import PartyMember
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.pace import Pace
from sessions_app.services.archive.state_validation import validate_state
from tests.support.combat import CombatCrawl
from tests.support.strategies import combat_moves, revision_moves, seeds


@pytest.fixture
def crawl():
    return CombatCrawl().start_fight()


def test_fight_has_characters_of_its_area_and_one_combatant_per_creature():
    crawl = CombatCrawl()
    crawl.party.append(PartyMember(3, "Wren"))
    crawl.start_fight()
    assert crawl.names == ["Issa", "Goblin 1", "Goblin 2", "Goblin 3", "Odo"]
    assert [item.initiative for item in crawl.combat.combatants] == [23, 12, 12, 12, 1]
    crawl.make_move(roster.add_character, 3)
    assert "Wren" in crawl.names


def test_hit_points_follow_rules_example(crawl):
    results = [crawl.change_hit_points(text, "Goblin 1") for text in ("4", "1", "+20")]
    assert [(goblin.hit_points, goblin.health_label) for goblin in results] == [
        (6, "Hurt"),
        (5, "Bloodied"),
        (10, "Unhurt"),
    ]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["15/2"], 13),
        (["3 + 4"], 13),
        (["2d1+3"], 15),
        (["99"], 0),
        (["99", "+2d1"], 2),
        (["t5", "7"], 18),
        (["T5", "3", "3"], 19),
        (["d1-5"], 20),
    ],
)
def test_damage_notation_changes_hit_points(crawl, texts, expected):
    assert [crawl.change_hit_points(text, "Issa") for text in texts][-1].hit_points == expected


@pytest.mark.parametrize("text", ["", "-5", "7/0", "seven", "2d", "+", "9" * 7, "1" * 5000, "٣"])
def test_damage_notation_rejects_invalid_text(text):
    with pytest.raises(InputError):
        hit_points.parse_hit_point_change(text)


def test_damage_is_rolled_once_for_all_targets(crawl):
    crawl.change_hit_points("d8", "Goblin 1", "Goblin 2", "Goblin 3")
    assert len({foe.damage for foe in crawl.combat.foes} - {0}) == 1


def test_turns_skip_defeated_and_fled_foes_but_not_down_character(crawl):
    crawl.change_hit_points("99", "Issa", "Goblin 1")
    crawl.make_move(roster.set_fled, crawl.get_keys("Goblin 3"), True)
    assert crawl.advance_turns(3) == [(1, "Goblin 2"), (1, "Odo"), (2, "Issa")]


def test_typed_initiative_gives_ties_to_characters_and_restarts_only_first_turn(crawl):
    issa, odo = crawl.get_keys("Issa", "Odo")
    crawl.make_move(turns.set_initiative, {issa: 2, odo: 12})
    assert (crawl.names[:2], crawl.turn) == (["Odo", "Goblin 1"], (1, "Odo"))
    crawl.advance_turns()
    crawl.make_move(turns.set_initiative, {issa: 30})
    assert (crawl.names[0], crawl.turn) == ("Issa", (1, "Goblin 1"))


def test_area_creatures_take_first_turn_although_wanderer_joined_first():
    crawl = CombatCrawl().script_rolls(character_initiative=[10, 1], foe_initiative=[5, 20])
    crawl.roll_encounter("a wolf")
    crawl.make_move(fights.start_fight)
    crawl.make_move(fights.add_area_groups, [CreatureGroup("goblin", 1, "Goblin")], 1)
    assert (crawl.names, crawl.turn) == (["Goblin", "Issa", "Wolf", "Odo"], (1, "Goblin"))


def test_area_creatures_over_combatant_limit_join_with_head_count(crawl):
    crawl.make_move(fights.add_area_groups, [CreatureGroup("wolves", 20, "Wolf")] * 6, 1)
    assert len(crawl.combat.combatants) <= 100
    assert sum(foe.head_count for foe in crawl.combat.foes) == 123


def test_reorder_moves_combatants_by_one_position(crawl):
    crawl.make_move(turns.reorder_combatants, crawl.get_keys("Goblin 2", "Goblin 3"), 1)
    assert crawl.names == ["Issa", "Goblin 1", "Odo", "Goblin 2", "Goblin 3"]
    with pytest.raises(InputError, match="Issa is already first"):
        crawl.make_move(turns.reorder_combatants, crawl.get_keys("Issa"), -1)


def test_initiative_by_side_is_rolled_each_round_and_tie_is_simultaneous():
    crawl = CombatCrawl(OLD_SCHOOL).script_rolls(side_initiative=[2, 5, 3, 3, 6, 1]).start_fight()
    assert [crawl.turn, *crawl.advance_turns(4)] == [
        (1, "Foes"),
        (1, "The party"),
        (2, "Both sides at once"),
        (3, "The party"),
        (3, "Foes"),
    ]


def test_fight_without_initiative_counts_rounds():
    crawl = CombatCrawl(OTHER).start_fight()
    crawl.make_move(conditions.add_condition, crawl.get_keys("Odo"), "Bless", 2)
    assert (crawl.advance_turns(), len(crawl.combat.conditions)) == ([(2, "")], 1)
    assert (crawl.advance_turns(), crawl.combat.conditions) == ([(3, "")], ())


def test_condition_follows_rules_example(crawl):
    crawl.advance_to_turn(2, "Odo")
    crawl.make_move(conditions.add_condition, crawl.get_keys("Issa"), "Bless", 10)
    crawl.advance_to_turn(12, "Goblin 3")
    assert crawl.combat.conditions
    assert (crawl.advance_turns(), crawl.combat.conditions) == ([(12, "Odo")], ())
    assert crawl.log_texts[-1] == "Bless on Issa ended"


def test_condition_ends_on_turn_of_defeated_combatant(crawl):
    crawl.advance_to_turn(1, "Goblin 2")
    crawl.make_move(conditions.add_condition, crawl.get_keys("Issa"), "Stunned", 1)
    crawl.change_hit_points("99", "Goblin 2")
    crawl.advance_to_turn(2, "Goblin 1")
    assert crawl.combat.conditions
    assert (crawl.advance_turns(), crawl.combat.conditions) == ([(2, "Goblin 3")], ())


def test_condition_outlasts_fight_until_next_stretch_ends(crawl):
    duration = parse_duration("10 rounds")
    effect = {"bearer": "issa and Odo", "is_public": True}
    crawl.make_move(conditions.add_effect_condition, "Bless", duration, **effect)
    assert [item.remaining_round_count for item in crawl.combat.conditions] == [10, 10]
    crawl.make_move(conditions.add_condition, crawl.get_keys("Goblin 1", "Goblin 2"), "Sleep")
    crawl.change_hit_points("99", "Goblin 1")
    crawl.make_move(fights.end_fight)
    assert [(timer.title, timer.is_public) for timer in crawl.state.timers] == [
        ("Bless on Issa, Odo", True),
        ("Sleep on Goblin 2", False),
    ]
    assert crawl.end_stretches().state.timers == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ble10", ("Bless", 10)),
        ("POI for 3 rounds", ("Poisoned", 3)),
        ("on fire", ("On fire", None)),
        ("bl 2", ("Bl", 2)),
        ("Exhaustion (2)", ("Exhaustion (2)", None)),
    ],
)
def test_parse_condition_completes_name_and_reads_rounds(text, expected):
    assert conditions.parse_condition(text, ["Bless", "Poisoned"]) == expected


def test_retyped_check_follows_rules_example(crawl):
    crawl.change_hit_points("7", "Goblin 2")
    crawl.advance_to_turn(2, "Goblin 1")
    expected = crawl.combat
    crawl.roll_encounter("A wolf")
    assert (crawl.get_combatant("Wolf").hit_points, crawl.turn) == (11, (2, "Goblin 1"))
    crawl.make_move(checks.enter_check_total, 1)
    assert crawl.combat == expected
    assert crawl.get_combatant("Goblin 2").hit_points == 3


def test_removing_current_combatant_passes_turn_within_round(crawl):
    crawl.roll_encounter("A wolf")
    crawl.make_move(turns.set_initiative, {crawl.get_keys("Wolf")[0]: 5})
    crawl.advance_to_turn(1, "Wolf")
    crawl.make_move(checks.enter_check_total, 1)
    assert crawl.turn == (1, "Odo")


def test_group_over_twenty_is_one_combatant_whose_head_count_falls():
    crawl = CombatCrawl().start_fight("21 goblins")
    horde = crawl.change_hit_points("35", "Goblin")
    assert (len(crawl.names), horde.standing_count) == (3, 18)
    crawl.make_move(fights.end_fight)
    assert crawl.state.fight_outcome.summary == "Defeated: 3 × Goblin. 150 XP."


def test_unknown_creature_counts_damage_upward():
    crawl = CombatCrawl().start_fight("The abbot")
    crawl.change_hit_points("400", "The abbot")
    abbot = crawl.change_hit_points("5", "The abbot")
    assert (abbot.damage, abbot.hit_points, abbot.is_down) == (405, None, False)
    crawl.make_move(hit_points.mark_down, [abbot.key])
    assert crawl.advance_turns() == [(1, "Odo")]


def test_fight_holds_100_combatants(crawl):
    for count in (20, 20, 20, 20, 14):
        crawl.make_move(fights.add_reinforcements, f"{count} goblins")
    with pytest.raises(InputError, match="at most 100 combatants"):
        crawl.make_move(fights.add_reinforcements, "2 wolves")
    crawl.roll_encounter("2 wolves")
    assert (len(set(crawl.names)), crawl.get_combatant("Wolf").head_count) == (100, 2)


def test_morale_is_offered_at_first_fall_and_at_half():
    crawl, triggers = CombatCrawl().start_fight("5 goblins"), []
    for number in range(1, 6):
        crawl.change_hit_points("10", f"Goblin {number}")
        triggers.append(crawl.morale_trigger)
        if crawl.morale_trigger:
            crawl.make_move(rolls.roll_morale)
    assert triggers == [MoraleTrigger.FIRST_FALLEN, 0, MoraleTrigger.HALF_FALLEN, 0, 0]
    assert not any(foe.has_fled for foe in crawl.combat.foes)


@pytest.mark.parametrize(
    ("system", "face", "expected"),
    [
        (FIFTH_2024, 11, "holds (10 against DC 10)"),
        (FIFTH_2024, 10, "breaks (9 against DC 10)"),
        (SHADOWDARK, 15, "breaks (14 against DC 15)"),
        # The second die of a `ScriptedRandom` is 4.
        (OLD_SCHOOL, 3, "holds (7 against 7)"),
        (OLD_SCHOOL, 4, "breaks (8 against 7)"),
    ],
)
def test_morale_roll_follows_game_system(system, face, expected):
    crawl = CombatCrawl(system).start_fight().script_rolls(morale=[face])
    crawl.change_hit_points("99", "Goblin 1")
    crawl.make_move(rolls.roll_morale)
    assert crawl.log_texts[-1] == f"Morale: Goblin {expected}"


def test_attack_rolls_to_hit_and_damage_in_secret(crawl):
    key = crawl.combat.groups[0].stat_block_key
    crawl.script_rolls(attack=[15]).make_move(rolls.roll_attack, key, 0)
    assert crawl.log_texts[-1] == "Goblin, Scimitar: 19 to hit, 6 damage"
    assert crawl.public_texts == []


def test_end_fight_logs_defeated_and_fled_and_offers_xp(crawl):
    crawl.make_move(fights.add_area_groups, [CreatureGroup("wolves", 2, "Wolf")], 7)
    crawl.change_hit_points("99", "Goblin 1", "Goblin 2", "Wolf 1")
    crawl.make_move(roster.set_fled, crawl.get_keys("Goblin 1", "Goblin 3"), True)
    [record] = crawl.make_move(fights.end_fight).log_records
    assert record.detail.endswith("Defeated: 2 × Goblin, Wolf. Fled: Goblin. 125 XP.")
    assert crawl.state.fight_outcome.area_defeats == (AreaDefeat(7, "Wolf", 1),)
    assert crawl.end_stretches().state.fight_outcome is None


@pytest.mark.parametrize(
    ("system", "duration", "pace", "expected"),
    [
        (FIFTH_2024, 48, Pace.RESTING, 20),
        (FIFTH_2024, 48, Pace.SAFE, 20),
        (FIFTH_2024, 47, Pace.RESTING, 13),
        (FIFTH_2024, 48, Pace.EXPLORING, 13),
        (OLD_SCHOOL, 48, Pace.RESTING, 13),
    ],
)
def test_character_hit_points_last_until_long_rest(system, duration, pace, expected):
    crawl = CombatCrawl(system, seed=None).start_fight()
    crawl.change_hit_points("7", "Issa", "Odo")
    crawl.make_move(fights.end_fight)
    crawl.pass_time(duration, pace)
    crawl.make_move(fights.start_fight)
    assert [crawl.get_combatant(name).hit_points for name in ("Issa", "Odo")] == [expected, None]


@settings(max_examples=40)
@given(
    st.sampled_from([FIFTH_2024, OLD_SCHOOL, replace(OTHER, morale=FIFTH_2024.morale)]),
    seeds,
    st.lists(
        st.sampled_from(["undo", "redo"]) | combat_moves | combat_moves | revision_moves,
        min_size=25,
        max_size=40,
    ),
)
def test_any_moves_keep_hit_points_in_range_and_one_current_turn(system, seed, steps):
    crawl = CombatCrawl(system, seed).start_fight()
    states, head = [crawl.state], 0
    for step in steps:
        if isinstance(step, str):
            head = max(head - 1, 0) if step == "undo" else min(head + 1, len(states) - 1)
            crawl.state = states[head]
        else:
            try:
                crawl.make_move(step)
            except InputError:
                continue
            head += 1
            states[head:] = [crawl.state]
        combat = crawl.combat
        keys = [combatant.key for combatant in combat.combatants]
        assert len(set(keys)) == len(keys)
        validate_state(crawl.state)  # Or a campaign file with this state would be refused.
        for combatant in combat.combatants:
            assert 0 <= combatant.damage <= (combatant.max_hit_points or combatant.damage)
            assert combatant.temporary_hit_points >= 0
        round_turns = dict(turns.list_turns(combat))
        assert combat.turn in round_turns or (not combat.turn and not any(round_turns.values()))
        assert {condition.bearer_key for condition in combat.conditions} <= {"", *keys}
