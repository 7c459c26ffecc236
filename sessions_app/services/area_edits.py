"""Finding, creating and editing areas in play, and showing them. Call these inside `lock_crawl`."""

from collections.abc import Sequence

from encounters_app.common.errors import InputError
from sessions_app.domain.area_keys import split_area_title
from sessions_app.domain.area_search import NEW_AREA_PREFIX, suggest_areas
from sessions_app.domain.context import PartyMember
from sessions_app.domain.exploration import MapSubject, get_party_area_id
from sessions_app.domain.layout import LayoutArea
from sessions_app.domain.routes import Discovery, trace_route
from sessions_app.models import Area, VisibilityOverride
from sessions_app.models.dungeons import MAX_AREAS
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.exploration import load_exploration
from sessions_app.services.areas import validate_unique_keys


def get_or_create_area(
    context: CrawlContext, members: Sequence[PartyMember], text: str
) -> LayoutArea:
    """Return the first suggestion for `text` from where `members` are, creating it if it is new.

    Raises:
        InputError: `text` is a number that is no key, a new area's key is in use, or the dungeon
            is at its limit of areas.
    """
    layout = context.layout
    origin = layout.get_area(get_party_area_id(members))
    level_id = origin.level_id if origin else None
    if not (suggestions := suggest_areas(layout, text, level_id=level_id)):
        raise InputError(f"No area has the key “{text}”. Type a name to make a new area.")
    if area := suggestions[0].area:
        return area
    if len(layout.areas) >= MAX_AREAS:
        raise InputError(f"A dungeon holds at most {MAX_AREAS:,} areas.")
    key, name = split_area_title(suggestions[0].value.removeprefix(NEW_AREA_PREFIX))
    last_area = Area.objects.filter(dungeon=layout.dungeon_id).last()
    position = last_area.position if last_area else 0
    new_area = Area(dungeon_id=layout.dungeon_id, key=key, name=name, position=position)
    if key:
        validate_unique_keys([new_area], None)
    new_area.save()
    context.reload_layout()
    return context.layout.areas[new_area.pk]


def update_area(context: CrawlContext, area_id: int, *, key: str, name: str, text: str) -> None:
    """Save `key`, `name` and `text` on `area_id`, or raise `InputError` if `key` is in use."""
    area = Area.objects.get(pk=area_id)
    old_key = area.key
    area.key, area.name, area.notes = key, name, text
    if key != old_key:
        validate_unique_keys([area], area.level_id)
    area.save(update_fields=["key", "name", "notes"])
    context.reload_layout()


def record_departure(
    context: CrawlContext, members: Sequence[PartyMember], area_id: int | None, stretch_number: int
) -> Discovery:
    """Return what `members` discover by entering `area_id` in `stretch_number`.

    Read-aloud text that players are being shown is taken down if its area is left empty.
    """
    discoveries, exploration = context.discoveries, load_exploration(context)
    origin_ids = {member.area_id for member in members if member.area_id is not None}
    steps = [Discovery(() if area_id is None else (area_id,))]
    # The origin of an edit to an earlier stretch is not known.
    if stretch_number >= context.state.current_stretch:
        steps.append(Discovery(tuple(origin_ids)))
        if area_id is not None:
            steps += [trace_route(context.layout, exploration, pk, area_id) for pk in origin_ids]
        remaining_ids = {area_id, *(item.area_id for item in context.party if item not in members)}
        if (shown := exploration.read_aloud) and shown.area_id in origin_ids - remaining_ids:
            hide_read_aloud(context)
    # The row may replace one of the same stretch, so it repeats that stretch's discoveries.
    steps += [item for number, item in discoveries if number == stretch_number]
    earlier = [item for number, item in discoveries if number < stretch_number]
    area_ids = {pk for item in steps for pk in item.area_ids}
    area_ids.difference_update([pk for item in earlier for pk in item.area_ids])
    door_ids = {pk for item in steps for pk in item.connection_ids}
    door_ids.difference_update([pk for item in earlier for pk in item.connection_ids])
    return Discovery(tuple(sorted(area_ids)), tuple(sorted(door_ids)))


def set_map_visibility(
    context: CrawlContext, prefix: MapSubject, object_id: int, *, is_public: bool, text: str = ""
) -> None:
    """Store `is_public`, and the `text` that players read, for `object_id` under `prefix`."""
    VisibilityOverride.objects.update_or_create(
        crawl_id=context.crawl_id,
        subject=prefix.build_subject(object_id),
        defaults={"is_public": is_public, "public_text": text},
    )


def show_read_aloud(context: CrawlContext, area_id: int, text: str) -> None:
    """Show players a copy of `text` from the area `area_id`, in place of any other."""
    hide_read_aloud(context)
    set_map_visibility(context, MapSubject.READ_ALOUD, area_id, is_public=True, text=text)


def hide_read_aloud(context: CrawlContext) -> None:
    """Take down the read-aloud text that the players of `context` are being shown."""
    overrides = VisibilityOverride.objects.filter(crawl=context.crawl_id)
    overrides.filter(subject__startswith=f"{MapSubject.READ_ALOUD}:").delete()


def set_map_public(context: CrawlContext, *, is_public: bool) -> None:
    """Turn the players' map of the dungeon of `context` on or off."""
    dungeon = context.crawl.dungeon
    dungeon.is_map_public = is_public
    dungeon.save(update_fields=["is_map_public"])
