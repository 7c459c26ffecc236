"""Cuts rectangles out of an image, and scales one down."""

from collections.abc import Sequence
from io import BytesIO

lazy from PIL import Image

from sessions_app.domain.geometry import Rectangle
from sessions_app.domain.outlines import get_bounds

IMAGE_FORMATS = ("PNG", "JPEG", "WEBP")
MAX_CROPPED_SIDE = 2_400
_MAX_THUMBNAIL_SIDE = 1_200


def crop_image(content: bytes, rectangles: Sequence[Rectangle]) -> bytes:
    """Return a WebP of the bounds of `rectangles` in `content`, transparent outside them.

    It is drawn on a new canvas before it is scaled and compressed, so neither another pixel nor
    the metadata of `content` can affect it.
    """
    bounds = get_bounds(rectangles)
    # With premultiplied alpha, scaling needs no converted copy.
    canvas = Image.new("RGBa", (bounds.width, bounds.height))
    with Image.open(BytesIO(content), formats=IMAGE_FORMATS) as source:
        for item in rectangles:
            part = source.crop((item.x, item.y, item.x + item.width, item.y + item.height))
            part = _flatten_image(part).convert("RGBA").convert("RGBa")
            canvas.paste(part, (item.x - bounds.x, item.y - bounds.y))
    canvas.thumbnail((MAX_CROPPED_SIDE, MAX_CROPPED_SIDE), Image.Resampling.BILINEAR)
    return _encode_image(canvas.convert("RGBA"))


def create_thumbnail(content: bytes) -> bytes:
    """Return the image `content` as a WebP of at most `_MAX_THUMBNAIL_SIDE` pixels a side."""
    with Image.open(BytesIO(content), formats=IMAGE_FORMATS) as source:
        # Pillow scales the other modes without smoothing, or not at all.
        image = source if source.mode in ("L", "RGB", "RGBA") else _flatten_image(source)
        image.thumbnail((_MAX_THUMBNAIL_SIDE, _MAX_THUMBNAIL_SIDE))
        return _encode_image(_flatten_image(image))


def _flatten_image(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # `convert` would clip 16-bit gray to white.
        image = image.point(lambda value: value / 257)
    if not image.has_transparency_data:
        return image.convert("RGB")
    # White under transparent pixels, whose color the GM cannot see.
    background = Image.new("RGBA", image.size, "white")
    background.alpha_composite(image.convert("RGBA"))
    return background


def _encode_image(image: Image.Image) -> bytes:
    image.save(output := BytesIO(), "WEBP", quality=85, method=0)
    return output.getvalue()
