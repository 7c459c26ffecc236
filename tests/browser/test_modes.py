"""Interrupted rests, ticking mode and haunted mode."""

from playwright.sync_api import expect

from tests.support.browser import (
    click_button,
    create_crawl,
    expect_stretch_count,
    get_button,
    open_dashboard,
    open_timeline,
    press_keys,
    submit_dialog,
)
from tests.support.factories import PlannedEventFactory, TableFactory
from tests.support.moves import load_context


def test_long_rest_resumes_after_interruption(gm_page, page, gm, server):
    crawl = create_crawl(gm, mode="wandering")
    dashboard_page, player_page = (
        open_dashboard(gm_page, server, crawl),
        open_timeline(page, server, crawl),
    )
    click_button(dashboard_page, "Long rest")
    elapsed_count = load_context(crawl).state.completed_stretch_count
    assert 0 < elapsed_count < 48
    expect(dashboard_page.locator("#encounter")).to_contain_text("A ghoul")
    expect(dashboard_page.locator("#rest")).to_contain_text(f"{48 - elapsed_count} stretches")
    expect_stretch_count(player_page, 0)
    while load_context(crawl).state.rest:
        click_button(dashboard_page, "No fight")
        click_button(dashboard_page, "Resume")
    expect_stretch_count(dashboard_page, 48)
    expect_stretch_count(player_page, 48)
    expect(player_page.locator("#so-far")).to_contain_text("Long rest")
    assert dashboard_page.load_count == player_page.load_count == 1


def test_ticking_mode_fires_and_reschedules_events(gm_page, gm, server):
    crawl = create_crawl(gm)
    PlannedEventFactory(dungeon=crawl.dungeon, text="The gates close", delay="2", trigger="Alarm")
    dashboard_page = open_dashboard(gm_page, server, crawl)
    click_button(dashboard_page, "Add event")
    submit_dialog(dashboard_page, "Add", text="The tide turns", delay="30 min")
    expect(dashboard_page.locator("#coming")).to_contain_text("in 30 min")
    press_keys(dashboard_page, "e", "X", "Tab", "1", "Enter")
    click_button(dashboard_page, "Short rest")
    expect_stretch_count(dashboard_page, 3)
    expect(get_button(dashboard_page, "not yet shown: hide X ended")).to_be_visible()
    expect(dashboard_page.locator("#events")).to_contain_text("The tide turns")
    click_button(dashboard_page, "Give up")
    click_button(dashboard_page, "Start: Alarm")
    click_button(dashboard_page, "The gates close")
    submit_dialog(dashboard_page, "Save", stretch=4)
    expect(get_button(dashboard_page, "Stretch 4, now, event")).to_be_visible()
    press_keys(dashboard_page, "n")
    expect(dashboard_page.locator("#events")).to_contain_text("The gates close")
    press_keys(dashboard_page, "z")
    expect(dashboard_page.locator("#events")).not_to_contain_text("The gates close")
    expect(dashboard_page.locator("#coming")).to_contain_text("The gates close")


def test_haunted_mode_resolves_paranormal_results(gm_page, page, gm, server):
    rows = [
        (1, 3, "The candles lean", {"chance": 0}),
        (4, 6, "A child counts to ten", {"chance": 6, "sequel": "The seeker"}),
    ]
    crawl = create_crawl(gm, mode="haunted", paranormal_table=TableFactory(rows=rows))
    dashboard_page, player_page = (
        open_dashboard(gm_page, server, crawl),
        open_timeline(page, server, crawl),
    )
    click_button(dashboard_page, "Constant")
    press_keys(dashboard_page, "n", "d")
    submit_dialog(dashboard_page, "Use these", check=6, paranormal=1)
    expect(dashboard_page.locator("#omen")).to_contain_text("The candles lean")
    expect(get_button(dashboard_page, "End stretch")).to_be_enabled()
    click_button(dashboard_page, "Show players")
    expect(player_page.locator("#so-far")).to_contain_text("The candles lean")
    press_keys(dashboard_page, "n", "d")
    submit_dialog(dashboard_page, "Use these", check=6, paranormal=5)
    expect(dashboard_page.locator("#encounter")).to_contain_text("The seeker")
    expect(get_button(dashboard_page, "End stretch")).to_be_disabled()
    click_button(dashboard_page, "Nothing follows")
    press_keys(dashboard_page, "n")
    expect_stretch_count(player_page, 3)
    expect(player_page.locator("body")).not_to_contain_text("child")
