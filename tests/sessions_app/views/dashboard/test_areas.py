"""Moving between keyed areas, and the area panel."""

import pytest

from sessions_app.models import Area
from sessions_app.selectors.exploration import load_cleared_area_ids, load_exploration
from tests.support.archives import export_bytes, import_bytes
from tests.support.dashboard import HTMX_HEADERS, DashboardClient, build_url, get_text, parse_html
from tests.support.factories import AreaFactory, CrawlFactory, LevelFactory, TableFactory
from tests.support.maps import get_area_id, move_party

OSSUARY_TEXT = """\
> Three skeletons *grin*.

3 skeletons guard it. The skeletons deal 1d6.
Roll [[Trinkets]], and see area 2. <b>x</b> ![map](/x.png)"""


@pytest.fixture
def dashboard(dashboard):
    for key, name, notes in [("1", "Gate", ""), ("2", "Well", ""), ("12", "Ossuary", OSSUARY_TEXT)]:
        AreaFactory(dungeon=dashboard.crawl.dungeon, key=key, name=name, notes=notes)
    return dashboard


def get_locations(dashboard):
    return [member.area_name for member in dashboard.context.party]


def get_visited_keys(dashboard):
    context = dashboard.context
    return {context.layout.areas[pk].key for pk in load_exploration(context).visited_ids}


def list_suggestions(dashboard, text):
    response = dashboard.client.get(
        build_url("area_suggestions", dashboard.crawl.pk), {"text": text}
    )
    return [option["data-value"] for option in parse_html(response).select("li")]


def read_history(dashboard, key):
    url = build_url("area_history", dashboard.crawl.pk)
    return get_text(parse_html(dashboard.client.get(url, {"area": get_area_id(dashboard, key)})))


def click_button(dashboard, label):
    [button] = (
        button
        for button in parse_html(dashboard.response).select("#area button")
        if button.text == label
    )
    return dashboard.perform_action(button["formaction"].split("/")[-2], button.get("value", ""))


@pytest.mark.parametrize(
    ("text", "expected_values"),
    [
        ("2", ["2. Well"]),
        ("1", ["1. Gate", "12. Ossuary"]),
        ("oss", ["12. Ossuary", "+oss"]),
        ("E", ["1. Gate", "2. Well", "+E"]),
        ("2. well", ["2. Well"]),
        ("+Oss", ["+Oss"]),
    ],
)
def test_typed_text_moves_to_first_suggestion(dashboard, text, expected_values):
    assert list_suggestions(dashboard, text) == expected_values
    assert get_locations(move_party(dashboard, text)) == [expected_values[0].lstrip("+")] * 2


@pytest.mark.parametrize("text", ["7", "7.", "+7"])
def test_bare_number_never_creates_area(dashboard, text):
    assert dashboard.post_action("party", **{"area-all": text}).status_code == 422
    assert "No area has the key" in dashboard.error_text
    assert dashboard.crawl.dungeon.areas.count() == 3


def test_key_on_two_levels_prefers_the_current_level(dashboard):
    level = LevelFactory(dungeon=dashboard.crawl.dungeon, name="Crypt")
    for key, name in [("1", "Gate"), ("2", "Pit")]:
        AreaFactory(dungeon=level.dungeon, level=level, key=key, name=name)
    assert get_locations(move_party(dashboard, "1. Gate (Crypt)", "2")) == ["2. Pit"] * 2


def test_selection_moves_nobody_until_move_here(dashboard):
    move_party(dashboard, "1")
    well_id, headers = get_area_id(dashboard, "2"), HTMX_HEADERS.copy()
    headers["X-Area"] = str(well_id)
    dashboard.response = dashboard.client.get(
        build_url("crawl", dashboard.crawl.pk), headers=headers
    )
    assert dashboard.read_text("#area[data-selected] h3") == "2. Well"
    assert get_visited_keys(dashboard) == {"1"}
    assert get_locations(click_button(dashboard, "Odo")) == ["1. Gate", "2. Well"]
    assert get_locations(dashboard.perform_action("move_here", well_id)) == ["2. Well"] * 2


