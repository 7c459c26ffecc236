from copy import copy

import pytest
from django.test import Client
from django.urls import reverse

from sessions_app import streams
from sessions_app.models import LogEntry
from sessions_app.selectors.allow_list.pages import LINE_LIMITS
from tests.support.dashboard import DashboardClient, get_text, parse_html
from tests.support.factories import CampaignFactory, CrawlFactory, UserFactory


def get_players_stretch_count(dashboard):
    return int(dashboard.get_players_page().select_one("#clock")["data-done"])


def copy_entry(entry, text):
    entry_copy = copy(entry)
    entry_copy.pk, entry_copy.text = None, text
    return entry_copy


def get_topic(client, name, *args):
    return client.get(reverse(name, args=args))[streams.TOPIC_HEADER]


def test_timeline_shows_clock_lights_activities_and_fights_but_no_secrets(dashboard):
    dashboard.perform_action("party", **{"activity-all": "Search", "area-all": "Crypt"})
    dashboard.perform_action("torch")
    dashboard.perform_action("end")
    dashboard.force_encounter()
    dashboard.perform_action("type_dice", table=1)
    dashboard.perform_action("fight")
    dashboard.perform_action("next_round")
    players_text = dashboard.read_players_text()
    for public_text in ("09:10", "Torch 50 min", "Issa Search", "Fight · round 2"):
        assert public_text in players_text
    players_text += dashboard.perform_action("end_fight").read_players_text()
    assert "Fought for 2 rounds" in players_text
    for secret_text in ("ghoul", "Crypt", "Check"):
        assert secret_text not in players_text


def test_timeline_shows_public_text_until_entry_is_hidden(dashboard):
    dashboard.force_encounter()
    dashboard.perform_action("type_dice", table=1)
    entry_id = dashboard.get_entry_id("A ghoul")
    dashboard.perform_action("entry", entry_id, public_text="Something breathing", is_public="on")
    assert "Players see “Something breathing”" in dashboard.read_text("#encounter")
    assert "Something breathing" in dashboard.read_players_text()
    assert "ghoul" not in dashboard.read_players_text()
    dashboard.perform_action("hide", entry_id)
    assert "Something breathing" not in dashboard.read_players_text()


def test_timeline_omits_reroll_of_public_encounter(dashboard):
    dashboard.force_encounter()
    dashboard.perform_action("type_dice", table=1)
    entry_id = dashboard.get_entry_id("A ghoul")
    dashboard.perform_action("show", entry_id).perform_action("type_dice", table=6)
    assert "Ogre" not in dashboard.read_players_text()


def test_undo_and_redo_keep_hidden_timer_secret(dashboard):
    subject = dashboard.perform_action("effect", name="Hex", duration=2).state.timers[0].subject
    dashboard.perform_action("end").perform_action("hide", subject).perform_action("end")
    for action in ("undo", "undo", "redo", "redo"):
        assert "Hex" not in dashboard.perform_action(action).read_players_text()


def test_undo_keeps_hidden_event_secret(dashboard):
    dashboard.perform_action("add_event", text="The flood", delay=1, is_public="on")
    assert "The flood in 10 min" in dashboard.read_players_text()
    dashboard.perform_action("end").perform_action("hide", dashboard.get_entry_id("The flood"))
    for action in ("undo", "end"):
        assert "flood" not in dashboard.perform_action(action).read_players_text()


def test_countdown_and_its_entry_use_public_text(dashboard):
    dashboard.perform_action("add_event", text="The dragon wakes", delay=2)
    subject = dashboard.state.events[0].subject
    dashboard.perform_action("event", subject, is_public="on", public_text="A rumble")
    assert "A rumble in 20 min" in dashboard.read_players_text()
    dashboard.perform_action("end")
    dashboard.perform_action("end")
    assert "09:20 A rumble" in dashboard.read_players_text()
    assert "dragon" not in dashboard.read_players_text()


def test_timeline_omits_edits_of_undone_stretch(dashboard):
    initial = dashboard.read_players_text()
    dashboard.perform_action("end")
    dashboard.perform_action("party", **{"activity-all": "Dig"})
    dashboard.perform_action("note", text="Mud", is_public="on")
    assert dashboard.perform_action("undo").read_players_text() == initial


@pytest.mark.parametrize("action", ["resume", "give_up", "fight", "show", "note"])
def test_timeline_stays_at_start_of_interrupted_rest_until_resolved(dashboard, action):
    dashboard.perform_action("torch")
    dashboard.perform_action("end")
    dashboard.perform_action("add_event", text="A scream", delay=8)
    initial = dashboard.read_players_text()
    assert dashboard.perform_action("long_rest").read_players_text() == initial
    assert "Players see nothing of this stop" in dashboard.read_text("#rest")
    target = dashboard.state.rest.subject if action == "show" else ""
    dashboard.perform_action(action, target, text="You wake", is_public="on")
    assert get_players_stretch_count(dashboard) == (49 if action == "resume" else 9)


def test_vague_light_has_no_duration_or_gauge(dashboard):
    dashboard.change_sharing("vague")
    dashboard.perform_action("torch")
    dashboard.perform_action("pass_time", duration=5, pace="exploring")
    assert dashboard.read_players_text("#gauges") == "Torch guttering"
    assert not dashboard.get_players_page().select(".gauge")


