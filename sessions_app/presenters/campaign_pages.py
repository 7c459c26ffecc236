"""Template variables of the home page, a campaign's page and a dungeon's page."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import QuerySet

from encounters_app.domain.drafts import get_name_key
from sessions_app.domain.clock import Clock
from sessions_app.domain.dials import MODE_LABELS
from sessions_app.models import Campaign, Dungeon
from sessions_app.presenters.encounter_chart import build_encounter_chart
from sessions_app.presenters.planned_events import format_event_timing
from sessions_app.selectors.preparation import (
    annotate_progress,
    get_area_rows,
    get_campaign_rows,
    get_unfinished_crawl_rows,
)

# The area list may have hundreds of rows, so each shows only the start of its notes.
NOTES_EXCERPT_LENGTH = 140
MAX_HOME_CRAWLS = 3


def build_home_variables(campaigns: QuerySet[Campaign]) -> dict[str, Any]:
    """Return the variables of `campaigns/home.html` that list `campaigns` and their crawls."""
    rows = get_campaign_rows(campaigns)
    labels, crawls = _build_campaign_labels(rows), get_unfinished_crawl_rows(campaigns)
    # Tuples, because there may be hundreds and a template unpacks faster than it reads attributes.
    return {
        "campaigns": [
            (
                row.pk,
                labels[row.pk],
                row.owner_id,
                _list_crawls(crawls[row.pk], row.current_crawl_id),
            )
            for row in rows
            if not row.is_archived
        ],
        "archived_campaigns": [(row.pk, labels[row.pk]) for row in rows if row.is_archived],
    }


def _list_crawls(rows: list[Any], current_crawl_id: int | None) -> list[tuple[int, str, str, bool]]:
    """Return (id, name, progress, is_first) for the first `rows`, `current_crawl_id` first."""
    rows = sorted(rows, key=lambda row: row.pk != current_crawl_id)[:MAX_HOME_CRAWLS]
    return [
        (
            row.pk,
            row.name,
            Clock(row.start_minute, row.start_day).format_progress(row.completed_stretch_count),
            row is rows[0],
        )
        for row in rows
    ]


def _build_campaign_labels(rows: list[Any]) -> dict[int, str]:
    """Map each id to its name. Equal names get their owner, then their order of creation."""
    rows_by_key = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.pk):
        rows_by_key[get_name_key(row.name)].append(row)
    labels = {}
    for group in rows_by_key.values():
        if len(group) == 1:
            labels[group[0].pk] = group[0].name
            continue
        counts_by_owner = Counter(row.owner_id for row in group)
        ordinals = Counter[int]()
        for row in group:
            ordinals[row.owner_id] += 1
            parts = [row.owner__username] if len(counts_by_owner) > 1 else []
            if counts_by_owner[row.owner_id] > 1:
                parts.append(f"no. {ordinals[row.owner_id]}")
            labels[row.pk] = f"{row.name} ({', '.join(parts)})"
    return labels


def build_campaign_variables(campaign: Campaign) -> dict[str, Any]:
    """Return the variables of `campaigns/campaign.html` that list the children of `campaign`."""
    return {
        "campaign": campaign,
        "crawls": list(annotate_progress(campaign.crawls.all())),
        "dungeons": list(campaign.dungeons.defer("notes")),
        "characters": list(campaign.characters.all()),
        "activities": list(campaign.activities.all()),
        "co_gms": list(campaign.co_gms.order_by("username")),
        "mode_labels": MODE_LABELS,
    }


def build_dungeon_variables(dungeon: Dungeon) -> dict[str, Any]:
    """Return the variables of `campaigns/dungeon.html` that list the children of `dungeon`."""
    # One extra character lets the template detect that the notes are truncated.
    areas = get_area_rows(dungeon, excerpt_length=NOTES_EXCERPT_LENGTH + 1)
    levels = list(dungeon.levels.select_related("table"))
    archived_level_ids = {level.pk for level in levels if level.is_archived}
    areas_by_level_id = defaultdict(list)
    for area in areas:
        if not area.is_archived:
            areas_by_level_id[area.level_id].append(area)
    return {
        "campaign": dungeon.campaign,
        "dungeon": dungeon,
        "crawls": list(annotate_progress(dungeon.crawls.all())),
        "levels": levels,
        "areas_by_level_id": areas_by_level_id,
        "area_count": sum(map(len, areas_by_level_id.values())),
        "archived_areas": [
            area for area in areas if area.is_archived and area.level_id not in archived_level_ids
        ],
        "excerpt_length": NOTES_EXCERPT_LENGTH,
        "events": [(event, format_event_timing(event)) for event in dungeon.events.all()],
        "chart": build_encounter_chart(dungeon),
    }
