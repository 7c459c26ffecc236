"""Playwright steps shared by the browser tests and the benchmark."""

from playwright.sync_api import expect

from tests.support.factories import CharacterFactory, CrawlFactory, TableFactory

LAPTOP_VIEWPORT = {"width": 1366, "height": 768}
PHONE_VIEWPORT = {"width": 390, "height": 844}


def get_button(container, name):
    """Return a locator for the button in `container` whose accessible name is exactly `name`."""
    return container.get_by_role("button", name=name, exact=True)


def wait_until_idle(page):
    """Wait until the request queue of the dashboard in `page` is empty."""
    page.wait_for_function("() => !document.body.hasAttribute('data-busy')")


def click_button(page, name):
    """Click the first button called `name` on the dashboard, and wait for the response."""
    get_button(page, name).first.click()
    wait_until_idle(page)


def press_keys(page, *keys):
    """Press each of `keys` on the dashboard, waiting for the response after each."""
    for key in keys:
        page.keyboard.press(key)
        wait_until_idle(page)


def finish_first_round(page):
    """Press N on the dashboard in `page` until its fight is in round 2."""
    while page.locator("#fight h1").inner_text().startswith("Round 1"):
        press_keys(page, "n")


def submit_dialog(page, button_name, **field_values):
    """Fill the open dialog with `field_values`, click `button_name` and wait for the response."""
    dialog = page.locator("#dialog dialog")
    for name, value in field_values.items():
        dialog.locator(f"[name={name}]").fill(str(value))
    get_button(dialog, button_name).click()
    wait_until_idle(page)


def expect_stretch_count(page, count):
    """Assert that the clock in `page` reaches `count` completed stretches."""
    expect(page.locator("#clock")).to_have_attribute("data-done", str(count))


def expect_connected(page):
    """Assert that the stream of `page` connects."""
    expect(page.locator("#connection")).to_have_text("Live")


def create_crawl(gm, *, character_names=("Issa", "Odo"), mode="ticking", **dungeon_fields):
    """Return a new crawl owned by `gm`. The default `mode` schedules no checks."""
    defaults = {"table": TableFactory(rows=[(1, 6, "A ghoul")]), "dials_json": {"mode": mode}}
    fields = {f"dungeon__{name}": value for name, value in (defaults | dungeon_fields).items()}
    crawl = CrawlFactory(dungeon__campaign__owner=gm, **fields)
    for name in character_names:
        CharacterFactory(campaign=crawl.campaign, name=name)
    return crawl


def open_dashboard(page, server, crawl):
    """Load the dashboard of `crawl` in `page`, and return `page` once its stream connects."""
    page.goto(f"{server.url}/crawls/{crawl.pk}/")
    expect_connected(page)
    return page


def open_timeline(page, server, crawl):
    """Load the players' page of `crawl` in `page`, and return `page` once its stream connects."""
    page.goto(f"{server.url}/p/{crawl.campaign.player_token}/")
    expect_connected(page)
    return page


def run_command(page, query):
    """Run the first match of `query` in the command palette, and wait for the response."""
    page.keyboard.press("Control+k")
    page.keyboard.type(f"{query}\n")
    expect(page.locator("#commands")).to_be_hidden()
    wait_until_idle(page)
