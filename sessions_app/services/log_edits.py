"""Writing notes and results, and editing log entries.

These are edits, not moves: undo does not revert them. Call them inside `lock_crawl`.
"""

from functools import partial

from encounters_app.common.errors import InputError
from sessions_app.domain.context import PartyMember
from sessions_app.domain.log import LogKind
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.text_dice import hash_text, insert_modifiers, roll_dice_in_text
from sessions_app.models import LogEntry
from sessions_app.models.crawls import MAX_FUTURE_NOTES, MAX_NOTES_PER_STRETCH
from sessions_app.models.dungeons import MAX_TEXT_LENGTH
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.log import get_result_subject, get_stretch_entries
from sessions_app.services.pending_course import get_or_create_pending_course
from sessions_app.services.visibility import set_entry_visibility

# The kinds of entry whose text the GM typed, and may edit or delete.
TYPED_KINDS = (LogKind.NOTE, LogKind.RESULT)


def set_result(
    context: CrawlContext, member: PartyMember, *, text: str, stretch_number: int | None = None
) -> None:
    """Set the result of `member` to `text` with its dice rolled, or delete it if `text` is empty.

    `stretch_number` defaults to the current stretch. The same `text` always gets the same dice.
    """
    stretch_number = stretch_number or context.state.current_stretch
    text = insert_modifiers(text, context.sheets[member.id].modifiers)
    text = _roll_dice(context, text, stretch_number, DicePurpose.RESULT, hash_text(member.name))
    save_result(context, member, text=text, stretch_number=stretch_number)


def save_result(
    context: CrawlContext, member: PartyMember, *, text: str, stretch_number: int
) -> None:
    """Store `text`, unrolled, as the result of `member` in `stretch_number`. Empty deletes it."""
    subject = get_result_subject(member)
    old_entries = context.crawl.log_entries.filter(subject=subject, stretch_number=stretch_number)
    if old_entries.filter(text=text).exists():
        return
    if _is_undone_stretch(context, stretch_number):
        old_entries.filter(typed_at_move_number__isnull=False).update(
            crawl=None, replaced_course=get_or_create_pending_course(context.crawl)
        )
    # Replaced, not updated, so that the new text is secret even if the old text was public.
    old_entries.delete()
    if text:
        create_typed_entry(
            context,
            LogKind.RESULT,
            stretch_number=stretch_number,
            text=text,
            subject=subject,
            character_name=member.name,
        )


def add_note(context: CrawlContext, text: str, *, stretch_number: int, is_public: bool) -> None:
    """Add `text`, with its dice rolled, to `stretch_number`, or raise `InputError` at a limit."""
    entries = get_stretch_entries(
        context, first_stretch=stretch_number, last_stretch=stretch_number
    )
    note_texts = list(entries.filter(kind=LogKind.NOTE).values_list("text", flat=True))
    _validate_note_limits(context, stretch_number, len(note_texts))
    # The earlier notes are in the key, so that each new note has new dice, also after an erasure.
    notes_hash = hash_text("\n".join(note_texts))
    text = _roll_dice(context, text, stretch_number, DicePurpose.NOTE, notes_hash)
    note = create_typed_entry(context, LogKind.NOTE, stretch_number=stretch_number, text=text)
    if is_public:
        set_entry_visibility(context, note, is_public=True)


def update_entry(
    context: CrawlContext, entry: LogEntry, *, text: str, public_text: str, is_public: bool
) -> None:
    """Save `text`, `public_text` and `is_public` on `entry`."""
    entry.text, entry.public_text = text, public_text
    entry.save(update_fields=["text", "public_text"])
    set_entry_visibility(context, entry, is_public=is_public)


def delete_entry(entry: LogEntry) -> None:
    """Delete `entry`, or raise `InputError` unless it is a note, a result or loot."""
    if entry.kind not in (*TYPED_KINDS, LogKind.LOOT):
        raise InputError("Only notes, results and loot can be erased. Undo takes back the rest.")
    entry.delete()


def _roll_dice(context: CrawlContext, text: str, *key: int | DicePurpose) -> str:
    text = roll_dice_in_text(text, partial(context.create_rng, *key))
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"With its dice, this text has over {MAX_TEXT_LENGTH:,} characters.")
    return text


def _validate_note_limits(context: CrawlContext, stretch_number: int, note_count: int) -> None:
    if note_count >= MAX_NOTES_PER_STRETCH:
        raise InputError(f"A stretch holds at most {MAX_NOTES_PER_STRETCH} notes.", "text")
    if stretch_number <= context.completed_stretch_count + 1:
        return
    future_notes = context.crawl.log_entries.filter(
        kind=LogKind.NOTE, completed_stretch_count__gt=context.completed_stretch_count
    )
    if future_notes.count() >= MAX_FUTURE_NOTES:
        raise InputError(f"At most {MAX_FUTURE_NOTES:,} notes can wait on later stretches.", "text")


def _is_undone_stretch(context: CrawlContext, stretch_number: int) -> bool:
    """Return whether `stretch_number` is incomplete, in a crawl that has undone moves."""
    has_undone_moves = context.crawl.head < context.crawl.last_move_number
    return has_undone_moves and stretch_number > context.completed_stretch_count


def create_typed_entry(
    context: CrawlContext, kind: LogKind, *, stretch_number: int, **fields: object
) -> LogEntry:
    """Create and return an entry of `kind` in `stretch_number`, with the values in `fields`."""
    is_completed = stretch_number <= context.completed_stretch_count
    fields.setdefault("completed_stretch_count", stretch_number - (not is_completed))
    if is_undone := _is_undone_stretch(context, stretch_number):
        get_or_create_pending_course(context.crawl)
    return context.crawl.log_entries.create(
        kind=kind,
        typed_at_move_number=None if is_undone else context.move_number,
        stretch_number=stretch_number,
        **fields,
    )
