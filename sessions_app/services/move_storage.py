"""Writing the result of a rule to the database."""

import msgspec
from django.db import transaction

from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.models import Crawl, LogEntry, Move, StatBlockCopy, Stretch
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.services.compiled_writes import insert_instances
from sessions_app.services.signals import game_session_ended


def enable_ledger(crawl: Crawl) -> None:
    """Set `crawl.has_loot`."""
    if not crawl.has_loot:
        crawl.has_loot = True
        crawl.save(update_fields=["has_loot"])


def save_move(crawl: Crawl, builder: MoveBuilder, *, number: int) -> Move:
    """Save `builder` as the move `number` of `crawl`, with its stretches and log; return it."""
    insert_instances(
        Stretch(
            crawl_id=crawl.pk,
            move_number=number,
            number=stretch.number,
            pace=stretch.pace,
            check_face=stretch.check_face,
        )
        for stretch in builder.completed_stretches
    )
    insert_instances(
        LogEntry(
            crawl_id=crawl.pk,
            move_number=number,
            completed_stretch_count=record.completed_stretch_count,
            stretch_number=record.stretch,
            kind=record.kind,
            subject=record.subject,
            text=record.text,
            detail=record.detail,
            rolls_json=msgspec.to_builtins(record.rolls),
            is_public=record.is_public,
            public_text=record.public_text,
            loot_json=msgspec.to_builtins(record.loot),
        )
        for record in builder.log_records
    )
    insert_instances(
        StatBlockCopy(
            crawl_id=crawl.pk,
            move_number=number,
            key=key,
            stat_block_json=msgspec.to_builtins(creature),
        )
        for key, creature in builder.stat_blocks.items()
    )
    if any(record.loot for record in builder.log_records):
        enable_ledger(crawl)
    if any(record.kind == LogKind.GAME_SESSION for record in builder.log_records):
        transaction.on_commit(lambda: game_session_ended.send(Crawl))
    move = Move(
        crawl_id=crawl.pk,
        number=number,
        label=builder.label[:MAX_NAME_LENGTH],
        state_json=msgspec.to_builtins(builder.state),
        party_json=msgspec.to_builtins(builder.party),
    )
    insert_instances([move])
    return move
