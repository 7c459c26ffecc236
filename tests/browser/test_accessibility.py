"""Every page and dialog meets WCAG 2.2 AA in both themes, without horizontal overflow."""

import pytest
from playwright.sync_api import expect

from crawl_site.models import Invitation
from encounters_app.models import Creature
from sessions_app.models import Area
from sessions_app.services.samples import create_sample_campaign
from tests.support.accessibility import LONG_NAME, Auditor
from tests.support.browser import (
    click_button,
    get_button,
    open_dashboard,
    press_keys,
    submit_dialog,
    wait_until_idle,
)
from tests.support.dashboard import DashboardClient
from tests.support.factories import CharacterFactory, CrawlFactory, TableFactory, UserFactory

TWO_TABLES = "## Mine\n| d6 | Encounter |\n|-|-|\n| 1-4 | 2d4 rats |\n| 6 | A wight |\n\nNote\n" * 2


@pytest.fixture
def admin(server):
    return UserFactory(is_staff=True, is_superuser=True)


@pytest.fixture
def crawl(admin):
    crawl = create_sample_campaign(admin)
    CharacterFactory(campaign=crawl.campaign, name=LONG_NAME)
    return crawl


@pytest.fixture
def auditor(server, admin, page_factory):
    page = page_factory(admin)
    page.allowed_errors.append("status of 40[34]")
    return Auditor(page, server)


def test_dashboard_and_dialogs_pass_audit(auditor, server, crawl):
    dashboard = DashboardClient(crawl).perform_action("torch")
    dashboard.perform_action("effect", name="Hex", duration=1, bearer=LONG_NAME, is_secret="on")
    dashboard.perform_action("add_event", text="Tide", delay=2)
    dashboard.perform_action("note", text="A warm door")
    page = open_dashboard(auditor.page, server, crawl)
    auditor.audit_dialogs("Keys", "Share link", "Dungeon notes", "Wandering monsters", "Pass time")
    press_keys(page, "Control+k")
    expect(page.locator("#commands li").first).to_be_visible()
    auditor.audit_page("the command palette")
    press_keys(page, "Escape")
    auditor.audit_dialogs("Lantern…", "Count stock", "Add event", "Tide", "Torch", "A warm door")
    click_button(page, "Effect")
    submit_dialog(page, "Start", name="Hex", duration="ages")
    auditor.audit_page("a dialog with a validation error")
    press_keys(page, "Escape", "c", "d")
    submit_dialog(page, "Use these", check=6)
    auditor.audit_page("an encounter")
    auditor.audit_dialogs("Pick a row", "Type dice", "Show in other words")
    page.locator(".cell.current").click()
    wait_until_idle(page)
    auditor.audit_page("a cell")
    press_keys(page, "Escape", "f")
    auditor.audit_dialogs("Reinforce", "Initiative", "Condition")
    press_keys(page, "ArrowDown", *"9", "Enter", *"opro2", "Enter", "Escape")
    auditor.audit_page("a fight")
    press_keys(page, "x", "s")
    auditor.audit_dialogs("Change length")
    auditor.audit_page("a rest stopped by an event")
    click_button(page, "Give up")
    click_button(page, "Wrap up")
    auditor.audit_page("the checklist")
    press_keys(page, "Escape")
    auditor.audit_page("a new game session", ".middle")
    assert not auditor.violations, "\n".join(auditor.violations)


def test_dashboard_passes_audit_in_other_modes_and_without_table(auditor, server, crawl, admin):
    crawls = crawl.campaign.crawls
    haunted = crawls.get(name="Gallowglass House")
    DashboardClient(haunted).force_encounter()
    empty = CrawlFactory(dungeon__campaign__owner=admin, dungeon__table=None, name=LONG_NAME)
    DashboardClient(empty).force_encounter()
    for other_crawl in (haunted, crawls.get(name="The Mint at Midnight"), empty):
        auditor.audit_paths(f"/crawls/{other_crawl.pk}/")
    assert not auditor.violations, "\n".join(auditor.violations)


