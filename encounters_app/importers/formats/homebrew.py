"""5etools homebrew JSON, and other JSON that lists rows with a range or a weight."""

import re
from collections.abc import Iterator
from itertools import chain

from encounters_app.common.text import format_list, normalize_line
from encounters_app.domain.links import format_link
from encounters_app.importers.formats.foundry import JsonObject, get_text_field
from encounters_app.importers.formats.inline import unwrap_dice
from encounters_app.importers.grid import Grid, Line, quote_text
from encounters_app.importers.limits import validate_dimensions, validate_table_count

_MAX_DEPTH = 30
_INNERMOST_TAG = re.compile(r"\{@(\w++) ?([^{}]*+)\}")
# In other tags, the third part is the display text: {@creature name|source|display text}.
_TAGS_WITH_LEADING_TEXT = frozenset(
    {"filter", "link", "book", "adventure", "5etools", "footnote", "color", "help", "area", "note"}
)
_TAG_TEMPLATES = {"dc": "DC {}", "chance": "{} percent", "recharge": "(Recharge {})"}
_BOUND_KEYS = (("min", "max"), ("low", "high"), ("from", "to"), ("floor", "ceiling"))
_TEXT_KEYS = (
    "result",
    "text",
    "encounter",
    "content",
    "entry",
    "item",
    "name",
    "value",
    "description",
)
_COUNT_KEYS = ("count", "number", "quantity")
_DETAIL_KEYS = ("description", "notes", "resultattitude")
# The keys of a row that are read, or that carry nothing for the GM.
_KNOWN_KEYS = frozenset(
    chain(
        *_BOUND_KEYS,
        _TEXT_KEYS,
        _COUNT_KEYS,
        _DETAIL_KEYS,
        ("range", "roll", "exact", "weight", "id", "_id", "type"),
    )
)
_LIST_KEYS = ("entries", "results", "rows", "items", "table")
_DIE_KEYS = ("diceExpression", "formula", "dice", "die")


def read_homebrew(documents: list[object]) -> list[Grid]:
    """Return one grid for each table in the decoded JSON `documents`."""
    grids: list[Grid] = []
    for grid in chain(_find_grids(documents, name="", depth=0), _find_text_lists(documents)):
        grid.line_label = f"Table {quote_text(grid.name)}, row" if grid.name else "Row"
        grids.append(grid)
        validate_table_count(len(grids))
    return grids


def _find_grids(value: object, name: str, depth: int, die: str = "") -> Iterator[Grid]:
    """Yield the tables in `value`. `name` and `die` come from the enclosing objects."""
    if depth > _MAX_DEPTH:
        return
    if isinstance(value, list):
        if grid := _build_record_grid(value, name, die):
            yield grid
            return
        for child in value:
            yield from _find_grids(child, name, depth + 1, die)
    elif isinstance(value, dict):
        own_name = _get_name(value, name)
        if isinstance(value.get("rows"), list) and (grid := _build_cell_grid(value)):
            grid.name, grid.parent_heading = own_name, name
            yield grid
            return
        sides = get_text_field(value, "diceType")
        die = f"d{sides}" if sides else normalize_line(get_text_field(value, *_DIE_KEYS)) or die
        for key, child in value.items():
            yield from _find_grids(child, own_name or _get_key_name(key), depth + 1, die)


def _find_text_lists(documents: list[object]) -> Iterator[Grid]:
    """Yield the top-level objects that have a title and a list of strings, one for each row."""
    for document in documents:
        for table in document if isinstance(document, list) else [document]:
            if not isinstance(table, dict) or "source" in table or not _get_name(table, ""):
                continue
            texts = next(filter(None, map(table.get, _LIST_KEYS)), None)
            if isinstance(texts, list) and all(isinstance(text, str) for text in texts):
                lines = [
                    Line(number, ["", _strip_tags(text)]) for number, text in enumerate(texts, 1)
                ]
                yield Grid(lines, _get_name(table, ""), header=["", ""], is_normalized=True)


def _get_key_name(key: str) -> str:
    """Return `key` as a table name, or an empty string if it is part of a schema."""
    is_schema_key = re.fullmatch(r"(?i)tables?|tableGroup|encounters?|entries|rows|items|data", key)
    return "" if is_schema_key else normalize_line(key)


def _get_name(fields: JsonObject, parent_name: str) -> str:
    name = _strip_tags(get_text_field(fields, "name", "Name", "title", "caption"))
    if option := _strip_tags(get_text_field(fields, "option")):
        name = f"{name or parent_name}: {option}".strip(": ")
    if levels := "–".join(
        filter(None, (get_text_field(fields, key) for key in ("minlvl", "maxlvl")))
    ):
        return f"{name or parent_name} (levels {levels})".strip()
    return name or parent_name


