"""The players' page on a television and a phone."""

from random import Random

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from sessions_app.services.samples import create_sample_campaign
from tests.support.accessibility import AUDIT_SCRIPT, AXE_TAGS, LONG_NAME
from tests.support.browser import PHONE_VIEWPORT, get_button, open_timeline
from tests.support.dashboard import DashboardClient
from tests.support.factories import CharacterFactory

TV_SIZES = [(1280, 720), (1920, 1080), (3840, 2160)]
OVERFLOW_SCRIPT = """async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    return [...document.querySelectorAll("html, main, #time-header, [data-max-scale]")]
        .filter((element) => element.scrollHeight > element.clientHeight + 1
            || element.scrollWidth > element.clientWidth + 1)
        .map((element) => element.id || element.tagName);
}"""
EQUALS_FRESH_LOAD_SCRIPT = """(html) => {
    const expected = new DOMParser().parseFromString(html, "text/html").querySelector("main");
    const actual = document.querySelector("main").cloneNode(true);
    for (const element of actual.querySelectorAll("[style]")) element.removeAttribute("style");
    const serialize = (node) => node.nodeType === Node.ELEMENT_NODE
        ? [node.tagName, [...node.attributes].map(({ name, value }) => name + value).sort(),
           [...node.childNodes].map(serialize)]
        : node.nodeValue;
    return JSON.stringify(serialize(actual)) === JSON.stringify(serialize(expected));
}"""


def expect_fresh_content(page):
    page.wait_for_function(EQUALS_FRESH_LOAD_SCRIPT, arg=page.request.get(page.url).text())


def expect_no_overflow(page):
    expect_fresh_content(page)
    for width, height in TV_SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(OVERFLOW_SCRIPT) == []


def test_crowded_stage_fits_television_and_phone_in_both_themes(page, server, gm):
    crawl = create_sample_campaign(gm)
    CharacterFactory.create_batch(7, campaign=crawl.campaign)
    CharacterFactory(campaign=crawl.campaign, name=LONG_NAME[:40])
    dashboard = DashboardClient(crawl).perform_action("party", **{"activity-all": "Search"})
    expect_no_overflow(open_timeline(page, server, crawl))
    for number in range(7):
        dashboard.perform_action("effect", name=f"Ward {number}", duration=6)
        dashboard.perform_action("torch")
    dashboard.perform_action("add_event", text=LONG_NAME, delay=11, is_public="on")
    dashboard.perform_action("note", text="A long clue. " * 30, is_public="on")
    expect_no_overflow(page)
    dashboard.perform_action("fight")
    expect_no_overflow(page)

    page.set_viewport_size({"width": 1280, "height": 720})
    page.evaluate(Axe().axe_script)
    # axe cannot compute contrast over a gradient.
    page.locator("main").evaluate("main => main.style.backgroundImage = 'none'")
    assert page.evaluate(AUDIT_SCRIPT, ["html", AXE_TAGS]) == []
    get_button(page, "Light theme").click()
    assert page.evaluate(AUDIT_SCRIPT, ["html", AXE_TAGS]) == []
    get_button(page, "Full screen").click()
    page.wait_for_function("() => document.fullscreenElement")

    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    assert not page.context.cookies()
    page.set_viewport_size(PHONE_VIEWPORT)
    for selector in ("#clock", "#latest", "#gauges .light"):
        expect(page.locator(selector).first).to_be_in_viewport(ratio=1)


def test_patched_page_equals_fresh_load_after_random_moves(player_page, server, crawl):
    dashboard, rng = DashboardClient(crawl), Random(1)
    fields = {"text": "=<!--|-->=", "delay": 2, "is_public": "on", "activity-all": "Search"}
    steps = ["end", "torch undo", "torch", "note", "add_event", "party", "end undo redo"] * 2
    steps.append("fight next_round end_fight")
    for action in " ".join(rng.sample(steps, len(steps))).split():
        dashboard.perform_action(action, **fields)
        expect_fresh_content(player_page)
    # A second tab shares the first tab's stream, of which it missed the whole message.
    tab = open_timeline(player_page.context.new_page(), server, crawl)
    dashboard.change_sharing("hide_clock")
    for open_page in (player_page, tab):
        expect_fresh_content(open_page)
        assert open_page.load_count == 1


def test_hidden_line_disappears_from_older_entries(player_page, crawl):
    dashboard = DashboardClient(crawl)
    for number in range(14):
        dashboard.perform_action("note", text=f"Clue {number}.", is_public="on")
    player_page.get_by_role("link", name="Older entries").click()
    lines = player_page.locator("#so-far .grow", has_text="Clue")
    expect(lines).to_have_count(14)
    dashboard.perform_action("hide", dashboard.get_entry_id("Clue 0."))
    dashboard.perform_action("note", text="Clue 14.", is_public="on")
    expect(lines).to_have_text([f"Clue {number}." for number in range(14, 0, -1)])
