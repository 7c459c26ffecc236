"""The action that restores a replaced course."""

from encounters_app.common.text import format_count
from sessions_app.forms.actions.base import ActionForm, parse_target_number
from sessions_app.models import ReplacedCourse
from sessions_app.selectors.access import MAX_ID
from sessions_app.selectors.courses import get_restorable_courses
from sessions_app.services.moves import restore_course

LISTED_COURSE_LIMIT = 500


class RestoreCourseForm(ActionForm):
    """Restores the course whose `revision` is `target`, or else the most recently replaced one."""

    requires_current_revision = True

    def perform_action(self) -> None:
        revision = parse_target_number(self.target, MAX_ID) if self.target else None
        course = restore_course(self.context, revision=revision)
        self.status_message = f"Restored {format_count(course.move_count, 'move')}"


class ListCoursesForm(RestoreCourseForm):
    """Its dialog lists the replaced courses."""

    title = "Replaced courses"
    dialog_template = "dashboard/dialogs/courses.html"

    def get_courses(self) -> list[ReplacedCourse]:
        """Return the latest `LISTED_COURSE_LIMIT` restorable courses, newest first."""
        return list(get_restorable_courses(self.context.crawl)[:LISTED_COURSE_LIMIT])


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "restore_course": RestoreCourseForm,
    "courses": ListCoursesForm,
}
