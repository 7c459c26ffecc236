import msgspec
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from sessions_app.domain.dials import Dials, Mode
from sessions_app.domain.stretches import end_stretch
from sessions_app.models import Campaign, Crawl
from tests.support import factories
from tests.support.dashboard import build_url
from tests.support.factories import CampaignFactory, CrawlFactory, TableFactory, UserFactory
from tests.support.moves import load_context, make_move, undo_move


def test_quick_start_creates_crawl_from_name_only(gm_client):
    assert "Nothing here yet" in gm_client.get("/").text
    response = gm_client.post(build_url("quick_start"), {"name": "The Pit"})
    crawl = Crawl.objects.get()
    assert response.url == build_url("crawl", crawl.pk)
    assert crawl.campaign.activities.filter(name="Keep watch").exists()
    assert f'href="{response.url}"' in gm_client.get("/").text


def test_quick_start_reuses_dungeon_with_same_name(gm_client, dungeon):
    gm_client.post(
        build_url("quick_start"), {"name": "the undercroft", "campaign": dungeon.campaign_id}
    )
    assert Crawl.objects.get().dungeon == dungeon


def test_add_crawl_rejects_inaccessible_campaign_or_dungeon(gm_client, campaign):
    other_dungeon = factories.DungeonFactory()
    for url, field in [
        (build_url("quick_start"), {"campaign": other_dungeon.campaign_id}),
        (build_url("quick_start"), {"campaign": "9" * 30}),
        (build_url("add", "crawl", campaign.pk), {"dungeon": other_dungeon.pk}),
    ]:
        assert gm_client.post(url, {"name": "Mine", **field}).status_code == 422
    assert not Crawl.objects.exists()


@pytest.mark.parametrize(
    ("time_text", "expected_minute"), [("midnight", 0), ("9:30 pm", 1290), ("", 540)]
)
def test_add_crawl_stores_start_minute(gm_client, dungeon, time_text, expected_minute):
    fields = {"dungeon": dungeon.pk, "start_minute": time_text}
    gm_client.post(build_url("add", "crawl", dungeon.campaign_id), fields)
    assert list(Crawl.objects.values_list("name", "start_minute")) == [
        (dungeon.name, expected_minute)
    ]


def test_dungeon_page_defaults_to_start_minute_of_latest_crawl(gm_client, dungeon):
    CrawlFactory(dungeon=dungeon, start_minute=21 * 60)
    assert (
        'name="start_minute" value="21:00"' in gm_client.get(build_url("dungeon", dungeon.pk)).text
    )


def test_change_finishes_and_resumes_crawl(gm_client, dungeon):
    first = CrawlFactory(dungeon=dungeon, name="First")
    make_move(first, end_stretch)
    CrawlFactory(dungeon=dungeon)
    url = build_url("change", "crawl", first.pk)
    gm_client.post(url, {"to": "finish"})
    assert "First" not in gm_client.get("/").text
    assert gm_client.post(url, {"to": "resume"}).url == build_url("crawl", first.pk)
    assert Campaign.objects.get().current_crawl == first


def test_home_shows_crawl_progress_after_undo(gm_client, dungeon):
    crawl = CrawlFactory(dungeon=dungeon)
    make_move(crawl, end_stretch)
    make_move(crawl, end_stretch)
    undo_move(crawl)
    assert "Day 1, 09:10 · 1 stretch done" in gm_client.get("/").text


def test_home_creates_empty_or_sample_campaign(gm_client):
    assert gm_client.post(build_url("new_campaign"), {"name": " "}).status_code == 422
    assert (
        "Nobody yet" in gm_client.post(build_url("new_campaign"), {"name": "A"}, follow=True).text
    )
    assert "Gallowglass House" in gm_client.post(build_url("add_samples"), follow=True).text


