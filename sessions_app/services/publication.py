"""Publishing and hiding the items of a game session's checklist. Call it inside `lock_crawl`."""

from collections.abc import Mapping

from sessions_app.domain.log import LogKind
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import GameSession
from sessions_app.selectors.publication import Visit, get_checklist
from sessions_app.services.ledger import set_value_visibility
from sessions_app.services.visibility import set_entry_visibility


def update_checklist(
    context: CrawlContext, game_session: GameSession, visibility_by_key: Mapping[str, bool]
) -> None:
    """Publish or hide each item of `game_session` whose key is in `visibility_by_key`."""
    for item in get_checklist(context, game_session):
        is_public = visibility_by_key.get(item.key, item.is_public)
        if is_public == item.is_public:
            continue
        if item.entry and item.is_value:
            # A value is part of its line, so it stays secret while the line is.
            is_public = is_public and item.entry.is_public
            set_value_visibility(context, item.entry, is_public=is_public)
        elif item.entry:
            if is_public and item.entry.loot_json and item.entry.loot.name:
                set_value_visibility(context, item.entry, is_public=False)
            set_entry_visibility(context, item.entry, is_public=is_public)
        elif item.visit:
            _publish_visit(context, item.visit)


def _publish_visit(context: CrawlContext, visit: Visit) -> None:
    # The line belongs to the move that completed the stretch, so undo removes it with the visit.
    stretch = context.crawl.stretches.get(number=visit.stretch_number)
    context.crawl.log_entries.create(
        kind=LogKind.VISIT,
        move_number=stretch.move_number,
        completed_stretch_count=stretch.number - 1,
        stretch_number=stretch.number,
        subject=visit.subject,
        text=f"Visited {visit.area.name}",
        is_public=True,
    )
