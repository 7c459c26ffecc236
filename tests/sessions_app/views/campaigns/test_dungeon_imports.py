import io
import json
from contextlib import nullcontext

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from encounters_app.common.errors import InputError
from encounters_app.models import EncounterTable
from sessions_app.models import (
    Area,
    AreaAssignment,
    Campaign,
    Dungeon,
    MapImage,
    TrashItem,
)
from sessions_app.services.archive.exporting import export_campaign
from sessions_app.services.archive.importing import import_campaign
from tests.support.dashboard import build_url
from tests.support.dungeon_files import build_image, build_room_key, build_watabou_json
from tests.support.dungeon_imports import (
    TABLE,
    get_import_url,
    import_text,
    submit_preview,
    undo_import,
    undo_import_with_loss,
    upload_image,
)
from tests.support.factories import (
    AreaFactory,
    CharacterFactory,
    CrawlFactory,
    DungeonFactory,
    LevelFactory,
    TableFactory,
)

pytestmark = pytest.mark.database


@pytest.fixture
def dungeon(gm):
    return DungeonFactory(campaign__owner=gm, table=None)


def read_dungeon_rows(dungeon):
    rows = (
        dungeon.areas,
        dungeon.connections,
        dungeon.levels,
        Dungeon.objects.filter(pk=dungeon.pk),
    )
    return [list(queryset.values()) for queryset in rows]


def list_titles(dungeon):
    return [area.title for area in dungeon.areas.all()]


def change_areas(client, dungeon, action, areas, **fields):
    data = {"action": action, "area": [area.pk for area in areas], **fields}
    return client.post(build_url("dungeon_areas", dungeon.pk), data, follow=True)


def test_import_points_area_links_to_its_renamed_table(gm_client, gm, dungeon):
    TableFactory(owner=gm, name="Keep: Trinkets", rows=[(1, 6, "unrelated")])
    table = "\n## Trinkets\n\n| d2 | Find |\n|---|---|\n| 1 | a key |\n| 2 | {} |\n"
    rooms = "## 1. Gate\n\nRoll [[Trinkets]].\n\n## 2. Well\n\nDry.\n\n## 3. Crypt\n\nCold.\n"

    for item, number in [("a bell", 2), ("a bell", 2), ("a comb", 3)]:
        import_text(gm_client, f"# Keep\n\n{rooms}{table.format(item)}", dungeon)
        assert dungeon.areas.get(key="1").notes == f"Roll [[Keep: Trinkets ({number})]]."
        assert gm.tables.get(name=f"Keep: Trinkets ({number})").rows.filter(text=item)


def test_import_saves_after_preview_and_undo_moves_all_to_trash(gm_client):
    preview = gm_client.post(get_import_url(None), {"text": build_room_key() + TABLE})
    assert "3 new areas" in preview.text
    assert not Campaign.objects.exists()
    assert not EncounterTable.objects.exclude(owner=None)
    response = submit_preview(gm_client, preview, save="start", name="Vault")
    dungeon = Dungeon.objects.get(name="Vault")
    assert response.url == build_url("crawl", dungeon.crawls.get().pk)
    assert list_titles(dungeon) == ["1. Store 1", "2. Store 2", "3. Store 3"]
    assert (dungeon.connections.count(), dungeon.table.rows.count()) == (2, 2)
    undo_import(gm_client)
    assert not Campaign.objects.exists()
    assert not EncounterTable.objects.exclude(owner=None)
    assert sorted(TrashItem.objects.values_list("kind", flat=True)) == ["campaign", "table"]


def test_preview_splits_renames_merges_and_omits(gm_client):
    preview = gm_client.post(get_import_url(None), {"text": build_room_key(4)})
    preview = submit_preview(gm_client, preview, split="2:1", **{"title-2": "9. Well"})
    fields = {"title-s/1": "Nook", "merge": "3", "omit": "4"}
    submit_preview(gm_client, preview, save="dungeon", **fields)
    dungeon = Dungeon.objects.get()
    assert list_titles(dungeon) == ["1. Store 1", "1a. Nook", "9. Well"]
    first, nook, well = dungeon.areas.all()
    assert first.notes.endswith("drips.")
    assert nook.notes.startswith("**2 Goblins**")
    assert "**3. Store 3**\n\n> Casks stand in 3 rows" in well.notes
    assert list(dungeon.connections.values_list("source", "target")) == [(first.pk, well.pk)]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"title-2": "1. Well"}, "have the same key"),
        ({"title-2": " "}, "needs a name"),
        ({"omit": ["1", "2", "3"]}, "nothing to import"),
        ({"draft": "damaged"}, "preview has expired"),
    ],
)
def test_preview_rejects_invalid_edits(gm_client, fields, message):
    response = import_text(gm_client, build_room_key(), **fields)
    assert response.status_code == 422
    assert message in response.text
    assert not Dungeon.objects.exists()


