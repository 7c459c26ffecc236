"""Edits and deletions by one client while another has a stale form or a request in progress."""

import pytest

from sessions_app.models import Campaign, Crawl
from sessions_app.selectors import access, crawl_context
from tests.support.dashboard import build_url
from tests.support.factories import AreaFactory, CrawlFactory, PlannedEventFactory, TableFactory
from tests.support.forms import get_form_fields


def get_dialog_fields(dashboard, action, target=""):
    return get_form_fields(dashboard.open_dialog(action, target).response, "dialog form")


def test_stale_event_dialog_preserves_hidden_countdown(dashboard):
    dashboard.perform_action("add_event", text="The flood", delay=3, is_public="on")
    event = dashboard.state.events[0].subject
    stale_fields = get_dialog_fields(dashboard, "event", event)
    dashboard.perform_action("hide", event).perform_action("event", **stale_fields | {"delay": 5})
    assert dashboard.context.pending_events[0].due_stretch == 5
    assert "flood" not in dashboard.read_players_text()


def test_event_dialog_hides_countdown_when_unchecked(dashboard):
    dashboard.perform_action("add_event", text="The flood", delay=3, is_public="on")
    event = dashboard.state.events[0].subject
    unchecked_fields = {
        key: value
        for key, value in get_dialog_fields(dashboard, "event", event).items()
        if key != "is_public"
    }
    assert "flood" not in dashboard.perform_action("event", **unchecked_fields).read_players_text()


def test_stale_stock_dialog_preserves_torch_count(dashboard):
    stale_fields = get_dialog_fields(dashboard.perform_action("stock", torch_count=5), "stock")
    dashboard.perform_action("torch").perform_action("stock", **stale_fields | {"flask_count": 2})
    assert (dashboard.state.torch_count, dashboard.state.flask_count) == (4, 2)


def test_stale_timer_dialog_preserves_bearer(dashboard):
    torch = dashboard.perform_action("light", source="Torch", bearer="Issa").state.timers[0].subject
    stale_fields = get_dialog_fields(dashboard, "timer", torch)
    dashboard.perform_action("timer", torch, bearer="Odo")
    dashboard.perform_action("timer", **stale_fields | {"remaining_duration": 2})
    timer = dashboard.state.timers[0]
    assert (timer.bearer, timer.remaining_stretch_count) == ("Odo", 2)


def test_stale_entry_dialog_preserves_public_text(dashboard):
    note = dashboard.perform_action("note", text="A mimc").get_entry_id("A mimc")
    stale_fields = get_dialog_fields(dashboard, "entry", note)
    dashboard.perform_action("entry", note, text="A mimc", public_text="A chest", is_public="on")
    dashboard.perform_action("entry", **stale_fields | {"text": "A mimic", "is_public": "on"})
    assert "A chest" in dashboard.read_players_text()


def test_stale_dials_dialog_preserves_difficulty(dashboard):
    stale_fields = get_dialog_fields(dashboard, "dials") | {
        "mode": "haunted",
        "difficulty": 2,
        "frequency": 3,
    }
    del stale_fields["revision"]
    dashboard.perform_action("dial", "Deadly")
    dashboard.perform_action("dials", **stale_fields | {"likelihood": 5})
    dials = dashboard.state.dials
    assert (dials.mode, dials.difficulty.label) == ("haunted", "Deadly")


def test_stale_starting_dials_form_saves_only_changed_fields(dashboard):
    dungeon = dashboard.crawl.dungeon
    stale_fields = get_form_fields(
        dashboard.client.get(build_url("dungeon", dungeon.pk)), "#dials form"
    )
    stale_fields |= {"mode": "ticking", "difficulty": 2, "frequency": 3, "likelihood": 5}
    for change in ({"preset": "old_school"}, {"frequency": 6}):
        url = build_url("dungeon_dials", dungeon.pk)
        assert dashboard.client.post(url, stale_fields | change).status_code == 302
    dungeon.refresh_from_db()
    dials = dungeon.starting_dials
    assert (dials.preset, dials.reaction, dials.frequency) == ("old_school", True, 6)


def test_stale_dungeon_form_saves_only_changed_fields(dashboard):
    dungeon, table = dashboard.crawl.dungeon, TableFactory()
    stale_fields = get_form_fields(
        dashboard.client.get(build_url("edit", "dungeon", dungeon.pk)), "main form"
    )
    dashboard.submit_form(
        "edit", "dungeon", dungeon.pk, name=dungeon.name, table=table.pk, notes="Damp"
    )
    dashboard.submit_form("edit", "dungeon", dungeon.pk, **stale_fields | {"name": "The Vault"})
    dungeon.refresh_from_db()
    assert (dungeon.name, dungeon.table, dungeon.notes) == ("The Vault", table, "Damp")


