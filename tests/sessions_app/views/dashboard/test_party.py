"""Activities, dice in text, and darkness."""

import re

import pytest

from sessions_app.services.activities import create_default_activities


@pytest.fixture
def party(dashboard):
    """Issa and Odo, in a campaign with the default activities."""
    dashboard.crawl.campaign.activities.all().delete()
    create_default_activities(dashboard.crawl.campaign)
    dashboard.set_dials(mode="ticking")
    return dashboard.context.party


def update_character(dashboard, member, **values):
    dashboard.crawl.campaign.characters.filter(pk=member.id).update(**values)


def set_field(dashboard, column, member, text):
    dashboard.perform_action("party", **{f"{column}-{member.id}": text})


def get_result(dashboard, member):
    return dashboard.find_element(f"#result-{member.id}")["value"]


def set_lighting(dashboard, lighting):
    dashboard.crawl.dungeon.lighting = lighting
    dashboard.crawl.dungeon.save(update_fields=["lighting"])


def get_darkness_labels(dashboard, party):
    dashboard.open_page()
    tags = [dashboard.find_element(f"#area-{member.id} + .tag") for member in party]
    return [tag.text if tag else "" for tag in tags]


def test_activity_carries_over_unless_marked(dashboard, party):
    issa, odo = party
    set_field(dashboard, "activity", issa, "Search")
    set_field(dashboard, "activity", odo, "Pick a lock")
    dashboard.perform_action("end")
    assert [member.activity for member in dashboard.context.party] == ["Search", ""]
    assert dashboard.find_element(f".carried-over #activity-{issa.id}")
    set_field(dashboard, "activity", issa, "Search")
    assert dashboard.find_element(f".named #activity-{issa.id}")
    dashboard.perform_action("undo")
    assert [member.activity for member in dashboard.context.party] == ["Search", "Pick a lock"]


def test_late_single_stretch_activity_changes_one_record(dashboard, party):
    dashboard.perform_action("end").perform_action("end")
    dashboard.perform_action("party", "1", **{"activity-all": "Loot"})
    moves = dashboard.crawl.moves.exclude(party_json=[]).order_by("number")
    assert [move.party[0].activity for move in moves] == ["Loot", ""]


def test_roll_all_is_secret_keeps_text_and_rolls_once(dashboard, party):
    issa, odo = party
    dashboard.crawl.campaign.activities.filter(name="Listen").update(roll="1 in 6")
    update_character(dashboard, issa, modifiers="perception +5")
    set_field(dashboard, "activity", issa, "Search")
    set_field(dashboard, "activity", odo, "Listen")
    set_field(dashboard, "result", issa, "the altar")
    players_text = dashboard.read_players_text("#timeline")
    dashboard.perform_action("roll_all")
    results = [get_result(dashboard, member) for member in party]
    face, total = re.fullmatch(
        r"d20\+5 \[(\d+)\] = (\d+) Perception, the altar", results[0]
    ).groups()
    assert int(face) + 5 == int(total)
    assert re.fullmatch(r"d6 (\[1\] success|\[[2-6]\] failure) \(1 in 6\)", results[1])
    dashboard.perform_action("roll_all")
    assert [get_result(dashboard, member) for member in party] == results
    assert dashboard.read_players_text("#timeline") == players_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("17, the hasp gives", "17, the hasp gives"),
        ("2d1+5, opens; d1 damage", "2d1+5 [1, 1] = 7, opens; d1 [1] damage"),
        ("3d1kh2", "3d1kh2 [1, 1; dropped 1] = 2"),
        ("d1 + stealth", "d1-1 [1] = 0"),
        ("d20 [14] on the table", "d20 [14] on the table"),
        ("R2-D2x and 500d6", "R2-D2x and 500d6"),
    ],
)
def test_result_shows_each_die(dashboard, party, text, expected):
    update_character(dashboard, party[0], modifiers="Stealth -1")
    set_field(dashboard, "result", party[0], text)
    assert get_result(dashboard, party[0]) == expected


