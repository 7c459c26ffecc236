import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sessions_app.models import LogEntry
from tests.support.dashboard import parse_html
from tests.support.factories import CrawlFactory, UserFactory
from tests.support.moves import undo_move
from tests.support.records import end_quiet_stretches, write_note

pytestmark = pytest.mark.database


def get_log_page(client, crawl, query=""):
    return parse_html(client.get(f"/crawls/{crawl.pk}/log/{query}"))


def get_entry_texts(page):
    return [line.get_text() for line in page.select(".full-log p:first-child")]


def test_log_groups_entries_by_game_session(gm_client, played_crawl):
    sections = get_log_page(gm_client, played_crawl).select("#found section")
    assert [section.h2.text for section in sections] == ["Game session 2", "Game session 1"]
    assert get_entry_texts(sections[0])[-1] == "Éowa is the traitor"
    assert get_entry_texts(sections[1])[:3] == ["End of game session 1", "No fight", "A ghoul"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("q=GHOUL+porch", ["A ghoul"]),
        ("q=éOWA", ["Éowa is the traitor"]),
        ("q=issa's", ["Issa’s torch went out"]),
        ("q=%25", []),
        ("q=(é", []),
        ("kind=notes", ["Éowa is the traitor", "The rope is cut"]),
        ("kind=notes&seen=shown", ["The rope is cut"]),
        ("kind=notes&seen=secret", ["Éowa is the traitor"]),
        ("kind=lights&session=1", ["Issa lit a torch"]),
    ],
)
def test_log_applies_search_and_filters(gm_client, played_crawl, query, expected):
    assert get_entry_texts(get_log_page(gm_client, played_crawl, f"?{query}")) == expected


@pytest.mark.parametrize("query", ["q=%00", "kind=x", "session=9", "start=1-" + "9" * 30])
def test_log_rejects_invalid_filter_with_message(gm_client, played_crawl, query):
    page = gm_client.get(f"/crawls/{played_crawl.pk}/log/?{query}")
    assert (page.status_code, 'class="error"' in page.text) == (422, True)


def test_log_omits_undone_entries(gm_client, crawl):
    end_quiet_stretches(crawl, 3)
    while undo_move(crawl).state.completed_stretch_count > 2:
        pass
    assert get_entry_texts(get_log_page(gm_client, crawl)) == ["Entered The Undercroft"]


def test_log_pagination_keeps_filter_and_skips_no_entry_during_inserts(gm_client, crawl):
    texts = [f"Note {number}" for number in range(120)]
    LogEntry.objects.bulk_create(
        LogEntry(crawl=crawl, kind="note", completed_stretch_count=0, stretch_number=1, text=text)
        for text in texts
    )
    actual_texts, next_link = [], {"href": "?kind=notes"}
    while next_link:
        page = get_log_page(gm_client, crawl, next_link["href"])
        actual_texts += get_entry_texts(page)
        next_link = page.find("a", string="Older")
        write_note(crawl, "Written meanwhile")
    assert actual_texts == texts[::-1]


def test_change_entry_visibility_shows_and_hides_entry(gm_client, played_crawl):
    entry, url = (
        played_crawl.log_entries.get(text__contains="traitor"),
        f"/crawls/{played_crawl.pk}/log/show/",
    )
    response = gm_client.post(url, {"show": entry.pk}, headers={"HX-Request": "true"})
    assert 'name="hide"' in response.text
    assert played_crawl.log_entries.get(pk=entry.pk).is_public
    assert gm_client.post(url, {"hide": entry.pk}).status_code == 302
    assert not played_crawl.log_entries.get(pk=entry.pk).is_public
    assert gm_client.post(url, {"hide": CrawlFactory().log_entries.get().pk}).status_code == 404


@pytest.mark.parametrize("page", ["log/", "recap/", "recap/?format=md", "print/"])
def test_record_pages_require_owner_or_co_gm(client, played_crawl, page):
    other_user, url = UserFactory(), f"/crawls/{played_crawl.pk}/{page}"
    assert client.get(url).status_code == 302
    client.force_login(other_user)
    assert client.get(url).status_code == 404
    played_crawl.campaign.co_gms.add(other_user)
    assert b"traitor" in client.get(url).getvalue()


@pytest.mark.parametrize("page", ["log/", "recap/", "recap/?version=players", "print/"])
def test_record_pages_escape_text_and_use_constant_query_count(gm_client, played_crawl, page):
    def add_entries_and_count_queries():
        write_note(played_crawl, "<u>typed</u>", is_public=True)
        end_quiet_stretches(played_crawl, 6)
        with CaptureQueriesContext(connection) as queries:
            text = gm_client.get(f"/crawls/{played_crawl.pk}/{page}").text
        assert ("&lt;u&gt;typed" in text, "<u>" in text) == (True, False)
        return len(queries)

    assert add_entries_and_count_queries() == add_entries_and_count_queries()


def test_log_keeps_search_in_newest_link_and_after_visibility_change(gm_client, played_crawl):
    url = f"/crawls/{played_crawl.pk}/log/"
    page = BeautifulSoup(
        gm_client.get(f"{url}?q=traitor&kind=&start=9-9999999").text, "html.parser"
    )
    assert page.find("a", string="Newest")["href"] == f"{url}?q=traitor"
    entry_id = page.select_one("[name=show]")["value"]
    response = gm_client.post(page.select_one("#found")["action"], {"show": entry_id})
    assert response.url == f"{url}?q=traitor&start=4-{entry_id}"
