"""Applying, undoing, redoing and restoring moves. Each takes a context from `lock_crawl`."""

from django.utils import timezone

from encounters_app.common.errors import InputError
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import Rule, apply_rule
from sessions_app.domain.timers import log_burnt_out_lights
from sessions_app.models import Crawl, Move, ReplacedCourse
from sessions_app.models.courses import Fork
from sessions_app.models.crawls import MAX_MOVES, MAX_STRETCHES
from sessions_app.selectors.compiled_query import QueryParameter
from sessions_app.selectors.courses import get_course_lineage
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.moves import get_move
from sessions_app.services.area_outcomes import save_fight_outcome
from sessions_app.services.compiled_writes import CompiledUpdate
from sessions_app.services.courses import replace_undone_moves, swap_course
from sessions_app.services.crawl_lifecycle import publish_if_link_is_idle, set_current_crawl
from sessions_app.services.line_overrides import apply_line_overrides
from sessions_app.services.move_storage import save_move
from sessions_app.services.pending_course import discard_pending_course
from sessions_app.services.real_time import get_running_change, update_real_time
from sessions_app.services.visibility import update_new_timers

_HEAD_FIELDS = ("head", "last_move_number", "revision")
_HEAD_UPDATE = CompiledUpdate(
    lambda: Crawl.objects.filter(pk=QueryParameter("crawl_id")),
    **{name: QueryParameter(name) for name in _HEAD_FIELDS},
)


class StaleRevisionError(InputError):
    """The request names a revision that is not the crawl's current one."""


def validate_revision(context: CrawlContext, revision: str) -> None:
    """Raise `StaleRevisionError` unless `revision` is the current revision of `context.crawl`."""
    if revision != str(context.crawl.revision):
        raise StaleRevisionError(
            "The crawl had already moved on, so that did nothing. This is it now."
        )


def apply_move(context: CrawlContext, rule: Rule) -> None:
    """Apply `rule`, save the result as the next move, and load that move into `context`.

    Undone moves become a replaced course. Nothing is saved if `rule` changes and logs nothing.

    Raises:
        InputError: `rule` rejects the move, or the crawl is finished or at its size limit.
    """
    crawl = context.crawl
    _validate_not_finished(crawl)
    builder = apply_rule(rule, context.state, context)
    if builder.state == context.state and not builder.log_records:
        return
    if crawl.head >= MAX_MOVES or builder.state.completed_stretch_count > MAX_STRETCHES:
        raise InputError(
            f"A crawl holds at most {MAX_MOVES:,} moves and {MAX_STRETCHES:,} stretches. "
            "Start a new crawl in this dungeon."
        )
    log_burnt_out_lights(builder, context.state)
    is_real_time_running = get_running_change(context.state, builder)
    if crawl.last_move_number > crawl.head:
        replace_undone_moves(crawl, Fork(crawl.pk, crawl.head, context.completed_stretch_count))
    has_overridden_lines = apply_line_overrides(context, builder)
    crawl.last_move_number = crawl.head + 1
    if builder.replaced_subjects:
        # Also made secret, so that undoing this move does not show them to players again.
        crawl.log_entries.filter(
            completed_stretch_count=context.completed_stretch_count,
            subject__in=builder.replaced_subjects,
            replaced_by_move_number=None,
        ).update(replaced_by_move_number=crawl.last_move_number, is_public=False)
    if builder.completed_stretches and crawl.campaign.current_crawl_id != crawl.pk:
        set_current_crawl(crawl)
    elif any(record.is_public for record in builder.log_records):
        publish_if_link_is_idle(context)
    previous_state = context.state
    _set_head(context, save_move(crawl, builder, number=crawl.last_move_number))
    if previous_state.fight and any(item.kind == LogKind.FIGHT for item in builder.log_records):
        save_fight_outcome(context, previous_state)
    update_real_time(context, is_running=is_real_time_running)
    if has_overridden_lines:
        update_new_timers(context)


def undo_move(context: CrawlContext) -> None:
    """Move the head of `context.crawl` back by one, or raise `InputError`."""
    _shift_head(context, offset=-1, error_message="There is nothing to undo.")


def redo_move(context: CrawlContext) -> None:
    """Move the head of `context.crawl` forward by one, or raise `InputError`."""
    discard_pending_course(context)
    _shift_head(context, offset=1, error_message="There is nothing to redo.")


def restore_course(context: CrawlContext, *, revision: int | None = None) -> ReplacedCourse:
    """Swap the present course with the one replaced at `revision`, or the latest; return that one.

    Raises:
        InputError: There is no such course, it has expired, or the crawl is finished.
    """
    crawl = context.crawl
    _validate_not_finished(crawl)
    if not (lineage := get_course_lineage(crawl, revision)):
        raise InputError("That course is no longer there to restore.")
    discard_pending_course(context)
    replaced_at = timezone.now()
    for ancestor in reversed(lineage):
        swap_course(crawl, ancestor, replaced_at=replaced_at)
        _save_head(crawl, ancestor.head)
        # The remainder of an ancestor keeps its age, so that the next Restore swaps back.
        replaced_at = ancestor.replaced_at or replaced_at
    context.load_move(get_move(crawl, crawl.head))
    update_real_time(context)
    return lineage[0]


def _shift_head(context: CrawlContext, *, offset: int, error_message: str) -> None:
    crawl = context.crawl
    _validate_not_finished(crawl)
    if not 0 <= crawl.head + offset <= crawl.last_move_number:
        raise InputError(error_message)
    _set_head(context, get_move(crawl, crawl.head + offset))
    update_real_time(context)


def _validate_not_finished(crawl: Crawl) -> None:
    if crawl.is_finished:
        raise InputError("This crawl is finished. Resume it to play on.")


def _save_head(crawl: Crawl, move_number: int) -> None:
    crawl.head = move_number
    crawl.revision += 1
    _HEAD_UPDATE.update_rows(
        crawl_id=crawl.pk, **{name: getattr(crawl, name) for name in _HEAD_FIELDS}
    )


def _set_head(context: CrawlContext, move: Move) -> None:
    crawl = context.crawl
    _save_head(crawl, move.number)
    old_check = context.state.check
    context.load_move(move)
    new_check = context.state.check
    # A manual total replaces a scheduled check's face on the sheet, and undo restores the old one.
    if old_check and new_check and old_check.is_revised_by(new_check) and not new_check.ordinal:
        crawl.stretches.filter(number=new_check.stretch).update(check_face=new_check.face)
