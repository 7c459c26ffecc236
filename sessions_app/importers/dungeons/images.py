"""Validation of an uploaded map image."""

import hashlib
import io
import re
import warnings
from typing import NamedTuple

lazy from PIL import ExifTags, Image, ImageOps

from encounters_app.common.errors import InputError
from sessions_app.domain.image_cropping import IMAGE_FORMATS

MAX_IMAGE_BYTES = 15 * 2**20
MAX_IMAGE_PIXELS = 40_000_000
MAX_IMAGE_SIDE = 16_000
MAX_RECTANGLES = 50
_SIGNATURE = re.compile(
    rb"(?P<png>\x89PNG)|(?P<jpeg>\xff\xd8\xff)|(?P<webp>RIFF....WEBP)", re.DOTALL
)
_PIXEL_LIMIT_MESSAGE = (
    f"An image has at most {MAX_IMAGE_PIXELS // 10**6} million pixels, "
    f"and {MAX_IMAGE_SIDE:,} on a side. Scale this one down."
)


class ImageDraft(NamedTuple):
    """`content` is upright: it needs no EXIF rotation."""

    content: bytes
    width: int
    height: int


def find_media_type(content: bytes) -> str | None:
    """Return the media type of `content` if it starts like a PNG, JPEG or WebP image."""
    match = _SIGNATURE.match(content)
    return f"image/{match.lastgroup}" if match else None


def read_image(content: bytes) -> ImageDraft:
    """Decode `content` and apply its EXIF rotation, or raise `InputError` with the cause."""
    if not find_media_type(content):
        raise InputError("This is not a PNG, JPEG or WebP image.")
    _validate_byte_count(content)
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns about size and metadata.
            return _decode_image(content)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(_PIXEL_LIMIT_MESSAGE) from error
    except Exception as error:  # Pillow's decoders share no error class.
        raise InputError("This image is damaged. Open it and save it again.") from error


def compute_image_digest(content: bytes, player_content: bytes) -> str:
    """Return a hash that changes with `content` or `player_content`."""
    return hashlib.sha256(hashlib.sha256(content).digest() + player_content).hexdigest()


def _validate_byte_count(content: bytes) -> None:
    if len(content) > MAX_IMAGE_BYTES:
        raise InputError(f"This image is over the limit of {MAX_IMAGE_BYTES // 2**20} MB.")


def _decode_image(content: bytes) -> ImageDraft:
    with Image.open(io.BytesIO(content), formats=IMAGE_FORMATS) as image:
        if image.width * image.height > MAX_IMAGE_PIXELS or max(image.size) > MAX_IMAGE_SIDE:
            raise InputError(_PIXEL_LIMIT_MESSAGE)
        image.load()
        if image.getexif().get(ExifTags.Base.Orientation) not in range(2, 9):
            return ImageDraft(content, *image.size)
        upright_image, output = ImageOps.exif_transpose(image), io.BytesIO()
        # A camera's JPEG opens as MPO.
        upright_image.save(
            output, image.format if image.format in IMAGE_FORMATS else "JPEG", quality=90
        )
    _validate_byte_count(output.getvalue())
    return ImageDraft(output.getvalue(), *upright_image.size)
