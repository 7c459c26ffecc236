"""Open pages while the server is stopped and restarted."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import click_button, expect_connected, expect_stretch_count
from tests.support.dashboard import DashboardClient


@pytest.fixture
def server(dedicated_server):
    """Replaces the shared server, which must not be stopped."""
    return dedicated_server


def test_dashboard_shows_error_and_preserves_note_while_server_is_stopped(dashboard_page, server):
    dashboard_page.allowed_errors += ["ERR_", "htmx:"]
    server.stop()
    expect(dashboard_page.locator("#connection")).to_contain_text("Offline")
    dashboard_page.get_by_label("Note or incidental action").fill("Do not lose me")
    click_button(dashboard_page, "Keep secret")
    expect(dashboard_page.get_by_text("did not answer")).to_be_visible()
    expect(dashboard_page.locator("#unsaved")).to_contain_text("Do not lose me")
    server.start()
    expect(dashboard_page.locator("#log")).to_contain_text("Do not lose me")
    expect(dashboard_page.locator("#unsaved li")).to_have_count(0)


def test_pages_show_offline_and_resynchronize_after_restart(
    dashboard_page, player_page, server, crawl
):
    for open_page in (dashboard_page, player_page):
        open_page.allowed_errors.append("ERR_")
    assert server.stop() == 0
    assert "Traceback" not in server.output
    expect(player_page.locator("#connection")).to_contain_text("Offline")
    DashboardClient(crawl).perform_action("end")
    server.start()
    for open_page in (dashboard_page, player_page):
        expect_connected(open_page)
        expect_stretch_count(open_page, 1)
        assert open_page.load_count == 1
