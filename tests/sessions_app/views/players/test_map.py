"""The players' map holds only what was visited or revealed."""

from io import BytesIO
from random import Random
from threading import Semaphore

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from sessions_app.domain.geometry import Rectangle
from sessions_app.domain.image_cropping import crop_image
from sessions_app.selectors.allow_list import map_images
from sessions_app.services.area_edits import show_read_aloud
from sessions_app.services.locking import lock_campaign
from tests.support.dashboard import build_url
from tests.support.dungeon_files import build_donjon_json, build_image, build_watabou_json
from tests.support.factories import LevelFactory
from tests.support.maps import (
    encode_image,
    get_area_id,
    move_party,
    open_image_crawl,
    open_map_crawl,
)
from tests.support.redaction import redact_token

pytestmark = [pytest.mark.django_db, pytest.mark.database]

SMALL_ROWS = ["11+.....+22+3", "11       22 3"]
# The same two rooms at other coordinates, with secret doors in a room and in the corridor.
LARGE_ROWS = [
    "4444    555         ",
    "4444     S          ",
    "4444S11+.....+22+.+3",
    "4444 11       22   3",
    "              S     ",
    "              666   ",
]


def read_page(dashboard):
    token = dashboard.crawl.campaign.player_token
    return redact_token(Client().get(build_url("players", token)).text, token).encode()


def count_areas(dashboard):
    return len(dashboard.get_players_page().select("#map [data-area='']"))


def request_image(dashboard, index=0, **query):
    url = build_url("players_map", dashboard.crawl.campaign.player_token, 1, index)
    return Client().get(url, query)


def test_geometry_is_identical_if_only_unvisited_areas_and_secret_doors_differ():
    small, large = (open_map_crawl(build_donjon_json(rows)) for rows in (SMALL_ROWS, LARGE_ROWS))
    for key, area_count in [("1", 1), ("2", 2), ("1", 2)]:
        assert read_page(move_party(small, key)) == read_page(move_party(large, key))
        assert count_areas(small) == area_count
    page = small.get_players_page()
    assert (len(page.select("#map .door")), len(page.select("#map .area"))) == (3, 3)


def test_read_aloud_text_is_identical_if_only_its_area_differs():
    dashboards = [open_map_crawl(build_donjon_json(rows)) for rows in (SMALL_ROWS, LARGE_ROWS)]
    for dashboard, key in zip(dashboards, "24", strict=True):
        move_party(dashboard, "1")
        show_read_aloud(dashboard.context, get_area_id(dashboard, key), "A bell tolls.")
    first_page, second_page = map(read_page, dashboards)
    assert b"A bell tolls." in first_page
    assert first_page == second_page


def test_secret_door_is_a_wall_until_found_or_walked_through():
    dashboard = move_party(open_map_crawl(build_watabou_json()), "1", "2")
    wall_page = read_page(dashboard)
    subject = f"area_door:{dashboard.crawl.dungeon.connections.get(kind='secret').pk}"
    assert dashboard.perform_action("show_on_map", subject).get_players_page().select(".secret")
    assert read_page(dashboard.perform_action("hide_on_map", subject)) == wall_page
    walker = move_party(open_map_crawl(build_watabou_json()), "2").perform_action("end")
    assert move_party(walker, "3").get_players_page().select(".secret")
    assert not walker.perform_action("undo").get_players_page().select(".secret")


def test_route_prefers_visited_rooms_to_an_unfound_secret_door():
    dashboard = open_map_crawl(build_donjon_json(["1+2", "S +", "333"]))
    assert not move_party(dashboard, "1", "2", "3", "1").get_players_page().select(".secret")


def test_stairs_between_levels_are_drawn_at_each_visited_end():
    dashboard = open_map_crawl(build_donjon_json(["11+22"]))
    dungeon = dashboard.crawl.dungeon
    with lock_campaign(dungeon.campaign_id):
        dungeon.connections.update(kind="stairs")
        dungeon.areas.filter(key="2").update(level=LevelFactory(dungeon=dungeon))
    page = dashboard.open_page()
    assert all(page.find_element(f"#map-{index} .stairs") for index in (0, 1))
    for key, count in [("2", 1), ("1", 2)]:
        assert len(move_party(dashboard, key).get_players_page().select("#map .stairs")) == count


