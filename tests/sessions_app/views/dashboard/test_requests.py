"""Request handling that is common to all dashboard actions."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from sessions_app.forms.actions.registry import ACTION_FORMS
from sessions_app.services.crawl_lifecycle import set_crawl_finished
from tests.support.dashboard import DashboardClient, parse_html
from tests.support.factories import CharacterFactory, CrawlFactory

MALFORMED_VALUES = ["", "0", "-1", "9" * 30, "timer:1", "a\x00b", "<b>", "²", "x" * 3000]


def test_htmx_action_returns_fragments(dashboard):
    dashboard.perform_action("end")
    assert dashboard.find_element("#clock")["data-done"] == "1"
    assert dashboard.find_element("html") is None
    assert "HX-Request" in dashboard.response["Vary"]


def test_non_htmx_action_redirects_to_dashboard(dashboard):
    revision = dashboard.open_page().find_element("[name=revision]")["value"]
    response = dashboard.client.post(
        dashboard.get_action_url("end"), {"revision": revision}, follow=True
    )
    assert response.redirect_chain == [(reverse("crawl", args=[dashboard.crawl.pk]), 302)]
    assert parse_html(response).select_one("#clock")["data-done"] == "1"


def test_invalid_non_htmx_action_returns_page_with_submitted_values(dashboard):
    response = dashboard.client.post(
        dashboard.get_action_url("effect"), {"name": "Hex", "duration": "ages"}
    )
    page = parse_html(response)
    assert response.status_code == 422
    assert page.select_one("dialog[open] [name=name]")["value"] == "Hex"
    assert "“ages” is not a length of time" in page.select_one("#id_duration_error").text
    assert page.select_one("#clock")


@pytest.mark.parametrize("action", ["end", "long_rest", "end_with_fight", "undo"])
def test_move_rejects_stale_revision_with_current_board(dashboard, action):
    dashboard.perform_action("end")
    assert dashboard.post_action(action, revision=0).status_code == 409
    assert dashboard.find_element("#clock")["data-done"] == "1"
    assert "already moved on" in dashboard.error_text


def test_stale_dialog_keeps_values_and_succeeds_on_resubmit(dashboard):
    dashboard.perform_action("end")
    dashboard.post_action("pass_time", duration="90 min", pace="safe", revision=0)
    assert dashboard.find_element("dialog [name=duration]")["value"] == "90 min"
    revision = dashboard.find_element("dialog [name=revision]")["value"]
    dashboard.perform_action("pass_time", duration="90 min", pace="safe", revision=revision)
    assert dashboard.state.completed_stretch_count == 10


def test_note_does_not_increment_revision(dashboard):
    dashboard.perform_action("note", text="Damp")
    dashboard.perform_action("end", revision=0)
    assert dashboard.state.completed_stretch_count == 1


def test_rejected_move_shows_error_message(dashboard):
    assert dashboard.force_encounter().post_action("end").status_code == 422
    assert dashboard.error_text == "Settle the encounter first."


def test_get_request_performs_no_action(dashboard):
    for action in ACTION_FORMS:
        assert dashboard.open_dialog(action).response.status_code in (200, 302, 422)
    assert dashboard.log_texts == ["Entered The Undercroft"]


def test_unknown_action_returns_404(dashboard):
    assert dashboard.post_action("fly").status_code == 404


@pytest.mark.parametrize(
    "action",
    [
        # Only PostgreSQL limits the text and numbers that a column takes.
        pytest.param(action, marks=[pytest.mark.database] if form_class.base_fields else [])
        for action, form_class in ACTION_FORMS.items()
    ],
)
def test_action_handles_malformed_input_without_server_error(dashboard, action):
    dashboard.perform_action("torch").force_encounter()
    fields = [*ACTION_FORMS[action].base_fields, "check", "table", "area-all"]
    for value in MALFORMED_VALUES:
        response = dashboard.post_action(action, value, **dict.fromkeys(fields, value))
        assert response.status_code in (200, 422)


def test_dialog_shows_error_of_text_that_has_no_preview(dashboard):
    dashboard.perform_action("end_with_fight")
    key = dashboard.find_combatant("Issa").key
    assert dashboard.post_action("condition", text="10", keys=key).status_code == 422
    assert dashboard.error_text.startswith("Type a name")
    assert dashboard.find_element("dialog [name=text]")["value"] == "10"


def test_dashboard_works_without_party_or_table(gm):
    dashboard = DashboardClient(CrawlFactory(dungeon__campaign__owner=gm)).open_page()
    assert "Add the party" in dashboard.read_text("#table")
    assert "no table to roll on" in dashboard.force_encounter().read_text("#encounter")
    assert "3 bats" in dashboard.perform_action("pick", text="3 bats").read_text("#encounter")


def test_finished_crawl_rejects_moves_until_reopened(dashboard):
    set_crawl_finished(dashboard.crawl, is_finished=True)
    assert dashboard.post_action("end").status_code == 422
    dashboard.perform_action("reopen")
    dashboard.perform_action("end")
    assert dashboard.state.completed_stretch_count == 1


def test_status_region_announces_latest_move(dashboard):
    dashboard.perform_action("add_event", text="The bell tolls", delay="1").perform_action("end")
    assert dashboard.read_text("#said[role=status]") == "End stretch 1. The bell tolls"
    assert dashboard.perform_action("undo").read_text("#said") == "Undid: End stretch 1"


def count_queries(send_request):
    with CaptureQueriesContext(connection) as captured:
        send_request()
    return len(captured)


def test_query_count_is_independent_of_history_and_party_size(dashboard):
    def get_query_counts():
        dashboard.perform_action("torch")
        dashboard.perform_action("note", text="Drip", is_public="on")
        dashboard.perform_action("party", **{"area-all": "Nave"})
        moves = [
            lambda name=name: dashboard.perform_action(name)
            for name in ("end", "undo", "redo", "short_rest")
        ]
        pages = [
            dashboard.open_page,
            dashboard.get_players_page,
            lambda: dashboard.open_dialog("note", "3"),
        ]
        return [count_queries(send_request) for send_request in (*moves, *pages)]

    dashboard.perform_action("pass_time", duration="10", pace="safe")
    initial_counts = get_query_counts()
    CharacterFactory.create_batch(10, campaign=dashboard.crawl.campaign)
    for _ in range(3):
        dashboard.perform_action("pass_time", duration="24 days", pace="safe")
    for number in range(30):
        dashboard.perform_action("note", text=f"Note {number}", is_public="on")
    assert dashboard.state.completed_stretch_count > 10_000
    assert get_query_counts() == initial_counts


def test_note_accepts_charset_that_decodes_to_lone_surrogate(dashboard):
    body = '--b\r\nContent-Disposition: form-data; name="text"\r\n\r\n+2AA-\r\n--b--\r\n'
    content_type = "multipart/form-data; boundary=b; charset=utf-7"
    url = dashboard.get_action_url("note")
    assert dashboard.client.generic("POST", url, body, content_type).status_code == 302
