"""Text of the page that confirms a deletion."""

from django.db.models import Model

from encounters_app.common.text import format_count
from sessions_app.models import Campaign, Crawl, Dungeon, Level


def describe_cascade(instance: Model) -> list[str]:
    """Return a line for each crawl, then each type of child, that is deleted with `instance`."""
    match instance:
        case Crawl():
            return [_describe_crawl(instance)]
        case Campaign():
            counts = {
                "character": instance.characters.count(),
                "dungeon": instance.dungeons.count(),
            }
        case Dungeon():
            counts = {
                "level": instance.levels.count(),
                "area": instance.areas.count(),
                "event": instance.events.count(),
            }
        case Level() if instance.map_images.exists():
            count = instance.areas.filter(shape_json__isnull=False).count()
            return [f"Its map image, and the rectangles of {format_count(count, 'area')}"]
        case _:
            return []
    return [
        *map(_describe_crawl, instance.crawls.all()),
        *(format_count(count, noun) for noun, count in counts.items() if count),
    ]


def _describe_crawl(crawl: Crawl) -> str:
    stretches = format_count(crawl.stretches.count(), "stretch", "stretches")
    lines = format_count(crawl.log_entries.count(), "line")
    return f"The record of the crawl “{crawl}”: {stretches} and {lines} of log and notes"
