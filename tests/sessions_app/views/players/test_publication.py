"""A crawl reaches players only when play begins or the GM publishes it."""

import pytest
from django.test import Client

from sessions_app.models import Crawl
from tests.support.dashboard import DashboardClient, build_url
from tests.support.factories import CrawlFactory

PLAY_ACTIONS = [("torch", {}), ("note", {"text": "A door", "is_public": "on"})]


@pytest.fixture
def prepared(gm_client):
    """The dashboard of a crawl from the home page's form, which names its campaign too."""
    gm_client.post(build_url("quick_start"), {"name": "The Betrayal"})
    return DashboardClient(Crawl.objects.get())


def is_published(dashboard):
    token, number = dashboard.crawl.campaign.player_token, dashboard.crawl.number
    urls = [build_url(name, token) for name in ("players", "players_crawls")]
    urls += [build_url(name, token, number) for name in ("players", "players_recap")]
    (result,) = {dashboard.crawl.name in Client().get(url).text for url in urls}
    return result


def test_preparation_does_not_publish_crawl(prepared):
    prepared.set_dials(frequency=1).perform_action("note", text="Secret")
    prepared.perform_action("note", 5, text="Later", is_public="on")
    prepared.perform_action("add_event", text="Tide", delay=3, is_public="on")
    prepared.submit_form("change", "crawl", prepared.crawl.pk, to="resume")
    assert not is_published(prepared)
    assert "once play begins" in prepared.open_page().read_text("#unwatched")


@pytest.mark.parametrize(("action", "fields"), [*PLAY_ACTIONS, ("end", {}), ("make_present", {})])
def test_play_or_explicit_action_publishes_crawl(prepared, action, fields):
    assert is_published(prepared.perform_action(action, **fields))
    assert not prepared.find_element("#unwatched")


@pytest.mark.parametrize("is_finished", [False, True])
@pytest.mark.parametrize(("action", "fields"), PLAY_ACTIONS)
def test_public_entry_replaces_only_finished_current_crawl(dashboard, action, fields, is_finished):
    dashboard.perform_action("end")
    Crawl.objects.update(is_finished=is_finished)
    crawl = CrawlFactory(dungeon=dashboard.crawl.dungeon, name="The Betrayal", is_current=False)
    assert is_published(DashboardClient(crawl).perform_action(action, **fields)) == is_finished


def test_unpublish_returns_link_to_played_crawl(dashboard):
    dashboard.perform_action("end")
    other = DashboardClient(CrawlFactory(dungeon=dashboard.crawl.dungeon, name="The Betrayal"))
    assert not is_published(other.submit_form("change", "crawl", other.crawl.pk, to="unpublish"))
    assert is_published(dashboard)


@pytest.mark.parametrize(("change", "expected_status"), [("on", 200), ("off", 404)])
def test_replace_link_keeps_enabled_state(dashboard, client, change, expected_status):
    old_token = dashboard.crawl.campaign.player_token
    token = dashboard.change_sharing(change).change_sharing("replace").crawl.campaign.player_token
    assert token != old_token
    assert client.get(build_url("players", token)).status_code == expected_status
