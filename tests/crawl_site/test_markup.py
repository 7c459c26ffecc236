"""Markup in any input field is escaped on every page."""

import pytest

from sessions_app.forms.actions.registry import ACTION_FORMS
from tests.support.dashboard import build_url, parse_html
from tests.support.fixtures import create_site_data

MARKUP = "\"'><x-injected data-injected=1>{{ 7*7 }}</textarea></title>"
# The hundreds of SRD pages hold no input, and share their templates with a GM's own creatures.
EXCLUDED_URL_PREFIXES = ("/admin/logout/", "/backup/", "/static/", "/bestiary/srd_")


@pytest.fixture
def site(db):
    site = create_site_data(MARKUP)
    owner = site.users["owner"]
    owner.username, owner.is_staff, owner.is_superuser = MARKUP, True, True
    owner.save()
    return site


def has_escaped_markup(response, document=None):
    """Return whether `response` contains `MARKUP` as text. Fail if it was parsed as HTML."""
    document = document or parse_html(response)
    assert not document.select("x-injected, [data-injected]"), response.request["PATH_INFO"]
    return "&lt;x-injected" in response.text


def iterate_linked_pages(client, start_paths):
    """Yield `(response, document)` for each HTML page reachable from `start_paths`, by path."""
    pending_paths, seen_paths = list(start_paths), set(start_paths)
    while pending_paths:
        response = client.get(pending_paths.pop())
        if response.status_code == 200 and "html" in response["Content-Type"]:
            document = parse_html(response)
            yield response, document
            for link in document.select("a[href^='/']"):
                path = link["href"].split("#")[0].split("?")[0]
                if path not in seen_paths and not path.startswith(EXCLUDED_URL_PREFIXES):
                    seen_paths.add(path)
                    pending_paths.append(path)


def test_pages_escape_stored_markup(site):
    view_names = {
        response.resolver_match.view_name
        for response, document in iterate_linked_pages(site.dashboard.client, ["/"])
        if has_escaped_markup(response, document)
    }
    assert view_names >= {"home", "campaign", "dungeon", "crawl", "log", "recap", "print", "share"}
    assert view_names >= {"players", "players_recap", "players_crawls", "edit", "tables:edit"}
    assert "admin:encounters_app_encountertable_change" in view_names


def test_dialogs_and_cards_escape_stored_markup(site):
    dashboard = site.dashboard
    timer, event = dashboard.state.timers[0].subject, dashboard.state.events[0].subject
    targets = {"timer": timer, "event": event, "entry": site.entry.pk, "note": 1}
    for action in (*targets, "pick", "type_dice", "pass_time"):
        dashboard.open_dialog(action, targets.get(action, ""))
        assert has_escaped_markup(dashboard.response), action
    for action in ("fight", "end_fight", "long_rest", "undo"):
        assert has_escaped_markup(dashboard.perform_action(action).response)


def test_invalid_forms_escape_submitted_markup(site):
    dashboard, client, invalid_count = site.dashboard, site.dashboard.client, 0
    for action, form_class in ACTION_FORMS.items():
        fields = dict.fromkeys(form_class.base_fields, MARKUP)
        response = dashboard.post_action(action, MARKUP, **fields)
        invalid_count += has_escaped_markup(response) and response.status_code == 422
    for page, document in list(iterate_linked_pages(client, ["/", build_url("tables:import")])):
        for form in document.select("main form:has([name]:is([type=text], textarea))"):
            fields = {field["name"]: MARKUP for field in form.select("[name]")}
            url = form.get("action") or page.request["PATH_INFO"]
            send_request = client.post if form.get("method") == "post" else client.get
            response = send_request(url, fields, follow=True)
            invalid_count += has_escaped_markup(response) and response.status_code == 422
    assert invalid_count > 10
