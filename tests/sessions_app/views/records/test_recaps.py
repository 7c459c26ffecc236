import tracemalloc

import pytest
from bs4 import BeautifulSoup
from django.test import Client

from sessions_app.domain.dial_changes import change_dials
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.lifecycle import end_game_session
from sessions_app.domain.pace import Pace
from sessions_app.domain.rests import pass_time
from sessions_app.domain.stretches import end_stretch
from sessions_app.models import Campaign, LogEntry
from sessions_app.selectors import recaps
from tests.support.dashboard import parse_html
from tests.support.factories import PlannedEventFactory
from tests.support.moves import make_move
from tests.support.records import (
    build_player_recap_url,
    end_quiet_stretches,
    move_party,
    write_note,
)


def read_body(response):
    return response.getvalue().decode()


def test_gm_recap_exports_whole_crawl_as_markdown(gm_client, played_crawl):
    played_crawl.dungeon.areas.update(name="Renamed since")
    response = gm_client.get(f"/crawls/{played_crawl.pk}/recap/?session=all&format=md")
    assert response["Content-Disposition"] == 'attachment; filename="the-undercroft-whole-gm.md"'
    assert read_body(response).splitlines() == [
        "# The Undercroft",
        "",
        "*Salt and Cinder · Whole crawl · GM’s recap, with secrets*",
        "",
        "## Game session 1",
        "",
        "### Day 1",
        "",
        "- 09:00 Entered The Undercroft",
        "- 09:00 The party in Porch *(secret)*",
        "- 09:00 Issa lit a torch *(6 stretches (1 h))*",
        "- 09:00 The rope is cut",
        "- 09:30 **A ghoul** *(Porch · Deadly · secret)*",
        "- 09:30 No fight *(secret)*",
        "- 09:30 End of game session 1 *(4 May 2027)*",
        "",
        "## Game session 2",
        "",
        "### Day 1",
        "",
        "- 09:40 The party in Vestry *(secret)*",
        "- 09:40 Éowa is the traitor *(secret)*",
        "- 10:00 Issa’s torch went out",
    ]


def test_recap_defaults_to_last_played_game_session(gm_client, played_crawl):
    make_move(played_crawl, end_game_session, "11 May 2027")
    page = gm_client.get(f"/crawls/{played_crawl.pk}/recap/").text
    assert ("traitor" in page, "Vestry" in page, "ghoul" in page) == (True, True, False)
    assert gm_client.get(f"/crawls/{played_crawl.pk}/recap/?session=4").status_code == 404


def test_recap_links_to_first_nearby_and_every_twentieth_game_session(gm_client, crawl):
    for _ in range(45):
        make_move(crawl, end_stretch, pace=Pace.SAFE)
        make_move(crawl, end_game_session, "4 May 2027")
    page = parse_html(gm_client.get(f"/crawls/{crawl.pk}/recap/"))
    links = page.select('[aria-label="Game sessions"] a')[1:]
    assert [int(link.text.split()[-1]) for link in links] == [1, 20, *range(35, 46)]


def test_recap_pagination_returns_every_line_in_order(gm_client, played_crawl, monkeypatch):
    def get_recap_lines(page):
        text = gm_client.get(f"/crawls/{played_crawl.pk}/recap/?session=all&page={page}").text
        items = BeautifulSoup(text, "html.parser").select(".recap li")
        return [(item.find_parent("section").h2.text, item.text) for item in items]

    all_lines = get_recap_lines(1)
    monkeypatch.setattr(recaps, "RECAP_PAGE_SIZE", 2)
    paginated_lines = [line for page in range(1, 6) for line in get_recap_lines(page)]
    # Each page repeats the party's current area.
    assert [line for line in dict.fromkeys(paginated_lines) if line in all_lines] == all_lines
    assert all("The party in" in text for _, text in set(paginated_lines) - set(all_lines))


@pytest.mark.parametrize("query", ["?session=all", "?session=all&format=md&version=gm", ""])
def test_player_recap_omits_secrets_and_ignores_secret_changes(played_crawl, query):
    response = Client().get(build_player_recap_url(played_crawl) + query)
    assert not response.cookies
    assert "noindex" in response["X-Robots-Tag"]
    text = read_body(response)
    assert "torch went out" in text
    for secret in "ghoul", "traitor", "Porch", "Vestry", "May", "Check", "No fight":
        assert secret not in text
    write_note(played_crawl, "Another secret")
    move_party(played_crawl, "Crypt")
    make_move(played_crawl, change_dials, frequency=1)
    PlannedEventFactory(dungeon=played_crawl.dungeon, delay="8")
    assert make_move(played_crawl, pass_time, parse_duration("8h"), Pace.SAFE).state.rest
    assert read_body(Client().get(build_player_recap_url(played_crawl) + query)) == text


def test_player_recap_uses_public_text_and_omits_hidden_clock(client, played_crawl):
    played_crawl.log_entries.filter(text="A ghoul").update(
        is_public=True, public_text="Something breathing"
    )
    Campaign.objects.update(is_clock_hidden=True)
    text = read_body(client.get(f"{build_player_recap_url(played_crawl)}?session=1&format=md"))
    assert "\n- Something breathing\n" in text
    assert not any(secret in text for secret in ("ghoul", "09:", "Day"))


def test_gm_preview_equals_player_download(gm_client, played_crawl):
    end_quiet_stretches(played_crawl, 1)
    preview = gm_client.get(f"/crawls/{played_crawl.pk}/recap/?version=players&format=md")
    assert read_body(preview) == read_body(
        Client().get(f"{build_player_recap_url(played_crawl)}?format=md")
    )


def test_player_recap_rejects_post_and_disabled_link(client, played_crawl):
    assert client.post(build_player_recap_url(played_crawl)).status_code == 405
    Campaign.objects.update(is_link_enabled=False)
    assert client.get(build_player_recap_url(played_crawl)).status_code == 404


@pytest.mark.parametrize("version", ["gm", "players"])
def test_markdown_recap_streams_with_less_memory_than_its_size(gm_client, crawl, version):
    fields = {"completed_stretch_count": 0, "stretch_number": 1, "kind": "note", "is_public": True}
    LogEntry.objects.bulk_create(
        LogEntry(crawl=crawl, text="x" * 500, **fields) for _ in range(8_000)
    )
    response = gm_client.get(f"/crawls/{crawl.pk}/recap/?format=md&version={version}")
    tracemalloc.start()
    try:
        size = sum(map(len, response.streaming_content))
        peak_size = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_size < 3_000_000 < 4_000_000 < size
