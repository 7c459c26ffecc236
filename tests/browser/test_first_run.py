"""End-to-end test from an empty data directory."""

from playwright.sync_api import expect

from tests.support.browser import (
    click_button,
    expect_connected,
    expect_stretch_count,
    finish_first_round,
    get_button,
    press_keys,
    submit_dialog,
)


def create_table_in_admin(page, server):
    page.goto(f"{server.url}/admin/encounters_app/encountertable/add/")
    page.get_by_label("Name").fill("Cellar things")
    for index, row in enumerate([(1, 4, "2d4 rats"), (5, 6, "A brewer’s ghost")]):
        for field, value in zip(("low", "high", "text"), row, strict=True):
            page.locator(f"[name=rows-{index}-{field}]").fill(str(value))
    get_button(page, "Save").first.click()
    expect(page.locator(".messagelist")).to_contain_text("was added")


def create_dungeon_and_crawl(page, server):
    page.goto(server.url)
    page.get_by_label("New campaign").fill("Ash and Ale")
    get_button(page, "Create campaign").click()
    page.get_by_label("Add characters, one on each line").fill("Brannoc, 3\nIssa, 3")
    get_button(page, "Add characters").click()
    expect(page.locator("#party")).to_contain_text("Added 2")
    page.get_by_label("New dungeon").fill("The Brewery")
    get_button(page, "Add dungeon").click()
    page.get_by_role("link", name="Edit dungeon").click()
    page.get_by_label("Encounter table").select_option(label="Cellar things (library)")
    get_button(page, "Save").click()
    get_button(page, "Start crawl").click()
    expect_connected(page)


def advance_clock(page, stretch_count):
    """End stretches until `stretch_count` are complete, dismissing random encounters."""
    while int(page.locator("#clock").get_attribute("data-done")) < stretch_count:
        click_button(page, "No fight" if page.locator("#encounter").count() else "End stretch")


def test_first_run_creates_dungeon_and_plays_eighteen_stretches(first_run_server, page):
    server = first_run_server
    page.goto(server.first_run_url)
    page.get_by_label("Username").fill("keeper")
    page.get_by_label("Password").fill("ten minutes at a time")
    get_button(page, "Create account").click()
    expect_stretch_count(page, 0)
    create_table_in_admin(page, server)
    create_dungeon_and_crawl(page, server)
    load_count = page.load_count

    page.get_by_label("Everyone’s area").fill("The vats")
    click_button(page, "Light torch")
    advance_clock(page, 3)
    click_button(page, "Type dice")
    submit_dialog(page, "Use these", check=6)
    expect(page.locator("#encounter")).to_contain_text("Finds the party in The vats")
    expect(page.locator("#encounter")).to_contain_text("Cellar things")
    click_button(page, "Fight")
    click_button(page, "End fight")

    advance_clock(page, 5)
    click_button(page, "End with a fight")
    press_keys(page, "d")
    submit_dialog(page, "Use these", check=5)
    expect(page.locator("#fight-origin")).to_contain_text("joins the fight")
    finish_first_round(page)
    press_keys(page, "x")
    expect(page.locator("#log")).to_contain_text("Fought for 2 rounds")
    expect(page.locator("#timers")).to_contain_text("in the dark")

    advance_clock(page, 11)
    # Chromium logs each failed stream connection during the restart.
    page.allowed_errors.append("net::ERR_")
    server.restart()
    expect_connected(page)
    click_button(page, "Undo")
    expect_stretch_count(page, 10)
    advance_clock(page, 18)
    expect_stretch_count(page, 18)
    assert page.load_count == load_count
