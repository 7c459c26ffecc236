"""The pending course: the typed values of undone moves that were overwritten after the undo.

Redo gives them back where nothing newer applies. A new move makes them part of the replaced course.
"""

from collections.abc import Sequence

from sessions_app.models import Crawl, ReplacedCourse
from sessions_app.models.assignments import Assignment
from sessions_app.selectors.courses import get_row_models
from sessions_app.selectors.crawl_context import CrawlContext


def find_pending_course(crawl: Crawl) -> ReplacedCourse | None:
    """Return the pending course of `crawl`, or None if nothing was typed since the undo."""
    return crawl.replaced_courses.filter(replaced_at=None).first()


def get_or_create_pending_course(crawl: Crawl) -> ReplacedCourse:
    """Return the pending course of `crawl`, which must have undone moves."""
    return crawl.replaced_courses.get_or_create(replaced_at=None)[0]


def keep_overwritten_assignments(
    crawl: Crawl, model: type[Assignment], character_ids: Sequence[int], *, stretch_number: int
) -> None:
    """Copy the `model` values of `character_ids` from `stretch_number` on to the pending course."""
    course = get_or_create_pending_course(crawl)
    manager = model._default_manager
    kept_keys = set(
        manager.filter(replaced_course=course).values_list("character", "stretch_number")
    )
    copies = []
    for character_id in character_ids:
        rows = manager.filter(crawl=crawl, character=character_id).order_by("-stretch_number")
        # The value in effect gets its own row, since the present course is about to override it.
        current_row = rows.filter(stretch_number__lte=stretch_number).first()
        current_row = current_row or model(character_id=character_id)
        current_row.stretch_number = stretch_number
        copies += [
            row.build_copy(replaced_course_id=course.pk)
            for row in (current_row, *rows.filter(stretch_number__gt=stretch_number))
            if (character_id, row.stretch_number) not in kept_keys
        ]
    manager.bulk_create(copies)


def discard_pending_course(context: CrawlContext) -> None:
    """Make the text typed since the undo part of the undone moves of `context`, before a redo."""
    crawl = context.crawl
    if not (course := find_pending_course(crawl)):
        return
    for model in get_row_models(Assignment):
        rows = model._default_manager.filter(replaced_course=course)
        model._default_manager.bulk_create(
            [row.build_copy(crawl_id=crawl.pk) for row in rows], ignore_conflicts=True
        )
    crawl.log_entries.filter(
        completed_stretch_count__gte=context.completed_stretch_count, typed_at_move_number=None
    ).update(typed_at_move_number=crawl.head)
    course.delete()
