import pytest

from tests.support.factories import AreaFactory, TableFactory


def pick_row(dashboard, text, target=""):
    dashboard.open_dialog("pick", target)
    row = dashboard.find_element(f".row-picker button:-soup-contains('{text}')")["value"]
    return dashboard.perform_action("pick", target, row=row)


def test_manual_roll_replaces_check_and_table_totals(dashboard):
    dashboard.force_encounter().perform_action("type_dice", check=5, table=2)
    assert dashboard.read_text("#encounter .headline") == "A ghoul"
    faces = dashboard.find_element("#encounter .rolls").select("b")
    assert [face.text for face in faces] == ["5", "2"]
    dashboard.perform_action("type_dice", check=1)
    assert dashboard.find_element("#encounter") is None
    assert dashboard.log_texts[0] == "Extra check 1: nothing"


@pytest.mark.parametrize(("totals", "field"), [({"check": 7}, "check"), ({"table": 9}, "table")])
def test_manual_roll_rejects_total_outside_die_range(dashboard, totals, field):
    initial_state = dashboard.force_encounter().state
    assert dashboard.post_action("type_dice", **{"check": 5} | totals).status_code == 422
    assert dashboard.find_element(f"[name={field}]")["value"] == str(totals[field])
    assert dashboard.find_element(f"#id_{field}_error")
    assert dashboard.state == initial_state


def test_inline_dice_button_rolls_its_notation(dashboard):
    button = pick_row(dashboard.force_encounter(), "Ogre").find_element("#encounter .inline-dice")
    dashboard.perform_action("roll", button["value"])
    assert dashboard.read_text("#rolled").startswith("Rolled d10: ")


def test_pick_row_rejects_deleted_row(dashboard):
    dashboard.force_encounter().open_dialog("pick")
    row = dashboard.find_element(".row-picker button")["value"]
    table = dashboard.crawl.dungeon.table
    table.rows.first().delete()
    table.save()
    dashboard.post_action("pick", row=row)
    assert dashboard.error_text == "That row is no longer in the table."


def test_restore_replaces_thinned_group_with_full_group(dashboard):
    dashboard.crawl.dungeon.table = TableFactory(rows=[(1, 6, "1d2+1d100 goblins (CR 1/4)")])
    dashboard.crawl.dungeon.save()
    assert dashboard.force_encounter().read_text("#encounter .headline") == "3 goblins (CR 1/4)"
    full_text = dashboard.state.encounter.result.unthinned.text
    assert dashboard.perform_action("restore").read_text("#encounter .headline") == full_text


def test_encounter_relocates_to_other_area_of_split_party(dashboard):
    issa, odo = dashboard.context.party
    for name, text in [("Nave", "Bats"), ("Crypt", "Bones")]:
        AreaFactory(
            dungeon=dashboard.crawl.dungeon, name=name, table=TableFactory(rows=[(1, 6, text)])
        )
    dashboard.perform_action("party", **{f"area-{issa.id}": "Nave", f"area-{odo.id}": "Crypt"})
    dashboard.force_encounter()
    characters_by_headline = {
        dashboard.read_text("#encounter .headline"): dashboard.state.encounter.character_names
    }
    dashboard.perform_action("finds", dashboard.find_element("[formaction$='/finds/']")["value"])
    characters_by_headline[dashboard.read_text("#encounter .headline")] = (
        dashboard.state.encounter.character_names
    )
    assert characters_by_headline == {"Bats": ("Issa",), "Bones": ("Odo",)}


def test_fight_records_reinforcements_and_rounds(dashboard):
    dashboard.perform_action("end_with_fight")
    dashboard.perform_action("reinforce", text="The abbot")
    dashboard.force_encounter()
    dashboard.perform_action("type_dice", table=1)
    assert (
        dashboard.read_text("#fight-origin .foes")
        == "The abbot A ghoul joins the fight Deadly, 200 XP"
    )
    dashboard.perform_action("next_round")
    dashboard.perform_action("next_round")
    dashboard.perform_action("last_round")
    dashboard.perform_action("end_fight")
    assert dashboard.log_texts[0] == "Fought for 2 rounds"
    assert dashboard.state.completed_stretch_count == 1


