"""Detaching and attaching the moves after a fork, with the text typed for their stretches.

Undo never removes typed text, so a new move leaves it on the present course as well. Activities,
areas and results, which the GM overwrites, are copied. A note stays one row that both courses
share, unless it is typed after they diverge. Call these functions inside `lock_crawl`.
"""

from datetime import datetime

import msgspec
from django.db.models import Q, QuerySet
from django.utils import timezone

from sessions_app.domain.log import LogKind
from sessions_app.domain.state import Check
from sessions_app.models import Crawl, LedgerCheckpoint, LogEntry, ReplacedCourse
from sessions_app.models.assignments import Assignment
from sessions_app.models.courses import CourseRow, Fork, MoveRow
from sessions_app.selectors.courses import get_expiry_cutoff, get_row_models
from sessions_app.selectors.moves import get_move
from sessions_app.services.pending_course import find_pending_course


def replace_undone_moves(crawl: Crawl, fork: Fork) -> None:
    """Keep the moves of `crawl` after `fork`, its head, as a replaced course."""
    crawl.replaced_courses.filter(replaced_at__lte=get_expiry_cutoff()).delete()
    pending_course = find_pending_course(crawl)
    course = pending_course or ReplacedCourse(crawl=crawl)
    _detach_moves(crawl, fork, course, replaced_at=timezone.now())
    for model in get_row_models(Assignment):
        _copy_assignments(model, fork, course)
    entries = _select_typed_entries(fork)
    _copy_results(fork, course)
    entries.filter(typed_at_move_number__gt=fork.move_number).update(
        typed_at_move_number=fork.move_number
    )
    if pending_course:
        entries.filter(typed_at_move_number=None).update(typed_at_move_number=fork.move_number + 1)


def swap_course(crawl: Crawl, course: ReplacedCourse, *, replaced_at: datetime) -> None:
    """Attach `course`, whose fork is attached, and detach the moves that it displaces.

    Those become a course replaced at `replaced_at`. The caller sets the head of `crawl`.
    """
    fork_state = get_move(crawl, course.fork_move_number).state
    fork = Fork(crawl.pk, course.fork_move_number, fork_state.completed_stretch_count)
    displaced_course = ReplacedCourse(crawl=crawl)
    _detach_moves(crawl, fork, displaced_course, replaced_at=replaced_at)
    detached = {"crawl": None, "replaced_course": displaced_course}
    for assignment_model in get_row_models(Assignment):
        assignment_model.select_after(fork).update(**detached)
    is_exclusive = Q(kind=LogKind.RESULT) | Q(typed_at_move_number__gt=fork.move_number)
    _select_typed_entries(fork).filter(is_exclusive).update(**detached)

    for model in get_row_models(CourseRow):
        model._default_manager.filter(replaced_course=course).update(
            crawl=crawl, replaced_course=None
        )
    for move_number, subject, replacing_move_number in course.replacements_json:
        crawl.log_entries.filter(move_number=move_number, subject=subject).update(
            replaced_by_move_number=replacing_move_number
        )
    crawl.replaced_courses.filter(parent_revision=course.revision).update(parent_revision=None)
    crawl.last_move_number = course.last_move_number
    _update_check_faces(crawl, first_move=min(crawl.head, fork.move_number), last_move=course.head)
    course.delete()


def delete_expired_courses() -> None:
    """Delete the expired replaced courses of all crawls."""
    ReplacedCourse.objects.filter(replaced_at__lte=get_expiry_cutoff()).delete()


def _detach_moves(
    crawl: Crawl, fork: Fork, course: ReplacedCourse, *, replaced_at: datetime
) -> None:
    """Move all that the moves after `fork` wrote to `course`, and save `course`."""
    head = get_move(crawl, crawl.head if crawl.head > fork.move_number else crawl.last_move_number)
    replaced_entries = crawl.log_entries.filter(
        completed_stretch_count=fork.completed_stretch_count,
        move_number__lte=fork.move_number,
        replaced_by_move_number__gt=fork.move_number,
    )
    course.replacements_json = list(
        replaced_entries.values_list("move_number", "subject", "replaced_by_move_number")
    )
    if course.replacements_json:
        replaced_entries.update(replaced_by_move_number=None)
    course.replaced_at, course.revision = replaced_at, crawl.revision
    course.fork_move_number, course.last_move_number = fork.move_number, crawl.last_move_number
    course.head, course.label = head.number, head.label
    course.completed_stretch_count = head.state.completed_stretch_count
    course.save()

    detached = {"crawl": None, "replaced_course": course}
    crawl.moves.filter(number__gt=fork.move_number).update(**detached)
    for model in get_row_models(MoveRow):
        model.select_after(fork).update(**detached)
    if crawl.has_loot:
        LedgerCheckpoint.discard_if_covering(crawl.pk, fork.completed_stretch_count)
    crawl.replaced_courses.filter(
        parent_revision=None, fork_move_number__gt=fork.move_number
    ).update(parent_revision=course.revision)
    crawl.course_replaced_at = timezone.now()
    crawl.save(update_fields=["course_replaced_at"])


def _copy_assignments(model: type[Assignment], fork: Fork, course: ReplacedCourse) -> None:
    """Copy the `model` rows after `fork` to `course`, except those typed since the undo."""
    if not (rows := list(model.select_after(fork))):
        return
    overwritten_keys = set(
        model._default_manager.filter(replaced_course=course).values_list(
            "character", "stretch_number"
        )
    )
    model._default_manager.bulk_create(
        row.build_copy(replaced_course_id=course.pk)
        for row in rows
        if (row.character_id, row.stretch_number) not in overwritten_keys
    )


def _copy_results(fork: Fork, course: ReplacedCourse) -> None:
    """Give `course` the results after `fork` as well, except those typed since the undo.

    Ids order the log, so each original row goes to the course whose log already shows it.
    """
    results = _select_typed_entries(fork).filter(
        kind=LogKind.RESULT, typed_at_move_number__isnull=False
    )
    copies = [
        result.build_copy(crawl_id=fork.crawl_id)
        if result.completed_stretch_count > fork.completed_stretch_count
        else result.build_copy(replaced_course_id=course.pk)
        for result in results.order_by("id")
    ]
    if copies:
        results.filter(completed_stretch_count__gt=fork.completed_stretch_count).update(
            crawl=None, replaced_course=course
        )
        LogEntry.objects.bulk_create(copies)


def _select_typed_entries(fork: Fork) -> QuerySet[LogEntry]:
    """Return the attached notes, results and loot of the stretches after `fork`."""
    return LogEntry.objects.filter(
        crawl=fork.crawl_id,
        kind__in=(LogKind.NOTE, LogKind.RESULT, LogKind.LOOT),
        completed_stretch_count__gte=fork.completed_stretch_count,
        stretch_number__gt=fork.completed_stretch_count,
    )


def _update_check_faces(crawl: Crawl, *, first_move: int, last_move: int) -> None:
    """Set the faces on the sheet as a redo from `first_move` to `last_move` would."""
    moves = crawl.moves.filter(number__range=(first_move, last_move)).order_by("number")
    checks = (
        msgspec.convert(check_json, Check | None)
        for check_json in moves.values_list("state_json__check", flat=True)
    )
    faces = {check.stretch: check.face for check in checks if check and not check.ordinal}
    if not faces:
        return
    stretches = crawl.stretches.filter(number__range=(min(faces), max(faces)))
    for number, face in list(stretches.values_list("number", "check_face")):
        if faces.get(number, face) != face:
            stretches.filter(number=number).update(check_face=faces[number])
