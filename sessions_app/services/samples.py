"""The sample campaign, with one dungeon for each mode. Its content is in `samples/`."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.db import transaction

from encounters_app.domain.creature_names import get_creature_key
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.drafts import get_name_key
from encounters_app.models import Creature, EncounterTable, TableRow
from encounters_app.services.signals import notify_tables_changed
from sessions_app.domain.area_keys import split_area_title
from sessions_app.domain.clock import parse_time_of_day
from sessions_app.importers.dungeons.drafts import CORRIDOR_NAME
from sessions_app.models import (
    Area,
    AreaAssignment,
    Campaign,
    Character,
    Connection,
    Crawl,
    Dungeon,
    Level,
    PlannedEvent,
)
from sessions_app.services.campaigns import create_campaign
from sessions_app.services.crawl_lifecycle import set_current_crawl, start_crawl
lazy from encounters_app.importers.stat_blocks import read_creature

SAMPLE_CAMPAIGN_NAME = "Salt and Cinder (samples)"
# The values of `Character` fields, by name.
CHARACTERS: dict[str, dict[str, Any]] = {
    "Brannoc": {"passive_perception": 11, "modifiers": "Athletics +5, Stealth -1"},
    "Issa": {"passive_perception": 13, "modifiers": "Sleight of Hand +5, Stealth +7"},
    "Odo": {"passive_perception": 15, "modifiers": "Medicine +5", "has_darkvision": True},
    "Wren": {"passive_perception": 12, "modifiers": "Investigation +5"},
}
# The armor class, hit points and initiative modifier, by name.
COMBAT_STATISTICS = {
    "Brannoc": {"armor_class": 18, "max_hit_points": 31, "initiative_modifier": -1},
    "Issa": {"armor_class": 15, "max_hit_points": 21, "initiative_modifier": 3},
    "Odo": {"armor_class": 16, "max_hit_points": 24, "initiative_modifier": 0},
    "Wren": {"armor_class": 12, "max_hit_points": 17, "initiative_modifier": 2},
}
CHARACTER_LEVEL = 3
SAMPLE_FILENAMES = ("drowned_chapel.toml", "mint_at_midnight.toml", "gallowglass_house.toml")

type TomlTable = dict[str, Any]


@transaction.atomic
def create_sample_campaign(user: AbstractBaseUser | AnonymousUser) -> Crawl:
    """Create the sample campaign for `user`, and return its first crawl, which is current."""
    campaign = create_campaign(owner=user, name=SAMPLE_CAMPAIGN_NAME)
    characters = Character.objects.bulk_create(
        Character(
            campaign=campaign,
            name=name,
            level=CHARACTER_LEVEL,
            position=position,
            **values,
            **COMBAT_STATISTICS[name],
        )
        for position, (name, values) in enumerate(CHARACTERS.items(), start=1)
    )
    crawls = [
        _create_crawl(campaign, characters, _read_sample(filename)) for filename in SAMPLE_FILENAMES
    ]
    _create_creatures(campaign.owner_id)
    notify_tables_changed({campaign.owner_id})
    set_current_crawl(crawls[0])
    return crawls[0]


def _create_creatures(owner_id: int) -> None:
    """Keep the owner's creature of the same name, so that adding samples again keeps any edits."""
    texts = (files("sessions_app") / "samples" / "creatures.txt").read_text().split("===")
    creatures = []
    for text in texts:
        creatures.append(creature := Creature(owner_id=owner_id))
        creature.stat_block = read_creature(text).creature
        creature.key = get_creature_key(creature.name)
    Creature.objects.bulk_create(creatures, ignore_conflicts=True)


def _read_sample(filename: str) -> TomlTable:
    return tomllib.loads((files("sessions_app") / "samples" / filename).read_text())


def _create_crawl(campaign: Campaign, characters: list[Character], sample: TomlTable) -> Crawl:
    dungeon = _create_dungeon(campaign, sample)
    start_minute = parse_time_of_day(sample["start_time"])
    crawl = start_crawl(dungeon=dungeon, name=dungeon.name, start_minute=start_minute)
    first_area = dungeon.areas.all()[0]
    AreaAssignment.objects.bulk_create(
        AreaAssignment(
            crawl=crawl,
            character=character,
            stretch_number=1,
            area=first_area,
            discovery_json={"area_ids": [first_area.pk]},
        )
        for character in characters
    )
    return crawl


def _create_dungeon(campaign: Campaign, sample: TomlTable) -> Dungeon:
    tables = {
        key: _get_or_create_table(campaign.owner_id, table_data)
        for key, table_data in sample["tables"].items()
    }
    dungeon = Dungeon(
        campaign=campaign,
        name=sample["name"],
        notes=sample["notes"].strip(),
        lighting=sample["lighting"],
        table=tables["encounters"],
        paranormal_table=tables.get("paranormal"),
        is_map_public=any("shapes" in level_data for level_data in sample["levels"]),
    )
    dungeon.dials_json.update(sample.get("dials", {}))
    dungeon.save()
    areas: dict[str, Area] = {}
    for level_data in sample["levels"]:
        level = Level.objects.create(
            dungeon=dungeon, name=level_data["name"], table=tables.get(level_data.get("table"))
        )
        level_areas = dict(_build_areas(level, level_data))
        Area.objects.bulk_create(level_areas.values())
        areas |= level_areas
    Connection.objects.bulk_create(
        Connection(
            dungeon=dungeon,
            source=areas[source],
            target=areas.get(target),
            kind=kind,
            doorway_json=next(iter(doorways), None),
        )
        for source, target, kind, *doorways in sample.get("connections", ())
    )
    PlannedEvent.objects.bulk_create(
        _build_event(dungeon, **event_data) for event_data in sample.get("events", ())
    )
    return dungeon


def _build_areas(level: Level, level_data: TomlTable) -> Iterator[tuple[str, Area]]:
    """Yield each area with its key or name. A shape whose key no area has is a corridor."""
    shapes = dict(level_data.get("shapes", {}))
    location = {"dungeon": level.dungeon, "level": level}
    for title, notes in level_data["areas"].items():
        key, name = split_area_title(title)
        shape = shapes.pop(key, None)
        yield key or name, Area(key=key, name=name, notes=notes, shape_json=shape, **location)
    for key, shape in shapes.items():
        yield key, Area(name=CORRIDOR_NAME, is_corridor=True, shape_json=shape, **location)


def _build_event(dungeon: Dungeon, time_of_day: str = "", **fields: Any) -> PlannedEvent:
    at_minute = parse_time_of_day(time_of_day) if time_of_day else None
    return PlannedEvent(dungeon=dungeon, at_minute=at_minute, **fields)


def _get_or_create_table(owner_id: int, table_data: TomlTable) -> EncounterTable:
    """Reuse the owner's table of the same name, so that adding samples again keeps any edits."""
    table, is_created = EncounterTable.objects.get_or_create(
        owner_id=owner_id,
        key=get_name_key(table_data["name"]),
        defaults={"name": table_data["name"], "die": table_data["die"]},
    )
    if is_created:
        TableRow.objects.bulk_create(_build_row(table, **row) for row in table_data["rows"])
    return table


def _build_row(
    table: EncounterTable, faces: list[int], rating: str = "", **fields: Any
) -> TableRow:
    difficulty = Rating[rating.upper()] if rating else None
    return TableRow(table=table, low=faces[0], high=faces[-1], difficulty=difficulty, **fields)
