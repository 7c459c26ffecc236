"""The dashboard is fully operable without a pointer."""

from playwright.sync_api import expect

from sessions_app.services.samples import create_sample_campaign
from tests.support.browser import (
    expect_stretch_count,
    finish_first_round,
    open_dashboard,
    press_keys,
    run_command,
)


def submit_text(page, shortcut, text):
    press_keys(page, shortcut)
    page.keyboard.type(text)
    press_keys(page, "Enter")


def test_game_session_completes_with_keyboard_only(server, gm, gm_page):
    page = open_dashboard(gm_page, server, create_sample_campaign(gm))
    submit_text(page, "m", "The belfry")
    press_keys(page, "a", "S", "Tab", "Tab")
    page.keyboard.type("14, a hollow step")
    press_keys(page, "Enter", "Escape", "t")
    submit_text(page, "e", "Darkvision")
    run_command(page, "Hourly")
    press_keys(page, "n", "c")
    submit_text(page, "d", "6")
    press_keys(page, "k", "ArrowDown", "Enter")
    run_command(page, "Show players")
    press_keys(page, "f")
    finish_first_round(page)
    submit_text(page, "j", "2 eels")
    press_keys(page, "x")
    run_command(page, "Put out")
    submit_text(page, "/", "The bell is gone")
    press_keys(page, "Escape")
    submit_text(page, "p", "20 min")
    run_command(page, "Wrap up")
    press_keys(page, "Escape")
    expect_stretch_count(page, 3)
    expect(page.locator("#left-off")).to_contain_text("in The belfry. No light is burning")
    run_command(page, "Recap")
    for line in ("14, a hollow step", "2 eels", "Fought for 2 rounds", "The bell is gone"):
        expect(page.locator("main")).to_contain_text(line)