def test_gm_reveals_names_and_hides_areas_and_the_map():
    dashboard = move_party(open_map_crawl(build_watabou_json()), "1")
    first_page, area_id = read_page(dashboard), get_area_id(dashboard, "3")
    assert read_page(dashboard.perform_action("show_on_map", f"area_name:{area_id}")) == first_page
    assert count_areas(dashboard.perform_action("show_on_map", f"area:{area_id}")) == 2
    assert dashboard.read_players_text("#map figcaption").startswith("3. ")
    assert read_page(dashboard.perform_action("hide_on_map", f"area:{area_id}")) == first_page
    assert not dashboard.perform_action("hide_on_map", "map").get_players_page().select("#map")


def test_image_is_identical_if_only_unvisited_pixels_and_metadata_differ():
    room = Image.frombytes("RGB", (30, 20), Random(0).randbytes(1800))
    dashboards = []
    for size, x, color in [(100, 5, "red"), (300, 77, "blue")]:
        image, metadata = Image.new("RGB", (size, size), color), PngInfo()
        metadata.add_text("Title", color)
        rectangles = [[x, x, 30, 20], [x + 40, x + 30, 30, 20], [x + 40, x, size // 10, 20]]
        for left, top, *_ in rectangles[:2]:
            image.paste(room, (left, top))
        dashboards.append(
            move_party(
                open_image_crawl(encode_image(image, pnginfo=metadata), rectangles), "1", "2"
            )
        )
    small, large = dashboards
    assert read_page(small) == read_page(large)
    assert request_image(small).content == request_image(large).content
    cropped = Image.open(BytesIO(request_image(small).content))
    assert cropped.size == (70, 50)
    assert (cropped.getpixel((45, 5))[3], cropped.getpixel((5, 5))[3]) == (0, 255)


def test_image_urls_give_only_what_is_public_now(monkeypatch):
    player_content = encode_image(Image.new("RGB", (90, 90), "blue"))
    dashboard = open_image_crawl(
        encode_image(Image.new("RGB", (90, 90), "red")),
        [[0, 0, 20, 20], [40, 40, 20, 20]],
        player_content=player_content,
    )
    assert request_image(dashboard).status_code == 404
    first_content = request_image(move_party(dashboard, "1").perform_action("end")).content
    assert Image.open(BytesIO(first_content)).convert("RGB").getpixel((5, 5))[0] < 9
    second_url = move_party(dashboard, "2").get_players_page().select_one("#map image")["href"]
    with monkeypatch.context() as patch:
        patch.setattr(map_images, "_cropping_slots", Semaphore(0))
        assert Client().get(second_url).status_code == 429
    assert Client().get(second_url).content != first_content
    dashboard.perform_action("undo")
    assert Client().get(second_url).content == first_content
    assert request_image(dashboard, 1).status_code == 404
    gm_url = dashboard.open_page().find_element("#map image")["href"]
    assert dashboard.client.get(gm_url)["Content-Type"] == "image/png"
    assert Client().get(gm_url).status_code == 302
    assert request_image(dashboard.perform_action("hide_on_map", "map")).status_code == 404


def test_page_changes_only_if_players_source_is_replaced():
    dashboard = move_party(open_image_crawl(build_image(), [[0, 0, 20, 20]]), "1")
    url, pages = build_url("edit_map_image", dashboard.crawl.dungeon_id, 0), [read_page(dashboard)]
    for action, color in [("image", "red"), ("player_image", "blue"), ("image", "green")]:
        file = SimpleUploadedFile("a.png", build_image(color=color))
        dashboard.client.post(url, {"action": action, "file": file})
        pages.append(read_page(dashboard))
    assert (len(set(pages)), pages[2]) == (3, pages[3])


def test_large_image_is_cropped_in_child_process_without_write_lock(monkeypatch):
    content = build_image(1100, 1000)
    dashboard = open_image_crawl(content, [[0, 0, 20, 20]])
    monkeypatch.delattr(map_images, "crop_image")
    with CaptureQueriesContext(connection) as queries:
        move_party(dashboard, "1").get_players_page()
    assert not any('content"' in query["sql"] for query in queries)
    with CaptureQueriesContext(connection) as queries:
        assert request_image(dashboard).content == crop_image(content, [Rectangle(0, 0, 20, 20)])
    # A transaction, which takes the write lock on SQLite, would appear as a savepoint.
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_markers_of_same_initial_get_second_letter():
    names = ("Thessaly", "Tom", "Torvald", "Odo")
    dashboard = move_party(open_map_crawl(build_watabou_json(), character_names=names), "1")
    labels = {node.text for node in dashboard.get_players_page().select(".marker text")}
    assert labels == {"Th", "Tm", "Tr", "O"}
