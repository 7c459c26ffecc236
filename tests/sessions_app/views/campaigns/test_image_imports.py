"""The preview of an imported image, and saving it."""

import re
from base64 import b64decode
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from sessions_app.models import Campaign, MapImage
from tests.support.dashboard import build_url
from tests.support.dungeon_files import build_image, build_watabou_json
from tests.support.dungeon_imports import (
    import_text,
    read_image_fields,
    send_image,
    undo_import,
    undo_import_with_loss,
    upload_image,
)
from tests.support.factories import AreaFactory, CampaignFactory, DungeonFactory, LevelFactory
from tests.support.maps import encode_image


@pytest.fixture
def dungeon(gm):
    return DungeonFactory(campaign__owner=gm, table=None)


@pytest.mark.parametrize(
    ("mode", "color"), [("RGB", "white"), ("P", "white"), ("1", 1), ("I;16", 65535), ("LA", 0)]
)
def test_preview_shows_thumbnail_and_saves_nothing(gm_client, mode, color):
    content = encode_image(Image.new(mode, (1500, 50), color))
    preview = send_image(gm_client, None, content, text="1. Gate")
    thumbnail = Image.open(BytesIO(b64decode(re.search(r'base64,([^"]+)', preview.text)[1])))
    assert (thumbnail.size, thumbnail.getpixel((9, 9))) == ((1200, 40), (255, 255, 255))
    assert "the pasted text was not" in preview.text
    assert not Campaign.objects.exists()


def test_confirmation_saves_only_previewed_image(gm_client, gm):
    campaign = CampaignFactory(owner=gm)
    fields = read_image_fields(send_image(gm_client, None))
    fields |= {"name": "Vault", "campaign": campaign.pk}
    assert "Nothing is saved" in send_image(gm_client, None, build_image(99), **fields).text
    send_image(gm_client, None, **fields)
    assert MapImage.objects.get().dungeon == campaign.dungeons.get(name="Vault")


def test_image_goes_to_new_level_if_others_have_maps(gm_client, dungeon):
    import_text(gm_client, build_watabou_json(), dungeon)
    assert "It has an imported map" in send_image(gm_client, dungeon).text
    assert upload_image(gm_client, dungeon, target="0").status_code == 422
    for _ in range(2):
        upload_image(gm_client, dungeon)
    assert len({image.level.name for image in dungeon.map_images.all()}) == 2
    undo_import(gm_client)
    assert dungeon.levels.get() == MapImage.objects.get().level


def test_image_replaces_only_previewed_image_and_is_undone(gm_client, dungeon):
    level, red, blue = (
        LevelFactory(dungeon=dungeon),
        *(build_image(color=color) for color in ("red", "blue")),
    )
    stale_fields = read_image_fields(send_image(gm_client, dungeon, red))
    url = upload_image(gm_client, dungeon).url
    area = AreaFactory(dungeon=dungeon, level=level, shape_json={"rectangles": [[0, 0, 5, 5]]})
    response = send_image(gm_client, dungeon, red, **stale_fields)
    assert "has changed since the preview" in response.text
    assert "Replaces its image. The rectangles of 1 area" in response.text
    assert "has another size" in send_image(gm_client, dungeon, build_image(99)).text
    upload_image(gm_client, dungeon, red, level=level.pk)
    assert MapImage.objects.get().content == red
    gm_client.post(url, {"action": "image", "file": SimpleUploadedFile("a.png", blue)})
    undo_import_with_loss(gm_client, "uploaded since")
    assert MapImage.objects.get().content == build_image()
    assert dungeon.areas.get().shape == area.shape


def test_level_deletion_names_its_image(gm_client, dungeon):
    level = LevelFactory(dungeon=dungeon)
    upload_image(gm_client, dungeon)
    assert "Its map image" in gm_client.get(build_url("delete", "level", level.pk)).text
