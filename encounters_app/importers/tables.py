"""The entry point of the table importer: pasted text or file content in, table drafts out."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.drafts import (
    MAX_NAME_LENGTH,
    TableDraft,
    clean_table_die,
    find_unused_name,
    get_name_key,
    get_table_warnings,
    validate_total_row_count,
)
from encounters_app.domain.links import rename_draft_links
from encounters_app.domain.row_parser import LINK_PATTERN, Link
from encounters_app.importers.columns import ColumnReader
from encounters_app.importers.formats.detection import read_grids
from encounters_app.importers.formats.dice_roller import format_column_target
from encounters_app.importers.grid import Grid, format_line_references
from encounters_app.importers.headings import ColumnRole, classify_heading
from encounters_app.importers.layout import find_tables
from encounters_app.importers.limits import validate_table_count
from encounters_app.importers.numbering import (
    assign_ranges,
    find_die_matching_line_count,
    find_weight_column,
)
from encounters_app.importers.range_columns import parse_column_ranges
from encounters_app.importers.ranges import find_dice, format_die_for_range
from encounters_app.importers.readings import Reading

_GENERATED_BLOCK_ID = re.compile(r"(?=.*\d)[0-9a-f]{6}")


@dataclass(frozen=True)
class ImportedTable:
    """A table parsed from a source, not yet saved."""

    draft: TableDraft
    # Assumptions made and content ignored during parsing.
    notes: tuple[str, ...] = ()
    # `column_index` is set only if the grid was split into one table per result column.
    grid_index: int = 0
    column_index: int | None = None
    is_switchable: bool = False
    # A reading that scored almost as well as the automatic one and gives different tables.
    alternative_reading: Reading | None = None

    @property
    def warnings(self) -> list[str]:
        return [*self.notes, *get_table_warnings(self.draft.to_table())]


def read_tables(
    source: bytes | str,
    filename: str = "",
    switched_grid_indexes: Collection[int] = (),
    reading: Reading = Reading.AUTOMATIC,
) -> list[ImportedTable]:
    """Parse every table in `source`.

    Args:
        source: Pasted text or file content.
        filename: Supplies a format hint and the default table name.
        switched_grid_indexes: Grids whose extra columns get the opposite of the detected
            interpretation (details of one table, or one table each).
        reading: Overrides the detected layout of text. JSON and xlsx have a fixed layout.

    Returns:
        At least one table. Names are unique within the result.

    Raises:
        InputError: `source` has no table, is malformed, or exceeds a limit.
    """
    tables = _parse_tables(source, PurePath(filename), switched_grid_indexes, reading)
    alternative = next(filter(None, (table.alternative_reading for table in tables)), None)
    if not alternative:
        return tables
    tables = [replace(table, alternative_reading=None) for table in tables]
    with suppress(InputError):
        if reading is Reading.AUTOMATIC and _list_rows(tables) != _list_rows(
            _parse_tables(source, PurePath(filename), (), alternative)
        ):
            note = (
                f"This could also be read as “{alternative.label}”. "
                "Check the rows, or change Read as."
            )
            notes = (note, *tables[0].notes)
            tables[0] = replace(tables[0], notes=notes, alternative_reading=alternative)
    return tables


def _list_rows(tables: list[ImportedTable]) -> list[list[tuple[int, int, str]]]:
    return [[(row.low, row.high, row.text) for row in table.draft.rows] for table in tables]


def _parse_tables(
    source: bytes | str, path: PurePath, switched_grid_indexes: Collection[int], reading: Reading
) -> list[ImportedTable]:
    grids = _filter_roll_tables(find_tables(read_grids(source, path.suffix.lower(), reading)))
    if not grids:
        raise InputError(
            "No table was found. A table needs rows, one to a line, such as “1–2 Goblins”."
        )
    _assign_names(grids, normalize_line(path.stem.replace("_", " ")) or "Pasted table")
    link_keys = _collect_link_keys(grids)
    tables: list[ImportedTable] = []
    aliases: dict[str, str] = {}
    used_keys: set[str] = set()
    for index, grid in enumerate(grids):
        for heading, table in _parse_grid(
            grid, index, link_keys, is_switched=index in switched_grid_indexes
        ):
            name = find_unused_name(table.draft.name, used_keys)
            used_keys.add(get_name_key(name))
            tables.append(replace(table, draft=replace(table.draft, name=name)))
            validate_table_count(len(tables))
            validate_total_row_count(sum(len(parsed.draft.rows) for parsed in tables))
            for alias in grid.aliases:
                aliases.setdefault(get_name_key(alias), name)
                for column_heading in (
                    [heading] if table.column_index is not None else grid.header or []
                ):
                    aliases[_get_column_key(alias, column_heading)] = name
    new_names = {
        key: name
        for key, name in aliases.items()
        if key not in used_keys or key == get_name_key(name)
    }
    return [replace(table, draft=rename_draft_links(table.draft, new_names)) for table in tables]


def _collect_link_keys(grids: list[Grid]) -> set[str]:
    """Return the name keys of the block ids, with any column, to which `grids` link."""
    if not any(grid.aliases for grid in grids):
        return set()
    cells = (cell for grid in grids for line in grid.lines for cell in line.cells if "[[" in cell)
    return {
        get_name_key(Link(match["target"]).candidate_names[-1])
        for cell in cells
        for match in LINK_PATTERN.finditer(cell)
    }


def _get_column_key(alias: str, heading: str) -> str:
    return get_name_key(format_column_target(alias, heading))


def _is_roll_table(grid: Grid) -> bool:
    header = grid.header or []
    ranges = parse_column_ranges(grid)
    is_numbered = len(ranges) > 1 or (ranges and header[0]) or find_weight_column(grid) is not None
    has_known_heading = len(header) < 5 and any(
        classify_heading(heading) in (ColumnRole.RESULT, ColumnRole.ROLL) for heading in header
    )
    return bool(
        is_numbered or has_known_heading or grid.aliases or find_die_matching_line_count(grid)
    )


def _filter_roll_tables(grids: list[Grid]) -> list[Grid]:
    """Drop stat blocks and other lists from `grids` if at least one is a roll table."""
    roll_tables: list[Grid] = []
    other_grids: list[Grid] = []
    for grid in grids:
        (roll_tables if _is_roll_table(grid) else other_grids).append(grid)
    if not roll_tables:
        return other_grids
    _flag_lists_without_die(roll_tables)
    if other_grids:
        references = ", ".join(map(_format_grid_reference, other_grids))
        roll_tables[0].notes.append(
            f"Left out, having no ranges or die: the list or table at {references}. "
            "To import one, paste it alone."
        )
        roll_tables[0].ignored_lines += [
            line for grid in other_grids for line in grid.ignored_lines
        ]
    return roll_tables


def _flag_lists_without_die(grids: list[Grid]) -> None:
    """Add a note to each list of `grids` that may be steps or contents, beside real tables."""
    plain_lists = [grid for grid in grids if _is_plain_list(grid)]
    if len(plain_lists) < len(grids):
        for grid in plain_lists:
            grid.notes.append("This numbered list names no die. Leave it out if it is no table.")


def _is_plain_list(grid: Grid) -> bool:
    labels = (grid.name, grid.parent_heading, grid.preceding_text, *(grid.header or []))
    return (
        not any(grid.header or [])
        and not grid.aliases
        and not any(map(find_dice, labels))
        and all(line.get_cell(0) == str(number) for number, line in enumerate(grid.lines, start=1))
    )


def _format_grid_reference(grid: Grid) -> str:
    first_line = format_line_references(grid.lines[:1], grid.line_label)
    reference = f"{first_line} to {max(grid.lines[-1].number, grid.last_line_number)}"
    return f"{reference} ({grid.name})" if grid.name else reference


def _assign_names(grids: list[Grid], default_name: str) -> None:
    name_counts = Counter(grid.name for grid in grids if not grid.name_suffix)
    qualified_name_counts = Counter((grid.parent_heading, grid.name) for grid in grids)
    for grid in grids:
        header = grid.header or []
        result_heading = (
            header[1]
            if len(header) == 2
            and not grid.name_suffix
            and classify_heading(header[1]) is ColumnRole.UNKNOWN
            else ""
        )
        alias = next(iter(grid.aliases), "")
        is_generated = _GENERATED_BLOCK_ID.fullmatch(alias)
        specific_name = (result_heading if is_generated else "") or alias or result_heading
        if not grid.name:
            grid.name = specific_name or default_name
        elif name_counts[grid.name] > 1:
            if grid.parent_heading and qualified_name_counts[grid.parent_heading, grid.name] == 1:
                grid.name = f"{grid.parent_heading}: {grid.name}"
            elif specific_name:
                grid.name = f"{grid.name}: {specific_name}"
        grid.name = grid.name if get_name_key(grid.name) else "Table"


def _parse_grid(
    grid: Grid, grid_index: int, link_keys: set[str], *, is_switched: bool
) -> Iterator[tuple[str, ImportedTable]]:
    """Yield the tables of `grid`, each with the heading of its result column."""
    linked_headings = [
        heading
        for heading in (grid.header or [])[1:]
        if any(_get_column_key(alias, heading) in link_keys for alias in grid.aliases)
    ]
    reader = ColumnReader(grid, linked_headings)
    die, rows = assign_ranges(grid)
    try:
        die = clean_table_die(die)
    except InputError as error:
        raise grid.build_error(grid.lines[0], f"no die fits these ranges. {error}") from error
    if grid.ignored_lines:
        lines = sorted(grid.ignored_lines, key=lambda line: line.number)
        grid.notes.append(
            f"Left out, as no part of a table: {format_line_references(lines, grid.line_label)}."
        )
    is_split = reader.has_multiple_results and reader.has_parallel_results != is_switched
    if is_split and not link_keys.isdisjoint(map(get_name_key, grid.aliases)):
        grid.notes.append("A link to this table names no column, so it rolls on the first one.")
    for column_index, column in enumerate(
        reader.read_as_tables(rows) if is_split else [reader.read_as_details(rows)]
    ):
        notes = [*grid.notes, *column.notes]
        suffix = f": {column.heading[:60] or column_index + 1}" if is_split else ""
        suffix = f": {grid.name_suffix[:50]}{suffix[:52]}" if grid.name_suffix else suffix
        name = grid.name[: MAX_NAME_LENGTH - len(suffix)].strip() + suffix
        if len(grid.name + suffix) > MAX_NAME_LENGTH:
            notes.append(f"The name was cut to {MAX_NAME_LENGTH} characters.")
        column_rows = sorted(column.rows, key=lambda row: (row.low, row.high))
        is_shorter_list = reader.is_unnumbered and 0 < len(column_rows) < len(rows)
        column_die = format_die_for_range(1, column_rows[-1].high) if is_shorter_list else die
        draft = TableDraft(name, column_die, column_rows)
        yield (
            column.heading,
            ImportedTable(
                draft,
                tuple(notes),
                grid_index,
                column_index if is_split else None,
                reader.has_multiple_results,
                grid.alternative_reading,
            ),
        )
