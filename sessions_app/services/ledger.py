"""Typing and editing loot. These are edits, not moves. Call them inside `lock_crawl`."""

from copy import replace

import msgspec

from encounters_app.common.errors import InputError
from sessions_app.domain.ledger import get_main_area_name
from sessions_app.domain.log import LogKind
from sessions_app.domain.loot import TREASURE_SOURCE, Loot
from sessions_app.domain.loot_parser import ParsedLoot, parse_loot
from sessions_app.domain.seeding import DicePurpose
from sessions_app.models import LogEntry
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import GameSession
from sessions_app.selectors.ledger_totals import LedgerTotals
from sessions_app.selectors.log import get_stretch_entries
from sessions_app.selectors.party import load_party
from sessions_app.services.crawl_lifecycle import publish_if_link_is_idle
from sessions_app.services.log_edits import create_typed_entry
from sessions_app.services.move_storage import enable_ledger
from sessions_app.services.visibility import set_entry_visibility

MAX_LOOT_PER_STRETCH = 200


def add_loot(
    context: CrawlContext, text: str, *, stretch_number: int, is_public: bool | None = None
) -> list[LogEntry]:
    """Add the loot `text` to `stretch_number`, and return its entries, or raise `InputError`.

    Players see everything if `is_public`, nothing if it is False, and by default coins and names.
    """
    parsed_entries = _parse_loot(context, text, stretch_number)
    return _create_entries(context, parsed_entries, stretch_number, is_public=is_public)


def add_session_loot(context: CrawlContext, game_session: GameSession, *, text: str) -> None:
    """Add the loot `text` to the last stretch of `game_session`, or raise `InputError`."""
    stretch_number = _get_last_stretch(context, game_session)
    parsed_entries = _parse_loot(context, text, stretch_number)
    _create_entries(context, parsed_entries, stretch_number, is_before_end=bool(game_session.end))


def award_treasure_xp(context: CrawlContext, game_session: GameSession) -> None:
    """Add to `game_session` 1 XP for each gp of the crawl's treasure that has earned none yet."""
    haul = LedgerTotals(context.crawl.campaign).get_crawl_haul(context.crawl_id)
    if not (xp := haul.unawarded_treasure_xp):
        raise InputError("All of this crawl’s treasure has already earned its XP.")
    _create_entries(
        context,
        [ParsedLoot(Loot(xp=xp, source=TREASURE_SOURCE), ())],
        _get_last_stretch(context, game_session),
        is_before_end=bool(game_session.end),
        detail="For treasure",
    )


def update_loot(context: CrawlContext, entry: LogEntry, *, text: str, area_name: str) -> None:
    """Replace the loot of `entry` with `text` in `area_name`, or raise `InputError`.

    A changed value or XP is secret again.
    """
    old_loot = entry.loot
    loot = old_loot
    if text != entry.text:
        (loot, rolls), *others = _parse_loot(context, text, entry.stretch_number)
        if others:
            raise InputError("An entry is one item, or coins, or XP. Add the rest apart.", "text")
        if entry.public_text in ("", old_loot.public_text):
            entry.public_text = loot.public_text
        entry.text, entry.rolls_json = loot.text, msgspec.to_builtins(rolls)
        entry.is_public = entry.is_public and not loot.xp
    entry.loot_json = msgspec.to_builtins(
        replace(loot, area_name=area_name, source=old_loot.source)
    )
    entry.save(update_fields=["text", "public_text", "is_public", "rolls_json", "loot_json"])


def set_value_visibility(context: CrawlContext, entry: LogEntry, *, is_public: bool) -> None:
    """Show the value in the loot `entry`, with the entry itself, or hide the value alone."""
    entry.public_text = "" if is_public else entry.public_text or entry.loot.public_text
    entry.save(update_fields=["public_text"])
    set_entry_visibility(context, entry, is_public=is_public or entry.is_public)


def set_secret_visibility(context: CrawlContext, entry: LogEntry, *, is_public: bool) -> None:
    """Show all of the loot `entry`, or hide its value, or the whole line if it has no value."""
    if is_public or entry.loot.public_text:
        set_value_visibility(context, entry, is_public=is_public)
    else:
        set_entry_visibility(context, entry, is_public=False)


def _create_entries(
    context: CrawlContext,
    parsed_entries: list[ParsedLoot],
    stretch_number: int,
    *,
    is_public: bool | None = None,
    is_before_end: bool = False,
    detail: str = "",
) -> list[LogEntry]:
    """Save `parsed_entries`. `is_before_end` sorts them before a Wrap up that followed."""
    if _count_entries(context, stretch_number) + len(parsed_entries) > MAX_LOOT_PER_STRETCH:
        raise InputError(f"A stretch holds at most {MAX_LOOT_PER_STRETCH} entries of loot.", "text")
    area_name = get_main_area_name(load_party(context.crawl, stretch_number=stretch_number).members)
    enable_ledger(context.crawl)
    entries = [
        create_typed_entry(
            context,
            LogKind.LOOT,
            stretch_number=stretch_number,
            text=loot.text,
            detail=detail,
            public_text="" if is_public else loot.public_text,
            is_public=not loot.xp if is_public is None else is_public,
            rolls_json=msgspec.to_builtins(rolls),
            loot_json=msgspec.to_builtins(replace(loot, area_name=area_name)),
            **({"completed_stretch_count": stretch_number - 1} if is_before_end else {}),
        )
        for loot, rolls in parsed_entries
    ]
    if any(entry.is_public for entry in entries):
        publish_if_link_is_idle(context)
    return entries


def _get_last_stretch(context: CrawlContext, game_session: GameSession) -> int:
    if not game_session.end:
        return context.state.current_stretch
    if not game_session.end.completed_stretch_count:
        raise InputError("That game session has no stretch to hold loot.", "text")
    return game_session.end.completed_stretch_count


def _parse_loot(context: CrawlContext, text: str, stretch_number: int) -> list[ParsedLoot]:
    ordinal = _count_entries(context, stretch_number)
    return parse_loot(text, context.create_rng(stretch_number, DicePurpose.TYPED_LOOT, ordinal))


def _count_entries(context: CrawlContext, stretch_number: int) -> int:
    entries = get_stretch_entries(
        context, first_stretch=stretch_number, last_stretch=stretch_number
    )
    return entries.filter(kind=LogKind.LOOT).count()
