"""The checklist that publishes a game session to the players' recap."""

import pytest
from django.test import Client

from tests.support.dashboard import DashboardClient, build_url, get_text, parse_html
from tests.support.factories import AreaFactory, CharacterFactory, CrawlFactory, TableFactory

LABELS = [
    *("Gate", "Vestry", "A ghoul"),
    *("Found 9 gp", "Found cup", "Value of cup: 25 gp", "Gained 450 XP"),
]


@pytest.fixture
def dashboard(gm):
    """A dashboard that has just wrapped up a game session with each of `LABELS`."""
    crawl = CrawlFactory(
        dungeon__campaign__owner=gm,
        dungeon__dials_json={"mode": "ticking"},
        dungeon__table=TableFactory(rows=[(1, 6, "A ghoul")]),
    )
    CharacterFactory(campaign=crawl.campaign)
    AreaFactory(dungeon=crawl.dungeon, name="Ossuary")
    dashboard = DashboardClient(crawl)
    for name in ("Gate", "Vestry"):
        dashboard.perform_action("party", **{"area-all": name}).perform_action("end")
    dashboard.force_encounter().perform_action("no_fight")
    dashboard.perform_action("note", text="9 gp, cup (25 gp), 450 xp")
    return dashboard.perform_action("wrap_up")


def read_checklist(dashboard):
    labels = parse_html(dashboard.response).select(".checklist label")
    return {get_text(label): label.input.has_attr("checked") for label in labels}


def submit_checklist(dashboard, checked_labels=(), **fields):
    """Submit the open checklist with `checked_labels`, and open it again."""
    form = dashboard.find_element("#dialog-form")
    for name in ("public", "secret"):
        fields[name] = [field["value"] for field in form.select(f"[name={name}]")]
    labels = form.select("label")
    checked = [label.input["value"] for label in labels if get_text(label) in checked_labels]
    target = form.select_one("[name=target]")["value"]
    dashboard.perform_action("publish", target, checked=checked, **fields)
    return dashboard.open_dialog("publish", target)


def read_recap(dashboard):
    url = build_url("players_recap", dashboard.crawl.campaign.player_token, 1)
    return get_text(parse_html(Client().get(url, {"session": 1})))


def test_wrap_up_opens_checklist_and_publishes_nothing(dashboard):
    assert read_checklist(dashboard) == {label: label.startswith("Found") for label in LABELS}
    assert dashboard.read_text("#session-haul").startswith("Haul: 9 gp · cup (25 gp) · 450 XP")
    assert not any(word in read_recap(dashboard) for word in ("Gate", "ghoul", "25 gp", "450"))


def test_publish_all_names_everything_and_unticking_hides_it_again(dashboard):
    original_recap = read_recap(dashboard)
    assert read_checklist(submit_checklist(dashboard, all="on")) == dict.fromkeys(LABELS, True)
    for text in ("Visited Gate", "Visited Vestry", "A ghoul", "Haul: 9 gp · cup (25 gp) · 450 XP"):
        assert text in read_recap(dashboard)
    submit_checklist(dashboard, ["Found 9 gp", "Found cup"])
    assert read_recap(dashboard) == original_recap


def test_value_is_published_only_while_it_and_its_line_are_ticked(dashboard):
    submit_checklist(dashboard, all="on")
    submit_checklist(dashboard, ["Value of cup: 25 gp"])
    assert "cup" not in read_recap(dashboard)
    submit_checklist(dashboard, ["Found cup"])
    assert "Haul: cup Day" in read_recap(dashboard)


def test_checklist_of_earlier_game_session_can_be_published_later(dashboard):
    dashboard.perform_action("end").perform_action("party", **{"area-all": "Ossuary"})
    assert list(read_checklist(dashboard.perform_action("wrap_up"))) == ["Vestry", "Ossuary"]
    submit_checklist(dashboard.open_dialog("publish", 1), ["Vestry"])
    assert "Visited Vestry" in read_recap(dashboard)
    assert not any(read_checklist(dashboard.open_dialog("publish", 2)).values())


def test_published_area_is_replaced_with_its_stretch(dashboard):
    submit_checklist(dashboard, ["Gate", "Vestry"])
    while dashboard.state.completed_stretch_count > 1:
        dashboard.perform_action("undo")
    dashboard.perform_action("party", **{"area-all": "Ossuary"}).perform_action("end")
    assert "Gate" in read_recap(dashboard)
    assert "Vestry" not in read_recap(dashboard)
