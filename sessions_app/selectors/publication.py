"""The checklist of what the players' recap of a game session can name."""

from enum import StrEnum
from typing import NamedTuple

from django.db.models import Min

from sessions_app.domain.log import LogKind
from sessions_app.models import Area, AreaAssignment, LogEntry
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import LOG_KEY_COLUMNS, GameSession, build_after_filter
from sessions_app.selectors.log import get_past_entries
from sessions_app.selectors.party import load_party

# Two form fields for each must stay below Django's limit of 1,000.
MAX_ITEMS_PER_GROUP = 120


class ChecklistGroup(StrEnum):
    AREAS = "Areas"
    ENCOUNTERS = "Encounters"
    LOOT = "Loot"


class Visit(NamedTuple):
    """The party's first stretch in `area` during a game session."""

    area: Area
    stretch_number: int

    @property
    def subject(self) -> str:
        return f"visit:{self.area.pk}"


class ChecklistItem(NamedTuple):
    """The log line `entry`, or only its value if `is_value`. An unpublished `visit` has no line."""

    key: str
    group: ChecklistGroup
    text: str
    is_public: bool
    entry: LogEntry | None = None
    visit: Visit | None = None
    is_value: bool = False


def get_checklist(context: CrawlContext, game_session: GameSession) -> list[ChecklistItem]:
    """Return the visited areas, the encounters and the loot of `game_session` in `context`."""
    entries = get_past_entries(context, game_session.end)
    entries = entries.filter(build_after_filter(game_session.previous_end)).order_by(
        *LOG_KEY_COLUMNS
    )
    visit_entries = {entry.subject: entry for entry in entries.filter(kind=LogKind.VISIT)}
    items = []
    for visit in _get_visits(context, game_session)[:MAX_ITEMS_PER_GROUP]:
        entry = visit_entries.get(visit.subject)
        is_public = bool(entry and entry.is_public)
        text = (entry and entry.public_text) or visit.area.name
        items.append(
            ChecklistItem(visit.subject, ChecklistGroup.AREAS, text, is_public, entry, visit)
        )
    for entry in entries.filter(kind=LogKind.ENCOUNTER)[:MAX_ITEMS_PER_GROUP]:
        items.append(_build_line_item(ChecklistGroup.ENCOUNTERS, entry, entry.public_text))
    for entry in entries.filter(kind=LogKind.LOOT, loot_json__isnull=False)[:MAX_ITEMS_PER_GROUP]:
        loot = entry.loot
        has_value = bool(loot.name and loot.coins) and entry.public_text in ("", loot.public_text)
        public_text = loot.public_text if has_value else entry.public_text
        items.append(_build_line_item(ChecklistGroup.LOOT, entry, public_text))
        if has_value:
            is_public = entry.is_public and not entry.public_text
            text = f"Value of {loot.name}: {loot.coins}"
            key = f"value:{entry.pk}"
            items.append(
                ChecklistItem(key, ChecklistGroup.LOOT, text, is_public, entry, is_value=True)
            )
    return items


def _build_line_item(group: ChecklistGroup, entry: LogEntry, public_text: str) -> ChecklistItem:
    text = public_text or entry.text
    return ChecklistItem(f"line:{entry.pk}", group, text, entry.is_public, entry)


def _get_visits(context: CrawlContext, game_session: GameSession) -> list[Visit]:
    """Return the named areas of `game_session` in order. The one at its end counts too."""
    first_stretch = game_session.previous_end.completed_stretch_count + 1
    last_stretch = (game_session.end or context).completed_stretch_count
    if last_stretch < first_stretch:
        return []
    assignments = AreaAssignment.select_crawl(context.crawl_id).filter(
        stretch_number__range=(first_stretch, last_stretch + 1)
    )
    stretch_numbers = dict(assignments.values_list("area").annotate(Min("stretch_number")))
    for member in load_party(context.crawl, stretch_number=first_stretch).members:
        stretch_numbers[member.area_id] = first_stretch
    areas = Area.objects.filter(pk__in=stretch_numbers, is_corridor=False).exclude(name="")
    return [
        Visit(area, min(stretch_numbers[area.pk], last_stretch))
        for area in sorted(areas.only("key", "name"), key=lambda area: stretch_numbers[area.pk])
    ]
