"""The public parts of a level's image, cut out when a browser requests them."""

from collections import OrderedDict
from threading import Lock, Semaphore

from django.http import Http404

from sessions_app.domain.image_cropping import crop_image
from sessions_app.models import MapImage
from sessions_app.selectors import access
from sessions_app.selectors.allow_list.maps import list_visible_levels
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.cropping_process import crop_in_child_process
from sessions_app.selectors.exploration import load_exploration

_MAX_CACHED_IMAGES = 16
# Cropping this many pixels takes less time than starting a process.
_MAX_IN_PROCESS_PIXELS = 1_000_000
_cache: OrderedDict[object, bytes] = OrderedDict()
_cropping_lock = Lock()
# One request crops and one waits for it, which leaves the server's other threads free for moves.
_cropping_slots = Semaphore(2)


def get_public_image(player_token: str, *, crawl_number: int, level_index: int) -> bytes | None:
    """Return the WebP of the public level `level_index`, or None if the client must retry.

    Raises:
        Http404: `player_token` gives no access to `crawl_number`, or that level shows no image.
    """
    context = CrawlContext(access.get_player_crawl(player_token, crawl_number)).player_context
    levels = list_visible_levels(context, load_exploration(context))
    if level_index >= len(levels) or not (image := levels[level_index].level.image):
        raise Http404
    visible, dungeon_id = levels[level_index], context.crawl.dungeon_id
    key = (dungeon_id, visible.level.id, image.digest, visible.rectangles)
    if content := _cache.get(key):
        return content
    if not _cropping_slots.acquire(blocking=False):
        return None
    try:
        with _cropping_lock:
            if key not in _cache:
                content = _load_source(dungeon_id, visible.level.id, image.digest)
                is_large = image.width * image.height > _MAX_IN_PROCESS_PIXELS
                crop = crop_in_child_process if is_large else crop_image
                _cache[key] = crop(content, visible.rectangles)
            if len(_cache) > _MAX_CACHED_IMAGES:
                _cache.popitem(last=False)
            return _cache[key]
    finally:
        _cropping_slots.release()


def _load_source(dungeon_id: int, level_id: int | None, digest: str) -> bytes:
    images = MapImage.objects.filter(dungeon=dungeon_id, level=level_id, digest=digest)
    for field_name in ("player_content", "content"):
        if content := images.values_list(field_name, flat=True).first():
            return bytes(content)
    raise Http404
