"""Assignment of a range to each line of a table, and of a die to the table."""

import re
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, pairwise, starmap
from math import gcd, lcm
from operator import lt

from encounters_app.common.errors import InputError
from encounters_app.common.text import DASHES
from encounters_app.domain.dice import MAX_TABLE_SIDES, Dice, DiceError, parse_table_die
from encounters_app.domain.drafts import MAX_ROW_LENGTH, MAX_ROWS
from encounters_app.importers.grid import Grid, Line, format_line_references, quote_text
from encounters_app.importers.headings import ColumnRole, classify_heading
from encounters_app.importers.ranges import (
    RollRange,
    are_d66_ranges,
    find_dice,
    format_die_for_range,
    infer_die,
    parse_range,
)

_WEIGHT = re.compile(
    r"(\d{1,6}(?:\.\d{1,20})?(?:[eE][-+]?0?\d)?|\.\d{1,20}|\d{1,4}/[1-9]\d{0,3}) ?[%x×]?", re.ASCII
)
_GROUPED_INTEGER = re.compile(r"0|[1-9]\d{0,2}(?:,\d{3})?")
_EXPLODING_HEADING = re.compile(r"(?:dice: ?|\[\[)?(\d*d\d+!\S{0,8}?)(?:\]\])?", re.IGNORECASE)

type NumberedLines = list[tuple[RollRange, Line]]


def assign_ranges(grid: Grid) -> tuple[str, NumberedLines]:
    """Return the die of `grid` and its lines paired with their ranges.

    Assumptions are appended to `grid.notes`, and skipped lines to `grid.ignored_lines`.
    """
    if exploding_dice := _EXPLODING_HEADING.fullmatch((grid.header or [""])[0]):
        raise build_exploding_dice_error(grid, exploding_dice[1])
    if any(line.cells[0] for line in grid.lines):
        rows = [
            (item, line)
            for roll_range, line in _parse_explicit_ranges(grid)
            for item in (roll_range, *roll_range.other_ranges)
        ]
    elif (column := find_weight_column(grid)) is not None:
        rows = _convert_weights_to_ranges(grid, column)
        return format_die_for_range(1, rows[-1][0].high), rows
    else:
        return _number_sequentially(grid)
    if len(rows) > MAX_ROWS:
        raise grid.build_row_limit_error(rows[MAX_ROWS][1])
    if date_cells := [line.cells[0] for roll_range, line in rows if roll_range.is_from_date]:
        roll_range = parse_range(date_cells[0]) or rows[0][0]
        grid.notes.append(
            "A spreadsheet had turned ranges into dates. They were turned back, as "
            f"{quote_text(date_cells[0])} into {roll_range.low}–{roll_range.high}: check them."
        )
    return _resolve_die(grid, _resolve_zero_faces(rows))


def build_exploding_dice_error(grid: Grid, notation: str) -> InputError:
    """Return the `InputError` that rejects `grid` because its die, `notation`, explodes."""
    return grid.build_error(
        grid.lines[0],
        f"{quote_text(notation)} means exploding dice, which cannot be a table's die. "
        "Change it to plain dice, and fit the ranges to them.",
    )


def find_weight_column(grid: Grid) -> int | None:
    """Return the index of the column of `grid` that holds weights, or None."""
    for column, heading in enumerate(grid.header or []):
        is_weight_heading = column and (
            classify_heading(heading) is ColumnRole.WEIGHT or heading == "%"
        )
        if is_weight_heading and any(
            parse_weight(line.cells[column]) is not None for line in grid.lines
        ):
            return column
    return None


def _find_declared_die(grid: Grid, low: int, high: int) -> Dice | None:
    """Return the die in the range heading, or else a nearby one that fits `low` and `high`."""
    header = grid.header or [""]
    if dice := find_dice(header[0]):
        return dice[0]
    for die in find_dice(f"{grid.name} {' '.join(header)}"):
        if die.minimum == low and high <= die.maximum:
            return die
    return next(
        (
            die
            for die in find_dice(grid.preceding_text[-300:])
            if (die.minimum, die.maximum) == (low, high)
        ),
        None,
    )


