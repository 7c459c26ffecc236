"""The contents of the Coming up card, and of the dialog that lists all of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sessions_app.domain.events import PendingEvent, get_trigger_key
from sessions_app.models import LogEntry


@dataclass(frozen=True)
class Upcoming:
    """`total_count` counts every event and note, including the `omitted_count` in no list."""

    # Those with a due stretch, earliest first, including missed ones.
    scheduled_events: list[PendingEvent]
    future_notes: Sequence[LogEntry]
    # The events that have no due stretch yet, grouped by trigger.
    trigger_groups: list[list[PendingEvent]]
    total_count: int

    @property
    def omitted_count(self) -> int:
        lists = (self.scheduled_events, self.future_notes, *self.trigger_groups)
        return self.total_count - sum(map(len, lists))


def build_upcoming(
    events: Sequence[PendingEvent], future_notes: Sequence[LogEntry], *, limit: int | None
) -> Upcoming:
    """Return the pending `events` and `future_notes`, with at most `limit` items of each kind.

    The triggers share their `limit`, so that one with many events does not displace the others.
    """
    groups_by_key: dict[str, list[PendingEvent]] = {}
    for pending in events:
        if pending.due_stretch is None:
            groups_by_key.setdefault(get_trigger_key(pending.event.trigger), []).append(pending)
    groups = list(groups_by_key.values())[:limit]
    if limit and sum(map(len, groups)) > limit:
        groups = [group[: limit // len(groups)] for group in groups]
    return Upcoming(
        scheduled_events=[pending for pending in events if pending.due_stretch is not None][:limit],
        future_notes=future_notes[:limit],
        trigger_groups=groups,
        total_count=len(events) + len(future_notes),
    )
