"""Moves: a rule receives a `MoveBuilder`, and records the new state and the log records on it."""

from collections.abc import Callable, Iterable
from copy import replace
from dataclasses import dataclass, field
from random import Random
from typing import Any

from encounters_app.domain.creatures import Creature
from encounters_app.domain.dice import Roll
from sessions_app.domain.context import PartyMember, RuleContext
from sessions_app.domain.durations import Duration
from sessions_app.domain.log import LogKind, LogRecord
from sessions_app.domain.loot import Loot
from sessions_app.domain.pace import Pace
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import CrawlState


@dataclass(frozen=True)
class CompletedStretch:
    """A stretch that a move completed, with the face of its scheduled check if it had one."""

    number: int
    pace: Pace
    check_face: int | None = None


@dataclass
class MoveBuilder:
    """Accumulates the effects of one move. `label` names the move for undo and redo."""

    state: CrawlState
    context: RuleContext
    label: str = ""
    log_records: list[LogRecord] = field(default_factory=list)
    completed_stretches: list[CompletedStretch] = field(default_factory=list)
    # The subjects whose earlier log entries this move replaces.
    replaced_subjects: list[str] = field(default_factory=list)
    # The activities and areas of the party during `completed_stretches`.
    party: list[PartyMember] = field(default_factory=list)
    # The stat blocks of the creatures that join a fight in this move, by `FoeGroup.stat_block_key`.
    stat_blocks: dict[str, Creature] = field(default_factory=dict)

    def update_state(self, **changes: Any) -> None:
        """Replace `state` with a copy that has the field values in `changes`."""
        self.state = replace(self.state, **changes)

    def mark_rows_used(self, row_ids: Iterable[int]) -> None:
        """Add `row_ids` to the once-only rows that the crawl has used."""
        self.update_state(used_row_ids=tuple(sorted({*self.state.used_row_ids, *row_ids})))

    def add_log_record(
        self,
        kind: LogKind,
        text: str,
        *,
        stretch: int | None = None,
        subject: str = "",
        detail: str = "",
        rolls: tuple[Roll, ...] = (),
        is_public: bool = False,
        public_text: str = "",
        loot: Loot | None = None,
    ) -> None:
        """Append a `LogRecord` with these fields, and use `text` as `label` if that is unset.

        `stretch` defaults to the current stretch.
        """
        record = LogRecord(
            kind=kind,
            text=text,
            completed_stretch_count=self.state.completed_stretch_count,
            stretch=self.state.current_stretch if stretch is None else stretch,
            subject=subject,
            detail=detail,
            rolls=rolls,
            is_public=is_public,
            public_text=public_text,
            loot=loot,
        )
        self.log_records.append(record)
        self.label = self.label or text

    def create_subject(self, prefix: str) -> str:
        """Return the subject, such as `timer:12`, of the `prefix` object that this move creates."""
        return f"{prefix}:{self.context.next_revision}"

    def increment_roll_count(self, purpose: DicePurpose) -> int:
        """Count one more roll for `purpose` in this stretch, and return its ordinal, from 1."""
        ordinal = self.state.roll_counts.get(purpose, 0) + 1
        self.update_state(roll_counts={**self.state.roll_counts, purpose.value: ordinal})
        return ordinal

    def create_next_rng(self, purpose: DicePurpose) -> Random:
        """Count one more roll for `purpose`, and return its generator."""
        ordinal = self.increment_roll_count(purpose)
        return self.context.create_rng(self.state.completed_stretch_count, purpose, ordinal)

    def roll_duration(
        self, duration: Duration, purpose: DicePurpose
    ) -> tuple[int, tuple[Roll, ...]]:
        """Return `duration` in stretches and its rolls, which count as rolls for `purpose`."""
        return duration.roll(lambda: self.create_next_rng(purpose))


type Rule = Callable[[MoveBuilder], None]


def apply_rule(rule: Rule, state: CrawlState, context: RuleContext) -> MoveBuilder:
    """Return the move that `rule` builds from `state` and `context`, neither of which changes.

    Raises:
        InputError: `rule` rejects the move.
    """
    builder = MoveBuilder(state, context)
    rule(builder)
    return builder
