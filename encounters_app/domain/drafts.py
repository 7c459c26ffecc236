"""Unsaved tables: validation, normalization, and warnings about their ranges."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, groupby, pairwise

from encounters_app.common.errors import InputError
from encounters_app.common.text import collapse_whitespace, format_list, normalize_line
from encounters_app.domain.dice import DiceError, parse_table_die
from encounters_app.domain.tables import Row, Table, format_range

MAX_NAME_LENGTH = 120
MAX_DIE_LENGTH = 40
MAX_ROWS = 2_000
# Of all the tables in one transaction. This bounds the time for which it holds the write lock.
MAX_TOTAL_ROWS = 10_000
MAX_ROW_LENGTH = 2_000
MAX_FACE = 1_000_000

# `dataclass` does not evaluate an alias, so a start does not import the row parser.
type _Rows = Sequence[Row]


@dataclass(frozen=True)
class TableDraft:
    """A table that is not saved, and not validated until `clean_draft`."""

    name: str
    die: str
    rows: _Rows

    def to_table(self, owner_id: int | None = None) -> Table:
        """Return a `Table` whose links resolve among the tables of `owner_id`."""
        return Table(self.name, parse_table_die(self.die), tuple(self.rows), owner_id=owner_id)


def strip_link_syntax(name: str) -> str:
    """Return `name` without the brackets and bars that a link's target cannot contain."""
    return collapse_whitespace(re.sub(r"[\[\]|]", " ", name))


def get_name_key(name: str) -> str:
    """Return the comparison key of `name`, which ignores case, spacing and link syntax."""
    return strip_link_syntax(name.casefold())


def find_unused_name(name: str, used_keys: Collection[str]) -> str:
    """Return `name`, with a numeric suffix if its key is in `used_keys`."""
    if get_name_key(name) not in used_keys:
        return name
    candidates = (f"{name[: MAX_NAME_LENGTH - 8]} ({number})" for number in count(2))
    return next(candidate for candidate in candidates if get_name_key(candidate) not in used_keys)


def clean_table_name(name: str) -> str:
    """Return `name` normalized, or raise `InputError` if it is blank or too long."""
    name = normalize_line(name)
    if not get_name_key(name):
        raise InputError("Give the table a name.", "name")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A name can have {MAX_NAME_LENGTH} characters at most.", "name")
    return name


def clean_table_die(text: str) -> str:
    """Return the canonical notation of the die in `text`, or raise `InputError`."""
    try:
        die = str(parse_table_die(text))
    except DiceError as error:
        raise InputError(str(error), "die") from error
    if len(die) > MAX_DIE_LENGTH:
        raise InputError(f"A table's die can have {MAX_DIE_LENGTH} characters at most.", "die")
    return die


def clean_row(row: Row) -> Row:
    """Return `row` with normalized text, or raise `InputError` for its first invalid field."""
    text, sequel = normalize_line(row.text), normalize_line(row.sequel)
    if row.low > row.high:
        raise InputError(f"{row.range_text} runs backwards. Put the lower number first.", "low")
    if max(abs(row.low), abs(row.high)) > MAX_FACE:
        raise InputError(f"No die reaches past {MAX_FACE:,}.", "low")
    if not text:
        raise InputError(f"Row {row.range_text} needs some text.", "text")
    for field, value in (("text", text), ("sequel", sequel)):
        if len(value) > MAX_ROW_LENGTH:
            message = f"Row {row.range_text} is over {MAX_ROW_LENGTH:,} characters long."
            raise InputError(message, field)
    if row.chance is not None and not 0 <= row.chance <= 6:
        raise InputError(f"The chance of row {row.range_text} must be from 0 to 6.", "chance")
    return row.replace_text(text, sequel)


def validate_row_count(row_count: int) -> None:
    """Raise `InputError` if `row_count` exceeds `MAX_ROWS`."""
    if row_count > MAX_ROWS:
        raise InputError(f"A table can have {MAX_ROWS:,} rows at most. Split it in two.")


def validate_total_row_count(row_count: int) -> None:
    """Raise `InputError` if `row_count` exceeds `MAX_TOTAL_ROWS`."""
    if row_count > MAX_TOTAL_ROWS:
        raise InputError(
            f"These tables have more than {MAX_TOTAL_ROWS:,} rows in all, the limit at one time. "
            "Split them into smaller groups."
        )


def clean_draft(draft: TableDraft) -> TableDraft:
    """Return `draft` normalized and sorted for storage, or raise `InputError`."""
    validate_row_count(len(draft.rows))
    rows = sorted(map(clean_row, draft.rows), key=lambda row: (row.low, row.high))
    return TableDraft(clean_table_name(draft.name), clean_table_die(draft.die), rows)


def get_table_warnings(table: Table) -> list[str]:
    """Return messages about the gaps, overlaps and unreachable rows of `table`."""
    if not table.rows:
        return ["This table has no rows yet."]
    # A difference array, by index in `table.totals`, of the number of rows that a total selects.
    deltas = Counter({0: 0, len(table.totals): 0})
    unreachable, partly_reachable = [], []
    for row in table.rows:
        start, stop = table.get_index_range(row)
        deltas[start] += 1
        deltas[stop] -= 1
        if start == stop:
            unreachable.append(row.range_text)
        elif row.low < table.totals[0] or row.high > table.totals[-1]:
            partly_reachable.append(row.range_text)
    # Ranges of totals that select no row, one row, and two or more rows.
    ranges_by_row_count: list[list[str]] = [[], [], []]
    boundaries = sorted(deltas)
    row_counts = accumulate(deltas[index] for index in boundaries)
    coverage = zip(pairwise(boundaries), row_counts, strict=False)
    for row_count, group in groupby(coverage, key=lambda pair: min(pair[1], 2)):
        slices = [indexes for indexes, _ in group]
        low, high = table.totals[slices[0][0]], table.totals[slices[-1][1] - 1]
        ranges_by_row_count[row_count].append(format_range(low, high))
    gaps, _, overlaps = ranges_by_row_count
    warnings = (
        (gaps, "Gap: no row for {}. Such a roll is thrown again."),
        (overlaps, "Overlap: more than one row for {}. All of them are drawn together."),
        (unreachable, f"Out of reach: {table.die} cannot roll {{}}."),
        (partly_reachable, f"Out of reach: {table.die} can roll only part of {{}}."),
    )
    return [template.format(format_list(ranges)) for ranges, template in warnings if ranges]
