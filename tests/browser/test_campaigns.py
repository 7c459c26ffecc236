"""Campaign and dungeon pages, records and printing."""

import re

import pytest
from playwright.sync_api import expect

from sessions_app.models import Crawl
from tests.support.browser import expect_stretch_count, get_button
from tests.support.factories import DungeonFactory, TableFactory


def test_gm_creates_dungeon_plays_and_downloads_recap(server, gm, gm_page):
    page = gm_page
    TableFactory(owner=gm, name="Cellar things")
    page.goto(server.url)
    page.get_by_label("New campaign").fill("Ash and Ale")
    get_button(page, "Create campaign").click()

    party = page.get_by_label("Add characters, one on each line")
    party.fill("- Brannoc, 3\n- Issa (level 40)")
    get_button(page, "Add characters").click()
    expect(page.locator("#party .error")).to_contain_text("Line 2")
    party.fill(party.input_value().replace("40", "4"))
    get_button(page, "Add characters").click()
    page.get_by_label("New dungeon").fill("The Brewery")
    get_button(page, "Move Issa forward").click()
    expect(page.locator("#party .name")).to_have_text(["Issa", "Brannoc"])
    get_button(page, "Brannoc is present").click()
    expect(page.get_by_role("button", name="Brannoc is absent")).to_be_focused()
    get_button(page, "Add dungeon").click()

    page.get_by_role("link", name="Edit dungeon").click()
    page.get_by_label("Encounter table").select_option(label="Cellar things")
    get_button(page, "Save").click()
    page.get_by_label("Add areas, one on each line").fill("1. Vats\n2. Cooperage")
    load_count = page.load_count
    get_button(page, "Add areas").click()
    expect(page.locator("#areas")).to_contain_text("Added 2 areas.")
    page.get_by_text("Plan an event").click()
    page.get_by_label("What happens").fill("The great vat bursts")
    page.get_by_label("After", exact=True).fill("12 min")
    get_button(page, "Add event").click()
    expect(page.locator("#events li")).to_contain_text("After 1 stretch (10 min)")
    page.get_by_label("Hourly", exact=True).check()
    expect(page.locator(".chart [aria-current]")).to_contain_text("Hourly, Possible")
    assert page.load_count == load_count

    get_button(page, "Start crawl").click()
    page.get_by_role("button", name="End stretch").click()
    expect_stretch_count(page, 1)
    page.get_by_role("link", name="Whole log").click()
    page.get_by_role("searchbox").fill("VAT")
    expect(page.locator(".full-log li")).to_have_count(1)
    assert page.url.endswith("/log/?q=VAT")
    get_button(page, "secret").click()
    expect(page.get_by_role("button", name="shown")).to_be_visible()
    page.get_by_role("link", name="Recap", exact=True).click()
    page.get_by_role("link", name="Players’ version").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download Markdown").click()
    assert "- 09:10 The great vat bursts" in download.value.path().read_text(encoding="utf-8")


def test_starting_dial_saves_revert_while_request_is_pending(server, gm, gm_page):
    dungeon = DungeonFactory(campaign__owner=gm)
    gm_page.goto(f"{server.url}/dungeons/{dungeon.pk}/")
    gm_page.allowed_errors.append("htmx:(afterRequest|sendAbort)")
    pending_routes = []
    gm_page.route("**/dials/", lambda route: pending_routes.append(route), times=1)
    gm_page.get_by_label("Hourly", exact=True).check()
    while not pending_routes:
        gm_page.wait_for_timeout(10)
    pending_routes[0].fetch()
    gm_page.get_by_label("Medium", exact=True).click()
    expect(gm_page.locator("#dials [role=status]")).to_have_text("Saved")
    dungeon.refresh_from_db()
    assert dungeon.starting_dials.frequency == 3


def test_start_crawl_ignores_double_click(server, gm, gm_page):
    gm_page.goto(server.url)
    gm_page.get_by_label("Name of the crawl").fill("The Brewery")
    gm_page.get_by_role("button", name="Start crawl").evaluate(
        "button => { button.click(); setTimeout(() => button.click()); }"
    )
    expect(gm_page.locator("#clock")).to_be_visible()
    assert Crawl.objects.filter(campaign__owner=gm).count() == 1


@pytest.mark.parametrize("paper_format", ["A4", "Letter"])
def test_blank_sheet_prints_on_one_page(server, gm_page, paper_format):
    gm_page.goto(f"{server.url}/blank-sheet/")
    assert len(re.findall(rb"/Type /Page\b", gm_page.pdf(format=paper_format))) == 1
