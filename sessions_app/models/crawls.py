"""A crawl and its history.

Stretches and log entries refer to their move by number, so one comparison with `Crawl.head` tells
whether they are undone. Text that the GM types is keyed by stretch number instead.
"""

from typing import Any, Self

import msgspec
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q, QuerySet

from encounters_app.domain.dice import Roll
from sessions_app.domain.clock import Clock
from sessions_app.domain.context import PartyMember
from sessions_app.domain.dials import Dials
from sessions_app.domain.log import LogKind
from sessions_app.domain.loot import Loot
from sessions_app.domain.pace import Pace
from sessions_app.domain.real_time import RealTimeClock
from sessions_app.domain.state import CrawlState
from sessions_app.models.campaigns import MAX_NAME_LENGTH, Campaign, generate_secret
from sessions_app.models.courses import CourseRow, Fork, MoveRow
from sessions_app.models.dungeons import Dungeon
from sessions_app.models.ledger import LedgerCheckpoint

DEFAULT_START_MINUTE = 9 * 60
MAX_START_DAY = 10_000_000
# Nineteen years of dungeon time.
MAX_STRETCHES = 1_000_000
MAX_MOVES = 1_000_000
MAX_CRAWLS = 1_000
MAX_NOTES_PER_STRETCH = 200
MAX_FUTURE_NOTES = 1_000


def format_entry_text(character_name: str, text: str) -> str:
    """Return `text`, prefixed with `character_name` unless that is empty."""
    return f"{character_name}: {text}" if character_name else text


class Crawl(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="crawls")
    dungeon = models.ForeignKey(Dungeon, models.RESTRICT, related_name="crawls")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # Sequential within the campaign. Players' URLs use it, since `id` reveals other GMs' activity.
    number = models.PositiveIntegerField(editable=False)
    start_minute = models.PositiveSmallIntegerField(
        "starts at", default=DEFAULT_START_MINUTE, help_text="Minutes after midnight."
    )
    start_day = models.PositiveIntegerField(
        "day", default=1, validators=[MinValueValidator(1), MaxValueValidator(MAX_START_DAY)]
    )
    seed = models.CharField(max_length=32, default=generate_secret, editable=False)
    is_finished = models.BooleanField("finished", default=False)
    # The number of the current move. Moves after it, up to `last_move_number`, can be redone.
    head = models.PositiveIntegerField(default=0, editable=False)
    last_move_number = models.PositiveIntegerField(default=0, editable=False)
    # Incremented whenever `head` changes.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # These two save a move its queries for replaced courses and for line overrides, which all have
    # a `completed_stretch_count` below `line_override_end`.
    course_replaced_at = models.DateTimeField(null=True, editable=False)
    line_override_end = models.PositiveIntegerField(default=0, editable=False)
    # Set by the first entry of the ledger. Until then, a move makes no query for it.
    has_loot = models.BooleanField(default=False, editable=False)
    # The fields of `real_time_clock`.
    real_time_offset = models.PositiveBigIntegerField(default=0, editable=False)
    real_time_stop = models.PositiveBigIntegerField(default=0, editable=False)
    # The wall time at which a real-time light next changes the pages. Null if none is burning.
    wake_time = models.PositiveBigIntegerField(null=True, editable=False)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="crawl_number")]

    def __str__(self) -> str:
        return self.name

    @property
    def clock(self) -> Clock:
        return Clock(self.start_minute, self.start_day)

    @property
    def real_time_clock(self) -> RealTimeClock:
        return RealTimeClock(self.real_time_offset, self.real_time_stop)


class Move(CourseRow):
    """The state of a crawl after one rule. Move 0 starts the crawl and cannot be undone."""

    crawl = models.ForeignKey(
        Crawl, models.CASCADE, null=True, related_name="moves", db_index=False
    )
    number = models.PositiveIntegerField()
    label = models.CharField(max_length=MAX_NAME_LENGTH)
    state_json = models.JSONField()
    party_json = models.JSONField(default=list)

    class Meta(CourseRow.Meta):
        constraints = [models.UniqueConstraint(fields=["crawl", "number"], name="move_number")]

    def __str__(self) -> str:
        return self.label

    @classmethod
    def build_initial(cls, dials: Dials) -> Self:
        """Return an unsaved move 0 that holds the initial state with `dials`."""
        return cls(number=0, state_json=msgspec.to_builtins(CrawlState(dials)))

    @property
    def state(self) -> CrawlState:
        return msgspec.convert(self.state_json, CrawlState)

    @property
    def party(self) -> list[PartyMember]:
        """Each character's activity and area during the stretches that this move completed."""
        return msgspec.convert(self.party_json, list[PartyMember])