def _parse_explicit_ranges(grid: Grid) -> NumberedLines:
    rows: NumberedLines = []
    joined_lines = []
    last_row_index = max(
        (index for index, line in enumerate(grid.lines) if parse_range(line.cells[0])), default=-1
    )
    previous_number = 0
    for index, line in enumerate(grid.lines):
        cell = line.cells[0]
        is_single_cell = len(set(line.nonempty_cells)) == 1
        is_adjacent = bool(rows) and line.number == previous_number + 1
        previous_number = line.number
        if roll_range := parse_range(cell):
            if roll_range.low > roll_range.high:
                raise grid.build_error(line, f"the range {quote_text(cell)} runs backwards.")
            rows.append((roll_range, Line(line.number, list(line.cells))))
        elif last_row_index >= 0 and cell and not cell.strip(DASHES):
            grid.ignored_lines.append(line)
        elif is_adjacent and (not cell or (is_single_cell and cell[0].islower())):
            cells = rows[-1][1].cells
            for column, continuation in enumerate(line.cells):
                cells[column or 1] = f"{cells[column or 1]} {continuation}".strip()
            if max(map(len, cells)) > MAX_ROW_LENGTH:
                raise grid.build_error(
                    rows[-1][1], f"this row is over {MAX_ROW_LENGTH:,} characters."
                )
            joined_lines.append(line)
        elif last_row_index >= 0 and (
            is_single_cell or (index > last_row_index and not re.search(r"\d", cell))
        ):
            grid.ignored_lines.append(line)
            previous_number = -1  # The next line cannot continue a row.
        else:
            raise grid.build_error(
                line,
                f"{quote_text(cell or line.nonempty_cells[0])} is not a range such as 3 or 4–6.",
            )
    if joined_lines:
        references = format_line_references(joined_lines, grid.line_label)
        grid.notes.append(f"Joined to the row above, having no range: {references}.")
    return rows


def _resolve_zero_faces(rows: NumberedLines) -> NumberedLines:
    """Interpret “00” as 100 and “0” as 10, unless `rows` are zero-based."""
    highest = max(roll_range.high for roll_range, _ in rows)
    resolved_rows = rows[:1]
    for roll_range, line in rows[1:]:
        # A spreadsheet saves “00” as 0, so the other rows determine the face.
        top_face = 10 ** len(str(highest))
        if (
            roll_range.zero_alias
            and rows[0][0].low > 0
            and (highest + 1 == top_face or roll_range.zero_alias > max(highest, 10))
        ):
            roll_range = (
                RollRange(top_face, top_face)
                if highest + 1 == top_face
                else RollRange(roll_range.zero_alias, roll_range.zero_alias)
            )
        resolved_rows.append((roll_range, line))
    return resolved_rows


def _resolve_die(grid: Grid, rows: NumberedLines) -> tuple[str, NumberedLines]:
    ranges = [roll_range for roll_range, _ in rows]
    low = min(roll_range.low for roll_range in ranges)
    high = max(roll_range.high for roll_range in ranges)
    dice = _find_declared_die(grid, low, high)
    if not dice:
        die, warning = infer_die(ranges)
        heading = (grid.header or [""])[0]
        if re.search(r"\b\d*d\d", heading, re.IGNORECASE):
            warning = (
                f"{quote_text(heading)} is not a die that can be rolled here, so {die} stands in."
            )
        grid.notes += [warning] if warning else []
        with suppress(DiceError):  # The caller rejects an oversized die, with a line number.
            inferred_dice = parse_table_die(die)
            rows = [(_close_range(roll_range, inferred_dice), line) for roll_range, line in rows]
        return die, rows
    die = str(dice)
    if re.search(r"\d ?[+-] ?(?!d\d)[^\W\d]", (grid.header or [""])[0]):
        grid.notes.append(f"Only the {die} of the heading is rolled. Add any modifier to the die.")
    if low == 0 and (dice.minimum, dice.maximum) == (1, high + 1) and len(dice.terms) == 1:
        die = format_die_for_range(0, high)
        grid.notes.append(f"The table starts from 0, so its {dice} is rolled as {die}.")
    elif die in ("d6", "2d6") and are_d66_ranges(ranges) and high > 12:
        die = "d66"
        grid.notes.append(f"The rows run from {low} to {high}, so {dice} was read as d66.")
    elif die == "d66" and (low, high) == (1, 66) and len(ranges) > 1:
        die = format_die_for_range(1, 66)
        grid.notes.append(f"A d66 starts at 11, so these 66 faces are rolled on a {die}.")
    return die, [(_close_range(roll_range, dice), line) for roll_range, line in rows]


