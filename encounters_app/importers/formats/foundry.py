"""Foundry VTT's RollTable JSON, up to version 13: one table, a list of tables, or a pack."""

import re
from collections.abc import Iterator
from typing import Any

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_list, normalize_line
from encounters_app.domain.drafts import MAX_ROWS, clean_table_die
from encounters_app.domain.links import format_link
from encounters_app.domain.row_parser import DICE_PATTERN
from encounters_app.importers.formats.html import strip_html
from encounters_app.importers.formats.inline import unwrap_dice
from encounters_app.importers.grid import Grid, Line, quote_text
from encounters_app.importers.limits import validate_table_count
from encounters_app.importers.numbering import build_exploding_dice_error
from encounters_app.importers.ranges import normalize_dice_notation

_REFERENCE = re.compile(r"[@&](\w{1,20})\[([^\[\]]{1,300})\](?:\{([^{}]{0,300})\})?")
_INLINE_ROLL = re.compile(
    r"\[\[(?:/\w+ )?([^\[\]#]{1,100})(?:#([^\[\]]{0,100}))?\]\](?:\{([^{}]{0,300})\})?"
)
# A roll's flavor text, as in “2d6[fire]”.
_ROLL_FLAVOR = re.compile(r"(?<=[\d)])\[([a-z, ]{1,40})\]")
_TABLE_COLLECTION = re.compile(r"(?:\b|roll|random|encounter)tables?\b|RollTable", re.IGNORECASE)
_BARE_ID = re.compile(r"[@&]\w{1,20}\[(?:[^\[\]]{0,280}\.)?([A-Za-z0-9]{16})\](?!\{)")
# In Foundry, “x” after a die explodes it. Multiplication is written “*”.
_EXPLODING_DICE = re.compile(r"(\d*d\d+)xo?(?![a-z])([<>=]{0,2}\d*)", re.IGNORECASE)
_MAX_SEARCH_DEPTH = 4

type JsonObject = dict[str, Any]


def read_foundry(documents: list[object]) -> list[Grid]:
    """Return one grid for each Foundry roll table in the decoded JSON `documents`."""
    tables = [table for document in documents for table in _find_roll_tables(document)]
    validate_table_count(len(tables))
    names_by_id = {
        get_text_field(table, "_id"): _get_table_name(table)
        for table in tables
        if get_text_field(table, "_id")
    }
    return [_build_grid(table, names_by_id) for table in tables]


def _find_roll_tables(value: object, depth: int = 0) -> Iterator[JsonObject]:
    if isinstance(value, dict) and _is_roll_table(value):
        yield value
    elif isinstance(value, dict | list) and depth < _MAX_SEARCH_DEPTH:
        for child in value.values() if isinstance(value, dict) else value:
            yield from _find_roll_tables(child, depth + 1)


def _is_roll_table(fields: JsonObject) -> bool:
    results = fields.get("results")
    return isinstance(results, list) and (
        "formula" in fields
        or any(
            isinstance(result, dict) and result.keys() & {"range", "weight"} for result in results
        )
    )


def get_text_field(fields: JsonObject, *keys: str) -> str:
    """Return the first non-empty string or integer among `keys` of `fields`, as text."""
    values = (fields.get(key) for key in keys)
    return next((str(value) for value in values if value and isinstance(value, str | int)), "")


def _get_table_name(table: JsonObject) -> str:
    return normalize_line(_INLINE_ROLL.sub(r"\1", get_text_field(table, "name")))


def _build_grid(table: JsonObject, names_by_id: dict[str, str]) -> Grid:
    name, formula, results = (
        _get_table_name(table),
        normalize_line(get_text_field(table, "formula")),
        table["results"],
    )
    grid = Grid([], name, line_label=f"Table {quote_text(name)}, result")
    if not results:
        raise InputError(f"The table {quote_text(name)} has no results.")
    has_ranges = any(isinstance(result, dict) and result.get("range") for result in results)
    grid.header = [(formula or "Roll") if has_ranges else "", "Result", "Once only", "Weight"][
        : 3 if has_ranges else 4
    ]
    # A table drawn without replacement gives each result once.
    once_only_cell = "yes" if table.get("replacement") is False else ""
    unresolved_numbers = []
    for number, result in enumerate(results, start=1):
        line = Line(number, [])
        if number > MAX_ROWS:
            raise grid.build_row_limit_error(line)
        if not isinstance(result, dict):
            raise grid.build_error(
                line, "this is only a reference to a result. Export the table from Foundry."
            )
        bounds = result.get("range")
        if has_ranges and not (
            isinstance(bounds, list)
            and len(bounds) == 2
            and all(isinstance(bound, int | float | str) for bound in bounds)
        ):
            raise grid.build_error(line, "it has no range.")
        range_text = (
            " to ".join(str(bound).removesuffix(".0") for bound in bounds or ())
            if has_ranges
            else ""
        )
        line.cells.extend([range_text, _format_result(result, names_by_id), once_only_cell])
        line.cells.extend([] if has_ranges else [str(result.get("weight", 1))[:20]])
        grid.lines.append(line)
        if (
            set(_BARE_ID.findall(get_text_field(result, "text", "description")))
            - names_by_id.keys()
        ):
            unresolved_numbers.append(number)
    if unresolved_numbers:
        grid.notes.append(
            f"Result {format_list(unresolved_numbers)}: "
            "the file gives only Foundry’s id for something. Type its name in place of the id."
        )
    if description := _strip_foundry_markup(get_text_field(table, "description"), names_by_id):
        grid.notes.append(f"The table’s description was left out: {quote_text(description, 200)}.")
    if formula and has_ranges:
        _check_formula(grid, formula)
    grid.notes += _list_result_notes(results)
    if once_only_cell:
        grid.notes.append(
            "Foundry draws this table without replacement, so every row is once only."
        )
    return grid