class Stretch(MoveRow):
    crawl = models.ForeignKey(
        Crawl, models.CASCADE, null=True, related_name="stretches", db_index=False
    )
    number = models.PositiveIntegerField()
    pace = models.CharField(max_length=10, choices=[(pace.value, pace.value) for pace in Pace])
    check_face = models.IntegerField(null=True)

    class Meta(MoveRow.Meta):
        verbose_name_plural = "stretches"
        constraints = [models.UniqueConstraint(fields=["crawl", "number"], name="stretch_number")]

    def __str__(self) -> str:
        return f"Stretch {self.number}"

    @classmethod
    def select_after(cls, fork: Fork) -> QuerySet[Self]:
        return super().select_after(fork).filter(number__gt=fork.completed_stretch_count)


class LogEntry(MoveRow):
    crawl = models.ForeignKey(
        Crawl, models.CASCADE, null=True, related_name="log_entries", db_index=False
    )
    # Notes and results have move number 0, so undo never removes them.
    move_number = models.PositiveIntegerField(default=0)
    replaced_by_move_number = models.PositiveIntegerField(null=True)
    # The head when a note or result was typed, which tells the courses that share it. It is null
    # from an undo until the next move or redo decides to which course the text belongs.
    typed_at_move_number = models.PositiveIntegerField(null=True, default=0)
    # The clock's value and the sheet's cell. They differ by one while a stretch is in progress.
    completed_stretch_count = models.PositiveIntegerField()
    stretch_number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in LogKind])
    subject = models.CharField(max_length=40, blank=True)
    # Set only on a character's result.
    character_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    text = models.TextField()
    detail = models.TextField(blank=True)
    rolls_json = models.JSONField(default=list)
    # Set only on an entry of the ledger.
    loot_json = models.JSONField(null=True)
    is_public = models.BooleanField(default=False)
    # Replaces `text` for players unless it is empty.
    public_text = models.TextField(blank=True)

    class Meta(MoveRow.Meta):
        verbose_name_plural = "log entries"
        indexes = [
            *MoveRow.Meta.indexes,
            models.Index(fields=["crawl", "completed_stretch_count", "id"], name="log_by_time"),
            models.Index(
                fields=["crawl", "completed_stretch_count", "id"],
                condition=Q(is_public=True),
                name="log_public_by_time",
            ),
            models.Index(
                fields=["crawl", "kind", "completed_stretch_count", "id"], name="log_by_kind"
            ),
            models.Index(fields=["crawl", "subject", "stretch_number"], name="log_by_subject"),
        ]

    def __str__(self) -> str:
        return self.full_text

    def save(self, **options: Any) -> None:
        if "loot_json" in (options.get("update_fields") or ["loot_json"]):
            self._discard_ledger_checkpoint()
        super().save(**options)

    def delete(self, *arguments: Any, **options: Any) -> tuple[int, dict[str, int]]:
        self._discard_ledger_checkpoint()
        return super().delete(*arguments, **options)

    def _discard_ledger_checkpoint(self) -> None:
        if self.kind == LogKind.LOOT:
            LedgerCheckpoint.discard_if_covering(self.crawl_id, self.completed_stretch_count)

    @classmethod
    def select_after(cls, fork: Fork) -> QuerySet[Self]:
        entries = super().select_after(fork)
        return entries.filter(completed_stretch_count__gte=fork.completed_stretch_count)

    @property
    def is_timer_start(self) -> bool:
        """Whether this is the first entry of a timer: the only one with a duration in `detail`."""
        return self.kind == LogKind.TIMER and bool(self.detail)

    @property
    def full_text(self) -> str:
        return format_entry_text(self.character_name, self.text)

    @property
    def rolls(self) -> list[Roll]:
        return msgspec.convert(self.rolls_json, list[Roll])

    @property
    def loot(self) -> Loot:
        return msgspec.convert(self.loot_json, Loot)


class VisibilityOverride(models.Model):
    """Overrides the default visibility of the timer, event or interrupted rest `subject`."""

    crawl = models.ForeignKey(
        Crawl, models.CASCADE, related_name="visibility_overrides", db_index=False
    )
    subject = models.CharField(max_length=40)
    is_public = models.BooleanField()
    public_text = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["crawl", "subject"], name="unique_visibilityoverride")
        ]

    def __str__(self) -> str:
        return self.subject


class LineOverride(models.Model):
    """The visibility that the GM gave the log line `text`, for any move that logs it again."""

    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="line_overrides", db_index=False)
    completed_stretch_count = models.PositiveIntegerField()
    text = models.TextField()
    is_public = models.BooleanField()
    public_text = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["crawl", "completed_stretch_count"], name="line_override_by_time")
        ]

    def __str__(self) -> str:
        return self.text
