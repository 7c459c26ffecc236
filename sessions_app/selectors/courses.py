"""The replaced courses of a crawl."""

from collections.abc import Callable
from datetime import datetime
from typing import cast

from django.apps import apps
from django.db.models import Model, QuerySet
from django.utils import timezone

from sessions_app.models import Crawl, ReplacedCourse
from sessions_app.models.courses import RETENTION_PERIOD
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

_NEWEST_FIRST = ("-replaced_at", "-revision")
_LATEST_COURSES_QUERY = CompiledQuery(
    lambda: ReplacedCourse.objects.filter(
        crawl=QueryParameter("crawl_id"), replaced_at__isnull=False
    ).order_by(*_NEWEST_FIRST)[:2]
)


def get_expiry_cutoff() -> datetime:
    """Return the time at or before which a replaced course has expired."""
    return timezone.now() - RETENTION_PERIOD


def get_restorable_courses(crawl: Crawl) -> QuerySet[ReplacedCourse]:
    """Return the unexpired replaced courses of `crawl`, most recently replaced first."""
    courses = crawl.replaced_courses.filter(replaced_at__gt=get_expiry_cutoff())
    return courses.order_by(*_NEWEST_FIRST)


def get_latest_courses(crawl: Crawl) -> list[ReplacedCourse]:
    """Return the first two of `get_restorable_courses(crawl)`, with no query if there are none."""
    cutoff = get_expiry_cutoff()
    if not crawl.course_replaced_at or crawl.course_replaced_at <= cutoff:
        return []
    courses = _LATEST_COURSES_QUERY.fetch_objects(crawl_id=crawl.pk)
    return [course for course in courses if course.replaced_at and course.replaced_at > cutoff]


def get_course_lineage(crawl: Crawl, revision: int | None) -> list[ReplacedCourse]:
    """Return the course replaced at `revision`, or the latest, then those that it forks from.

    The list is empty unless all of them are restorable.
    """
    courses = get_restorable_courses(crawl)
    lineage = []
    candidates = courses.filter(revision=revision) if revision else courses
    while course := candidates.first():
        lineage.append(course)
        if course.parent_revision is None:
            return lineage
        # Each parent forks earlier, which also ends a cycle in an imported file.
        candidates = courses.filter(
            revision=course.parent_revision, fork_move_number__lt=course.fork_move_number
        )
    return []


def get_row_models[M: Model](base: Callable[..., M]) -> list[type[M]]:
    """Return the concrete models that inherit from the abstract model `base`."""
    # `base` is annotated as a callable, since mypy rejects an abstract class for `type[M]`.
    return [model for model in apps.get_models() if issubclass(model, cast(type[M], base))]