def test_visits_follow_undo_restore_and_export(dashboard, gm):
    move_party(dashboard, "1").perform_action("end")
    move_party(dashboard, "2", "1").perform_action("end")
    assert get_visited_keys(dashboard.perform_action("undo")) == {"1", "2"}
    assert get_visited_keys(dashboard.perform_action("undo")) == {"1"}
    assert get_visited_keys(move_party(dashboard, "12").perform_action("end")) == {"1", "12"}
    assert get_visited_keys(dashboard.perform_action("restore_course")) == {"1", "2"}
    imported = import_bytes(export_bytes(dashboard.crawl.campaign), gm)
    assert get_visited_keys(DashboardClient(imported.crawls.get())) == {"1", "2"}


def test_panel_renders_markdown_with_buttons(dashboard, gm):
    TableFactory(name="Trinkets", owner=gm, rows=[(1, 6, "A thimble")])
    panel = move_party(dashboard, "12").find_element("#area-notes")
    assert (panel.blockquote.em.text, panel.b, panel.img) == ("grin", None, None)
    assert panel.br
    assert panel.select_one("[name=area]")["value"] == str(get_area_id(dashboard, "2"))
    assert click_button(dashboard, "1d6").log_texts[0].startswith("Rolled d6")
    assert click_button(dashboard, "Trinkets").log_texts[0] == "Trinkets: A thimble"
    creature_name = panel.select_one(".danger")["value"]
    assert "Undead" in dashboard.open_dialog("creature", creature_name).read_text("dialog").title()


