"""Generates an encounter table from a bestiary, with rows from Trivial to Deadly."""

import re
from collections.abc import Collection
from random import Random

from encounters_app.common.errors import InputError
from encounters_app.domain.bestiary import Bestiary, BestiaryEntry
from encounters_app.domain.dice import convert_range, parse_table_die
from encounters_app.domain.difficulty import XP_BY_CR, Budget, Rating
from encounters_app.domain.tables import Row

MAX_GENERATED_ROWS = 20
MAX_GROUP_SIZE = 12
# The speed of a creature that cannot leave the water.
_AQUATIC_SPEED = re.compile(r"(?:[05] ft, )?swim[^,]*$")


def generate_rows(
    bestiary: Bestiary, die: str, creature_types: Collection[str], budget: Budget, rng: Random
) -> tuple[list[Row], list[Rating]]:
    """Return rows that cover `die`, in rising difficulty, and the ratings that no creature fits.

    The creatures are from `bestiary`, and of `creature_types` unless that is empty. Every count
    that a row can roll has the same rating against `budget`, and is at most its High value.

    Raises:
        InputError: No creature fits any rating.
    """
    entries = [
        entry
        for entry in bestiary.list_entries()
        if entry.challenge_rating and (not creature_types or entry.creature_type in creature_types)
    ]
    rng.shuffle(entries)
    options = {rating: _list_options(bestiary, entries, rating, budget) for rating in Rating}
    if not (ratings := [rating for rating in Rating if options[rating]]):
        raise InputError("No creature of those types fits this party. Choose more types.")
    totals = list(parse_table_die(die).outcome_counts)
    row_count = min(len(totals), MAX_GENERATED_ROWS)
    step = len(totals) // row_count
    rows: list[Row] = []
    used_names: list[str] = []
    for index in range(row_count):
        rating = ratings[index * len(ratings) // row_count]
        name = min(options[rating], key=used_names.count)
        used_names.append(name)
        rows.append(
            Row(totals[index * step], totals[(index + 1) * step - 1], options[rating][name])
        )
    return rows, [rating for rating in Rating if rating not in ratings]


def _list_options(
    bestiary: Bestiary, entries: list[BestiaryEntry], rating: Rating, budget: Budget
) -> dict[str, str]:
    """Return a row's text by creature name, for enough of `entries` that fit `rating`."""
    limits = (budget.low // 3, budget.low, budget.moderate, budget.high)
    options: dict[str, str] = {}
    for entry in entries:
        xp = XP_BY_CR[entry.challenge_rating]
        low, high = limits[rating - 1] // xp + 1, min(limits[rating] // xp, MAX_GROUP_SIZE)
        if low > high or _AQUATIC_SPEED.match(entry.load_creature().speed):
            continue
        text = entry.name if high == 1 else f"{convert_range(low, high)} × {entry.name}"
        if [match.creature_name for match in bestiary.match_text(text)] == [entry.name]:
            options[entry.name] = text
        if len(options) == MAX_GENERATED_ROWS:
            break
    return options
