"""Sign-in, session expiry and database lock errors."""

import re

from django.contrib.sessions.models import Session
from django.db import transaction
from playwright.sync_api import expect

from sessions_app.models import Campaign
from tests.support.factories import CrawlFactory, UserFactory

PASSWORD = "ten foot pole"


def submit_credentials(page, button_name, username, password):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name=button_name).click()


def test_first_run_url_creates_account_that_signs_in_after_restart(first_run_server, page):
    # The stream cannot connect during the restart.
    page.allowed_errors += ["status of 404", "ERR_CONNECTION_REFUSED"]
    first_run_url = first_run_server.first_run_url
    page.goto(first_run_url)
    submit_credentials(page, "Create account", "keeper", PASSWORD)
    expect(page).to_have_url(re.compile(r"/crawls/\d+/$"))

    first_run_server.restart()
    assert "/join/" not in first_run_server.output
    assert page.goto(first_run_url).status == 404
    page.goto(f"{first_run_server.url}/account/")
    page.get_by_role("button", name="Sign out").click()
    page.goto(f"{first_run_server.url}/account/")
    submit_credentials(page, "Sign in", "keeper", "a wrong guess")
    expect(page.get_by_text("do not match")).to_be_visible()
    submit_credentials(page, "Sign in", "keeper", PASSWORD)
    expect(page.get_by_role("heading", name="keeper")).to_be_visible()


def test_admin_link_requires_staff(server, gm, gm_page):
    link = gm_page.get_by_role("link", name="Admin", exact=True)
    gm_page.goto(f"{server.url}/account/")
    expect(link).to_have_count(0)
    gm.is_staff = True
    gm.save()
    gm_page.reload()
    link.click()
    expect(gm_page).to_have_url(f"{server.url}/admin/")
    assert gm_page.load_count == 3


def test_sign_in_returns_to_dashboard_after_session_expiry(server, gm, page_factory):
    gm.set_password(PASSWORD)
    gm.save()
    page = page_factory(gm)
    dashboard_url = f"{server.url}/crawls/{CrawlFactory(dungeon__campaign__owner=gm).pk}/"
    with page.expect_response(re.compile("/stream/")):
        page.goto(dashboard_url)
    Session.objects.all().delete()
    page.get_by_role("button", name="End stretch").click()
    submit_credentials(page, "Sign in", gm.username, PASSWORD)
    expect(page).to_have_url(dashboard_url)
    expect(page.locator("#clock")).to_have_attribute("data-done", "0")


def test_session_expiry_preserves_unsaved_input(server, gm, page_factory):
    gm.set_password(PASSWORD)
    gm.save()
    page = page_factory(gm)
    crawl = CrawlFactory(dungeon__campaign__owner=gm)
    with page.expect_response(re.compile("/stream/")):
        page.goto(f"{server.url}/crawls/{crawl.pk}/")
    editor = page.context.new_page()
    editor.goto(f"{server.url}/tables/new/")
    editor.get_by_label("Name").fill("Loft")
    editor.get_by_label("Result 1").fill("Owls")
    editor.get_by_label("Result 2").fill("Bats")
    note = page.get_by_label("Note or incidental action")
    note.fill("The door is warm")
    Session.objects.all().delete()
    note.press("Enter")
    page.get_by_role("link", name="Sign in").click()
    submit_credentials(page, "Sign in", gm.username, PASSWORD)
    expect(page.locator("#log")).to_contain_text("The door is warm")
    assert crawl.log_entries.filter(text="The door is warm").count() == 1
    editor.get_by_label("Name").press("Enter")
    expect(editor.get_by_role("heading", name="Loft")).to_be_visible()


def test_plain_form_is_restored_after_sign_in_only_for_its_user(server, gm, gm_page):
    other_gm = UserFactory()
    for user in (gm, other_gm):
        user.set_password(PASSWORD)
        user.save()
    page = gm_page
    page.goto(f"{server.url}/tables/new/")
    submit_credentials(page, "Sign in", gm.username, PASSWORD)
    results = {f"Result {number}": f"{number} owls" for number in range(1, 13)}
    for user in (gm, other_gm):
        for label, value in (results | {"Name": "Loft"}).items():
            page.get_by_label(label, exact=True).fill(value)
        Session.objects.all().delete()
        page.get_by_label("Name").press("Enter")
        submit_credentials(page, "Sign in", user.username, PASSWORD)
        expect(page.get_by_label("Name")).to_have_value("Loft" if user == gm else "")
        if user == gm:
            expect(page.get_by_label("Result 12", exact=True)).to_have_value("12 owls")
            expect(page.get_by_text("not saved yet")).to_be_visible()
    assert PASSWORD not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_locked_database_shows_error_and_preserves_note(server, gm, gm_page):
    crawl = CrawlFactory(dungeon__campaign__owner=gm)
    gm_page.allowed_errors.append("503")
    gm_page.goto(f"{server.url}/crawls/{crawl.pk}/")
    note = gm_page.get_by_label("Note or incidental action")
    note.fill("The door is warm")
    with transaction.atomic():
        Campaign.objects.update(is_archived=False)
        note.press("Enter")
        expect(gm_page.get_by_text("That was not saved")).to_be_visible(timeout=20_000)
        expect(gm_page.locator("#unsaved")).to_contain_text("The door is warm")
    expect(gm_page.locator("#log")).to_contain_text("The door is warm")
    assert crawl.log_entries.filter(text="The door is warm").count() == 1