def _check_formula(grid: Grid, formula: str) -> None:
    """Reject an exploding `formula`, and add a note to `grid` for another that cannot be rolled."""
    if _EXPLODING_DICE.search(formula):
        raise build_exploding_dice_error(grid, formula)
    try:
        clean_table_die(normalize_dice_notation(formula))
    except InputError:
        grid.notes.append(
            f"The formula {quote_text(formula)} cannot be rolled as it is. Check the die."
        )


def _list_result_notes(results: list[JsonObject]) -> Iterator[str]:
    drawn_numbers, exploding_numbers = [], []
    for number, result in enumerate(results, start=1):
        if result.get("drawn") is True:
            drawn_numbers.append(number)
        rolls = _INLINE_ROLL.finditer(get_text_field(result, "description", "text"))
        if any(_EXPLODING_DICE.search(roll[1]) for roll in rolls):
            exploding_numbers.append(number)
    if drawn_numbers:
        yield (
            f"Result {format_list(drawn_numbers)}: marked as drawn, so Foundry skips it. "
            "Here it can come up again. Delete the row to prevent that."
        )
    if exploding_numbers:
        yield (
            f"Result {format_list(exploding_numbers)}: exploding dice are written with “!” "
            "and are not rolled for you."
        )


def _format_result(result: JsonObject, names_by_id: dict[str, str]) -> str:
    title, description = (
        _strip_foundry_markup(get_text_field(result, *keys), names_by_id)
        for keys in (("text", "name", "result"), ("description",))
    )
    collection = (
        get_text_field(result, "documentCollection", "collection")
        or get_text_field(result, "documentUuid").rpartition(".")[0]
    )
    target = get_text_field(result, "documentId", "resultId", "documentUuid").rpartition(".")[2]
    if result.get("type") not in (0, "text") and (
        target in names_by_id or _TABLE_COLLECTION.search(collection)
    ):
        title = format_link(linked_name) if (linked_name := names_by_id.get(target, title)) else ""
    parts = dict.fromkeys(filter(None, (title, description)))
    return unwrap_dice(f"{_get_quantity(result)} {': '.join(parts)}".strip())


def _get_quantity(result: JsonObject) -> str:
    """Return the number appearing, which Better Rolltables stores in the flags of `result`."""
    for path in (("brt-result-custom-quantity",), ("brt-result-formula", "formula")):
        value: object = result
        for key in ("flags", "better-rolltables", *path):
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str | int) and (quantity := normalize_line(str(value))) not in (
            "",
            "1",
        ):
            return quantity
    return ""


def _strip_foundry_markup(text: str, names_by_id: dict[str, str]) -> str:
    def replace_reference(match: re.Match[str]) -> str:
        kind, path, label = match.groups()
        target = path.rpartition(".")[2]
        display_text = label or target
        is_table = target in names_by_id or _TABLE_COLLECTION.search(
            f"{kind} {path.removesuffix(target)}"
        )
        return format_link(names_by_id.get(target, display_text)) if is_table else display_text

    def replace_roll(match: re.Match[str]) -> str:
        dice, label = match[1].strip(), match[3] or ""
        if _EXPLODING_DICE.search(dice):
            notation = _EXPLODING_DICE.sub(
                lambda die: f"{die[1]}!{die[2] or die[1].lower().partition('d')[2]}", dice
            )
            return f"{notation} {label.removeprefix(dice)}".strip()
        if not DICE_PATTERN.fullmatch(dice):
            return label or dice  # Not plain dice: an ability check or typed damage.
        if label.startswith(dice):
            return f"[[{dice}]]{label.removeprefix(dice)}"
        return f"[[{dice}]] {label}".strip()

    return _REFERENCE.sub(
        replace_reference,
        _INLINE_ROLL.sub(replace_roll, _ROLL_FLAVOR.sub(r" \1", strip_html(text))),
    )