def test_timeline_omits_all_times_when_clock_is_hidden(dashboard):
    initial = dashboard.change_sharing("hide_clock").get_players_page()
    assert dashboard.perform_action("end").get_players_page() == initial
    assert "09:" not in str(initial)
    assert not initial.select("[data-done], .sheet")


def test_lines_parameter_adds_older_entries(dashboard):
    for number in range(20):
        dashboard.perform_action("note", text=f"Clue {number}.", is_public="on")
    assert dashboard.get_players_page().select_one("#older")["href"] == "?lines=50"
    assert "Clue 0." not in dashboard.read_players_text()
    assert "Clue 0." in get_text(dashboard.get_players_page(lines=50))


def test_older_entries_link_reaches_every_line_past_400(dashboard):
    dashboard.perform_action("note", text="Clue", is_public="on")
    entry = LogEntry.objects.get(pk=dashboard.get_entry_id("Clue"))
    expected = [f"Clue {number}" for number in range(450)]
    LogEntry.objects.bulk_create(copy_entry(entry, text) for text in expected)
    page = dashboard.get_players_page()
    while link := page.select_one("#older"):
        page = dashboard.get_players_page(lines=link["href"].removeprefix("?lines="))
    assert [line.text for line in page.select("#so-far .grow")][:451] == [*expected[::-1], "Clue"]
    assert dashboard.get_players_page(lines=LINE_LIMITS[-1]).ol == page.ol


def test_deadline_is_the_soonest_public_countdown(dashboard):
    for text, delay, is_public in [("Dusk", 9, "on"), ("Ambush", 1, ""), ("Tide", 3, "on")]:
        dashboard.perform_action("add_event", text=text, delay=delay, is_public=is_public)
    assert dashboard.read_players_text("#deadline") == "⚑ Tide in 30 min"


def test_player_link_shows_current_crawl_and_lists_earlier_crawls(dashboard):
    dashboard.perform_action("end")
    CrawlFactory(dungeon=dashboard.crawl.dungeon, name="The Return")
    assert dashboard.read_players_text("h1") == "The Return"
    list_page = parse_html(
        Client().get(reverse("players_crawls", args=[dashboard.crawl.campaign.player_token]))
    )
    earlier_page = parse_html(Client().get(list_page.select("a")[-1]["href"]))
    assert earlier_page.h1.text == "The Undercroft"
    assert dashboard.perform_action("make_present").read_players_text("h1") == "The Undercroft"


def test_player_pages_omit_unplayed_crawl_that_is_not_current(dashboard, client):
    CrawlFactory(dungeon=dashboard.crawl.dungeon, name="The Betrayal")
    player_token = dashboard.perform_action("make_present").crawl.campaign.player_token
    assert "Betrayal" not in client.get(reverse("players_crawls", args=[player_token])).text
    for name in ("players", "players_stream", "players_recap"):
        assert client.get(reverse(name, args=[player_token, 2])).status_code == 404


def test_timeline_shows_empty_state_when_campaign_has_no_crawl(db):
    page = parse_html(Client().get(reverse("players", args=[CampaignFactory().player_token])))
    assert "No crawl has begun" in page.text


def test_timeline_sets_no_cookie_forbids_indexing_and_rejects_post(dashboard):
    url = reverse("players", args=[dashboard.crawl.campaign.player_token])
    response = dashboard.client.get(url)
    assert not response.cookies
    assert "noindex" in response["X-Robots-Tag"]
    assert Client(enforce_csrf_checks=True).post(url).status_code == 405


@pytest.mark.parametrize("change", ["replace", "off"])
def test_replacing_or_disabling_link_revokes_pages_and_streams(dashboard, client, change):
    player_token = dashboard.crawl.campaign.player_token
    topic = get_topic(client, "players_stream", player_token)
    assert 'data-done="0"' in streams.render_topic(topic)
    dashboard.change_sharing(change)
    assert streams.render_topic(topic) is None
    assert client.get(reverse("players", args=[player_token])).status_code == 404


def test_timeline_names_digest_of_stream_message_that_secret_write_preserves(dashboard, client):
    topic = get_topic(client, "players_stream", dashboard.crawl.campaign.player_token)
    expected_digest = streams.compute_message_digest(streams.render_topic(topic).encode())
    dashboard.perform_action("note", text="A secret")
    assert dashboard.get_players_page().select_one("#connection")["data-digest"] == expected_digest


def test_removing_co_gm_revokes_dashboard_stream(dashboard):
    campaign, co_gm = dashboard.crawl.campaign, UserFactory()
    campaign.co_gms.add(co_gm)
    topic = get_topic(
        DashboardClient(dashboard.crawl, co_gm).client, "campaign_stream", campaign.pk
    )
    dashboard.perform_action("end")
    assert dashboard.find_element("#board")["data-version"] == streams.render_topic(topic)
    campaign.co_gms.clear()
    assert streams.render_topic(topic) is None


def test_share_panel_uses_lan_url_when_set(dashboard, settings):
    dashboard.client.defaults["HTTP_HOST"] = "localhost"
    assert "cannot connect yet" in dashboard.change_sharing("on").read_text("dialog")
    settings.LAN_URL = "http://192.0.2.7:8000"
    assert "cannot connect yet" not in dashboard.change_sharing("on").read_text("dialog")
    assert (
        dashboard.read_text("#address")
        == f"http://192.0.2.7:8000/p/{dashboard.crawl.campaign.player_token}/"
    )