def test_import_refusal_keeps_pasted_text(gm_client):
    response = gm_client.post(get_import_url(None), {"text": "Buy <rope>"})
    assert "No keyed areas" in response.text
    assert "Buy &lt;rope&gt;</textarea>" in response.text


def test_reimport_updates_by_key_keeps_shapes_and_is_undone(gm_client, dungeon):
    import_text(gm_client, build_watabou_json(), dungeon)
    old_rows = read_dungeon_rows(dungeon)
    text = build_room_key(4).replace("It leaks.", "## Level 1") + TABLE
    preview = gm_client.post(get_import_url(dungeon), {"text": text})
    assert "1 new area, 3 changed" in preview.text
    assert "changes name, text" in preview.text
    submit_preview(gm_client, preview, save="dungeon")
    for old_area, area in zip(old_rows[0], dungeon.areas.values()[:3], strict=True):
        assert area == old_area | {"name": f"Store {area['key']}", "notes": area["notes"]}
    new_rows = read_dungeon_rows(dungeon)
    import_text(gm_client, text, dungeon)
    assert read_dungeon_rows(dungeon) == new_rows
    undo_import(gm_client)
    assert read_dungeon_rows(dungeon) == old_rows


def test_import_attaches_day_and_night_columns_as_pair(gm_client, dungeon):
    table = "## Encounters\n| d2 | Day | Night |\n|-|-|-|\n| 1 | Rats | Owls |\n| 2 | Orcs | Bats |"
    import_text(gm_client, build_room_key() + table, dungeon)
    dungeon.refresh_from_db()
    assert [table.rows.first().text for table in (dungeon.table, dungeon.night_table)] == [
        "Rats",
        "Owls",
    ]


def test_undo_restores_replaced_map(gm_client, dungeon):
    import_text(gm_client, build_watabou_json(4), dungeon)
    old_rows = read_dungeon_rows(dungeon)
    import_text(gm_client, build_watabou_json(2, door_types=[0]), dungeon)
    assert [bool(area.shape) for area in dungeon.areas.all()] == [True, True, False, False]
    assert [connection.kind for connection in dungeon.connections.all()] == ["open"]
    undo_import(gm_client)
    assert read_dungeon_rows(dungeon) == old_rows


def test_undo_keeps_later_edits_and_archives_visited_area(gm_client, dungeon):
    gate = AreaFactory(dungeon=dungeon, key="1", name="Gate", notes="Old")
    import_text(gm_client, build_room_key(), dungeon)
    Area.objects.filter(pk=gate.pk).update(notes="Edited")
    character, crawl = CharacterFactory(campaign=dungeon.campaign), CrawlFactory(dungeon=dungeon)
    AreaAssignment.objects.create(
        crawl=crawl, character=character, stretch_number=1, area=dungeon.areas.get(key="2")
    )
    undo_import(gm_client)
    rows = list(dungeon.areas.values_list("name", "is_archived"))
    assert rows == [("Gate", False), ("Store 2", True)]
    assert dungeon.areas.get(key="1").notes == "Edited"


def test_import_command_updates_dungeon_of_same_name(gm, dungeon, tmp_path):
    file, output = tmp_path / "key.md", io.StringIO()
    for room_count in (2, 3):
        file.write_text(build_room_key(room_count, name=dungeon.name))
        call_command("import_dungeon", file, campaign=dungeon.campaign.name, stdout=io.StringIO())
    assert (Dungeon.objects.count(), dungeon.areas.count()) == (1, 3)
    call_command("import_dungeon", file, "--dry-run", "--json", stdout=output)
    assert (
        json.loads(output.getvalue())["connections"][0].items() >= {"from": "1", "to": "2"}.items()
    )
    with pytest.raises(CommandError, match="no campaign named"):
        call_command("import_dungeon", file, campaign="Another")


def test_image_page_stores_rectangles_and_players_image(gm_client, dungeon):
    area = AreaFactory(dungeon=dungeon, key="1", level=LevelFactory(dungeon=dungeon))
    url = upload_image(gm_client, dungeon).url
    assert url == build_url("edit_map_image", dungeon.pk, area.level_id)
    gm_client.post(url, {"area": area.pk, "rectangles": "[[0,0,400,300],[5,5,9,9]]"})
    assert gm_client.post(url, {"rectangles": "[[1,1,2,2]]"}).json()["key"] == "2"
    for rectangles in ("[[1,0,400,300]]", "[[0,0,0,1]]", "[[0.5,0,1,1]]"):
        assert gm_client.post(url, {"rectangles": rectangles}).status_code == 422
    assert [len(area.shape.rectangles) for area in dungeon.areas.all()] == [2, 1]
    old_digest = MapImage.objects.get().digest
    for width, message in ((401, "must be the size"), (400, "Saved the players’ image")):
        data = {"action": "player_image", "file": SimpleUploadedFile("a.png", build_image(width))}
        assert message in gm_client.post(url, data, follow=True).text
    assert MapImage.objects.get().digest != old_digest
    undo_import_with_loss(gm_client, "the rectangles of 2 areas and the players’ image")
    assert not MapImage.objects.exists()
    assert not dungeon.areas.filter(shape_json__isnull=False)


