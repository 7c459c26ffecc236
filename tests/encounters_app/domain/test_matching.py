"""Creatures in text: what is matched, and what the matches do to a roll."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.creature_names import get_creature_key
from encounters_app.domain.creatures import Creature, CreatureGroup
from encounters_app.domain.dice import convert_range
from encounters_app.domain.difficulty import Rating, compute_party_budget
from encounters_app.domain.game_systems import BestiaryMode
from encounters_app.domain.table_rolls import resolve_row, roll_groups
from encounters_app.domain.tables import Row, RowFilter, format_range
from encounters_app.selectors.bestiary import load_srd_bestiary
from tests.support.fakes import DEFAULT_TABLE, ScriptedRandom

LINES = Path(__file__).with_name("creature_rows.txt").read_text().splitlines()
CASES = [[part.strip() for part in line.split("=>")] for line in LINES if "=>" in line]
BUDGET = compute_party_budget([1, 1, 1, 1])


@pytest.fixture
def bestiary():
    return load_srd_bestiary(BestiaryMode.SRD_2024)


def describe_matches(bestiary, text):
    return "; ".join(
        f"{match.creature_name} {format_range(match.minimum, match.maximum).replace('–', '-')}"
        for match in bestiary.match_text(text)
    )


def resolve_matched_row(bestiary, text, *faces, difficulty=Rating.DEADLY, **fields):
    row = bestiary.match_row(Row(1, 1, text, **fields))
    row_filter, rng = RowFilter(difficulty, BUDGET), ScriptedRandom(*faces)
    return resolve_row(DEFAULT_TABLE, row, row_filter, rng, lambda *_: None, should_thin=True)


def test_match_text_finds_expected_creatures(bestiary):
    actual = [(text, describe_matches(bestiary, text), expected) for text, expected in CASES]
    assert [case for case in actual if case[1] != case[2]] == []


def test_every_srd_name_matches_alone_and_with_count(bestiary):
    names = {entry.name for index in bestiary.indexes for entry in index.values()}
    for name in sorted(name for name in names if "(" not in name):
        for text in (name, f"2 x {name}", f"{name} (1d4)", f"A {name.lower()}"):
            keys = [get_creature_key(match.creature_name) for match in bestiary.match_text(text)]
            assert keys == [get_creature_key(name)], text


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (2, 8, "2d4"),
        (3, 6, "1d4+2"),
        (3, 18, "3d6"),
        (4, 10, "2d4+2"),
        (1, 7, "1d7"),
        (0, 3, "1d4-1"),
    ],
)
def test_convert_range_prefers_plain_dice(low, high, expected):
    assert convert_range(low, high) == expected


def test_range_is_rolled(bestiary):
    result = resolve_matched_row(bestiary, "2-8 goblins leading a wolf", 3, 4)
    assert (result.text, result.rolls[0].dice, result.xp) == (
        "7 goblins leading a wolf",
        "2d4",
        400,
    )
    assert result.groups == (
        CreatureGroup("goblins", 7, "Goblin"),
        CreatureGroup("wolf", 1, "Wolf"),
    )


def test_matched_rating_thins_group(bestiary):
    result = resolve_matched_row(bestiary, "2d4 goblins", 3, 4, difficulty=Rating.TRIVIAL)
    assert (result.text, result.groups[0].count) == ("4 goblins", 4)
    assert result.unthinned.groups[0].count == 7


@pytest.mark.parametrize(
    "text", ["2 goblins (CR 1)", "Goblins (CR 1) (2)", "CR 1: 2 goblins", "1-2 goblins (CR 1)"]
)
def test_written_challenge_rating_overrides_match(bestiary, text):
    assert resolve_matched_row(bestiary, text, 2).xp == 400


def test_written_rating_overrides_match(bestiary):
    result = resolve_matched_row(
        bestiary, "1d4 ogres", 4, difficulty=Rating.TRIVIAL, rating=Rating.TRIVIAL
    )
    assert (result.text, result.rating) == ("4 ogres", Rating.TRIVIAL)


def test_unknown_creature_keeps_written_name_and_count(bestiary):
    groups = resolve_matched_row(
        bestiary, "2-8 marsh snarks led by a shaman, with 3 barrels", 1, 2
    ).groups
    assert [(group.label, group.count) for group in groups] == [("Marsh snark", 3), ("Shaman", 1)]
    assert bestiary.get_creature(groups[0]) is None
    assert resolve_matched_row(bestiary, "The cake, waiting").fight_groups == (
        CreatureGroup("The cake"),
    )


@pytest.mark.parametrize("text", ["Ogre, club (d10)", "Ogre, boulder (2d6)", "Ogre (2d8 damage)"])
def test_damage_dice_are_not_a_count(bestiary, text):
    result = resolve_matched_row(bestiary, text)
    assert (result.text, result.groups) == (text, (CreatureGroup("Ogre", 1, "Ogre"),))


def test_stat_line_overrides_bestiary(bestiary):
    result = resolve_matched_row(bestiary, "1d4 goblins (AC 9, HP 2, bite (1d3))", 2)
    assert (result.text, result.xp) == ("2 goblins (AC 9, HP 2, bite (1d3))", 0)
    assert bestiary.get_creature(result.groups[0]).hit_points == 2


def test_corrections_remove_and_set_matches(bestiary):
    corrections = (("goblins", ""), ("snarks", "Wolf"), ("", "Ogre"))
    groups = resolve_matched_row(bestiary, "2 goblins and 3 snarks", corrections=corrections).groups
    assert [(group.label, group.count) for group in groups] == [("Ogre", 1), ("Wolf", 3)]


def test_disabled_bestiary_changes_nothing():
    result = resolve_matched_row(Bestiary(is_enabled=False), "2-8 goblins (AC 9, HP 2)")
    assert (result.text, result.rolls, result.groups) == ("2-8 goblins (AC 9, HP 2)", (), ())


def test_roll_groups_omits_unknown_creatures():
    bestiary = Bestiary.from_creatures([Creature("Knight of Ash")])
    groups = roll_groups("3 snarks and two knights of ash sit here.", bestiary, Random(0))
    assert [(group.label, group.count) for group in groups] == [("Knight of Ash", 2)]


FRAGMENTS = (
    "2d4|2-8|3|a|x|goblins|Rat|Giant|of|and|,|(|)|[|:|CR 1|AC 5|HP 3|HD 0|[[T]]|`dice: x`|the"
)


@settings(max_examples=settings().max_examples * 3)
@given(st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=9).map(" ".join))
def test_matching_keeps_every_word(text):
    bestiary = load_srd_bestiary(BestiaryMode.SRD_2024)
    result = resolve_matched_row(bestiary, text)
    for word in ("goblins", "Rat", "Giant", "of", "AC", "the"):
        assert result.text.count(word) == text.count(word)
    for group in result.groups:
        assert bestiary.get_creature(group) or not group.creature_name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1d4 goblins and 1d4 Wolves, asleep", "1 goblin and 1 Wolf, asleep"),
        ("1d4 fire beetles (AC 4, HD 1)", "1 fire beetle (AC 4, HD 1)"),
        ("1d4 goblins are asleep", "1 goblins are asleep"),
    ],
)
def test_rolled_count_of_one_makes_name_singular(bestiary, text, expected):
    assert resolve_matched_row(bestiary, text, 1, 1).text == expected


@pytest.mark.parametrize(
    "name", ["Djinnis", "Efreetis", "Glabrezus", "Hezrous", "Onis", "Remorhazes"]
)
def test_plural_with_singular_ending_matches(bestiary, name):
    [match] = bestiary.match_text(f"1d2 {name.lower()}")
    assert name.startswith(match.creature_name)