def test_campaign_record_and_player_pages_pass_audit(auditor, crawl):
    dashboard = DashboardClient(crawl).perform_action("torch")
    dashboard.perform_action("add_event", text="Tide", delay=9, is_public="on")
    dashboard.perform_action("party", **{"activity-all": "Search"})
    dashboard.perform_action("note", text="2d6 gp, cup (5 gp), 20 xp")
    dashboard.perform_action("end").perform_action("wrap_up")
    dashboard.force_encounter().perform_action("fight")
    campaign, player_path = crawl.campaign, f"/p/{crawl.campaign.player_token}"
    auditor.audit_paths(
        "/",
        f"/campaigns/{campaign.pk}/",
        f"/campaigns/{campaign.pk}/share/",
        f"/campaigns/{campaign.pk}/party/",
        f"/dungeons/{campaign.dungeons.get(name='Gallowglass House').pk}/",
        f"/edit/dungeon/{crawl.dungeon_id}/",
        f"/edit/area/{Area.objects.first().pk}/",
        f"/delete/dungeon/{crawl.dungeon_id}/",
        *(
            f"/crawls/{crawl.pk}/{page}/"
            for page in ("log", "ledger", "recap", "print", "paste-table")
        ),
        "/blank-sheet/",
        *(f"{player_path}/{page}" for page in ("", "crawls/", f"{crawl.number}/recap/")),
    )
    assert not auditor.violations, "\n".join(auditor.violations)


def test_table_pages_pass_audit(auditor, admin):
    rows = [(1, 3, "Bats", {"difficulty": 1, "sequel": "Owls"}), (5, 6, "Ogre", {"difficulty": 3})]
    owned, library = TableFactory(owner=admin, rows=rows, name=LONG_NAME), TableFactory(rows=rows)
    pages = ("new", owned.pk, library.pk, f"{owned.pk}/text", f"{owned.pk}/delete", "import")
    auditor.audit_paths("/tables/", *(f"/tables/{page}/" for page in pages))
    for path in ("/tables/import/", "/admin/encounters_app/encountertable/import/"):
        auditor.page.goto(auditor.server.url + path)
        auditor.page.get_by_label("Paste a table").fill(TWO_TABLES)
        get_button(auditor.page, "Preview").click()
        expect(auditor.page.get_by_text("Found 2 tables")).to_be_visible()
        auditor.audit_page(f"the preview at {path}", ".import" if "admin" in path else "html")
    assert not auditor.violations, "\n".join(auditor.violations)


def test_admin_pages_pass_audit(auditor, admin, crawl):
    table = TableFactory(rows=[(1, 6, "Bats")])
    invitation = Invitation.objects.create(created_by=admin)
    instances = (table, Creature.objects.first(), admin, invitation)
    paths = [f"/admin/{item._meta.app_label}/{item._meta.model_name}/" for item in instances]
    auditor.audit_paths(
        "/admin/",
        *paths,
        *(f"{path}{item.pk}/change/" for path, item in zip(paths[:3], instances, strict=False)),
        f"{paths[0]}import/",
    )
    assert not auditor.violations, "\n".join(auditor.violations)


def test_account_and_error_pages_pass_audit(auditor, admin):
    invitation = Invitation.objects.create(created_by=admin)
    auditor.audit_paths("/", "/account/", invitation.get_join_path(), "/sign-in/")
    # One template serves the 403, the 404 and the 500. A CSRF failure also shows the input.
    auditor.audit_paths("/nowhere/", status=404)
    auditor.page.goto(auditor.server.url)
    auditor.page.get_by_label("New campaign").fill("Ash and Ale")
    auditor.page.context.clear_cookies(name="csrftoken")
    get_button(auditor.page, "Create campaign").click()
    expect(auditor.page.get_by_text("What you typed")).to_be_visible()
    auditor.audit_page("a CSRF failure")
    assert not auditor.violations, "\n".join(auditor.violations)
