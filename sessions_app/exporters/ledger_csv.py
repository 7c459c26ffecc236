"""Exports the ledger as CSV in which no text is a formula."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from encounters_app.domain.game_systems import GameSystem
from encounters_app.exporters.spreadsheets import escape_cell, format_csv
from sessions_app.domain.coins import COPPER_RATES, DENOMINATIONS, Coins
from sessions_app.domain.loot import Loot

_HEADER = (
    *("Crawl", "Game session", "Stretch", "Time", "Area", "Entry", "Item"),
    *(*DENOMINATIONS, "Value in gp", "XP"),
)
_NO_COUNTS = Coins().counts


class LedgerRow(NamedTuple):
    crawl_name: str
    game_session_number: int
    stretch_number: int
    time: str
    loot: Loot


def export_ledger(rows: Iterable[LedgerRow], system: GameSystem) -> str:
    """Return `rows` as CSV, valued at the rates of `system`. Each amount column can be summed."""
    return format_csv(_iterate_records(rows, system))


def _iterate_records(rows: Iterable[LedgerRow], system: GameSystem) -> Iterator[Iterable[object]]:
    yield _HEADER
    escape_name = cache(escape_cell)
    for crawl_name, *position, loot in rows:
        counts = _NO_COUNTS if loot.name else (loot.coins * loot.sign).counts
        copper = loot.sign * loot.coins.to_copper(system)
        value = copper and Decimal(copper) / COPPER_RATES["gp"]
        texts = escape_name(loot.area_name), escape_cell(loot.text), escape_cell(loot.name)
        amounts = [amount or "" for amount in (*counts, value, loot.sign * loot.xp)]
        yield [escape_name(crawl_name), *position, *texts, *amounts]