def test_read_aloud_is_public_until_hidden_or_left(dashboard):
    move_party(dashboard, "12")
    assert "grin" not in dashboard.read_players_text()
    click_button(dashboard, "Show players")
    assert dashboard.read_players_text("#read-aloud") == "Three skeletons grin."
    assert "grin" not in click_button(dashboard, "Hide from players").read_players_text()
    assert (
        "grin" not in move_party(click_button(dashboard, "Show players"), "1").read_players_text()
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_read_aloud_excludes_following_line_without_marker(dashboard, newline):
    notes = newline.join(["Dry.", "> Salt crunches", "> underfoot.", "A pit trap."])
    AreaFactory(dungeon=dashboard.crawl.dungeon, key="3", name="Shaft", notes=notes)
    assert "A pit trap." in move_party(dashboard, "3").read_text("#area-notes")
    click_button(dashboard, "Show players")
    assert dashboard.read_players_text("#read-aloud") == "Salt crunches underfoot."


def test_edit_area_updates_panel_and_rejects_used_key(dashboard):
    area_id = get_area_id(move_party(dashboard, "1"), "1")
    dashboard.perform_action("edit_area", area_id, key="1a", name="Arch", text="Damp")
    assert dashboard.read_text("#area h3") + dashboard.read_text("#area-notes p") == "1a. ArchDamp"
    assert dashboard.post_action("edit_area", area_id, key="2", name="Arch").status_code == 422


def test_area_key_of_archived_area_is_rejected_in_play(dashboard):
    area = Area.objects.get(pk=get_area_id(dashboard, "1"))
    for level_id in {None, area.level_id}:
        Area.objects.create(
            dungeon=area.dungeon, level_id=level_id, key="77", name="Pit", is_archived=True
        )
    for response in (
        dashboard.post_action("edit_area", area.pk, key="77", name="Arch"),
        dashboard.post_action("party", **{"area-all": "77. Arch"}),
    ):
        assert "is used by “77. Pit”, which is archived" in response.text
    assert not Area.objects.filter(name="Arch")


def test_fight_has_area_creatures_less_those_defeated(dashboard):
    foes = move_party(dashboard, "12").perform_action("end_with_fight").state.combat.foes
    assert [foe.name for foe in foes] == ["Skeleton 1", "Skeleton 2", "Skeleton 3"]
    dashboard.perform_action("damage", foes[0].key, amount=99).perform_action("end_fight")
    assert load_cleared_area_ids(dashboard.context) == {get_area_id(dashboard, "12")}
    assert len(dashboard.perform_action("end_with_fight").state.combat.foes) == 2
    dashboard.perform_action("undo").perform_action("undo")
    assert not load_cleared_area_ids(dashboard.context)


def test_history_covers_every_crawl_and_follows_undo(dashboard):
    fields = {"activity-all": "Search", f"result-{dashboard.context.party[1].id}": "Nothing"}
    move_party(dashboard, "2").perform_action("party", **fields).perform_action("end")
    click_button(dashboard, "not cleared")
    move_party(dashboard, "1").perform_action("note", text="Elsewhere")
    history = read_history(DashboardClient(CrawlFactory(dungeon=dashboard.crawl.dungeon)), "2")
    assert "visited Day 1, 09:00 · searched 09:10 · cleared 09:10" in history
    assert "Odo: Nothing" in history
    assert "Elsewhere" not in history
    history = read_history(dashboard.perform_action("undo").perform_action("undo"), "2")
    assert "searched" not in history
    assert "cleared" not in history


def test_history_lists_loot_in_the_area_where_it_was_taken(dashboard):
    move_party(dashboard, "2").perform_action("torch").perform_action("end")
    move_party(dashboard.perform_action("note", text="34 sp"), "1")
    assert read_history(dashboard, "2") == "Here before · visited Day 1, 09:00 09:10 Found 34 sp"
    assert "34 sp" not in read_history(dashboard, "1")


def test_panel_and_history_follow_encounter_of_split_party(dashboard):
    scout_id = move_party(dashboard, "1").context.party[-1].id
    dashboard.perform_action("move_here", f"{get_area_id(dashboard, '2')}:{scout_id}")
    dashboard.force_encounter().perform_action("pick", text="2 wolves")
    assert dashboard.perform_action("finds", scout_id).read_text("#area h3") == "2. Well"
    assert dashboard.perform_action("fight").read_text("#area h3") == "2. Well"
    dashboard.perform_action("damage", dashboard.find_combatant("Wolf 1").key, amount=3)
    assert dashboard.perform_action("end_fight").read_text("#area h3") == "1. Gate"
    assert "2 wolves" in read_history(dashboard, "2")
    assert "damage" not in read_history(dashboard, "2")
    assert "wolves" not in read_history(dashboard, "1")


def test_dashboard_prompts_for_first_area_foes_and_end_of_fight(dashboard):
    assert "Where does the party start?" in dashboard.open_page().read_text("#area-prompt")
    assert not move_party(dashboard, "1").find_element("#area-prompt")
    assert "No foes yet" in dashboard.perform_action("fight").read_text("#morale")
    assert not dashboard.perform_action("reinforce", text="A wolf").find_element("#morale")
    dashboard.perform_action("damage", dashboard.find_combatant("Wolf").key, amount=99)
    assert dashboard.read_text("#morale") == "Every foe is down or has fled."


def test_print_has_the_key(dashboard):
    page = parse_html(dashboard.client.get(build_url("print", dashboard.crawl.pk)))
    assert "12. Ossuary Three skeletons grin" in get_text(page.select_one(".area-key"))


def test_area_text_links_each_key_of_plural_reference(dashboard):
    notes = "Doors lead to areas 1, 2 and 12. See area 1, 2 rats say."
    AreaFactory(dungeon=dashboard.crawl.dungeon, key="5", name="Hub", notes=notes)
    page = parse_html(
        dashboard.client.get(
            build_url("crawl", dashboard.crawl.pk), {"area": get_area_id(dashboard, "5")}
        )
    )
    labels = [get_text(button) for button in page.select("#area-notes [name=area]")]
    assert labels == ["areas 1", "2", "12", "area 1"]
