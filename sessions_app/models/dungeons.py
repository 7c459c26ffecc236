from typing import Any

import msgspec
from django.db import models

from encounters_app.models import EncounterTable
from sessions_app.domain.area_keys import MAX_KEY_LENGTH, format_area_title
from sessions_app.domain.darkness import Lighting
from sessions_app.domain.dials import Dials
from sessions_app.domain.geometry import Shape
from sessions_app.importers.dungeons import drafts
from sessions_app.models.campaigns import MAX_NAME_LENGTH, Campaign, NamedModel

MAX_DUNGEONS = 1_000
MAX_AREAS = 2_000
MAX_LEVELS = 200
MAX_TEXT_LENGTH = 2_000
MAX_AREA_TEXT_LENGTH = drafts.MAX_AREA_TEXT_LENGTH

LIGHTING_CHOICES = [
    (Lighting.DARK.value, "Dark"),
    (Lighting.LIT.value, "Lit"),
    (Lighting.OUTDOORS.value, "Outdoors: lit by day"),
]


def get_default_dials() -> dict[str, Any]:
    """Return the default `Dials` as a JSON object."""
    dials_json: dict[str, Any] = msgspec.to_builtins(Dials())
    return dials_json


def _build_night_table_field(
    related_name: str, verbose_name: str = "night table"
) -> models.ForeignKey[Any, Any]:
    return models.ForeignKey(
        EncounterTable,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name=related_name,
        verbose_name=verbose_name,
    )


class Dungeon(NamedModel):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="dungeons")
    notes = models.TextField(max_length=drafts.MAX_NOTES_LENGTH, blank=True)
    table = models.ForeignKey(
        EncounterTable,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="dungeons",
        verbose_name="encounter table",
    )
    paranormal_table = models.ForeignKey(
        EncounterTable,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="paranormal_dungeons",
        verbose_name="paranormal activity table",
    )
    # Empty until the GM chooses. Nobody is in the dark then.
    lighting = models.CharField(max_length=10, blank=True, choices=LIGHTING_CHOICES)
    night_table = _build_night_table_field("night_dungeons")
    night_paranormal_table = _build_night_table_field(
        "night_paranormal_dungeons", "paranormal activity at night"
    )
    # The same type as `CrawlState.dials`, so that one form edits both.
    dials_json = models.JSONField(default=get_default_dials, editable=False)
    is_map_public = models.BooleanField("players see the map", default=False)

    class Meta:
        ordering = ["name", "id"]

    @property
    def starting_dials(self) -> Dials:
        return msgspec.convert(self.dials_json, Dials)

    @starting_dials.setter
    def starting_dials(self, dials: Dials) -> None:
        self.dials_json = msgspec.to_builtins(dials)


class Level(NamedModel):
    dungeon = models.ForeignKey(Dungeon, models.CASCADE, related_name="levels")
    table = models.ForeignKey(
        EncounterTable, models.RESTRICT, null=True, blank=True, related_name="levels"
    )
    night_table = _build_night_table_field("night_levels")

    class Meta:
        ordering = ["id"]


class Area(NamedModel):
    dungeon = models.ForeignKey(Dungeon, models.CASCADE, related_name="areas")
    level = models.ForeignKey(Level, models.SET_NULL, null=True, blank=True, related_name="areas")
    table = models.ForeignKey(
        EncounterTable, models.RESTRICT, null=True, blank=True, related_name="areas"
    )
    night_table = _build_night_table_field("night_areas")
    key = models.CharField(max_length=MAX_KEY_LENGTH, blank=True)
    # Overrides the dungeon's, unless it is empty.
    lighting = models.CharField(max_length=10, blank=True, choices=LIGHTING_CHOICES)
    # Markdown.
    notes = models.TextField(max_length=MAX_AREA_TEXT_LENGTH, blank=True)
    position = models.PositiveIntegerField(default=0, editable=False)
    # An unkeyed passage of an imported map. Lists and suggestions omit it.
    is_corridor = models.BooleanField(default=False, editable=False)
    shape_json = models.JSONField(null=True, editable=False)
    # Set if archiving `level` archived this area, so that restoring `level` restores it.
    is_archived_with_level = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        return format_area_title(self.key, self.name)

    @property
    def shape(self) -> Shape | None:
        return msgspec.convert(self.shape_json, Shape) if self.shape_json else None


class PlannedEvent(models.Model):
    """An event timed from the crawl's start or from `trigger`.

    `delay` and `interval` are duration strings. Dice in them are rolled once per crawl.
    """

    dungeon = models.ForeignKey(Dungeon, models.CASCADE, related_name="events")
    text = models.CharField("what happens", max_length=MAX_TEXT_LENGTH)
    delay = models.CharField("after", max_length=40, blank=True)
    at_minute = models.PositiveSmallIntegerField("time of day", null=True, blank=True)
    interval = models.CharField("every", max_length=40, blank=True)
    trigger = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    is_public = models.BooleanField("players see the countdown", default=False)
    # Seeds the dice in place of `id`, which an import changes. Null means `id`.
    dice_key = models.PositiveBigIntegerField(null=True, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text

    @property
    def subject(self) -> str:
        """The key of this event in crawl states, log entries and visibility overrides."""
        return f"planned:{self.pk}"
