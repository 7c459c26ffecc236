from io import BytesIO

import pytest
from PIL import Image

from sessions_app.domain.geometry import Rectangle
from sessions_app.domain.image_cropping import crop_image
from tests.support.maps import encode_image


def test_crop_image_scales_16_bit_gray_to_8_bits():
    content = encode_image(Image.new("I;16", (8, 8), 100 * 257))
    cropped = Image.open(BytesIO(crop_image(content, [Rectangle(0, 0, 4, 4)])))
    assert cropped.getpixel((1, 1)) == pytest.approx((100, 100, 100), abs=3)
