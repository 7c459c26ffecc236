"""Undoing an import keeps the work that followed it, or asks first."""

import pytest

from encounters_app.models import EncounterTable
from sessions_app.models import Dungeon
from sessions_app.services.areas import connect_areas, shift_areas
from sessions_app.services.dungeon_imports import saving
from sessions_app.services.locking import lock_campaign
from tests.support.dashboard import DashboardClient
from tests.support.dungeon_files import build_room_key
from tests.support.dungeon_imports import TABLE, import_text, undo_import, undo_import_with_loss
from tests.support.factories import AreaFactory, DungeonFactory


@pytest.fixture
def dungeon(gm):
    return DungeonFactory(campaign__owner=gm, table=None)


@pytest.mark.parametrize(
    "values",
    [
        {"notes": "Edited"},
        {"key": "3a"},
        {"lighting": "lit"},
        {"shape_json": {"rectangles": [[0, 0, 5, 5]]}},
    ],
)
def test_undo_archives_added_area_that_was_edited(gm_client, dungeon, values):
    import_text(gm_client, build_room_key(), dungeon)
    dungeon.areas.filter(key="3").update(**values)
    shift_areas(dungeon, [dungeon.areas.get(key="2").pk], is_upward=True)
    assert "edited or used them: 1 archived area." in undo_import(gm_client).text
    assert list(dungeon.areas.values(*values, "is_archived")) == [values | {"is_archived": True}]


def test_undo_keeps_added_and_edited_connections(gm_client, dungeon):
    gate = AreaFactory(dungeon=dungeon, key="9")
    import_text(gm_client, build_room_key(4), dungeon)
    first, second, third = (dungeon.areas.get(key=key) for key in "123")
    connect_areas(first, second, "secret")
    connect_areas(gate, third, "stairs")
    undo_import(gm_client)
    assert list(dungeon.connections.values_list("kind", flat=True)) == ["secret", "stairs"]
    assert list(dungeon.areas.filter(is_archived=True)) == [first, second, third]


def test_undo_keeps_edited_level_and_table(gm_client, dungeon):
    import_text(gm_client, f"## Level 1\n{build_room_key().partition('leaks.')[2]}{TABLE}", dungeon)
    dungeon.levels.update(name="Cellars")
    (table := EncounterTable.objects.exclude(owner=None).get()).save()
    assert "them: 1 level, 1 table." in undo_import(gm_client).text
    assert (dungeon.levels.get().name, dungeon.areas.count()) == ("Cellars", 0)
    assert EncounterTable.objects.filter(pk=table.pk).exists()


def test_undo_asks_before_trashing_played_crawl(gm_client):
    import_text(gm_client, build_room_key(), save="start")
    DashboardClient(Dungeon.objects.get().crawls.get()).perform_action("end")
    undo_import_with_loss(gm_client, "1 crawl that you have played")
    assert not Dungeon.objects.exists()


def test_reimport_plans_again_after_concurrent_write(gm_client, dungeon, monkeypatch):
    plan_update = saving._plan_update

    def plan_and_add_area(*arguments):
        result = plan_update(*arguments)
        with lock_campaign(dungeon.campaign_id):
            AreaFactory(dungeon=dungeon, key="1")
        return result

    monkeypatch.setattr(saving, "_plan_update", plan_and_add_area)
    import_text(gm_client, build_room_key(), dungeon)
    assert [area.key for area in dungeon.areas.all()] == ["1", "2", "3"]