def _close_range(roll_range: RollRange, dice: Dice) -> RollRange:
    if roll_range.is_open_above:
        return RollRange(roll_range.low, max(roll_range.high, dice.maximum))
    return (
        RollRange(min(roll_range.low, dice.minimum), roll_range.high)
        if roll_range.is_open_below
        else roll_range
    )


def is_total_line(line: Line) -> bool:
    """Return whether `line` is a spreadsheet's sum of the weights above it."""
    return line.nonempty_cells[0].casefold() in ("total", "sum")


def parse_weight(cell: str) -> Fraction | None:
    """Return the weight in `cell`, such as “3”, “12.5%” or “1 in 6”, or None."""
    match = _WEIGHT.fullmatch(cell.replace(",", ".").replace(" in ", "/"))
    return Fraction(match[1]).limit_denominator(1000) if match else None


def _convert_weights_to_ranges(grid: Grid, column: int) -> NumberedLines:
    cells = [line.cells[column] for line in grid.lines]
    # A sheet that pads decimals to three digits has a comma in every cell.
    if all(map(_GROUPED_INTEGER.fullmatch, cells)) and len({"," in cell for cell in cells}) > 1:
        cells = [cell.replace(",", "") for cell in cells]
        grid.notes.append("The commas in the weights were read as thousands separators.")
    weighted_lines = []
    for line, cell in zip(grid.lines, cells, strict=True):
        weight = parse_weight(cell)
        if weight is None:
            raise grid.build_error(line, f"the weight {quote_text(cell)} is not a number.")
        if weight and not is_total_line(line):
            weighted_lines.append((weight, line))
        else:
            grid.ignored_lines.append(line)
    if not weighted_lines:
        raise grid.build_error(grid.lines[0], "every weight is 0, so no row could come up.")
    if len(weighted_lines) > MAX_ROWS:
        raise grid.build_row_limit_error(weighted_lines[MAX_ROWS][1])
    weights = [weight for weight, _ in weighted_lines]
    if len(weights) > 3 and weights[-1] in (1, 100) and all(starmap(lt, pairwise(weights))):
        grid.notes.append("The weights rise to 100%, so they were read as running totals.")
        weighted_lines = [
            (weight - previous, line)
            for previous, (weight, line) in zip(
                [Fraction(), *weights], weighted_lines, strict=False
            )
        ]
    scale = lcm(*(weight.denominator for weight, _ in weighted_lines))
    face_counts = [int(weight * scale) for weight, _ in weighted_lines]
    if sum(face_counts) > MAX_TABLE_SIDES:
        divisor = gcd(*face_counts)
        face_counts = [count // divisor for count in face_counts]
    if sum(face_counts) > MAX_TABLE_SIDES:
        raise grid.build_error(
            grid.lines[0],
            f"these weights need a die of more than {MAX_TABLE_SIDES:,} sides. Round them.",
        )
    entries = zip(face_counts, accumulate(face_counts), weighted_lines, strict=True)
    return [(RollRange(high - count + 1, high), line) for count, high, (_, line) in entries]


def find_die_matching_line_count(grid: Grid) -> Dice | None:
    """Return a die named near `grid` that has exactly one total for each line, or None."""
    candidates = find_dice(" ".join([*(grid.header or []), grid.name]))
    candidates += find_dice(grid.preceding_text[-300:])
    return next((die for die in candidates if len(die.outcome_counts) == len(grid.lines)), None)


def _number_sequentially(grid: Grid) -> tuple[str, NumberedLines]:
    line_count = len(grid.lines)
    if line_count > MAX_ROWS:
        raise grid.build_row_limit_error(grid.lines[MAX_ROWS])
    dice = find_die_matching_line_count(grid)
    if not dice:
        grid.notes.append(
            f"No ranges were found, so each of the {line_count:,} lines is one face of a die."
        )
    faces = dice.outcome_counts if dice else range(1, line_count + 1)
    rows = [(RollRange(face, face), line) for face, line in zip(faces, grid.lines, strict=True)]
    return str(dice or format_die_for_range(1, line_count)), rows
