"""A dungeon's planned events, resolved for one crawl."""

from sessions_app.domain.events import resolve_planned_event
from sessions_app.domain.state import Event
from sessions_app.models import Crawl, PlannedEvent
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

_PLANNED_EVENTS_QUERY = CompiledQuery(
    lambda: PlannedEvent.objects.filter(dungeon=QueryParameter("dungeon_id"))
)


def load_planned_events(crawl: Crawl) -> list[Event]:
    """Return the events of the dungeon of `crawl`, with durations rolled from `crawl.seed`."""
    return [
        resolve_planned_event(
            seed=crawl.seed,
            event_id=event.dice_key or event.pk,
            subject=event.subject,
            text=event.text,
            delay_text=event.delay,
            at_minute=event.at_minute,
            repeat_text=event.interval,
            trigger=event.trigger,
            is_public=event.is_public,
        )
        for event in _PLANNED_EVENTS_QUERY.fetch_objects(dungeon_id=crawl.dungeon_id)
    ]