def test_saving_result_again_keeps_its_dice(dashboard, party):
    issa, odo = party
    set_field(dashboard, "result", issa, "9d100")
    rolled_text = get_result(dashboard, issa)
    for text in ("9d100", rolled_text):
        set_field(dashboard, "result", issa, text)
        assert get_result(dashboard, issa) == rolled_text
    set_field(dashboard, "result", issa, f"{rolled_text}, 9d100")
    set_field(dashboard, "result", odo, "9d100")
    assert get_result(dashboard, issa).count(rolled_text) == 1
    assert get_result(dashboard, odo) != rolled_text


def test_each_note_rolls_new_dice(dashboard):
    dashboard.perform_action("note", text="9d100").perform_action("note", text="9d100")
    assert len(set(dashboard.log_texts[:2])) == 2
    assert len(dashboard.find_element("#log .faces").select("b")) == 9
    assert dashboard.post_action("note", text="d6, " * 21).status_code == 422


def test_darkness_follows_bearers_and_areas(dashboard, party):
    odo = party[1]
    update_character(dashboard, odo, has_darkvision=True)
    assert get_darkness_labels(dashboard, party) == ["", ""]
    set_lighting(dashboard, "dark")
    assert get_darkness_labels(dashboard, party) == ["dark", "darkvision"]
    assert "The party is in the dark" in dashboard.read_text("#timers")
    dashboard.perform_action("light", source="Torch", bearer="Issa")
    assert get_darkness_labels(dashboard, party) == ["", ""]
    set_field(dashboard, "area", odo, "Yard")
    assert get_darkness_labels(dashboard, party) == ["", "darkvision"]
    assert dashboard.read_players_text("#doings").endswith("Odo – in the dark (darkvision)")
    dashboard.crawl.dungeon.areas.update(lighting="outdoors")
    assert get_darkness_labels(dashboard, party) == ["", ""]
    dashboard.perform_action("pass_time", duration="9 h", pace="exploring")
    assert get_darkness_labels(dashboard, party) == ["dark", "darkvision"]
    dashboard.perform_action("light", source="Torch", bearer="")
    assert get_darkness_labels(dashboard, party) == ["", ""]


def test_map_marks_characters_in_the_dark(dashboard, party):
    set_lighting(dashboard, "dark")
    update_character(dashboard, party[1], has_darkvision=True)
    dashboard.crawl.dungeon.areas.create(name="Crypt", shape_json={"rectangles": [[0, 0, 4, 4]]})
    dashboard.perform_action("party", **{"area-all": "Crypt"})
    markers = dashboard.find_element("#map-markers").select(".marker")
    assert [marker["class"][1:] for marker in markers] == [["dark"], ["darkvision"]]
    dashboard.perform_action("torch")
    assert not dashboard.find_element("#map-markers").select(".dark, .darkvision")


def test_secret_light_lights_only_the_dashboard(dashboard, party):
    set_lighting(dashboard, "dark")
    dashboard.perform_action("effect", name="Glow", duration=3, is_secret="on", is_light="on")
    assert get_darkness_labels(dashboard, party) == ["", ""]
    assert "no light" in dashboard.read_players_text("#darkness")


def test_encounter_shows_senses_of_found_characters_and_decisive_dice(dashboard, party):
    issa, odo = party
    set_lighting(dashboard, "dark")
    update_character(dashboard, issa, passive_perception=11)
    update_character(dashboard, odo, passive_perception=16, has_darkvision=True)
    dashboard.set_dials(reaction=True, distance=True, surprise=True)
    set_field(dashboard, "area", odo, "Yard")
    dashboard.force_encounter()
    dashboard.perform_action("finds", issa.id)
    assert dashboard.read_text("#passive") == "Passive Perception 11 (Issa)"
    assert dashboard.read_text("#in-dark") == "In the dark: Issa"
    assert len(dashboard.find_element("#encounter").select(".rolls > .roll")) == 2
    assert "Reaction" in dashboard.read_text("#encounter details")
