"""The dashboard's map, the area panel and the players' map of the first sample."""

from playwright.sync_api import expect

from sessions_app.services.samples import create_sample_campaign
from tests.support.browser import (
    click_button,
    expect_stretch_count,
    get_button,
    open_dashboard,
    open_timeline,
    press_keys,
    wait_until_idle,
)
from tests.support.dungeon_files import build_image
from tests.support.factories import CharacterFactory
from tests.support.maps import move_party, open_image_crawl


def test_party_explores_sample_by_keys_and_pointer(gm, gm_page, server, page_factory):
    crawl = create_sample_campaign(gm)
    CharacterFactory.create_batch(2, campaign=crawl.campaign)
    page = open_dashboard(gm_page, server, crawl)
    player_page = open_timeline(page_factory(), server, crawl)
    heading, player_areas = page.locator("#area h3"), player_page.locator("#map [data-area]")
    expect(player_areas).to_have_count(1)

    press_keys(page, "m", "2", "Enter")
    expect(heading).to_have_text("2. Flooded nave")
    expect(page.locator("#map .map .marker")).to_have_count(6)
    expect(player_areas).to_have_count(2)

    page.locator("#map [data-area='3']").click()
    expect(heading).to_have_text("3. Vestry")
    press_keys(page, "t", "/", "x", "Enter", "Escape")
    expect(heading).to_have_text("3. Vestry")
    expect(player_areas).to_have_count(2)
    click_button(page, "Move here")
    click_button(page, "Show players")
    expect(player_page.locator("#read-aloud")).to_contain_text("Robes hang")
    expect(player_page.locator(".read-aloud-collapsed")).to_have_count(0)
    expect(page.locator("#area-history")).to_contain_text("visited")

    svg, viewport = page.locator("#map-0"), page.locator(".viewport").first
    fitted_view = svg.get_attribute("viewBox")
    viewport.press("+")
    zoomed_view = svg.get_attribute("viewBox")
    viewport.drag_to(viewport, target_position={"x": 30, "y": 30})
    assert len({fitted_view, zoomed_view, svg.get_attribute("viewBox")}) == 3
    get_button(page, "Fit").click()
    expect(heading).to_have_text("3. Vestry")

    press_keys(page, "w")
    expect(page.locator("[data-combatant]", has_text="Skeleton")).to_have_count(3)
    expect(player_page.locator(".read-aloud-collapsed")).to_have_count(1)
    get_button(page, "Map").click()
    expect(svg).to_be_visible()
    press_keys(page, "x")
    expect(page.locator("#map [data-area='3'] text")).to_have_text("3 ✓")

    press_keys(page, "m", "e", "l")
    options = page.locator("#area-suggestions li")
    expect(options).to_have_text(
        ["5. Empty belfry", "8. Breathing well", "9. Abbot's cell", "New area “el”"]
    )
    press_keys(page, "ArrowDown", "Enter")
    expect(heading).to_have_text("8. Breathing well")
    expect(page.locator("#map [data-area='8']")).to_be_visible()

    press_keys(page, "c", "d")
    page.locator("#dialog [name=check]").fill("6")
    page.keyboard.press("Enter")
    wait_until_idle(page)
    expect(page.locator("#encounter")).to_be_visible()
    assert page.evaluate("""() => [...document.querySelectorAll("html, .middle")]
        .every((element) => element.scrollHeight <= element.clientHeight)""")
    get_button(page, "List").click()
    page.locator(".area-list").get_by_role("button", name="7. Pearl ossuary").click()
    expect(heading).to_have_text("7. Pearl ossuary")


def test_players_keep_old_map_until_new_image_loads(server, page):
    dashboard = open_image_crawl(build_image(), [[0, 0, 50, 50], [90, 90, 50, 50]])
    open_timeline(page, server, move_party(dashboard, "1").crawl)
    areas = page.locator("#map [data-area]")
    page.route("**/*version=*", lambda: None)  # Holds the request until `unroute`.
    move_party(dashboard, "2").perform_action("end")
    expect_stretch_count(page, 1)
    expect(areas).to_have_count(1)
    page.unroute("**/*version=*")
    expect(areas).to_have_count(2)