@pytest.mark.parametrize(
    ("model", "values", "message"),
    [
        (MapImage, {"digest": "chosen"}, None),
        (MapImage, {"content": b"<svg/>"}, "not a PNG"),
        (MapImage, {"player_content": build_image(5, 5)}, "recorded size"),
        (Area, {"shape_json": {"rectangles": [[0, 0, 401, 1]]}}, "does not fit"),
        (Area, {"shape_json": {"is_round": True}}, "does not fit"),
    ],
)
def test_campaign_import_validates_maps(gm_client, gm, dungeon, model, values, message):
    AreaFactory(dungeon=dungeon)
    upload_image(gm_client, dungeon)
    digest = MapImage.objects.get().digest
    model.objects.update(**values)
    export_campaign(dungeon.campaign_id, file := io.BytesIO())
    file.seek(0)
    with pytest.raises(InputError, match=message) if message else nullcontext():
        import_campaign(file, filename="a", owner_id=gm.pk)
        assert MapImage.objects.latest("pk").digest == digest


def test_area_selection_reorders_archives_and_deletes(gm_client, dungeon):
    areas = [AreaFactory(dungeon=dungeon, key=key, name="A") for key in ("10", "2", "1")]
    for action, selection, keys in (("up", areas[1:], "2 1 10"), ("down", areas[1:2], "1 2 10")):
        change_areas(gm_client, dungeon, action, selection)
        assert [area.key for area in dungeon.areas.all()] == keys.split()
    change_areas(gm_client, dungeon, "archive", areas[:2])
    assert dungeon.areas.filter(is_archived=True).count() == 2
    assert "Delete 2 areas?" in change_areas(gm_client, dungeon, "delete", areas[:2]).text
    change_areas(gm_client, dungeon, "delete", [AreaFactory(), areas[2]], is_confirmed="yes")
    assert Area.objects.count() == 4
    change_areas(gm_client, dungeon, "delete", areas[:2], is_confirmed="yes")
    assert list_titles(dungeon) == ["1. A"]


def test_keys_stay_unique_on_level(gm_client, dungeon):
    level = LevelFactory(dungeon=dungeon)
    gate = AreaFactory(dungeon=dungeon, key="1", name="Gate")
    crypt = AreaFactory(dungeon=dungeon, key="1", name="Crypt", level=level)
    response = change_areas(gm_client, dungeon, "move", [gate], level=level.pk)
    assert "the key 1 is used by “1. Crypt”" in response.text
    response = gm_client.post(build_url("edit", "area", crypt.pk), {"key": "1", "name": "Crypt"})
    assert "the key 1 is used by “1. Gate”" in response.text
    gm_client.post(build_url("delete", "level", level.pk))
    assert list(dungeon.areas.values_list("key", "name")) == [("1", "Gate"), ("", "1. Crypt")]


def test_moving_all_marked_areas_takes_image_along(gm_client, dungeon):
    upload_image(gm_client, dungeon)
    shape_json, level = {"rectangles": [[0, 0, 5, 5]]}, LevelFactory(dungeon=dungeon)
    areas = AreaFactory.create_batch(2, dungeon=dungeon, shape_json=shape_json)
    assert "is drawn on" in change_areas(gm_client, dungeon, "move", areas[:1], level=level.pk).text
    change_areas(gm_client, dungeon, "move", areas, level=level.pk)
    assert (MapImage.objects.get().level, level.areas.count()) == (level, 2)


def test_connections_are_added_changed_and_removed(gm_client, dungeon):
    gate, well = AreaFactory.create_batch(2, dungeon=dungeon)
    url = build_url("dungeon_connections", dungeon.pk)
    for source, target in ((gate, well), (well, gate), (gate, gate), (gate, AreaFactory())):
        gm_client.post(
            url, {"action": "add", "source": source.pk, "target": target.pk, "kind": "door"}
        )
    data = {"connection": dungeon.connections.get().pk, "kind": "secret"}
    gm_client.post(url, data | {"action": "change"})
    assert dungeon.connections.get().kind == "secret"
    gm_client.post(url, data | {"action": "remove"})
    assert not dungeon.connections.exists()
