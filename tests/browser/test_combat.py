"""A whole fight in the browser, with the inputs that each act may take at most."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE_VIEWPORT,
    click_button,
    create_crawl,
    open_dashboard,
    open_timeline,
    press_keys,
    wait_until_idle,
)
from tests.support.dashboard import DashboardClient
from tests.support.factories import TableFactory
from tests.support.moves import load_context

CHARACTER_NAMES = ("Issa", "Odo", "Wren", "Brannoc", "Sable")
IS_PAGE_UNSCROLLED = """() => {
  const isWhole = (element) => element.scrollHeight <= element.clientHeight;
  const listBottom = document.getElementById("combatant-list").getBoundingClientRect().bottom;
  const lastRow = document.querySelector("[data-combatant]:last-child").getBoundingClientRect();
  const scrollers = [document.documentElement, ...document.querySelectorAll(".middle, .right")];
  return scrollers.every(isWhole) && lastRow.bottom <= listBottom;
}"""


@pytest.fixture
def crawl(gm):
    """A crawl with five characters and an open encounter of seven creatures."""
    table = TableFactory(rows=[(1, 6, "5 skeletons and 2 wolves")])
    crawl = create_crawl(gm, character_names=CHARACTER_NAMES, table=table)
    crawl.campaign.characters.update(level=8, armor_class=15, max_hit_points=40)
    DashboardClient(crawl).force_encounter()
    return crawl


def get_row(page, name):
    return page.locator("[data-combatant]", has_text=name)


def type_keys(page, text):
    """Type `text` without waiting for any response in between. A newline is Enter."""
    page.keyboard.type(text)
    wait_until_idle(page)


def expect_hit_points(page, expected_by_name):
    for name, expected in expected_by_name.items():
        expect(get_row(page, name)).to_have_attribute("data-hp", str(expected))


def test_fight_takes_no_more_inputs_than_allowed(dashboard_page, page_factory, server, crawl):
    page = dashboard_page
    television = open_timeline(page_factory(), server, crawl)

    press_keys(page, "f")
    expect(page.locator("[data-combatant]")).to_have_count(12)
    expect_hit_points(page, {"Skeleton 5": 13, "Wolf 1": 11, "Issa": 40})

    type_keys(page, "i31\n35\n33\n34\n32\n")
    order = ["Odo", "Brannoc", "Wren", "Sable", "Issa"]
    expect(page.locator("[data-combatant]:nth-child(-n+5) > b")).to_have_text(order)
    expect(television.locator("[data-combatant]")).to_have_text(order)

    press_keys(page, "n")
    expect(page.locator("[data-combatant][aria-current]")).to_contain_text("Brannoc")
    expect(television.locator("#turn")).to_contain_text("Brannoc")

    get_row(page, "Wolf 1").click()
    type_keys(page, "4\n")
    type_keys(page, "2\n")
    expect_hit_points(page, {"Wolf 1": 5, "Wolf 2": 11})
    expect(page.locator(".stat-name:visible")).to_have_text("Wolf")
    page.locator("button.attack:visible").click()
    expect(page.locator("#attack-result")).to_contain_text("Wolf, Bite")

    for number in (1, 3, 4):
        get_row(page, f"Skeleton {number}").click()
    type_keys(page, "14/2\n")
    expected = {f"Skeleton {number}": 6 if number in (1, 3, 4) else 13 for number in range(1, 6)}
    expect_hit_points(page, expected | {"Wolf 1": 5})
    expect(page.locator(".stat-name:visible")).to_have_text("Skeleton")

    get_row(page, "Odo").click()
    type_keys(page, "oble10\n")
    expect(get_row(page, "Odo")).to_contain_text("Bless · 10 rounds")
    expect(get_row(television, "Odo")).to_contain_text("Bless")

    # By keyboard alone: Brannoc and Sable, who are one and three rows below Odo.
    press_keys(page, "ArrowDown", "Space", "ArrowDown", "ArrowDown")
    type_keys(page, "t5\n")
    type_keys(page, "8\nn")
    expect_hit_points(page, {"Brannoc": 37, "Wren": 40, "Sable": 37})
    expect(page.locator("#fight h1")).to_have_text("Round 1 · Wren")

    get_row(page, "Skeleton 1").click()
    type_keys(page, "9\n")
    expect(page.locator("#morale")).to_contain_text("The first foe has fallen.")
    assert page.evaluate(IS_PAGE_UNSCROLLED)
    click_button(page, "Show foes")
    expect(get_row(television, "Wolf 1")).to_contain_text("Bloodied")
    assert (
        television.evaluate("document.getElementById('combat').getBoundingClientRect().bottom")
        < 768
    )

    type_keys(page, "/A cut rope\n")
    expect(page.locator("#log")).to_contain_text("A cut rope")
    press_keys(page, "Escape", "x")
    expect(page.locator("#fight-outcome")).to_contain_text("Defeated: Skeleton. 50 XP.")
    expect(page.locator("#health")).to_contain_text("Brannoc 37/40")
    assert page.load_count == 1


def test_crowded_fight_is_legible_on_television_and_tablet(
    dashboard_page, page_factory, server, crawl
):
    page, held_routes = dashboard_page, []
    # Early, because a request that directly follows `route` can escape it.
    page.route("**/do/end_fight/", lambda route: held_routes.append(route))
    dashboard = DashboardClient(crawl).perform_action("fight")
    dashboard.perform_action("reinforce", text="8 zombies").perform_action("show_foes", "all")
    television = page_factory(viewport={"width": 1920, "height": 1080})
    rows = open_timeline(television, server, crawl).locator("[data-combatant]")
    expect(rows).to_have_count(20)
    expect(rows.last).to_be_in_viewport(ratio=1)
    assert rows.last.evaluate("row => parseFloat(getComputedStyle(row).fontSize)") >= 44

    page.set_viewport_size({"width": 820, "height": 1180})
    get_row(page, "Zombie 1").click()
    get_row(page, "Zombie 8").click(modifiers=["Shift"])
    type_keys(page, "99\n")
    for selector in ("#fight h1", "#damage-amount", "button.attack:visible"):
        expect(page.locator(selector).first).to_be_in_viewport(ratio=1)

    # Both keys are pressed before the first response.
    with page.expect_request("**/do/end_fight/"):
        page.keyboard.type("xx")
    expect(page.locator("#fight")).to_be_visible()
    held_routes[0].continue_()
    expect(page.locator("#haul")).to_contain_text("400 XP")


def test_two_gms_keep_separate_selections_by_mouse_and_touch(
    dashboard_page, page_factory, server, crawl, gm
):
    laptop = dashboard_page
    phone = page_factory(gm, viewport=PHONE_VIEWPORT, has_touch=True, is_mobile=True)
    open_dashboard(phone, server, crawl)
    press_keys(laptop, "f")
    get_row(laptop, "Wolf 1").click()
    laptop.keyboard.type("3")

    get_row(phone, "Wolf 2").tap()
    phone.get_by_label("Damage").fill("5")
    phone.get_by_role("button", name="Apply").tap()
    expect_hit_points(laptop, {"Wolf 2": 6})
    press_keys(laptop, "Enter")
    expect_hit_points(phone, {"Wolf 1": 8, "Wolf 2": 6})
    expect(phone.locator("#selection")).to_have_text("Wolf 2")
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE_VIEWPORT["width"]

    # A bracket typed with AltGr or Option still reorders.
    get_row(laptop, "Wolf 1").click()
    names = [item.name for item in load_context(crawl).state.combat.combatants]
    press_keys(laptop, "Control+Alt+]" if names[0] == "Wolf 1" else "Alt+[")
    assert [item.name for item in load_context(crawl).state.combat.combatants] != names
