"""Parsing loot, finding it in prose, and its totals."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from encounters_app.common.errors import InputError
from encounters_app.domain.game_systems import FIFTH_2024, OLD_SCHOOL
from sessions_app.domain.coins import Coins
from sessions_app.domain.loot import Haul, Loot
from sessions_app.domain.loot_mentions import LootScanner, find_loot_mentions
from sessions_app.domain.loot_parser import is_loot, parse_loot


def parse_texts(text):
    return [loot.text for loot, _ in parse_loot(text, Random(1))]


def build_haul(text, system=FIFTH_2024):
    haul = Haul(system)
    for loot, _ in parse_loot(text, Random(1)):
        haul.add_loot(loot)
    return haul


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("120 gp", "Found 120 gp"),
        ("1,200GP.", "Found 1,200 gp"),
        ("101 gp and 5 sp", "Found 101 gp 5 sp"),
        ("2.55 gp", "Found 2 gp 5 sp 5 cp"),
        ("found 30 gold pieces, 12 silver", "Found 30 gp 12 sp"),
        ("silver ladle (25 gp)", "Found silver ladle (25 gp)"),
        ("3 gold rings (10 gp each)", "Found 3 gold rings (30 gp)"),
        ("an idol of the sea, worth 1 pp 2 gp", "Found an idol of the sea (1 pp 2 gp)"),
        ("+1 dagger (300 gp), +5 gp", "Found +1 dagger (300 gp)|Found 5 gp"),
        ("300 xp", "Gained 300 XP"),
        ("120 gp 300 xp", "Found 120 gp|Gained 300 XP"),
        ("5 ep, a cup (2 gp) and 50 XP", "Found 5 ep|Found a cup (2 gp)|Gained 50 XP"),
        ("spent 5 gp on rope", "Spent 5 gp on rope"),
        ("paid 5 gp, 3 sp", "Spent 5 gp 3 sp"),
        ("−20 gp, 4 sp", "Removed 20 gp|Found 4 sp"),
        ("-50 xp", "Removed 50 XP"),
        ("lost silver ladle (25 gp)", "Removed silver ladle (25 gp)"),
        ("loot: rope, the key to the crypt", "Found rope|Found the key to the crypt"),
    ],
)
def test_plain_loot_is_parsed_and_its_log_text_round_trips(text, expected):
    assert is_loot(text)
    assert parse_texts(text) == expected.split("|")
    assert [parse_texts(line)[0] for line in expected.split("|")] == expected.split("|")


@pytest.mark.parametrize(
    "text",
    [
        "the toll is 5 gp",
        "toll (5 gp)",
        "the idol is worth 500 gp",
        "the gem is fake (5 gp)",
        "bribe the guard (5 gp)",
        "Odo pockets the ring (50 gp)",
        "Wren palms ring (5 gp)",
        "5 gp a night",
        "120 gp?",
        "120 gp in the false bottom",
        "found a rope",
        "found 120 gp and a secret door",
        "3 silver wolves",
        "took 5 hp",
        "2d6",
        "12",
        "-",
    ],
)
def test_sentence_or_price_stays_note(text):
    assert not is_loot(text, ["Wren Ashdown"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 gp", "is 0"),
        ("1.5 cp", "smaller coins"),
        ("1.5 xp", "whole number"),
        ("1.200 gp", "not loot"),
        ("the toll is 5 gp", "not loot"),
        ("gems (5 gp each)", "its number"),
        ("9" * 1_500 + " gp", "at most 999,999,999"),
        ("500d6 gp", "more than 100 dice"),
        ("x" * 121, "at most 120"),
        ("rope, " * 31, "at most 30"),
    ],
)
def test_parse_loot_names_cause_of_refusal(text, message):
    with pytest.raises(InputError, match=message):
        parse_texts(text)


def test_dice_are_rolled_and_kept():
    ((loot, (roll,)),) = parse_loot("2d6x10 sp", Random(1))
    assert loot.coins == Coins(sp=sum(roll.faces) * 10)


def test_shares_match_example_of_rules():
    haul = build_haul("101 gp and 5 sp, 450 xp")
    assert (
        haul.format_shares(4)
        == "25 gp 3 sp 7 cp each, with 2 cp over · 112 XP each, with 2 XP over"
    )
    assert haul.format_shares(0) == ""


@pytest.mark.parametrize(("system", "copper"), [(FIFTH_2024, 1_161), (OLD_SCHOOL, 661)])
def test_coin_rates_follow_game_system(system, copper):
    assert build_haul("1 pp 1 gp 1 ep 1 sp 1 cp", system).coin_value == copper


def test_spending_makes_change_and_keeps_treasure_xp():
    haul = build_haul("10 gp, cup (5 gp), ring (7 gp), -1 gp, spent 5 sp, lost Ring")
    assert (haul.summary, haul.total_text) == ("8 gp 5 sp · cup (5 gp)", "13 gp 5 sp")
    assert haul.unawarded_treasure_xp == 14
    assert build_haul("spent 1 gp 5 sp").summary == "-1 gp 5 sp"


@given(st.integers(-(10**12), 10**12))
def test_from_copper_preserves_value(copper):
    assert Coins.from_copper(copper).to_copper(OLD_SCHOOL) == copper


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Inside are robes and a silver censer (40 gp).", ["a silver censer (40 gp)"]),
        (
            "It holds 1,200 cp, 2d6x10 sp and 5 gold pieces.",
            ["1,200 cp", "2d6x10 sp", "5 gold pieces"],
        ),
        ("Under it lie three garnets worth 50 gp each.", ["three garnets (50 gp each)"]),
        ("4 opals, each worth 9 gp. It is worth 3 sp.", ["4 opals (9 gp each)", "treasure (3 sp)"]),
        ("10–60 gp, 1 200 sp, (1d6+1) x 100 cp, 2d6 + 3 ep", ["2d6 + 3 ep"]),
        ("The jade idol is worth 500 gp.", ["The jade idol (500 gp)"]),
        ("He wears a crown of the deep, worth 90 gp", ["a crown of the deep (90 gp)"]),
        ("The toll is 5 gp. A room costs 2 sp. 3 silver wolves.", []),
    ],
)
def test_find_loot_mentions_returns_parsable_loot(text, expected):
    mentions = find_loot_mentions(text)
    assert [mention.loot_text for mention in mentions] == expected
    for start, end, loot_text, _ in mentions:
        assert text[start:end].startswith((loot_text.partition(" (")[0], "is worth"))
        assert parse_loot(loot_text, Random(1))[0].loot.coins


def test_reworded_line_redacts_all_amounts():
    assert Loot(Coins(gp=900)).redact_for_players("Found a heap of gold") == Loot(
        name="a heap of gold"
    )


def test_scanner_numbers_equal_mentions_and_joins_emphasized_name():
    scanner, runs = LootScanner(), ["5 gp, 5 gp and a ", "silver censer", " (40 gp), 5 gp"]
    actual = [
        (run[item.start : item.end], item.source) for run in runs for item in scanner.scan_run(run)
    ]
    assert actual == [
        ("5 gp", "0:5 gp"),
        ("5 gp", "1:5 gp"),
        ("(40 gp)", "0:silver censer (40 gp)"),
        ("5 gp", "2:5 gp"),
    ]


def test_removal_cancels_latest_item_when_earlier_one_is_equal():
    haul = build_haul("cup (5 gp), cup (7 gp), cup (5 gp), lost cup, lost cup")
    assert haul.summary == "cup (5 gp)"
    assert haul.item_value == 500
