"""A page of one game session reads no rows of the others."""

import pytest
from django.db import connection

from sessions_app.domain.log import LogKind
from sessions_app.models import AreaAssignment, LogEntry
from tests.support.dashboard import HTMX_HEADERS, DashboardClient, build_url
from tests.support.factories import AreaFactory, CharacterFactory, CrawlFactory
from tests.support.records import build_player_recap_url

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="Counts SQLite instructions.")


def count_instructions(client, url):
    """Return the hundreds of SQLite instructions that a GET of `url` executes."""
    calls = []
    connection.connection.set_progress_handler(lambda: calls.append(None), 100)
    try:
        assert client.get(url, headers=HTMX_HEADERS).status_code == 200
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(calls)


def test_pages_of_first_and_last_game_session_skip_rows_between_them(gm):
    crawl = CrawlFactory(dungeon__campaign__owner=gm, dungeon__dials_json={"mode": "ticking"})
    character, area = CharacterFactory(campaign=crawl.campaign), AreaFactory(dungeon=crawl.dungeon)
    dashboard = DashboardClient(crawl)
    for duration in ("10 min", "7 days", "10 min"):
        dashboard.perform_action("note", text="5 gp")
        dashboard.perform_action("pass_time", duration=duration, pace="safe").perform_action(
            "wrap_up"
        )
    paths = [build_url(name, crawl.pk) for name in ("log", "recap", "print")]
    paths += [build_player_recap_url(crawl), dashboard.get_action_url("publish")]
    urls = [f"{path}?session={number}&target={number}" for path in paths for number in (1, 3)]
    urls += [f"{paths[0]}?start=1-1", f"{build_url('ledger', crawl.pk)}?session=1&format=csv"]
    old_counts = {url: count_instructions(dashboard.client, url) for url in urls}

    numbers = range(100, 900)
    AreaAssignment.objects.bulk_create(
        AreaAssignment(crawl=crawl, character=character, area=area, stretch_number=number)
        for number in numbers
    )
    LogEntry.objects.bulk_create(
        LogEntry(
            crawl=crawl,
            kind=LogKind.LOOT,
            loot_json={"xp": 1},
            is_public=True,
            completed_stretch_count=number,
            stretch_number=number,
        )
        for number in numbers
    )
    for url, old_count in old_counts.items():
        assert count_instructions(dashboard.client, url) < old_count + 20, url
