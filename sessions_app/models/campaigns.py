import secrets
from dataclasses import replace

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from encounters_app.domain import game_systems
from encounters_app.domain.difficulty import MAX_LEVEL
from sessions_app.domain.daylight import DEFAULT_DAWN_MINUTE, DEFAULT_DUSK_MINUTE
from sessions_app.domain.modifiers import MAX_MODIFIERS_LENGTH

MAX_NAME_LENGTH = 120
MAX_CAMPAIGNS = 1_000
MAX_CHARACTERS = 50
MAX_ACTIVITIES = 100


def generate_secret() -> str:
    """Return a URL-safe string of 128 random bits."""
    return secrets.token_urlsafe(16)


class NamedModel(models.Model):
    """Base class of the objects that have a name and can be archived."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    is_archived = models.BooleanField("archived", default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Campaign(NamedModel):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="campaigns")
    co_gms = models.ManyToManyField(
        settings.AUTH_USER_MODEL, related_name="shared_campaigns", blank=True
    )
    # Incremented by every write that can change a dashboard or a players' page. Streams poll it.
    version = models.PositiveBigIntegerField(default=0, editable=False)
    # Keys the cache of its dungeons' layouts. Every write that is not to a crawl renews it.
    layout_token = models.CharField(max_length=32, default=generate_secret, editable=False)
    # The secret part of the players' link.
    player_token = models.CharField(
        max_length=32, unique=True, default=generate_secret, editable=False
    )
    is_link_enabled = models.BooleanField(default=True)
    has_vague_lights = models.BooleanField(default=False)
    is_clock_hidden = models.BooleanField(default=False)
    # The crawl that the players' link shows.
    current_crawl = models.ForeignKey(
        "Crawl", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    # Minutes after midnight.
    dawn_minute = models.PositiveSmallIntegerField("dawn", default=DEFAULT_DAWN_MINUTE)
    dusk_minute = models.PositiveSmallIntegerField("dusk", default=DEFAULT_DUSK_MINUTE)
    game_system = models.CharField(max_length=20, default=game_systems.FIFTH_2024.key)
    is_system_chosen = models.BooleanField(default=False, editable=False)
    # Each of these overrides a default of `game_system`, unless it is empty.
    bestiary_mode = models.CharField("bestiary", max_length=20, blank=True)
    initiative_mode = models.CharField("initiative", max_length=20, blank=True)
    hit_point_mode = models.CharField("hit points", max_length=20, blank=True)
    morale_mode = models.CharField("morale", max_length=20, blank=True)
    torch_mode = models.CharField("torches", max_length=20, blank=True)

    class Meta:
        ordering = ["name", "id"]

    @property
    def system(self) -> game_systems.GameSystem:
        """The defaults of `game_system`, with this campaign's overrides."""
        system = game_systems.GAME_SYSTEMS[self.game_system]
        return replace(
            system,
            bestiary=game_systems.BestiaryMode(self.bestiary_mode or system.bestiary),
            initiative=game_systems.InitiativeMode(self.initiative_mode or system.initiative),
            hit_points=game_systems.HitPointMode(self.hit_point_mode or system.hit_points),
            morale=game_systems.MoraleMode(self.morale_mode or system.morale),
            torches=game_systems.TorchMode(self.torch_mode or system.torches),
        )

    @property
    def needs_system(self) -> bool:
        """Whether this campaign predates game systems, and its GM has not chosen one."""
        return self.game_system == game_systems.OTHER.key and not self.is_system_chosen


class Character(NamedModel):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    level = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(MAX_LEVEL)]
    )
    passive_perception = models.PositiveSmallIntegerField(
        "passive Perception", null=True, blank=True, validators=[MaxValueValidator(99)]
    )
    has_darkvision = models.BooleanField("darkvision", default=False)
    # In the syntax of `parse_modifiers`.
    modifiers = models.CharField(max_length=MAX_MODIFIERS_LENGTH, blank=True)
    position = models.PositiveSmallIntegerField("marching order", default=0)
    is_present = models.BooleanField("present", default=True)
    # Old-school armour classes descend below zero.
    armor_class = models.SmallIntegerField(
        "armour class",
        null=True,
        blank=True,
        validators=[MinValueValidator(-99), MaxValueValidator(99)],
    )
    max_hit_points = models.PositiveSmallIntegerField(
        "maximum hit points",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(9_999)],
    )
    initiative_modifier = models.SmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(-99), MaxValueValidator(99)]
    )

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(level__range=(1, MAX_LEVEL)), name="character_level_in_range"
            )
        ]


class Activity(NamedModel):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="activities")
    shortcut = models.CharField("letter", max_length=1, blank=True)
    # In the syntax of `parse_activity_roll`.
    roll = models.CharField(max_length=60, blank=True)
    is_carried_over = models.BooleanField("carries over to the next stretch", default=True)
    is_noisy = models.BooleanField("noisy", default=False)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "activities"