def test_fight_card_shows_rating_of_joining_encounter(dashboard):
    dashboard.perform_action("end_with_fight")
    dashboard.force_encounter()
    dashboard.perform_action("pick", text="An ogre (CR 2)")
    assert "Deadly, 450 XP" in dashboard.read_text("#fight-origin .foes")


def test_odds_and_next_check_update_when_dials_change(dashboard):
    dashboard.set_dials()
    assert dashboard.read_text(".odds").startswith("56% encounter within an hour 5.3 expected")
    dashboard.perform_action("dial", "Hourly")
    dashboard.perform_action("dial", "Inevitable")
    assert dashboard.read_text(".odds b") == "50%"
    assert "next check after stretch 6" in dashboard.read_text("#clock")


def test_clock_shows_rest_reminder_with_old_school_preset(dashboard):
    dashboard.set_dials(preset="old_school", mode="ticking")
    dashboard.perform_action("pass_time", duration=4, pace="exploring")
    assert "Time to rest" not in dashboard.read_text("#clock")
    assert "Time to rest" in dashboard.perform_action("end").read_text("#clock")
    state = dashboard.perform_action("rest_stretch").state
    assert (state.completed_stretch_count, state.stretches_since_rest) == (6, 0)
    assert "Time to rest" not in dashboard.read_text("#clock")


def test_overrule_adds_encounter_to_paranormal_activity(dashboard):
    rows = [(1, 3, "A cold hand", {"chance": 0}), (4, 6, "Knocking", {"chance": 6})]
    dashboard.crawl.dungeon.paranormal_table = TableFactory(rows=rows)
    dashboard.crawl.dungeon.save()
    pick_row(dashboard.set_dials(mode="haunted").force_encounter(), "cold hand", "omen")
    assert dashboard.read_text("#omen .headline") == "A cold hand"
    assert not dashboard.state.is_clock_blocked
    assert dashboard.perform_action("overrule").find_element("#encounter")


def test_encounter_card_omits_roll_button_when_all_rows_are_used(dashboard):
    dashboard.crawl.dungeon.table = TableFactory(rows=[(1, 6, "The lich", {"is_once_only": True})])
    dashboard.crawl.dungeon.save()
    dashboard.force_encounter()
    dashboard.perform_action("no_fight")
    dashboard.force_encounter()
    card = dashboard.read_text("#encounter")
    assert "There is a table now" not in card
    assert "has no row left" in card
    assert dashboard.find_element("#encounter #appears")


def test_log_entry_warns_when_reinforcements_exceed_budget(dashboard):
    dashboard.perform_action("end_with_fight").perform_action("reinforce", text="1 dragon (CR 10)")
    dashboard.open_dialog("entry", dashboard.get_entry_id(dashboard.log_texts[0]))
    assert "Past the party's High" in dashboard.read_text("dialog")


@pytest.mark.parametrize(
    ("rest_fields", "expected_stretches"),
    [
        ({"pace": "resting", "interval": 6}, [6, 9, 12]),
        ({"pace": "safe"}, [11, 14, 17]),
        ({"pace": "resting"}, [3, 6, 9]),
    ],
)
def test_check_forecast_uses_pace_and_interval_of_interrupted_rest(
    dashboard, rest_fields, expected_stretches
):
    dashboard.set_dials()
    dashboard.perform_action("add_event", text="A knock", delay=1)
    dashboard.perform_action("pass_time", duration=8, **rest_fields)
    assert f"next check after stretch {expected_stretches[0]}" in dashboard.read_text("#clock")
    cells = dashboard.find_element("#sheet").select("[aria-label$=', check']")
    assert [int(cell["value"]) for cell in cells[:3]] == expected_stretches
