"""Changes to what is visible to players.

These are edits, not moves: undo does not revert them. Call them with the campaign locked.
"""

from collections.abc import Iterable

from django.db.models import F, Q, QuerySet

from sessions_app.domain.combat.state import Combatant
from sessions_app.domain.log import LogKind
from sessions_app.domain.timers import format_public_change, get_timer
from sessions_app.models import LogEntry, PlannedEvent, VisibilityOverride
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.log import get_active_entries
from sessions_app.selectors.moves import get_move
from sessions_app.services.crawl_lifecycle import publish_if_link_is_idle
from sessions_app.services.line_overrides import save_line_override


def set_entry_visibility(context: CrawlContext, entry: LogEntry, *, is_public: bool) -> None:
    """Set `entry.is_public`, and the visibility of the rest, timer or event that depends on it."""
    entry.is_public = is_public
    entry.save(update_fields=["is_public"])
    was_hidden = save_line_override(context.crawl, entry)
    if entry.is_timer_start:
        _update_timer_from_start(context, entry, was_hidden=was_hidden)
    if is_public:
        if entry.completed_stretch_count <= context.completed_stretch_count:
            publish_if_link_is_idle(context)
        # An entry after the players' clock is invisible until the interruption is public too.
        if (rest := context.state.rest) and _is_in_secret_interval(context, entry):
            set_subject_visibility(context, rest.subject, is_public=True)
    elif _is_last_public_reference(context, entry):
        # Otherwise undo would show the countdown or the timer again, with the same text.
        set_subject_visibility(context, entry.subject, is_public=False)


def set_subject_visibility(
    context: CrawlContext, subject: str, *, is_public: bool, public_text: str | None = None
) -> None:
    """Show or hide the timer, event or rest `subject`. `public_text=None` keeps the old text."""
    values: dict[str, object] = {"is_public": is_public}
    if public_text is not None:
        values["public_text"] = public_text
    VisibilityOverride.objects.update_or_create(
        crawl=context.crawl, subject=subject, defaults=values
    )
    # All of a timer's entries follow the override. Of an event's, only the undone ones do.
    entries = _select_subject_entries(context, subject).exclude(
        kind=LogKind.EVENT, move_number__lte=context.move_number, replaced_course=None
    )
    if not is_public:
        entries.update(is_public=False)
    if public_text:
        entries.update(public_text=public_text)
    context.clear_cache()


def set_foe_visibility(
    context: CrawlContext,
    foes: Iterable[Combatant],
    *,
    is_public: bool,
    public_text: str | None = None,
) -> None:
    """Show `foes` if `is_public`, or else hide them. `public_text=None` keeps their old texts."""
    VisibilityOverride.objects.bulk_create(
        [
            VisibilityOverride(
                crawl_id=context.crawl_id,
                subject=foe.subject,
                is_public=is_public,
                public_text=public_text or "",
            )
            for foe in foes
        ],
        update_conflicts=True,
        unique_fields=["crawl", "subject"],
        update_fields=["is_public"] if public_text is None else ["is_public", "public_text"],
    )
    context.clear_cache()


def hide_planned_event(event: PlannedEvent) -> None:
    """Make the overrides and undone entries of `event` secret in every crawl of its dungeon."""
    filters = {"crawl__dungeon": event.dungeon_id, "subject": event.subject}
    VisibilityOverride.objects.filter(**filters).update(is_public=False)
    LogEntry.objects.filter(**filters, move_number__gt=F("crawl__head")).update(is_public=False)
    LogEntry.objects.filter(
        replaced_course__crawl__dungeon=event.dungeon_id, subject=event.subject
    ).update(is_public=False)


def update_new_timers(context: CrawlContext) -> None:
    """Hide or reword each timer that the current move started, as its first entry specifies."""
    for entry in context.crawl.log_entries.filter(
        completed_stretch_count=context.completed_stretch_count, move_number=context.move_number
    ):
        if entry.is_timer_start:
            _update_timer_from_start(context, entry, was_hidden=False)


def _update_timer_from_start(context: CrawlContext, entry: LogEntry, *, was_hidden: bool) -> None:
    """Give a timer's gauge and later entries the visibility and text of its first `entry`.

    Showing `entry` shows the timer only if it began public and `was_hidden` through `entry`.
    """
    timer = get_timer(get_move(context.crawl, entry.move_number).state, entry.subject)
    override, _ = context.crawl.visibility_overrides.get_or_create(
        subject=entry.subject, defaults={"is_public": timer.is_public}
    )
    old_title, new_title = override.public_text, entry.public_text
    override.public_text = new_title
    override.save(update_fields=["public_text"])
    later_entries = _select_subject_entries(context, entry.subject).filter(detail="")
    for later_entry in later_entries if old_title != new_title else ():
        # An entry that the GM reworded by itself keeps that text.
        if later_entry.public_text in ("", format_public_change(old_title, later_entry.text)):
            later_entry.public_text = format_public_change(new_title, later_entry.text)
            later_entry.save(update_fields=["public_text"])
    if not entry.is_public or (was_hidden and timer.is_public):
        set_subject_visibility(context, entry.subject, is_public=entry.is_public)
    context.clear_cache()


def _select_subject_entries(context: CrawlContext, subject: str) -> QuerySet[LogEntry]:
    """Return the entries of `subject` in the present course and in the replaced ones."""
    courses = context.crawl.replaced_courses.all()
    return LogEntry.objects.filter(
        Q(crawl=context.crawl, subject=subject) | Q(replaced_course__in=courses, subject=subject)
    )


def _is_in_secret_interval(context: CrawlContext, entry: LogEntry) -> bool:
    """Return whether `entry` is after the players' clock and not after the GM's."""
    return (
        context.player_context.completed_stretch_count
        < entry.completed_stretch_count
        <= context.completed_stretch_count
    )


def _is_last_public_reference(context: CrawlContext, entry: LogEntry) -> bool:
    """Return whether `entry` is about an ended event, or an ended timer with no public entry."""
    if entry.kind == LogKind.EVENT:
        return all(pending.event.subject != entry.subject for pending in context.pending_events)
    if entry.kind not in (LogKind.TIMER, LogKind.RAN_OUT):
        return False
    if entry.subject in context.active_subjects:
        return False
    return not get_active_entries(context).filter(subject=entry.subject, is_public=True).exists()
