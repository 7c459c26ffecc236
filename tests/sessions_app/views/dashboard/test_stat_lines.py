"""Stat lines in encounters: their hit points, and what players see of them."""

import pytest

from sessions_app.domain.area_creatures import MAX_SCANNED_LENGTH, build_dungeon_bestiary
from sessions_app.domain.layout import Layout, LayoutArea
from tests.support.factories import AreaFactory
from tests.support.maps import move_party


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 beetles (AC 4, HD 1+2, D 2-8, ML 7), glowing", "2 beetles, glowing"),
        ("Gloom moth: AC 12, HP 9, ATK 1 dust +2 (1d4), LV 2", "Gloom moth"),
        ("A crab (AC 2, HD 3) and an eel (AC 7, HD 1)", "A crab and an eel"),
        ("AC 4, HD 2", "An encounter"),
        ("2 wolves (asleep)", "2 wolves (asleep)"),
    ],
)
def test_shown_encounter_omits_stat_lines(dashboard, text, expected):
    dashboard.force_encounter().perform_action("pick", text=text)
    dashboard.perform_action("show", dashboard.get_entry_id(text))
    assert dashboard.read_players_text("#so-far li:first-child .grow") == expected


def test_shown_reinforcements_omit_stat_line(dashboard):
    text = "2 beetles (AC 4, HD 1+2)"
    dashboard.perform_action("fight").perform_action("reinforce", text=text)
    dashboard.perform_action("show", dashboard.get_entry_id(text))
    assert dashboard.read_players_text("#so-far li:first-child .grow") == "2 beetles"


@pytest.mark.parametrize(
    ("statistics", "is_rolled"),
    [
        ("HD 9, hp 2 each", False),
        ("HD 9, hp 2, 1 attack", False),
        ("HD 9 (2hp)", True),
        ("HD 9, hp 2, 3, 2", True),
    ],
)
def test_rolled_mode_keeps_stated_hit_points(dashboard, statistics, is_rolled):
    campaign = dashboard.crawl.campaign
    campaign.hit_point_mode = "rolled"
    campaign.save(update_fields=["hit_point_mode"])
    dashboard.perform_action("fight")
    dashboard.perform_action("reinforce", text=f"3 kobolds (AC 7, {statistics}, ML 6)")
    assert [foe.max_hit_points > 2 for foe in dashboard.state.combat.foes] == [is_rolled] * 3


def test_stat_line_of_one_area_serves_other_areas_and_wanderers(dashboard):
    campaign, dungeon = dashboard.crawl.campaign, dashboard.crawl.dungeon
    campaign.game_system = "old_school"
    campaign.save(update_fields=["game_system"])
    for key, notes in [
        ("1", "6 **kobolds** (AC 7, HD 9, hp 2 each, XP 5) play dice."),
        ("2", "Snikrit (AC 5, HD 2, hp 9) and 2 kobolds sit by 3 chests."),
        ("3", "A kobold (AC 1, HD 1)."),
    ]:
        AreaFactory(dungeon=dungeon, key=key, name=f"Cave {key}", notes=notes)
    move_party(dashboard, "2").perform_action("end_with_fight")
    combat = dashboard.perform_action("reinforce", text="3 kobolds and 2 snarks").state.combat
    assert [(group.label, group.armor_class, group.xp) for group in combat.groups] == [
        ("Snikrit", "5", 0),
        ("Kobold", "7", 5),
        ("Kobold", "7", 5),
        ("Snark", "", 0),
    ]
    assert dashboard.find_combatant("Kobold 5").max_hit_points >= 9


def test_dungeon_bestiary_stops_at_scanned_length():
    padding = " " * MAX_SCANNED_LENGTH
    texts = [f"Empty.{padding}", "A crab (AC 2, HD 3).", f"An eel (AC 7, HD 1).{padding}"]
    layout = Layout(1, {pk: LayoutArea(pk, "", "Cave", text) for pk, text in enumerate(texts)})
    assert [entry.name for entry in build_dungeon_bestiary(layout).list_entries()] == ["Crab"]
