import pytest
from hypothesis import given
from hypothesis import strategies as st

from encounters_app.common.errors import InputError
from sessions_app.domain.geometry import Doorway, Rectangle, merge_cells
from sessions_app.importers.dungeons.area_names import derive_area_name
from sessions_app.importers.dungeons.generators import read_generator_json
from tests.support.dungeon_files import build_donjon_json, build_watabou_json


def list_connections(draft):
    return {(item.source_key, item.target_key, item.kind) for item in draft.connections}


@given(st.sets(st.tuples(st.integers(-4, 4), st.integers(-4, 4))))
def test_merge_cells_covers_each_cell_once(cells):
    covered = [cell for rectangle in merge_cells(cells) for cell in rectangle.iterate_cells()]
    assert sorted(covered) == sorted(cells)


def test_watabou_gives_keys_shapes_and_doors():
    draft = read_generator_json(build_watabou_json())
    assert (draft.name, draft.notes) == ("Cask Vault", "It leaks.")
    assert [(area.key, area.name) for area in draft.areas] == [
        (key, f"Cask {key}") for key in "123"
    ]
    assert draft.areas[1].shape.rectangles == (Rectangle(4, 0, 3, 3),)
    assert list_connections(draft) == {("1", "2", "door"), ("2", "3", "secret")}
    assert draft.connections[0].doorway == Doorway(3, 1, is_north_south=False)


def test_watabou_numbers_unkeyed_rooms_and_keeps_stray_notes():
    notes = [
        {"text": "A well.", "ref": "1", "pos": {"x": 9.5, "y": 1}},
        {"text": "A kite.", "ref": "7", "pos": {"x": 90, "y": 90}},
    ]
    draft = read_generator_json(build_watabou_json(notes=notes))
    assert [area.key + area.name for area in draft.areas] == ["1Well", "2Small room", "3Small room"]
    assert "A kite." in draft.notes
    assert "Note 7" in draft.warnings[0]


def test_watabou_joins_corridor_parts_across_openings():
    cells = [{"x": x, "y": 1, "w": 1, "h": 1} for x in range(3, 8)]
    doors = [
        {"x": x, "y": 1, "dir": {"x": 1, "y": 0}, "type": door_type}
        for x, door_type in ((3, 4), (5, 0), (7, 3))
    ]
    rects = [{"x": 0, "y": 0, "w": 3, "h": 3, "rotunda": True}, *cells]
    draft = read_generator_json(build_watabou_json(1, rects=rects, doors=doors))
    room, corridor = draft.areas
    assert room.shape.is_round
    assert room.text.endswith("A portcullis leads east.")
    assert corridor.is_corridor
    assert corridor.shape.rectangles == (Rectangle(4, 1, 3, 1),)
    assert list_connections(draft) == {("1", "c1", "door"), ("c1", None, "stairs")}


def test_donjon_follows_corridors_between_doors():
    rows = ["11+...+22", "11  .   S", "    >   3"]
    features = {"a": {"detail": "A pit", "marks": [{"row": 1, "col": 4}]}}
    monsters = {"2": "1 x Ogre", "1": "2 x Orc"}
    draft = read_generator_json(
        build_donjon_json(rows, corridor_features=features, wandering_monsters=monsters)
    )
    assert list_connections(draft) == {
        ("1", "c1", "door"),
        ("c1", "c2", "open"),
        ("c1", "c3", "open"),
        ("c3", "2", "door"),
        ("c2", None, "stairs"),
        ("2", "3", "secret"),
    }
    assert {area.key: area.text for area in draft.areas}["c2"] == "A pit\n\nStairs lead down."
    assert [row.text for row in draft.tables[0].rows] == ["2 x Orc", "1 x Ogre"]


def test_donjon_formats_room_contents_and_doors():
    detail = {"room_features": "A dry well", "monster": ["2 x Orc", "--", "Treasure: 5 gp"]}
    doors = {"east": [{"desc": "Oak Door", "trap": "Needle;\n  1d4"}]}
    room = {"id": 1, "contents": {"detail": detail, "inhabited": "2 x Orc"}, "doors": doors}
    [area] = read_generator_json(build_donjon_json(["11"], rooms=[None, room])).areas
    assert area.name == "Orc"
    assert area.text.split("\n\n") == [
        "A dry well",
        "**Monster:** 2 x Orc",
        "Treasure: 5 gp",
        "- **East:** Oak Door. Trap: Needle; 1d4",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1, 2]", "no rooms"),
        ('{"rects": []}', "no rooms"),
        ('{"rects": [{"x": 1', "damaged"),
        ('{"rects": [{"x": 1, "y": 1, "w": "wide", "h": 1}]}', r"damaged.*rects\[0\].w"),
        ('{"rects": [{"x": 1, "y": 1, "w": 9000, "h": 9000}]}', "250,000 cells"),
        (build_watabou_json(2001), "2,000 areas"),
    ],
    ids=["other", "empty", "truncated", "wrong type", "cells", "areas"],
)
def test_read_generator_json_rejects_file_with_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_generator_json(text)


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("A cracked urn with a lid.", "Cracked urn"),
        ("A hideous, humming idol in a niche.", "Hideous, humming idol"),
        ("Someone has scrawled a warning", "Room"),
        ("", "Room"),
    ],
)
def test_derive_area_name_returns_subject(description, expected):
    assert derive_area_name(description, "Room") == expected
