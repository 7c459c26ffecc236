"""Moves that clear an area, and the creatures that remain in it. Call these inside `lock_crawl`."""

from collections import Counter
from copy import replace
from zlib import crc32

from encounters_app.domain.creatures import CreatureGroup
from sessions_app.domain.area_creatures import roll_area_groups
from sessions_app.domain.exploration import get_party_area_id
from sessions_app.domain.layout import LayoutArea
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import CrawlState
from sessions_app.models import AreaOutcome
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.exploration import find_area_outcome


def get_remaining_groups(context: CrawlContext, area: LayoutArea) -> list[CreatureGroup]:
    """Return the creatures in the text of `area` that have not been defeated in `context`."""
    if not area.text:
        return []
    outcome = find_area_outcome(context, area.id)
    # Keyed by the title, so that “2d4 rats” are the same number in each fight and after an import.
    rng = context.create_rng(DicePurpose.FOE_COUNT, crc32(area.title.encode()))
    defeated_counts = outcome.defeated_json if outcome else {}
    indexes = (*context.bestiary.indexes, *context.dungeon_bestiary.indexes)
    bestiary = replace(context.bestiary, indexes=indexes)
    return roll_area_groups(area.text, bestiary, rng, defeated_counts=defeated_counts)


def save_fight_outcome(context: CrawlContext, previous_state: CrawlState) -> None:
    """Clear the area of the fight in `previous_state`, which the head of `context` ended."""
    outcome, encounter = context.state.fight_outcome, previous_state.encounter
    located = outcome or encounter
    area_id = located.area_id if located else get_party_area_id(context.party)
    if area := context.layout.get_area(area_id):
        defeats = outcome.area_defeats if outcome else ()
        counts = Counter({item.label: item.count for item in defeats if item.area_id == area.id})
        save_area_outcome(context, area.id, is_cleared=True, defeated_counts=counts)


def save_area_outcome(
    context: CrawlContext,
    area_id: int,
    *,
    is_cleared: bool,
    defeated_counts: Counter[str] | None = None,
) -> None:
    """Set `is_cleared` and add `defeated_counts` in `area_id`, as part of the head of `context`."""
    previous = find_area_outcome(context, area_id) or AreaOutcome(is_cleared=False)
    if defeated_counts or is_cleared != previous.is_cleared:
        AreaOutcome.objects.create(
            crawl_id=context.crawl_id,
            move_number=context.move_number,
            area_id=area_id,
            completed_stretch_count=context.completed_stretch_count,
            is_cleared=is_cleared,
            defeated_json=Counter(previous.defeated_json) + Counter(defeated_counts),
        )
