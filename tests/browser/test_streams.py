"""Live updates of the dashboard and the players' page."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    click_button,
    create_crawl,
    expect_connected,
    expect_stretch_count,
    get_button,
    open_dashboard,
    open_timeline,
    press_keys,
    submit_dialog,
)
from tests.support.dashboard import DashboardClient, build_url
from tests.support.factories import UserFactory


def get_player_url(dashboard_page):
    return dashboard_page.get_by_role("link", name="Player view").evaluate("link => link.href")


def test_player_pages_receive_only_public_updates(dashboard_page, player_page, page):
    page.goto(get_player_url(dashboard_page))
    press_keys(dashboard_page, "t", "n", "c", "d")
    submit_dialog(dashboard_page, "Use these", check=6)
    click_button(dashboard_page, "Show in other words")
    submit_dialog(dashboard_page, "Show players", public_text="Something large, breathing")
    for open_page in (player_page, page):
        expect_stretch_count(open_page, 1)
        expect(open_page.locator("#gauges")).to_contain_text("50 min")
        expect(open_page.locator("#so-far")).to_contain_text("Something large, breathing")
        assert "ghoul" not in open_page.content()
        assert open_page.load_count == 1
        assert not open_page.context.cookies()


def test_player_page_shows_offline_and_resynchronizes_after_network_loss(
    dashboard_page, player_page
):
    player_page.allowed_errors.append("ERR_")
    player_page.context.set_offline(True)
    expect(player_page.locator("#connection")).to_contain_text("Offline")
    press_keys(dashboard_page, "n")
    player_page.context.set_offline(False)
    expect_stretch_count(player_page, 1)


def test_replace_link_revokes_previous_url(dashboard_page, player_page):
    player_page.allowed_errors.append("404")
    click_button(dashboard_page, "Share link")
    old_url = dashboard_page.locator("#address").inner_text()
    click_button(dashboard_page, "Replace the link")
    expect(player_page.locator("main")).to_contain_text("no longer works")
    new_url = dashboard_page.locator("#address").inner_text()
    click_button(dashboard_page, "Copy")
    expect(get_button(dashboard_page, "Copied")).to_be_visible()
    assert player_page.goto(old_url).status == 404
    player_page.goto(new_url)
    press_keys(dashboard_page, "Escape", "n")
    expect_stretch_count(player_page, 1)
    assert get_player_url(dashboard_page) == new_url


def test_co_gm_update_preserves_focus_and_unsaved_input(
    dashboard_page, page_factory, server, crawl
):
    co_gm = UserFactory()
    crawl.campaign.co_gms.add(co_gm)
    co_gm_page = open_dashboard(page_factory(co_gm), server, crawl)
    result = co_gm_page.get_by_label("Odo: roll and result")
    co_gm_page.get_by_label("Note or incidental action").fill("Half a no")
    result.press_sequentially("12, and th")
    dashboard_page.get_by_label("Issa: area").fill("Nave")
    click_button(dashboard_page, "Light torch")
    press_keys(dashboard_page, "c", "d")
    submit_dialog(dashboard_page, "Use these", check=6)
    expect(co_gm_page.locator("#encounter")).to_be_visible()
    expect(co_gm_page.get_by_label("Issa: area")).to_have_value("Nave")
    co_gm_page.keyboard.type("en")
    expect(result).to_have_value("12, and then")
    expect(co_gm_page.get_by_label("Note or incidental action")).to_have_value("Half a no")


@pytest.mark.parametrize("is_keyboard", [False, True])
def test_concurrent_tabs_end_one_stretch(dashboard_page, server, crawl, is_keyboard):
    tab, pending_routes = open_dashboard(dashboard_page.context.new_page(), server, crawl), []
    # `tab` is notified of the move, but its refresh is delayed until after its own request.
    tab.route(tab.url, lambda route: pending_routes.append(route), times=1)
    with tab.expect_request(tab.url):
        click_button(dashboard_page, "End stretch")
    tab.keyboard.press("n") if is_keyboard else get_button(tab, "End stretch").click()
    pending_routes[0].continue_()
    expect(tab.get_by_role("alert")).to_contain_text("already moved on")
    for open_page in (dashboard_page, tab):
        expect_stretch_count(open_page, 1)


def test_tabs_of_many_campaigns_update_without_web_locks(dashboard_page, server, gm, crawl):
    context = dashboard_page.context
    context.add_init_script("delete Navigator.prototype.locks")
    crawls = [crawl, crawl, *(create_crawl(gm) for _ in range(6))]
    tabs = [open_timeline(context.new_page(), server, tab_crawl) for tab_crawl in crawls]
    tabs.pop(0).close()
    press_keys(dashboard_page, "n")
    for other_crawl in crawls[2:]:
        DashboardClient(other_crawl).perform_action("end")
    for tab in tabs:
        expect_stretch_count(tab, 1)


def test_player_page_recovers_when_link_is_enabled_again(player_page, page, crawl):
    dashboard = DashboardClient(crawl)
    for open_page in (player_page, page):
        open_page.allowed_errors.append("404")
    dashboard.change_sharing("off")
    expect(player_page.locator("main")).to_contain_text("no longer works")
    assert page.goto(player_page.url).status == 404
    dashboard.perform_action("end").change_sharing("on")
    for open_page in (player_page, page):
        expect_stretch_count(open_page, 1)
        expect_connected(open_page)


def test_silent_stream_reads_offline_within_ten_seconds(page, server, crawl):
    page.clock.install()
    open_timeline(page, server, crawl)
    # The next connection gets no answer, and the installed clock outruns the pings of this one.
    page.route("**/stream/**", lambda route: None)
    page.clock.fast_forward(10_000)
    assert "Offline" in page.locator("#connection").inner_text()


def test_dashboard_of_removed_co_gm_is_blanked(page_factory, server, crawl):
    co_gm = UserFactory()
    crawl.campaign.co_gms.add(co_gm)
    page = open_dashboard(page_factory(co_gm), server, crawl)
    page.allowed_errors.append("404")
    press_keys(page, "e")
    DashboardClient(crawl).client.post(build_url("remove_co_gm", crawl.campaign_id, co_gm.pk))
    expect(page.locator("body")).to_contain_text("no longer shared with you")
    page.keyboard.type("n/")
    for secret in ("Issa", crawl.name, crawl.campaign.name, crawl.campaign.player_token):
        assert secret not in page.content()


def test_older_entries_load_without_reload_and_keep_updating(dashboard_page, player_page, crawl):
    dashboard = DashboardClient(crawl)
    for number in range(15):
        dashboard.perform_action("note", text=f"Clue {number}.", is_public="on")
    player_page.get_by_role("link", name="Older entries").click()
    expect(player_page.locator("#so-far")).to_contain_text("Clue 0.")
    press_keys(dashboard_page, "n")
    expect_stretch_count(player_page, 1)
    expect(player_page.locator("#so-far")).to_contain_text("Clue 0.")
    assert player_page.load_count == 1
