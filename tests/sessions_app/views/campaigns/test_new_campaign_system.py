"""Choosing the game system of a campaign that an import or a new crawl creates."""

import pytest

from sessions_app.models import Campaign, Crawl, Dungeon
from tests.support.dashboard import build_url, parse_html
from tests.support.dungeon_imports import import_text, upload_image
from tests.support.factories import CampaignFactory


def start_crawl(client, **fields):
    return client.post(build_url("quick_start"), {"name": "Mine", **fields})


def import_key(client, **fields):
    return import_text(client, "1. Gate\nDamp.\n\n2. Well\nDeep.", **fields)


def import_image(client, **fields):
    return upload_image(client, None, **fields)


@pytest.mark.parametrize("create_dungeon", [start_crawl, import_key, import_image])
def test_new_campaign_gets_chosen_system_and_its_dials(gm_client, create_dungeon):
    assert create_dungeon(gm_client, system_key="chess").status_code == 422
    assert not Campaign.objects.exists()
    assert create_dungeon(gm_client, system_key="old_school").status_code == 302
    dungeon = Dungeon.objects.get()
    assert (dungeon.campaign.game_system, dungeon.starting_dials.preset) == ("old_school",) * 2


@pytest.mark.parametrize("create_dungeon", [start_crawl, import_key, import_image])
def test_existing_campaign_keeps_its_system(gm, gm_client, create_dungeon):
    campaign = CampaignFactory(owner=gm)
    create_dungeon(gm_client, campaign=campaign.pk, system_key="old_school")
    assert Dungeon.objects.get().campaign.game_system == campaign.game_system != "old_school"


def test_party_sheet_links_to_crawl_that_has_not_begun(gm_client):
    start_crawl(gm_client)
    crawl = Crawl.objects.get()
    page = parse_html(gm_client.get(build_url("party_sheet", crawl.campaign_id)))
    assert page.find("a", string="Back to the crawl")["href"] == build_url("crawl", crawl.pk)
