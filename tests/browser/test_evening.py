"""A scripted evening on the first sample, by keyboard alone, with its key presses counted."""

import re

from playwright.sync_api import expect

from sessions_app.services.samples import create_sample_campaign
from tests.support.browser import (
    expect_stretch_count,
    open_dashboard,
    press_keys,
    run_command,
    wait_until_idle,
)
from tests.support.dashboard import DashboardClient
from tests.support.factories import CharacterFactory
from tests.support.moves import load_context

# Each round changes the activity of all five characters.
ROUNDS = {
    "1s2s3w4l5e": ["Search", "Search", "Keep watch", "Listen", "Explore"],
    "1w2l3s4e5s": ["Keep watch", "Listen", "Search", "Explore", "Search"],
}
# Counts key presses, and records each shortcut that the board declares.
RECORD_INPUTS = """() => {
  Object.assign(window, { keyCount: 0, shortcuts: new Set() });
  addEventListener("keydown", (event) => (keyCount += event.isTrusted), true);
  document.addEventListener("board:updated", () => {
    for (const control of document.querySelectorAll("#board [aria-keyshortcuts]")) {
      shortcuts.add(control.ariaKeyShortcuts);
    }
  });
}"""


def type_counted(page, text):
    """Type `text`, in which a newline is Enter, and return how many key presses `page` received."""
    initial_count = page.evaluate("keyCount")
    page.keyboard.type(text)
    wait_until_idle(page)
    return page.evaluate("keyCount") - initial_count


def play_full_stretch(page, crawl, round_index, area_key, end_key="n"):
    """Change every activity, move to `area_key` and end the stretch, in at most 15 keys."""
    keys, expected_activities = list(ROUNDS.items())[round_index % 2]
    assert type_counted(page, f"{keys}m{area_key}\n{end_key}") <= 15
    assert [member.activity for member in load_context(crawl).party] == expected_activities
    expect(page.locator("#area h3")).to_have_text(re.compile(rf"^{area_key}\. "))


def test_evening_of_eighteen_stretches_stays_within_key_limits(server, gm, gm_page):
    crawl = create_sample_campaign(gm)
    CharacterFactory(campaign=crawl.campaign, name="Sable", level=3, position=5)
    # No random check interrupts the script.
    DashboardClient(crawl).set_dials(mode="ticking")
    page = open_dashboard(gm_page, server, crawl)
    page.evaluate(RECORD_INPUTS)

    type_counted(page, "t")
    assert type_counted(page, "n") == 1
    expect_stretch_count(page, 1)
    play_full_stretch(page, crawl, 0, "2")
    play_full_stretch(page, crawl, 1, "3", end_key="w")

    type_counted(page, "i35\n34\n33\n32\n31\n")
    press_keys(page, "ArrowUp")
    for _ in range(3):
        press_keys(page, "ArrowUp")
        type_counted(page, "20\n")
    expect(page.locator(".foe.inactive")).to_have_count(3)
    press_keys(page, "x", "x")
    play_full_stretch(page, crawl, 2, "4")
    play_full_stretch(page, crawl, 3, "5")
    type_counted(page, "s")
    expect_stretch_count(page, 11)

    type_counted(page, "t")
    play_full_stretch(page, crawl, 4, "6")
    play_full_stretch(page, crawl, 5, "7")
    type_counted(page, "g/40 gp, pearl (10 gp)\n")
    press_keys(page, "Escape", "c")
    type_counted(page, "d6\n")
    type_counted(page, "fnn")
    expect(page.locator("#combatants")).to_be_visible()
    type_counted(page, "x")
    play_full_stretch(page, crawl, 6, "8")
    for stretch_count in range(15, 19):
        assert type_counted(page, "n") == 1
        expect_stretch_count(page, stretch_count)
    expect(page.locator("#haul")).to_contain_text("150 XP")
    expect(page.locator("#haul")).to_contain_text("gp")
    expect(page.locator("#map .area-list li:has(i:not(:empty))")).to_have_count(8)
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    run_command(page, "wrap")
    press_keys(page, "Escape")
    expect(page.locator("#left-off")).to_contain_text("8. Breathing well")
    assert page.evaluate("keyCount") <= 177
    assert page.load_count == 1
    listed_keys = " ".join(page.locator("#keys dt").all_text_contents()).split()
    assert {key for key in page.evaluate("[...shortcuts]") if not key.isdigit()} <= {*listed_keys}
