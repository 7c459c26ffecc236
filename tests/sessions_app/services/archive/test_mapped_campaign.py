"""Maps, an image, loot and a fight in progress survive a campaign file and the trash."""

import pytest
from django.test import Client

from sessions_app.models import Crawl
from sessions_app.services.trash.deletion import move_to_trash
from sessions_app.services.trash.restoring import restore_item
from tests.support.archives import export_bytes, export_rows, import_bytes
from tests.support.dashboard import DashboardClient, build_url
from tests.support.factories import UserFactory
from tests.support.mapped_campaign import create_mapped_campaign

pytestmark = pytest.mark.django_db


def read_pages(crawl):
    """Return the texts that the GM and the players of `crawl` see, and the players' map."""
    dashboard = DashboardClient(crawl).open_page()
    image_url = build_url("players_map", crawl.campaign.player_token, crawl.number, 0)
    image = Client().get(image_url)
    assert image.status_code == 200
    return [
        *(dashboard.read_text(selector) for selector in ("#combatants", "#area", "#fight")),
        dashboard.read_players_text(),
        [path["d"] for path in dashboard.get_players_page().select("path[d]")],
        image.content,
    ]


def finish_fight(crawl):
    dashboard = DashboardClient(crawl).perform_action("next_turn").perform_action("end_fight")
    return dashboard.perform_action("take_xp").perform_action("end_with_fight").log_texts


def test_import_keeps_maps_loot_and_fight():
    crawl = create_mapped_campaign("Vestry").crawl
    content = export_bytes(crawl.campaign)
    imported = import_bytes(content, UserFactory()).crawls.get()
    assert export_bytes(imported.campaign) == content
    assert read_pages(imported) == read_pages(crawl)
    assert finish_fight(imported) == finish_fight(crawl)


def test_restore_keeps_maps_loot_and_fight():
    crawl = create_mapped_campaign("Vestry").crawl
    expected = export_rows(crawl.campaign), read_pages(crawl)
    crawl_id = crawl.pk
    for instance in (crawl, crawl.dungeon, crawl.campaign):
        restore_item(move_to_trash(instance))
        crawl = Crawl.objects.get(pk=crawl_id)
        assert (export_rows(crawl.campaign), read_pages(crawl)) == expected
