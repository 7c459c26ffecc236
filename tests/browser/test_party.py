"""Going round the table by keyboard and by touch."""

from playwright.sync_api import expect

from sessions_app.services.activities import create_default_activities
from tests.support.browser import (
    PHONE_VIEWPORT,
    create_crawl,
    expect_stretch_count,
    get_button,
    open_dashboard,
    press_keys,
    wait_until_idle,
)
from tests.support.moves import load_context

NAMES = [
    "Brannoc",
    "Issa",
    "Odo",
    "Wren",
    "Tam",
    "Ulla",
    "Vesna",
    "Xan",
    "Yara",
    "Zed",
    "Ash",
    "Bryn",
]


def create_party_crawl(gm, character_count, **dungeon_fields):
    crawl = create_crawl(gm, character_names=NAMES[:character_count], **dungeon_fields)
    create_default_activities(crawl.campaign)
    return crawl


def test_fifteen_keys_play_a_stretch_and_survive_latency(gm, gm_page, server):
    crawl = create_party_crawl(gm, 5)
    page = open_dashboard(gm_page, server, crawl)
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    conditions = {"offline": False, "latency": 150, "downloadThroughput": -1}
    network.send("Network.emulateNetworkConditions", conditions | {"uploadThroughput": -1})
    keys = "1s2s3w4l5pm3\nn"
    assert len(keys) <= 15
    # The second and third rounds are typed while End stretch is pending.
    page.keyboard.type(f"{keys}1m2r3wn0en")
    expect_stretch_count(page, 3)
    wait_until_idle(page)
    parties = [move.party for move in crawl.moves.filter(number__gt=0).order_by("number")]
    assert [[member.activity for member in party] for party in parties] == [
        ["Search", "Search", "Keep watch", "Listen", "Pick a lock"],
        ["Map", "Cast a ritual", "Keep watch", "Listen", ""],
        ["Explore"] * 5,
    ]
    assert {member.area_name for member in parties[0]} == {"3"}


def test_selection_blocks_other_letters_and_reaches_twelfth_character(gm, gm_page, server):
    crawl = create_party_crawl(gm, 12)
    page = open_dashboard(gm_page, server, crawl)
    press_keys(page, "2", "n", "c")
    expect(page.locator("#palette")).to_contain_text("Issa does what?")
    expect(get_button(page, "Issa")).to_have_attribute("aria-pressed", "true")
    press_keys(page, "Escape")
    expect(page.locator("#palette")).to_be_hidden()
    press_keys(page, "1", "2", "s", "g", "1", "0", "ArrowDown", "Enter")
    page.keyboard.type("d1+4\n")
    expect(page.get_by_label("Ash: roll and result")).to_have_value("d1+4 [1] = 5")
    assert page.get_by_label("Bryn: roll and result").input_value().startswith("d20 [")
    assert load_context(crawl).move_number == 0
    for selector in ("html", "#party"):
        assert page.locator(selector).evaluate("node => node.scrollHeight <= node.clientHeight")


def test_two_taps_assign_activity(gm, page_factory, server):
    crawl = create_party_crawl(gm, 2)
    page = page_factory(gm, viewport=PHONE_VIEWPORT, has_touch=True, is_mobile=True)
    open_dashboard(page, server, crawl)
    get_button(page, "Issa").tap()
    get_button(page, "Listen").tap()
    expect(page.locator(".named select")).to_have_value("Listen")
    assert [member.activity for member in load_context(crawl).party] == ["", "Listen"]
