from playwright.sync_api import expect

from tests.support.accessibility import Auditor
from tests.support.browser import LAPTOP_VIEWPORT


def test_search_shows_stat_block_and_generated_table_shows_matches(gm_page, server):
    page, auditor = gm_page, Auditor(gm_page, server)
    page.goto(f"{server.url}/bestiary/")
    page.get_by_label("Name").press_sequentially("goblin b")
    expect(page.locator("#results td a").first).to_have_text("Goblin Boss")
    page.get_by_role("link", name="Goblin Boss").click()
    expect(page.locator("#creature")).to_contain_text("+4 to hit, 1d6+2")
    auditor.audit_page("bestiary")
    page.set_viewport_size(LAPTOP_VIEWPORT)
    page.get_by_role("link", name="Copy").click()
    auditor.audit_page("creature form")
    page.set_viewport_size(LAPTOP_VIEWPORT)
    page.goto(f"{server.url}/bestiary/generate/")
    page.get_by_label("Undead").check()
    page.get_by_role("button", name="Generate a table").click()
    expect(page.locator(".match")).to_have_count(12)
    page.locator(".match button").first.click()
    expect(page.locator(".match").first).to_contain_text("removed")
    auditor.audit_page("matches")
    page.set_viewport_size(LAPTOP_VIEWPORT)
    assert auditor.violations == []
