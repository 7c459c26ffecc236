"""Keeping a hidden or reworded line so when a move after an undo logs it again."""

from copy import replace
from typing import Any

from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.models import Crawl, LineOverride, LogEntry
from sessions_app.selectors.crawl_context import CrawlContext


def save_line_override(crawl: Crawl, entry: LogEntry) -> bool:
    """Store the visibility of `entry` for identical lines of other courses of `crawl`.

    Returns whether the GM had hidden the line before this call.
    """
    if entry.kind == LogKind.NOTE:
        return False
    key: dict[str, Any] = {
        "completed_stretch_count": entry.completed_stretch_count,
        "text": entry.text,
    }
    values = {"is_public": entry.is_public, "public_text": entry.public_text}
    LogEntry.objects.filter(
        replaced_course__crawl=crawl, character_name=entry.character_name, is_public=True, **key
    ).update(**values)
    if entry.kind == LogKind.RESULT:
        return False
    was_hidden = crawl.line_overrides.filter(is_public=False, **key).exists()
    crawl.line_overrides.update_or_create(defaults=values, **key)
    crawl.line_override_end = max(crawl.line_override_end, entry.completed_stretch_count + 1)
    crawl.save(update_fields=["line_override_end"])
    return was_hidden


def apply_line_overrides(context: CrawlContext, builder: MoveBuilder) -> bool:
    """Apply the stored overrides to the public records of `builder`; return whether any matched."""
    clock_values = [
        record.completed_stretch_count
        for record in builder.log_records
        if record.is_public and record.completed_stretch_count < context.crawl.line_override_end
    ]
    if not clock_values:
        return False
    rows = LineOverride.objects.filter(
        crawl=context.crawl_id,
        completed_stretch_count__range=(min(clock_values), max(clock_values)),
    )
    overrides = {(row.completed_stretch_count, row.text): row for row in rows}
    has_match = False
    for index, record in enumerate(builder.log_records):
        override = overrides.get((record.completed_stretch_count, record.text))
        if record.is_public and override:
            has_match = True
            builder.log_records[index] = replace(
                record,
                is_public=override.is_public,
                public_text=override.public_text or record.public_text,
            )
    return has_match
