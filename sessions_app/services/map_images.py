"""A level's image, and the rectangles of its areas. Each write needs the campaign's lock."""

from collections.abc import Sequence

import msgspec

from encounters_app.common.errors import InputError
from sessions_app.domain.geometry import Rectangle, Shape
from sessions_app.importers.dungeons.images import MAX_RECTANGLES, ImageDraft, compute_image_digest
from sessions_app.models import Area, Dungeon, Level, MapImage


def create_map_image(dungeon: Dungeon, level: Level | None, draft: ImageDraft) -> MapImage:
    """Store `draft` for `level` of `dungeon`, which must have no map."""
    digest = compute_image_digest(draft.content, b"")
    return dungeon.map_images.create(level=level, digest=digest, **draft._asdict())


def replace_image_content(
    image: MapImage, draft: ImageDraft | None, *, is_for_players: bool
) -> None:
    """Store `draft` as the GM's or the players' content of `image`. None removes the players'.

    Raises:
        InputError: The size of `draft` differs, so the rectangles would not fit it.
    """
    if draft and (draft.width, draft.height) != (image.width, image.height):
        raise InputError(
            f"This image is {draft.width:,} × {draft.height:,} pixels. "
            f"It must be the size of the map, {image.width:,} × {image.height:,}."
        )
    field_name = "player_content" if is_for_players else "content"
    old_source = bytes(image.player_content or image.content)
    setattr(image, field_name, draft.content if draft else b"")
    image.replacement_count += bytes(image.player_content or image.content) != old_source
    image.digest = compute_image_digest(bytes(image.content), bytes(image.player_content))
    image.save(update_fields=[field_name, "digest", "replacement_count"])


def delete_map_image(image: MapImage) -> None:
    """Delete `image` and the rectangles that were drawn on it."""
    Area.objects.filter(dungeon=image.dungeon_id, level=image.level_id).update(shape_json=None)
    image.delete()


def set_area_rectangles(image: MapImage, area: Area, rectangles: Sequence[Rectangle]) -> None:
    """Store `rectangles` as the shape of `area`, or raise `InputError` if outside `image`."""
    if len(rectangles) > MAX_RECTANGLES:
        raise InputError(f"An area has at most {MAX_RECTANGLES} rectangles.")
    if not all(rectangle.is_inside(0, image.width, image.height) for rectangle in rectangles):
        raise InputError("A rectangle must be inside the image.")
    area.shape_json = msgspec.to_builtins(Shape(tuple(rectangles))) if rectangles else None
    area.save(update_fields=["shape_json"])
