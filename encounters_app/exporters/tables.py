"""Export of a table as Markdown or CSV that imports as the same table."""

import re
from collections.abc import Callable, Sequence

from encounters_app.domain.drafts import TableDraft
from encounters_app.domain.tables import Row
from encounters_app.exporters.spreadsheets import escape_cell, format_csv

# Double square brackets are not escaped, so that links also work in Obsidian.
_MARKUP = re.compile(r"[\\`*_<&~|{]|(?<=\])\(|=(?==)")
_OPTIONAL_COLUMNS: dict[str, Callable[[Row], str]] = {
    "Once only": lambda row: "yes" if row.is_once_only else "",
    "Chance in 6": lambda row: "" if row.chance is None else str(row.chance),
    "Sequel": lambda row: row.sequel,
}


def export_markdown(draft: TableDraft) -> str:
    """Return `draft` as a Markdown heading and pipe table."""
    name = _escape_markdown(draft.name).replace("#", "\\#")
    return f"## {name}\n\n{export_markdown_rows(draft)}"


def export_markdown_rows(draft: TableDraft) -> str:
    """Return the rows of `draft` as a Markdown pipe table."""
    header, *rows = _build_cells(draft, "–")
    lines = [
        header,
        ["---"] * len(header),
        *([_escape_markdown(cell) for cell in row] for row in rows),
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def export_csv(draft: TableDraft) -> str:
    """Return `draft` as CSV. Ranges read “1 to 2”, since spreadsheets convert “1-2” to a date."""
    header, *rows = _build_cells(draft, " to ")
    records = [[escape_cell(header[0]), *header[1:], "Table"]]
    for range_text, *cells in rows:
        range_cell = f"'{range_text}" if range_text[0] == "-" else range_text
        records.append([range_cell, *map(escape_cell, [*cells, draft.name])])
    return format_csv(records)


def _build_cells(draft: TableDraft, range_separator: str) -> list[Sequence[str]]:
    optional_columns = {
        name: get_cell
        for name, get_cell in _OPTIONAL_COLUMNS.items()
        if any(map(get_cell, draft.rows))
    }
    lines: list[Sequence[str]] = [[draft.die, "Result", "Difficulty", *optional_columns]]
    for row in draft.rows:
        range_text = row.range_text.replace("–", " to " if row.low < 0 else range_separator)
        rating = row.rating.label if row.rating else ""
        lines.append(
            [
                range_text,
                row.text,
                rating,
                *(get_cell(row) for get_cell in optional_columns.values()),
            ]
        )
    return lines


def _escape_markdown(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
