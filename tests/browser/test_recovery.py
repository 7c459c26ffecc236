"""Export, import and the trash."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import get_button


def test_gm_exports_deletes_undoes_and_imports_campaign(gm_page, server, crawl):
    page, name = gm_page, crawl.campaign.name
    page.goto(server.url)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    page.get_by_label("Campaign file").set_input_files(download.value.path())
    get_button(page, "Import campaign").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{name} (2)")

    page.get_by_role("link", name="Edit campaign").click()
    get_button(page, "Move to trash").click()
    get_button(page, "Undo").click()
    expect(page.get_by_role("status")).to_have_text(f"Restored “{name} (2)”.")

    page.goto(f"{server.url}/edit/crawl/{crawl.pk}/")
    get_button(page, "Move to trash").click()
    page.get_by_role("link", name="Trash").click()
    page.locator("summary").click()
    assert Axe().run(page).response["violations"] == []
    get_button(page, f"Delete for good: {crawl.name}").click()
    expect(page.get_by_text("Nothing has been deleted")).to_be_visible()
