"""Pasted stat lines and stat blocks."""

import pytest

from encounters_app.common.errors import InputError
from encounters_app.domain.creatures import Section
from encounters_app.importers.stat_blocks import read_creature
from tests.support.stat_blocks import LAYOUT_2014, LAYOUT_2024

ABILITY_ROWS = "STR DEX CON INT WIS CHA\n8 (−1) 14 (+2) 12 (+1) 10 (+0) 15 (+2) 9 (−1)"
LAYOUT_WEB_PAGE = LAYOUT_2014.replace(
    ABILITY_ROWS, "STR\n8 (-1)\nDEX\n14 (+2)\nCON\n12 (+1)\nINT\n10 (+0)\nWIS\n15 (+2)\nCHA\n9 (-1)"
).replace("\n", "\r\n\r\n")
LAYOUT_MARKDOWN = "> ## " + (
    LAYOUT_2014.replace("Armor Class", "___\n- **Armor Class**")
    .replace("STR DEX CON INT WIS CHA", "|STR|DEX|CON|INT|WIS|CHA|\n|:-:|:-:|:-:|:-:|:-:|:-:|")
    .replace("Eel Spear. Melee Weapon Attack:", "***Eel Spear.*** *Melee Weapon Attack:*")
    .replace("Actions", "### Actions")
    .replace("\n", "\n> ")
)


@pytest.mark.parametrize("text", [LAYOUT_2014, LAYOUT_2024, LAYOUT_WEB_PAGE, LAYOUT_MARKDOWN])
def test_read_creature_parses_stat_block(text):
    creature, warnings = read_creature(text)
    assert warnings == []
    assert (creature.name, creature.summary) == ("Marsh Warden", "Medium fey · CR 1/2 · 100 XP")
    assert (creature.armor_class, creature.hit_point_text) == ("14 (reed mail)", "22 (4d8+4)")
    assert list(creature.ability_scores.values()) == [8, 14, 12, 10, 15, 9]
    assert (creature.initiative_modifier, creature.saving_throws) == (2, {"wis": 4})
    assert creature.senses == "darkvision 60 ft., passive Perception 12"
    assert [(item.section, item.name, item.roll_label) for item in creature.features] == [
        (Section.TRAITS, "Reed Step", ""),
        (Section.ACTIONS, "Eel Spear", "+4 to hit, 1d6+2+1d4"),
        (Section.ACTIONS, "Fog (Recharge 5–6)", ""),
    ]


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("22 (4d8 + 4)", "five times its level", "the Hit Points"),
        (" 9 (−1)", "", "the ability scores"),
        ("1/2 (100 XP)", "special", "the Challenge"),
        ("Fog (Recharge 5–6).", "Lair Actions\nSlowly,", "the lair actions"),
    ],
)
def test_read_creature_keeps_and_names_unparsed_part(old, new, part):
    creature, warnings = read_creature(LAYOUT_2014.replace(old, new))
    assert warnings[0].startswith(f"Could not read {part}, ")
    assert new in creature.unparsed_text != ""
    assert creature.armor_class == "14 (reed mail)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Mud crab (AC 6 [13], HD 1+1, Att 2 × claw (1d3), ML 8)",
            ("Mud crab", "6 [13]", "1d8+1", 8, ["Claw ×2: 1d3"], ""),
        ),
        (
            "Bog hound (5 HP, 1 Armor, 9 STR, 8 WIL, bite (d6), hates fire)",
            ("Bog hound", "", "5", None, ["Bite: d6"], "hates fire"),
        ),
        (
            "GLOOM MOTH\nAC 12, HP 9, ATK 1 dust +2 (1d4), MV near (fly), S -1, D +2,\nAL N, LV 2\n"
            "Dim. Lights shrink near it.",
            ("Gloom Moth", "12", "9 (2d8)", None, ["Dim: ", "Dust: +2 to hit, 1d4"], ""),
        ),
        (
            "Newt: AC 4 [15], HD 2* (9hp), Att 1 × bite (2d4 + poison), THAC0 18 [+1], "
            "MV 90’ (30’), SV D12 W13 P14 B15 S16 (1), ML 7, XP 25",
            ("Newt", "4 [15]", "9 (2d8)", 7, ["Bite: +1 to hit, 2d4"], ""),
        ),
        (
            "Salt wight; AC 5; HD ½; #AT 1; D 2-8; ML 12",
            ("Salt wight", "5", "1d4", 12, ["Attack: 2d4"], ""),
        ),
        (
            "Pike\nArmour Class 7 [12]\nHit Dice 3\nAttacks 1 × bite (1d8)\nMorale 9",
            ("Pike", "7 [12]", "3d8", 9, ["Bite: 1d8"], ""),
        ),
    ],
)
def test_read_creature_parses_stat_line(text, expected):
    item, warnings = read_creature(text)
    attacks = [f"{feature.name}: {feature.roll_label}" for feature in item.features]
    actual = (item.name, item.armor_class, item.hit_point_text, item.morale, attacks)
    assert (*actual, item.unparsed_text) == expected
    assert len(warnings) == bool(item.unparsed_text)


def test_read_creature_keeps_prose_as_text():
    creature, warnings = read_creature("Old Tom\nwho is mostly beard")
    assert (creature.name, creature.unparsed_text) == ("Old Tom", "who is mostly beard")
    assert "No hit points" in warnings[-1]


@pytest.mark.parametrize("text", [" \n", "x" * 20_001], ids=["blank", "long"])
def test_read_creature_rejects_blank_or_long_text(text):
    with pytest.raises(InputError):
        read_creature(text)


def test_hit_points_may_have_thousands_separator():
    creature, _ = read_creature("Leviathan\nArmor Class 20\nHit Points 1,200 (100d20 + 150)")
    assert creature.hit_point_text == "1200 (100d20+150)"


def test_saving_throws_are_read_whole_or_kept_as_text():
    block = "Imp\nArmor Class 13\nHit Points 10\nSaving Throws Dex +4, Wis+2, Con: - 1"
    assert read_creature(block).creature.saving_throws == {"dex": 4, "wis": 2, "con": -1}
    assert "Luck +1" in read_creature(f"{block}, Luck +1").creature.unparsed_text


def test_stat_line_keeps_unused_fields_as_text():
    creature, warnings = read_creature("Roc (AC 12, HD 2, MV 30, move 60 flying, CR 35, level 4)")
    assert (creature.speed, creature.unparsed_text) == ("30", "move 60 flying, CR 35, level 4")
    assert len(warnings) == 1


@pytest.mark.parametrize(
    "line",
    ["Hit Points 45 (6d8+18) per head", "Hit Points 3d8 x 2", "Initiative +2 with advantage"],
)
def test_partly_read_field_is_kept_as_text(line):
    assert read_creature(f"Hydra\nArmor Class 15\n{line}").creature.unparsed_text == line


@pytest.mark.parametrize(
    ("text", "expected_xp"), [("0 (0 XP)", 0), ("2 (XP 1,000; PB +2)", 1000), ("2", 450)]
)
def test_stated_xp_overrides_challenge_rating(text, expected_xp):
    assert read_creature(f"Imp\nArmor Class 13\nChallenge {text}").creature.xp == expected_xp


def test_stat_line_with_long_unclosed_sum_is_read():
    creature, _ = read_creature(f"Crab (AC 6, HP 9 (1d6{'+111' * 40} x))")
    assert (creature.armor_class, creature.hit_points) == ("6", 9)
