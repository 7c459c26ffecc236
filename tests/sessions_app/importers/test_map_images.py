"""Reading the image of a map."""

import pytest

from encounters_app.common.errors import InputError
from sessions_app.importers.dungeons.images import read_image
from tests.support.dungeon_files import build_image


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "WEBP"])
def test_read_image_applies_exif_rotation_once(image_format):
    draft = read_image(build_image(40, 30, image_format=image_format, orientation=6))
    assert (draft.width, draft.height) == (30, 40)
    assert read_image(draft.content) == draft


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (build_image()[:200], "damaged"),
        (build_image(16_001, 1), "16,000 on a side"),
        (b"\x89PNG" + bytes(15 * 2**20), "15 MB"),
        (b"<svg/>", "not a PNG"),
    ],
    ids=["truncated", "wide", "large", "svg"],
)
def test_read_image_refuses_invalid_content(content, message):
    with pytest.raises(InputError, match=message):
        read_image(content)
