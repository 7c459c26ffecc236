"""The levels that an imported image can be put on."""

from collections import Counter
from typing import NamedTuple

from encounters_app.domain.drafts import find_unused_name, get_name_key
from sessions_app.importers.dungeons.images import ImageDraft
from sessions_app.models import Dungeon, Level, MapImage
from sessions_app.models.dungeons import MAX_LEVELS


class ImageTarget(NamedTuple):
    # None for the areas that have no level. A new level is unsaved.
    level: Level | None
    area_count: int = 0
    # The areas that have rectangles or imported geometry.
    drawn_count: int = 0
    # The image that would be replaced, without its content.
    image: MapImage | None = None
    # Why the image cannot go here. Empty if it can.
    refusal: str = ""

    @property
    def key(self) -> str:
        """Identifies the level and its image, so that only a previewed image is replaced."""
        level_key = (self.level.pk or "new") if self.level else 0
        return f"{level_key}-{self.image.digest[:12]}" if self.image else str(level_key)


def list_image_targets(draft: ImageDraft, dungeon: Dungeon | None, name: str) -> list[ImageTarget]:
    """Return the levels of `dungeon` as targets for `draft`, and last a new one called `name`."""
    if not dungeon:
        return [ImageTarget(None)]
    areas = dungeon.areas.only("dungeon", "level", "is_archived", "is_corridor")
    area_counts = Counter(
        area.level_id for area in areas if not (area.is_archived or area.is_corridor)
    )
    drawn_counts = Counter[int | None](
        areas.filter(shape_json__isnull=False).values_list("level", flat=True)
    )
    images = {item.level_id: item for item in dungeon.map_images.defer("content", "player_content")}
    stored_levels = list(dungeon.levels.all())
    levels: list[Level | None] = [level for level in stored_levels if not level.is_archived]
    if area_counts[None] or None in images or not levels:
        levels.insert(0, None)
    targets = []
    for level in levels:
        level_id = level.pk if level else None
        image, refusal = images.get(level_id), ""
        if image and (image.width, image.height) != (draft.width, draft.height):
            refusal = f"Its image has another size, {image}. Remove that first, under Edit map."
        elif drawn_counts[level_id] and not image:
            refusal = "It has an imported map."
        counts = area_counts[level_id], drawn_counts[level_id]
        targets.append(ImageTarget(level, *counts, image, refusal))
    used_keys = {get_name_key(level.name) for level in stored_levels}
    new_level = Level(dungeon=dungeon, name=find_unused_name(name, used_keys))
    refusal = f"A dungeon has at most {MAX_LEVELS} levels." * (len(stored_levels) >= MAX_LEVELS)
    return [*targets, ImageTarget(new_level, refusal=refusal)]


def choose_image_target(targets: list[ImageTarget], level: Level | None) -> ImageTarget:
    """Return the target of `level` if it is allowed, or else the first that replaces nothing."""
    return min(
        targets,
        key=lambda target: (
            bool(target.refusal),
            not (level and target.level == level),
            bool(target.image),
            not target.area_count,
        ),
    )
