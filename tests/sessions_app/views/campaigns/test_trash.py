from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from encounters_app.models import EncounterTable
from sessions_app.models import AreaAssignment, Campaign, Crawl, TrashItem
from sessions_app.services.trash.deletion import purge_trash, reserve_trashed_ids
from tests.support import factories
from tests.support.archives import export_rows
from tests.support.dashboard import build_url, parse_html
from tests.support.fixtures import create_played_campaign

pytestmark = pytest.mark.database


@pytest.fixture
def data(gm):
    data = create_played_campaign(gm, "Vestry")
    data.dashboard.perform_action("undo").perform_action("undo").perform_action("check")
    data.campaign.co_gms.add(factories.UserFactory())
    return data


def post_deletion(client, kind, instance):
    url = build_url("tables:delete", instance.pk) if kind == "table" else None
    response = client.post(url or build_url("delete", kind, instance.pk), follow=True)
    assert not type(instance).objects.filter(pk=instance.pk)
    return response


def restore_item(client, kind, instance):
    return client.post(build_url("restore", kind, instance.pk), follow=True)


def list_trash(client):
    page = parse_html(client.get(build_url("trash")))
    return [element.text for element in page.select("#deleted b")]


@pytest.mark.parametrize("kind", ["campaign", "dungeon", "crawl"])
def test_undo_restores_deleted_object_whole_with_its_players_link(gm_client, data, kind):
    expected_rows = export_rows(data.campaign)
    players_url = build_url("players", data.campaign.player_token, data.crawl.number)
    response = post_deletion(gm_client, kind, getattr(data, kind))
    assert Client().get(players_url).status_code == 404
    assert list_trash(gm_client) == ["Vestry"]

    undo_url = parse_html(response).select_one("form.message")["action"]
    assert "Restored “Vestry”." in gm_client.post(undo_url, follow=True).text

    assert export_rows(data.campaign) == expected_rows
    assert (data.campaign.co_gms.count(), TrashItem.objects.count()) == (1, 0)
    assert Client().get(players_url).status_code == 200
    assert "1 replaced course in Vestry" in gm_client.get(build_url("trash")).text
    data.dashboard.perform_action("undo")


def test_restore_renames_and_renumbers_when_name_and_number_are_in_use(gm_client, data):
    post_deletion(gm_client, "dungeon", data.dungeon)
    factories.CrawlFactory(dungeon__campaign=data.campaign, dungeon__name="vestry")
    assert "as “Vestry (2)”" in restore_item(gm_client, "dungeon", data.dungeon).text
    assert Crawl.objects.get(pk=data.crawl.pk).number == 2


def test_restore_table_keeps_row_ids_and_its_link_to_itself(gm_client, gm):
    table = factories.TableFactory(owner=gm, name="Pests", rows=[(1, 6, "Rats and [[Pests]]")])
    row_id = table.rows.get().pk
    assert parse_html(post_deletion(gm_client, "table", table)).select_one("form.message")
    factories.TableFactory(owner=gm, name="Pests")
    restore_item(gm_client, "table", table)
    assert list(table.rows.values_list("pk", "text")) == [(row_id, "Rats and [[Pests (2)]]")]


def test_restore_crawl_brings_back_its_dungeon_and_table_even_if_deleted_for_good(gm_client, data):
    expected_rows = export_rows(data.campaign)
    for kind in ("crawl", "dungeon", "table"):
        post_deletion(gm_client, kind, getattr(data, kind))
    for kind in ("dungeon", "table"):
        gm_client.post(build_url("discard", kind, getattr(data, kind).pk))
    post_deletion(gm_client, "campaign", data.campaign)
    assert len(list_trash(gm_client)) == 1
    restore_item(gm_client, "campaign", data.campaign)
    restore_item(gm_client, "crawl", data.crawl)
    assert export_rows(data.campaign) == expected_rows
    assert not TrashItem.objects.exists()


def test_restore_crawl_succeeds_after_its_area_or_character_is_deleted(gm_client, data):
    for deleted_object, expected_area_ids in [(data.area, [None]), (data.character, [])]:
        post_deletion(gm_client, "crawl", data.crawl)
        deleted_object.delete()
        restore_item(gm_client, "crawl", data.crawl)
        assignments = AreaAssignment.objects.filter(crawl=data.crawl)
        assert list(assignments.values_list("area", flat=True)) == expected_area_ids
        assert data.dashboard.open_page().response.status_code == 200


def test_admin_deletion_trashes_library_table_and_dependent_dungeon_gets_copy(gm_client, gm):
    table, admin_client = factories.TableFactory(name="Pests"), Client()
    admin_client.force_login(factories.UserFactory(is_staff=True, is_superuser=True))
    dungeon = factories.DungeonFactory(campaign__owner=gm, table=table)
    post_deletion(gm_client, "dungeon", dungeon)
    url = build_url("admin:encounters_app_encountertable_delete", table.pk)
    admin_client.post(url, {"post": "yes"})
    assert (list_trash(admin_client), list_trash(gm_client)) == (["Pests"], [dungeon.name])
    restore_item(gm_client, "dungeon", dungeon)
    restore_item(admin_client, "table", table)
    dungeon.refresh_from_db()
    assert (dungeon.table.owner, dungeon.table.rows.count()) == (gm, 1)
    assert EncounterTable.objects.get(pk=table.pk, owner=None).rows.count() == 1


def test_items_are_removed_after_30_days_or_when_deleted_for_good(gm_client, data):
    for kind in ("campaign", "table"):
        post_deletion(gm_client, kind, getattr(data, kind))
    for kind in ("table", "campaign"):
        gm_client.post(build_url("discard", kind, getattr(data, kind).pk))
    assert not TrashItem.objects.exists()

    campaign = factories.CampaignFactory(owner=data.table.owner)
    post_deletion(gm_client, "campaign", campaign)
    TrashItem.objects.update(deleted_at=F("deleted_at") - timedelta(days=29))
    assert "1 day left" in gm_client.get(build_url("trash")).text
    TrashItem.objects.update(deleted_at=F("deleted_at") - timedelta(days=1))
    assert restore_item(gm_client, "campaign", campaign).status_code == 404
    purge_trash()
    assert not TrashItem.objects.exists()


def test_restore_assigns_new_ids_when_another_gm_has_reused_them(gm_client, gm, data):
    expected_rows = export_rows(data.campaign)
    post_deletion(gm_client, "campaign", data.campaign)
    other_dungeon = factories.DungeonFactory(pk=data.dungeon.pk, campaign__pk=data.campaign.pk)
    factories.AreaFactory(pk=data.area.pk, dungeon=other_dungeon)
    restore_item(gm_client, "campaign", data.campaign)
    assert export_rows(gm.campaigns.get()) == expected_rows
    assert not other_dungeon.crawls.exists()


def test_reserve_trashed_ids_prevents_reuse_after_sequence_reset(gm_client, gm):
    post_deletion(gm_client, "campaign", campaign := factories.CampaignFactory(owner=gm))
    table_name = Campaign._meta.db_table
    connection.cursor().execute(
        "DELETE FROM sqlite_sequence WHERE name = %s"
        if connection.vendor == "sqlite"
        else "SELECT setval(pg_get_serial_sequence(%s, 'id'), 1, false)",
        [table_name],
    )
    reserve_trashed_ids()
    assert factories.CampaignFactory().pk > campaign.pk
