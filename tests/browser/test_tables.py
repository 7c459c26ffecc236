"""The table editor, the import preview and the admin."""

from playwright.sync_api import expect

from tests.support.browser import (
    click_button,
    create_crawl,
    expect_connected,
    get_button,
    open_dashboard,
    submit_dialog,
)
from tests.support.factories import TableFactory, UserFactory
from tests.support.forms import get_row_summaries

MARKDOWN_TABLE = (
    "## Salt Mine\n| d6 | Encounter |\n|-|-|\n| 1-5 | 2d4 brine rats |\n| 6 | A salt wight |"
)


def test_pasted_table_becomes_active_in_three_clicks(server, gm, gm_page):
    page = open_dashboard(gm_page, server, create_crawl(gm, table=None))
    page.get_by_role("link", name="Paste a table").click()
    page.get_by_label("Paste a table").fill(MARKDOWN_TABLE)
    get_button(page, "Preview").click()
    expect(page.get_by_role("row", name="brine rats")).to_contain_text("83%")
    get_button(page, "Save and use").click()
    expect_connected(page)
    click_button(page, "Check")
    click_button(page, "Type dice")
    submit_dialog(page, "Use these", check=6)
    click_button(page, "Type dice")
    submit_dialog(page, "Use these", table=6)
    expect(page.get_by_text("A salt wight").first).to_be_visible()


def test_editor_creates_and_rolls_table(server, gm, gm_page):
    gm_page.goto(f"{server.url}/tables/new/")
    gm_page.get_by_label("Name").fill("Loft")
    for number in range(1, 9):
        gm_page.get_by_label(f"Result {number}").fill(f"{number + 1} owls")
    gm_page.get_by_label("Once only 8").check()
    gm_page.get_by_label("Result 8").press("Enter")
    expect(gm_page.get_by_label("Die", exact=True)).to_have_value("d8")
    assert [row.text for row in gm.tables.get().rows.filter(is_once_only=True)] == ["9 owls"]
    get_button(gm_page, "Roll at Deadly").click()
    expect(gm_page.locator("#drawn")).to_contain_text("Loft, d8")
    assert gm_page.load_count == 2


def test_admin_adds_row_and_imports_file(server, page_factory):
    table = TableFactory(die="d8")
    page = page_factory(UserFactory(is_staff=True, is_superuser=True))
    page.goto(f"{server.url}/admin/encounters_app/encountertable/{table.pk}/change/")
    page.get_by_role("button", name="Add another Row").click()
    page.locator("[name=rows-2-low]").fill("7")
    page.locator("[name=rows-2-text]").fill("An owl")
    page.locator("[name=_save]").first.click()
    page.get_by_role("link", name="Import").click()
    assert get_row_summaries(table)[-1] == "7 An owl"
    file = {"name": "mine.md", "mimeType": "text/markdown", "buffer": MARKDOWN_TABLE.encode()}
    page.get_by_label("Or choose a file").set_input_files(file)
    get_button(page, "Preview").click()
    get_button(page, "Save").click()
    expect(page.get_by_role("link", name="Salt Mine")).to_be_visible()


def test_editor_moves_inserts_and_duplicates_rows(server, gm, gm_page):
    rows = [(1, 3, "Bats"), (4, 5, "Rats", {"difficulty": 2, "is_once_only": True}), (6, 6, "Ogre")]
    table = TableFactory(owner=gm, rows=rows)
    gm_page.goto(f"{server.url}/tables/{table.pk}/")
    gm_page.get_by_label("Move up row 2").click()
    expect(gm_page.get_by_label("Move up row 1")).to_be_focused()
    gm_page.get_by_label("Duplicate row 1").click()
    gm_page.get_by_label("Move down row 2").click()
    gm_page.get_by_label("Insert below row 1").click()
    gm_page.keyboard.type("Owls\n")
    expect(gm_page.get_by_label("Die", exact=True)).to_have_value("d8")
    assert get_row_summaries(table) == ["1–2 Rats", "3 Owls", "4–6 Bats", "7 Rats", "8 Ogre"]
    assert [row.low for row in table.rows.filter(is_once_only=True, difficulty=2)] == [1, 7]
