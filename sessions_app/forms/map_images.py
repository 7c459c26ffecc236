"""The form that stores the rectangles of one area of a map image."""

from typing import Any

import msgspec
from django import forms

from encounters_app.common.errors import InputError
from sessions_app.domain.geometry import Rectangle
from sessions_app.forms.choice_fields import set_field_queryset
from sessions_app.models import Area, MapImage
from sessions_app.models.dungeons import MAX_AREAS
from sessions_app.services.areas import append_areas
from sessions_app.services.map_images import set_area_rectangles


class RectanglesForm(forms.Form):
    """Without `area`, it creates one on the level of `image`, with the next numeric key."""

    area = forms.ModelChoiceField(Area.objects.none(), required=False)
    rectangles = forms.CharField()

    def __init__(self, *args: Any, image: MapImage, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.image = image
        self.level_areas = image.dungeon.areas.filter(level=image.level_id)
        set_field_queryset(self, "area", self.level_areas)

    def save(self) -> Area:
        """Store the rectangles and return their area, or raise `InputError`."""
        if not self.is_valid():
            raise InputError("That area is no longer on this level. Reload the page.")
        try:
            rectangles = msgspec.json.decode(self.cleaned_data["rectangles"], type=list[Rectangle])
        except msgspec.MsgspecError as error:
            raise InputError("A rectangle is four whole numbers: x, y, width, height.") from error
        area: Area = self.cleaned_data["area"] or self._create_area()
        set_area_rectangles(self.image, area, rectangles)
        return area

    def _create_area(self) -> Area:
        if self.image.dungeon.areas.count() >= MAX_AREAS:
            raise InputError(f"A dungeon has at most {MAX_AREAS:,} areas.")
        keys = self.level_areas.values_list("key", flat=True)
        number = max((int(key) for key in keys if key.isdecimal() and len(key) < 9), default=0) + 1
        area = Area(key=str(number), name="Room", level_id=self.image.level_id)
        append_areas(self.image.dungeon, [area])
        return area
