"""The dashboard's shortcuts, request queue, focus handling and dialogs."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    click_button,
    create_crawl,
    expect_stretch_count,
    get_button,
    open_dashboard,
    press_keys,
    submit_dialog,
    wait_until_idle,
)
from tests.support.factories import TableFactory
from tests.support.moves import load_context


def test_end_stretch_ignores_double_click_and_key_repeat(dashboard_page):
    for stretch_count, delay in enumerate([0, 150], start=1):
        get_button(dashboard_page, "End stretch").dblclick(delay=delay)
        wait_until_idle(dashboard_page)
        expect_stretch_count(dashboard_page, stretch_count)
    for stretch_count, key in [(3, "n"), (4, "Enter")]:
        for _ in range(5):
            dashboard_page.keyboard.down(key)
            wait_until_idle(dashboard_page)
        dashboard_page.keyboard.up(key)
        expect_stretch_count(dashboard_page, stretch_count)


def test_patched_board_equals_fresh_load(dashboard_page):
    press_keys(dashboard_page, "t", "n", "w", "n", "z", "z", "/", "a", "Enter", "Escape")
    with dashboard_page.expect_response("**/do/end/") as response_info:
        press_keys(dashboard_page, "n")
    assert "Tracking sheet" not in response_info.value.text()
    patched_board = dashboard_page.locator("#board").aria_snapshot()
    dashboard_page.reload()
    wait_until_idle(dashboard_page)
    assert dashboard_page.locator("#board").aria_snapshot() == patched_board


def test_rapid_shortcuts_run_in_order(dashboard_page, crawl):
    dashboard_page.keyboard.type("tns")
    expect_stretch_count(dashboard_page, 7)
    dashboard_page.keyboard.type("zz")
    expect_stretch_count(dashboard_page, 0)
    assert load_context(crawl).state.timers[0].remaining_stretch_count == 6


def test_buffered_keys_replay_after_delayed_response(dashboard_page, crawl):
    pending_routes = []
    dashboard_page.route("**/do/**", lambda route: pending_routes.append(route), times=1)
    dashboard_page.keyboard.type("wwnnxeBless me")
    pending_routes[0].continue_()
    expect(dashboard_page.get_by_role("dialog").get_by_label("Effect")).to_have_value("Bless me")
    expect(dashboard_page.locator("#log")).to_contain_text("Fought for 2 rounds")
    expect_stretch_count(dashboard_page, 1)


def test_extra_enter_does_not_start_fight_or_end_stretch(dashboard_page, crawl):
    press_keys(dashboard_page, "c", "d", "6", "Enter", "Enter")
    expect(dashboard_page.locator("#encounter")).to_be_focused()
    get_button(dashboard_page, "Show players").focus()
    press_keys(dashboard_page, "Enter")
    expect(get_button(dashboard_page, "Hide again")).to_be_focused()
    press_keys(dashboard_page, "Enter", "x")
    get_button(dashboard_page, "Lantern…").focus()
    press_keys(dashboard_page, "Enter", "Enter")
    expect(get_button(dashboard_page, "Lantern…")).to_be_focused()
    assert not crawl.log_entries.filter(kind="fight")
    expect_stretch_count(dashboard_page, 0)


def test_row_picker_submits_filtered_row_on_enter(dashboard_page):
    press_keys(dashboard_page, "c", "d", "6", "Enter", "k", "g", "h", "Enter")
    expect(dashboard_page.locator("#encounter .headline")).to_have_text("A ghoul")
    press_keys(dashboard_page, "k", "o", "w", "l", "Enter")
    expect(dashboard_page.locator("#encounter .headline")).to_have_text("owl")


def test_enter_advances_through_result_fields_then_blurs(dashboard_page):
    dashboard_page.get_by_label("Issa: roll and result").focus()
    press_keys(dashboard_page, "7", "Enter", "9", "Enter", "n")
    expect_stretch_count(dashboard_page, 1)
    for line in ("Issa: 7", "Odo: 9"):
        expect(dashboard_page.locator("#log")).to_contain_text(line)


def test_backdrop_click_closes_dialog_without_unsaved_input(dashboard_page):
    page, dialog = dashboard_page, dashboard_page.get_by_role("dialog")
    press_keys(page, "m", "A", "Enter")
    for button_name, label in [("Effect", "Effect"), ("Edit area", "Text")]:
        click_button(page, button_name)
        dialog.get_by_label(label).fill("Hex")
        page.mouse.click(5, 400)
        expect(dialog.get_by_label(label)).to_have_value("Hex")
        dialog.get_by_label(label).clear()
        page.mouse.click(5, 500)
        expect(dialog).to_have_count(0)


def test_shortcuts_are_listed_and_ignored_while_typing_or_disabled(dashboard_page):
    press_keys(dashboard_page, "?")
    expect(dashboard_page.get_by_role("dialog", name="Keys")).to_contain_text("Light torch")
    press_keys(dashboard_page, "n", "Escape", "/")
    dashboard_page.keyboard.type("torn lantern")
    press_keys(dashboard_page, "Enter", "Escape", "Control+n")
    expect(dashboard_page.locator("#log")).to_contain_text("torn lantern")
    expect(dashboard_page.get_by_label("Note or incidental action")).to_have_value("")
    expect_stretch_count(dashboard_page, 0)
    press_keys(dashboard_page, "?")
    dashboard_page.get_by_label("Use these keys").uncheck()
    press_keys(dashboard_page, "Escape", "n")
    expect_stretch_count(dashboard_page, 0)


def test_end_stretch_saves_focused_result_field(dashboard_page):
    dashboard_page.get_by_label("Issa: activity").select_option("No activity")
    dashboard_page.get_by_label("Everyone’s area").fill("Nave")
    dashboard_page.get_by_label("Issa: roll and result").fill("17, it opens")
    click_button(dashboard_page, "End stretch")
    expect_stretch_count(dashboard_page, 1)
    expect(dashboard_page.locator("#log")).to_contain_text("Issa: 17, it opens")
    expect(dashboard_page.get_by_label("Issa: roll and result")).to_have_value("")
    expect(dashboard_page.get_by_label("Odo: area")).to_have_value("Nave")
    expect(dashboard_page.get_by_label("Everyone’s area")).to_have_value("")


def test_note_defaults_to_secret_after_public_note(dashboard_page, crawl):
    note = dashboard_page.get_by_label("Note or incidental action")
    note.fill("For all")
    click_button(dashboard_page, "Share")
    note.fill("For me")
    press_keys(dashboard_page, "Enter")
    notes = crawl.log_entries.filter(kind="note").values_list("text", "is_public")
    assert dict(notes) == {"For all": True, "For me": False}


def test_dialog_shows_validation_error_on_field(dashboard_page):
    click_button(dashboard_page, "Effect")
    submit_dialog(dashboard_page, "Start", name="Hex", duration="ages")
    expect(dashboard_page.get_by_label("Lasts")).to_be_focused()
    expect(dashboard_page.get_by_label("Lasts")).to_have_accessible_description(
        "Such as 6, 1 hour or 1d6+6. A suggested spell needs none. "
        "“ages” is not a length of time. Try 6, 90 min, 1h30, 8 hours or 1d6+6."
    )
    dashboard_page.get_by_label("Lasts").fill("15 min")
    expect(dashboard_page.locator("#preview")).to_have_text("2 stretches (20 min)")
    press_keys(dashboard_page, "Enter")
    expect(dashboard_page.locator("#timers")).to_contain_text("Hex")
    expect(dashboard_page.get_by_role("dialog")).to_have_count(0)


def test_dashboard_forms_submit_without_javascript(page_factory, gm, server, crawl):
    page = page_factory(gm, java_script_enabled=False)
    page.goto(f"{server.url}/crawls/{crawl.pk}/")
    get_button(page, "Pass time").click()
    page.get_by_label("How long").fill("3")
    get_button(page.get_by_role("dialog"), "Pass time").click()
    get_button(page, "End stretch").click()
    expect_stretch_count(page, 4)


@pytest.mark.parametrize("mode", ["wandering", "haunted"])
def test_dashboard_fits_laptop_with_six_characters_and_encounter(gm_page, gm, server, mode):
    paranormal_table = TableFactory(rows=[(1, 6, "The candles lean", {"chance": 6})])
    dashboard_page = open_dashboard(
        gm_page,
        server,
        create_crawl(gm, character_names="ABCDEF", mode=mode, paranormal_table=paranormal_table),
    )
    press_keys(dashboard_page, "t", "c", "d")
    submit_dialog(dashboard_page, "Use these", check=6)
    expect(get_button(dashboard_page, "Fight")).to_be_visible()
    overflow_script = """[...document.querySelectorAll('html, .column, #party')]
        .filter(element => element.scrollHeight > element.clientHeight + 1)
        .map(element => element.outerHTML)"""
    assert dashboard_page.evaluate(overflow_script) == []
    assert dashboard_page.evaluate("document.documentElement.scrollHeight") == 768