def test_party_form_rejects_and_keeps_result_of_absent_character(dashboard):
    issa, odo = dashboard.context.party
    dashboard.submit_form("change", "character", issa.id, to="absent")
    fields = {f"result-{issa.id}": "Finds the key", f"activity-{odo.id}": "Search"}
    assert dashboard.post_action("party", **fields).status_code == 422
    assert "no longer present" in dashboard.error_text
    assert dashboard.find_element(f"dialog [name=result-{issa.id}]")["value"] == "Finds the key"
    for blank_text in ("", " "):
        dashboard.perform_action("party", **fields | {f"result-{issa.id}": blank_text})
    assert dashboard.context.party[0].activity == "Search"


def test_trigger_resets_after_its_events_are_deleted(dashboard):
    event = PlannedEventFactory(dungeon=dashboard.crawl.dungeon, trigger="Alarm")
    dashboard.perform_action("trigger", "Alarm")
    dashboard.perform_action("end")
    dashboard.perform_action("end")
    dashboard.submit_form("delete", "event", event.pk)
    dashboard.perform_action("add_event", text="Guards", delay=1, trigger="Alarm")
    assert dashboard.context.pending_events[0].due_stretch is None


def test_deleting_current_crawl_selects_last_played_crawl(dashboard):
    dashboard.perform_action("end")
    CrawlFactory(dungeon=dashboard.crawl.dungeon, name="Still to come")
    extra_crawl = CrawlFactory(dungeon=dashboard.crawl.dungeon, name="A mistake")
    dashboard.submit_form("delete", "crawl", extra_crawl.pk)
    assert dashboard.read_players_text("h1") == "The Undercroft"


def test_dashboard_returns_404_when_crawl_is_deleted_during_request(dashboard, monkeypatch):
    get_move = crawl_context.get_move

    def delete_crawl_and_get_move(crawl, number):
        Crawl.objects.all().delete()
        return get_move(crawl, number)

    monkeypatch.setattr(crawl_context, "get_move", delete_crawl_and_get_move)
    assert dashboard.open_page().response.status_code == 404


@pytest.mark.parametrize("kind", ["character", "area", "event"])
def test_interrupted_rest_resumes_after_referenced_object_is_deleted(dashboard, kind):
    ids_by_kind = {
        "character": dashboard.context.party[0].id,
        "area": AreaFactory(dungeon=dashboard.crawl.dungeon, name="Nave", table=TableFactory()).pk,
        "event": PlannedEventFactory(dungeon=dashboard.crawl.dungeon).pk,
    }
    dashboard.perform_action("party", **{"area-all": "Nave"})
    dashboard.perform_action("long_rest")
    dashboard.force_encounter()
    expected_log = dashboard.log_texts
    dashboard.submit_form("delete", kind, ids_by_kind[kind])
    for action in ("reroll", "undo", "undo", "undo", "undo", "redo", "redo", "redo"):
        dashboard.perform_action(action)
    assert dashboard.log_texts == expected_log
    dashboard.perform_action("no_fight")
    dashboard.perform_action("resume")
    assert dashboard.state.completed_stretch_count == 48


def test_admin_deletes_gm_without_seeing_notes(dashboard, gm, admin_client):
    dashboard.crawl.dungeon.table.owner = gm
    dashboard.crawl.dungeon.table.save()
    dashboard.perform_action("party", **{"area-all": "Nave", "activity-all": "Map"})
    dashboard.perform_action("long_rest")
    dashboard.force_encounter()
    url = build_url("admin:crawl_site_user_delete", gm.pk)
    dashboard.perform_action("note", text="The abbot did it")
    assert "abbot" not in admin_client.get(url).text
    admin_client.post(url, {"post": "yes"})
    assert not Crawl.objects.exists()


def test_sharing_returns_404_when_campaign_is_deleted_before_lock(dashboard, monkeypatch):
    get_campaign = access.get_campaign

    def get_and_delete_campaign(request, pk):
        campaign = get_campaign(request, pk)
        Campaign.objects.all().delete()
        return campaign

    monkeypatch.setattr(access, "get_campaign", get_and_delete_campaign)
    url = build_url("share", dashboard.crawl.campaign_id)
    assert dashboard.client.post(url, {"change": "off"}).status_code == 404