def test_owner_adds_and_removes_co_gm(gm_client, campaign):
    co_gm, co_gm_client = UserFactory(username="Maren"), Client()
    co_gm_client.force_login(co_gm)
    page_url, add_url = build_url("campaign", campaign.pk), build_url("add_co_gm", campaign.pk)
    assert co_gm_client.get(page_url).status_code == 404
    assert "Nobody here is called “Marin”" in gm_client.post(add_url, {"username": "Marin"}).text
    gm_client.post(add_url, {"username": "maren"})
    assert "Leave" in co_gm_client.get(page_url).text
    assert campaign.name in co_gm_client.get("/").text
    assert co_gm_client.post(add_url, {"username": UserFactory().username}).status_code == 404
    gm_client.post(build_url("remove_co_gm", campaign.pk, co_gm.pk))
    assert co_gm_client.get(page_url).status_code == 404


def test_remove_co_gm_allows_co_gm_to_remove_only_self(client, campaign):
    co_gm, other_co_gm = UserFactory.create_batch(2)
    campaign.co_gms.add(co_gm, other_co_gm)
    client.force_login(co_gm)
    assert client.post(build_url("remove_co_gm", campaign.pk, other_co_gm.pk)).status_code == 404
    assert client.post(build_url("remove_co_gm", campaign.pk, co_gm.pk)).url == "/"
    assert list(campaign.co_gms.all()) == [other_co_gm]


@pytest.mark.parametrize(
    ("data", "expected_text", "expected_stretch"),
    [
        ({"delay": "85 min"}, "After 9 stretches (1 h 30 min)", 9),
        ({"at_minute": "midnight"}, "At 00:00", 90),
        ({"interval": "1h"}, "Every 6 stretches (1 h)", 6),
        ({"delay": "1d4", "trigger": "Alarm"}, "by the dice, counted from “Alarm”", None),
    ],
)
def test_add_event_shows_parsed_timing(gm_client, dungeon, data, expected_text, expected_stretch):
    page = gm_client.post(
        build_url("add", "event", dungeon.pk), {"text": "Flood", **data}, follow=True
    )
    assert expected_text in page.text
    assert [
        event.due_stretch for event in load_context(CrawlFactory(dungeon=dungeon)).pending_events
    ] == [expected_stretch]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "Say when"),
        ({"delay": "soon"}, "“soon” is not a length of time"),
        ({"delay": "3", "at_minute": "0:00"}, "not both"),
    ],
)
def test_add_event_rejects_missing_or_invalid_timing(gm_client, dungeon, data, message):
    page = gm_client.post(build_url("add", "event", dungeon.pk), {"text": "Flood", **data})
    assert (page.status_code, message in page.text, "Flood" in page.text) == (422, True, True)


def test_save_starting_dials_updates_only_crawls_without_moves(gm_client, dungeon):
    started_crawl, unstarted_crawl = CrawlFactory.create_batch(2, dungeon=dungeon)
    make_move(started_crawl, end_stretch)
    data = msgspec.to_builtins(Dials()) | {"mode": "haunted", "difficulty": 3}
    gm_client.post(build_url("dungeon_dials", dungeon.pk), data)
    assert load_context(unstarted_crawl).state.dials.mode is Mode.HAUNTED
    assert undo_move(started_crawl).state.dials == Dials()
    response = gm_client.post(build_url("dungeon_dials", dungeon.pk), data | {"custom_hits": "9"})
    assert (response.status_code, "cannot show 9" in response.text) == (422, True)


def test_pages_use_constant_query_count(gm_client, gm, dungeon):
    def add_rows_and_count_queries():
        level = factories.LevelFactory(dungeon=dungeon, table=TableFactory())
        factories.AreaFactory(dungeon=dungeon, level=level, table=TableFactory())
        factories.PlannedEventFactory(dungeon=dungeon)
        factories.CharacterFactory(campaign=dungeon.campaign)
        dungeon.campaign.co_gms.add(UserFactory())
        CrawlFactory(dungeon=dungeon)
        CrawlFactory(dungeon__campaign=CampaignFactory(owner=gm))
        with CaptureQueriesContext(connection) as queries:
            for page_url in (
                "/",
                build_url("campaign", dungeon.campaign_id),
                build_url("dungeon", dungeon.pk),
            ):
                assert gm_client.get(page_url).status_code == 200
        return len(queries)

    assert (
        add_rows_and_count_queries() == add_rows_and_count_queries() == add_rows_and_count_queries()
    )
