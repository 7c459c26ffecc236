"""Conversion of a grid's columns to rows, as details of one table or as one table each."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from encounters_app.common.errors import InputError
from encounters_app.common.text import DASHES, format_list
from encounters_app.domain.difficulty import XP_BY_CR, Rating
from encounters_app.domain.drafts import clean_row
from encounters_app.domain.row_parser import DICE_PATTERN
from encounters_app.domain.tables import Row, format_range
from encounters_app.importers.grid import Grid, Line, quote_text
from encounters_app.importers.headings import ColumnRole, are_parallel_headings, classify_heading
from encounters_app.importers.numbering import (
    NumberedLines,
    find_die_matching_line_count,
    find_weight_column,
    parse_weight,
)
from encounters_app.importers.ranges import RollRange, recover_range_from_date

EMPTY_ROW_TEXT = "—"
_RATINGS = {
    **dict.fromkeys(("trivial", "easy", "low"), Rating.TRIVIAL),
    **dict.fromkeys(("challenging", "medium", "moderate"), Rating.CHALLENGING),
    **dict.fromkeys(("deadly", "hard", "high"), Rating.DEADLY),
}
_ODDS_ROLES = (ColumnRole.WEIGHT, ColumnRole.FROM, ColumnRole.TO, ColumnRole.ROLL)
_VALIDATED_ROLES = (ColumnRole.DIFFICULTY, ColumnRole.ONCE_ONLY, ColumnRole.CHANCE, ColumnRole.CR)
_RATING_AT_END = re.compile(r" [(\[](trivial|challenging|deadly)[)\]]$", re.IGNORECASE)
_TRUE_VALUES = ("yes", "y", "true", "1", "x", "✓", "✔", "once", "once only")
_FALSE_VALUES = ("no", "n", "false", "0")
_COUNT = re.compile(rf"\d+(?:[{DASHES}]\d+)?|\[\[[^\]]+\]\]|{DICE_PATTERN.pattern}", re.IGNORECASE)
_CHANCE = re.compile(r"([0-6])(?:[ -]?(?:in|/)[ -]?6)?")


@dataclass
class ParsedColumn:
    """The rows and notes parsed from one result column."""

    heading: str
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class ColumnReader:
    """Classifies the columns of `grid`, whose first column holds the ranges."""

    def __init__(self, grid: Grid, linked_headings: Collection[str] = ()) -> None:
        """A column in `linked_headings` is the target of a link, so it is a table of its own."""
        self.grid = grid
        self.header = grid.header or []
        self.linked_headings = linked_headings
        self.weight_column = find_weight_column(grid)
        self.roles = {index: self._classify_column(index) for index in range(1, len(self.header))}
        nonempty_columns = [
            index for index in self.roles if any(line.cells[index] for line in grid.lines)
        ]
        result_columns = [
            index
            for index in nonempty_columns
            if self.roles[index] in (ColumnRole.RESULT, ColumnRole.UNKNOWN)
        ]
        self.result_columns = (
            result_columns
            or [index for index in nonempty_columns if self.roles[index] is ColumnRole.DETAIL][:1]
            or [index for index in nonempty_columns if index != self.weight_column][:1]
        )
        if not self.result_columns:
            raise grid.build_error(grid.lines[0], "these rows have ranges but no results.")

    @property
    def has_multiple_results(self) -> bool:
        return len(self.result_columns) > 1

    @property
    def is_unnumbered(self) -> bool:
        """Whether the grid has no ranges, weights or die, so its columns may differ in length."""
        return not (
            self.weight_column
            or any(line.cells[0] for line in self.grid.lines)
            or find_die_matching_line_count(self.grid)
        )

    @property
    def has_parallel_results(self) -> bool:
        return bool(self.linked_headings) or are_parallel_headings(
            [self.header[index] for index in self.result_columns]
        )

    def read_as_details(self, rows: NumberedLines) -> ParsedColumn:
        """Return `rows` as one table, with every other column as a detail of the result."""
        result_column = self.result_columns[0]
        cells = [line.cells[result_column] for line in self.grid.lines]
        is_category = len(set(cells)) * 2 <= len(cells)
        if not self.header[result_column] or cells[0].isdecimal() or is_category:
            result_column = next(
                (index for index in self.result_columns if self.roles[index] is ColumnRole.RESULT),
                result_column,
            )
        parsed_column = self._read_column(
            rows,
            result_column,
            [index for index in self.roles if index != result_column],
            should_keep_empty=True,
        )
        if ambiguous_headings := [
            quote_text(self.header[index])
            for index in self.result_columns
            if index != result_column
            and self.roles[index] is ColumnRole.UNKNOWN
            and self.header[index]
        ]:
            headings = format_list(ambiguous_headings)
            parsed_column.notes.append(
                f"Read as details of each row, not as a table each: {headings}."
            )
        return parsed_column

    def read_as_tables(self, rows: NumberedLines) -> Iterator[ParsedColumn]:
        """Yield `rows` once for each result column, as separate tables."""
        detail_columns = [index for index in self.roles if index not in self.result_columns]
        # In “Level 1, No., Level 2, No.”, each repeated detail belongs to the adjacent result.
        detail_headings = {self.header[index] for index in detail_columns}
        has_repeated_details = len(detail_headings) < len(detail_columns)
        has_leading_details = bool(detail_columns) and detail_columns[0] < self.result_columns[0]
        boundaries = [0, *self.result_columns, len(self.header)]
        for previous_column, result_column, next_column in zip(
            boundaries, self.result_columns, boundaries[2:], strict=False
        ):
            adjacent_columns = (
                range(previous_column, result_column)
                if has_leading_details
                else range(result_column, next_column)
            )
            own_columns = [
                index
                for index in detail_columns
                if index in adjacent_columns or not has_repeated_details
            ]
            yield self._read_column(rows, result_column, own_columns, should_keep_empty=False)

    def _classify_column(self, column: int) -> ColumnRole:
        heading = self.header[column]
        if heading in self.linked_headings:
            return ColumnRole.RESULT
        role = classify_heading(heading)
        cells = [cell for line in self.grid.lines if not _is_blank(cell := line.cells[column])]
        if role is ColumnRole.WEIGHT and self.grid.lines[0].cells[0]:
            has_sequel = any(classify_heading(other) is ColumnRole.SEQUEL for other in self.header)
            if all(_CHANCE.fullmatch(cell) and (has_sequel or "in" in cell) for cell in cells):
                return ColumnRole.CHANCE
        if column == self.weight_column:
            return ColumnRole.WEIGHT
        if cells and (role is ColumnRole.ROLL or not heading):
            if all(map(_COUNT.fullmatch, cells)) and any("d" in cell.lower() for cell in cells):
                return ColumnRole.NUMBER
            if all(cell.casefold() in _RATINGS for cell in cells):
                return ColumnRole.DIFFICULTY
        if role in _ODDS_ROLES or role is ColumnRole.TABLE:
            return (
                ColumnRole.DETAIL
                if all(map(_COUNT.fullmatch, cells)) or role is ColumnRole.WEIGHT
                else ColumnRole.UNKNOWN
            )
        return role

    def _read_column(
        self,
        rows: NumberedLines,
        result_column: int,
        detail_columns: list[int],
        *,
        should_keep_empty: bool,
    ) -> ParsedColumn:
        parsed_column = ParsedColumn(self.header[result_column])
        empty_ranges = []
        for roll_range, line in rows:
            if line.cells[result_column] or should_keep_empty:
                parsed_column.rows.append(
                    self._build_row(
                        roll_range, line, result_column, detail_columns, parsed_column.notes
                    )
                )
            if not line.cells[result_column]:
                empty_ranges.append(format_range(roll_range.low, roll_range.high))
        if empty_ranges and (should_keep_empty or not self.is_unnumbered):
            parsed_column.notes.append(f"No result is given for {format_list(empty_ranges)}.")
        if self.grid.lines[0].cells[0] and ColumnRole.WEIGHT in self.roles.values():
            parsed_column.notes.append(
                "The ranges decide the odds, so the column of weights was left out."
            )
        parsed_column.notes = list(dict.fromkeys(parsed_column.notes))
        return parsed_column

    def _build_row(
        self,
        roll_range: RollRange,
        line: Line,
        result_column: int,
        detail_columns: list[int],
        notes: list[str],
    ) -> Row:
        row = Row(roll_range.low, roll_range.high, line.cells[result_column] or EMPTY_ROW_TEXT)
        if ColumnRole.DIFFICULTY not in self.roles.values() and (
            match := _RATING_AT_END.search(row.text)
        ):
            row = replace(row, text=row.text[: match.start()], rating=_RATINGS[match[1].lower()])
        suffixes = []
        for column in detail_columns:
            cell, role, heading = line.cells[column], self.roles[column], self.header[column]
            if (
                not cell
                or (role is ColumnRole.WEIGHT and parse_weight(cell) is not None)
                or (_is_blank(cell) and role is not ColumnRole.SEQUEL)
            ):
                continue
            if updated_row := _apply_detail(row, role, cell, notes):
                row = updated_row
            elif not heading or re.match("note|descr|detail|text|comment", heading, re.IGNORECASE):
                suffixes.append(f"{'; ' if heading else ', '}{cell}")
            else:
                suffixes.append(f"; {heading}: {cell}")
                if role in _VALIDATED_ROLES:
                    notes.append(
                        f"What was not understood under {quote_text(heading)} stays as text."
                    )
        try:
            return clean_row(replace(row, text=row.text + "".join(suffixes)) if suffixes else row)
        except InputError as error:
            raise self.grid.build_error(line, str(error)) from error


def _is_blank(cell: str) -> bool:
    return not cell.strip(DASHES) or cell.casefold() == "n/a"


def _apply_detail(row: Row, role: ColumnRole, cell: str, notes: list[str]) -> Row | None:
    """Return `row` with `cell` stored in the field for `role`, or None if no field accepts it."""
    value = cell.casefold()
    if role in (ColumnRole.NUMBER, ColumnRole.CR):
        if pair := recover_range_from_date(cell):
            cell = f"{pair[0]}{'/' if role is ColumnRole.CR else '–'}{pair[1]}"
            notes.append(
                "A spreadsheet had turned numbers or challenge ratings into dates. Check them."
            )
        cell = re.sub(r"^(\d+)[.,]0+$", r"\1", cell)
    if role is ColumnRole.NUMBER and _COUNT.fullmatch(cell):
        return row if row.text.startswith(f"{cell} ") else replace(row, text=f"{cell} {row.text}")
    if role is ColumnRole.CR:
        rating = (
            re.sub(r"(?i)^cr ?| \(.*\)$| each$|(?<=\.\d)0+$", "", cell)
            .replace(",", ".")
            .replace("⁄", "/")
        )
        return replace(row, text=f"{row.text} (CR {rating})") if rating in XP_BY_CR else None
    if role is ColumnRole.DIFFICULTY and (value := re.sub(r"^\W+|\W+$", "", value)) in _RATINGS:
        if value != _RATINGS[value].label.lower():
            notes.append(f"The difficulty {quote_text(value)} was read as {_RATINGS[value].label}.")
        return replace(row, rating=_RATINGS[value])
    if role is ColumnRole.ONCE_ONLY and value in _TRUE_VALUES + _FALSE_VALUES:
        return replace(row, is_once_only=value in _TRUE_VALUES)
    if role is ColumnRole.CHANCE and (match := _CHANCE.fullmatch(value)):
        return replace(row, chance=int(match[1]))
    return replace(row, sequel=cell) if role is ColumnRole.SEQUEL else None