def _build_cell_grid(table: JsonObject) -> Grid | None:
    """Return the grid of a 5etools `table`, whose rows are lists of cells."""
    values = [row.get("row") if isinstance(row, dict) else row for row in table["rows"]]
    rows = [row for row in values if isinstance(row, list)]
    if not rows or len(rows) < len(values):
        return None
    validate_dimensions(len(rows), max(map(len, rows)))
    labels = table.get("colLabels")
    grid = Grid(
        [Line(number, list(map(_render_entry, row))) for number, row in enumerate(rows, start=1)],
        header=list(map(_render_entry, labels)) if isinstance(labels, list) else [],
    )
    for key in ("intro", "outro", "footnotes"):
        if text := _render_entry(table.get(key)):
            grid.notes.append(f"The table’s {key} text was left out: {quote_text(text, 200)}.")
    return grid


def _build_record_grid(values: list[object], name: str, die: str) -> Grid | None:
    """Return the grid of `values` if they are objects with a text and a range or a weight."""
    if not values or not all(isinstance(value, dict) for value in values):
        return None
    records = [
        {key.lower(): field for key, field in value.items()}
        for value in values
        if isinstance(value, dict)
    ]
    ranges = list(map(_format_record_range, records))
    has_ranges = any(ranges)
    # An item's “weight” is its mass in 5etools, where every item has a “source”.
    has_weights = all("weight" in record and "source" not in record for record in records)
    if not (has_ranges or has_weights) or not any(key in records[0] for key in _TEXT_KEYS):
        return None
    if any(isinstance(record.get(key), list) for record in records for key in ("table", "rows")):
        return None  # These are tables, not rows.
    grid = Grid(
        [], name, header=[die or "Roll", "Result"] if has_ranges else ["", "Result", "Weight"]
    )
    grid.is_normalized = True
    for number, (range_text, record) in enumerate(zip(ranges, records, strict=True), start=1):
        line = Line(number, [range_text, _format_record_text(record)])
        if not has_ranges:
            line.cells.append(str(record["weight"])[:20])
        elif not range_text:
            raise grid.build_error(line, f"{quote_text(line.cells[1])} has no range.")
        grid.lines.append(line)
    used_keys = {key for record in records for key, value in record.items() if value}
    if unread_keys := sorted(used_keys - _KNOWN_KEYS):
        labels = format_list(quote_text(normalize_line(key)) for key in unread_keys)
        grid.notes.append(f"These fields of the rows were left out: {labels}.")
    return grid


def _format_record_text(record: JsonObject) -> str:
    text = next(filter(None, (_render_entry(record.get(key)) for key in _TEXT_KEYS)), "")
    count = get_text_field(record, *_COUNT_KEYS)
    details = (_render_entry(record.get(key)) for key in _DETAIL_KEYS)
    return "; ".join(
        [f"{count} {text}".strip(), *(detail for detail in details if detail not in ("", text))]
    )


def _format_record_range(record: JsonObject) -> str:
    """Return the range of `record` as text. An upper bound of 0 stands for “00”."""
    bounds = record.get("range", record.get("roll", record.get("exact")))
    for low_key, high_key in _BOUND_KEYS:
        if record.get(low_key) is not None:
            bounds = [record[low_key], record.get(high_key, record[low_key])]
    values = bounds if isinstance(bounds, list) else [bounds]
    texts = [str(value or "00") for value in values if isinstance(value, int | float | str)]
    return normalize_line(("–" if len(texts) == 2 else ", ").join(dict.fromkeys(texts)))


def _render_entry(entry: object, depth: int = 0) -> str:
    """Return the text of a 5etools `entry`: a string, a number, a list or a typed object."""
    if entry is None or depth > _MAX_DEPTH:
        return ""
    if isinstance(entry, list):
        return " ".join(filter(None, (_render_entry(child, depth + 1) for child in entry)))
    if not isinstance(entry, dict):
        return _strip_tags(str(entry))
    if isinstance(entry.get("roll"), dict):
        return _format_record_range(entry["roll"])
    body = _render_entry(
        [entry.get(key) for key in ("entry", "entries", "items", "rows")], depth + 1
    )
    return ": ".join(filter(None, (_strip_tags(get_text_field(entry, "name", "caption")), body)))


def _strip_tags(text: str) -> str:
    for _ in range(_MAX_DEPTH):
        text, tag_count = _INNERMOST_TAG.subn(_render_tag, text)
        if not tag_count:
            break
    return unwrap_dice(normalize_line(text))


def _render_tag(match: re.Match[str]) -> str:
    tag = match[1]
    first, second, third = f"{match[2]}||".split("|")[:3]
    if tag == "table":
        return format_link(first)
    if tag in ("dice", "damage", "autodice"):
        return second or first
    if tag in ("hit", "d20"):
        return second or (f"+{first}" if first.isdecimal() else first)
    if tag in _TAG_TEMPLATES:
        return second or _TAG_TEMPLATES[tag].format(first)
    return first if tag in _TAGS_WITH_LEADING_TEXT else third or first
