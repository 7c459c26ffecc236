"""The command palette, the hints, the tab stops and the phone's layout, on the first sample."""

import pytest
from playwright.sync_api import expect

from sessions_app.services.samples import create_sample_campaign
from tests.support.browser import (
    PHONE_VIEWPORT,
    get_button,
    open_dashboard,
    press_keys,
    run_command,
)
from tests.support.dashboard import DashboardClient
from tests.support.factories import CharacterFactory

# Returns the controls that the first one does not reach with 24 Tabs and any arrow keys.
FIND_DISTANT_CONTROLS = """() => {
  const controls = [...document.querySelectorAll("a[href], button, input, select, summary")].filter(
    (control) => control.checkVisibility() && !control.disabled && control.tabIndex >= 0);
  const pressKey = (origin, key) => {
    origin.focus();
    origin.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
    return document.activeElement;
  };
  const reached = new Set();
  let frontier = new Set([controls[0]]);
  for (let tabCount = 1; tabCount <= 25; tabCount++) {
    for (const control of frontier) {
      reached.add(control);
      for (const key of ["ArrowRight", "ArrowLeft"]) {
        if (!reached.has(pressKey(control, key))) frontier.add(document.activeElement);
      }
    }
    const nextControls = [...frontier].map((control) => pressKey(control, "Tab"));
    frontier = new Set(nextControls).difference(reached);
  }
  return controls.filter((control) => !reached.has(control)).map((control) => control.outerHTML);
}"""
FIND_SCROLLING_COLUMNS = """() => [...document.querySelectorAll("html, .column")]
  .filter((element) => element.scrollHeight > element.clientHeight)
  .map((element) => element.className || element.tagName)"""


@pytest.fixture
def crawl(gm):
    """The first sample, with six characters."""
    crawl = create_sample_campaign(gm)
    for name in ("Sable", "Tam"):
        CharacterFactory(campaign=crawl.campaign, name=name)
    DashboardClient(crawl).perform_action("party", **{"area-all": "1"}).perform_action("torch")
    return crawl


def test_palette_loads_on_first_use_and_runs_each_kind_of_command(dashboard_page):
    page = dashboard_page
    urls = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert not [url for url in urls if "command-palette" in url or "/commands/" in url]
    run_command(page, "abbots cell")
    expect(page.locator("#area h3")).to_have_text("9. Abbot's cell")
    run_command(page, "crypt roll")
    expect(page.locator("#rolled")).to_contain_text("Drowned Chapel: the crypt")
    run_command(page, "goblin")
    expect(page.locator("#dialog .stat-name")).to_have_text("Goblin")
    press_keys(page, "Escape")
    run_command(page, "note")
    expect(page.get_by_label("Note or incidental action")).to_be_focused()

    get_button(page, "Find").click()
    page.keyboard.type("zzz")
    expect(page.locator("#commands-status")).to_have_text("Nothing matches.")
    page.locator("#commands-query").fill("eff")
    option = page.locator("#commands li").first
    expect(option.locator("kbd")).to_have_text("E")
    option.click()
    expect(page.locator("#dialog [name=name]")).to_be_focused()


def test_hints_cause_no_scroll_and_stay_dismissed(dashboard_page):
    page = dashboard_page
    hints = page.locator("#hints p:visible")
    expect(hints).to_have_count(4)
    assert page.evaluate(FIND_SCROLLING_COLUMNS) == []
    get_button(page, "Dismiss hint 2").click()
    press_keys(page, "t")
    page.reload()
    expect(hints).to_have_count(3)
    get_button(page, "Dismiss hint 1").focus()
    press_keys(page, "Enter", "Enter", "Enter")
    expect(page.locator("#hints")).to_be_hidden()


def test_every_control_is_within_25_tabs(dashboard_page, crawl):
    page = dashboard_page
    press_keys(page, "Tab", "Tab")
    expect(get_button(page, "End stretch")).to_be_focused()
    page.locator(".cell.current").focus()
    press_keys(page, "ArrowDown", "ArrowRight")
    expect(page.locator(".cell[value='8']")).to_be_focused()
    assert page.evaluate(FIND_DISTANT_CONTROLS) == []
    DashboardClient(crawl).perform_action("note", text="5 gp").force_encounter()
    expect(page.locator("#encounter")).to_be_visible()
    assert page.evaluate(FIND_DISTANT_CONTROLS) == []
    assert page.evaluate(FIND_SCROLLING_COLUMNS) == []
    get_button(page, "Fight").click()
    expect(page.locator("#combatants")).to_be_visible()
    assert page.evaluate(FIND_DISTANT_CONTROLS) == []


def test_phone_reaches_clock_party_and_log_within_two_screens(gm, page_factory, server, crawl):
    page = page_factory(gm, viewport=PHONE_VIEWPORT, has_touch=True, is_mobile=True)
    open_dashboard(page, server, crawl)

    def assert_within_two_screens():
        for selector in ("#clock", "#table", "#log li"):
            box = page.locator(selector).first.bounding_box()
            assert box["y"] + box["height"] <= 2 * PHONE_VIEWPORT["height"], selector

    expect(page.locator("#map-0")).to_be_visible()
    expect(page.locator("#hints .touch-hint:visible")).to_have_count(4)
    assert_within_two_screens()
    DashboardClient(crawl).force_encounter()
    expect(page.locator("#encounter")).to_be_visible()
    assert_within_two_screens()
