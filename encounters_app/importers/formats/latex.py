"""Tables with “&” between cells, as in LaTeX, converted to Markdown line by line."""

import re
from statistics import mode

from encounters_app.importers.headings import ColumnRole, classify_heading
from encounters_app.importers.ranges import find_dice, is_mostly_consecutive, parse_range

_SEPARATOR = re.compile(r"(?<!\\)&(?!#?\w+;)")
_TABLE_ENVIRONMENT = re.compile(r"\\begin\{\w*tab\w*\*?\}", re.IGNORECASE)
_TITLE = re.compile(
    r"\\(?:caption|(?:sub)*section|chapter|header)\*?\{(.+)\}|\bheader ?= ?([^,\]]+)"
)
_LAYOUT_COMMAND = re.compile(
    r"^%.*|\\(?:begin|end|label|documentclass|usepackage)\b.*|\\\\(?:[^&]{0,80}$|\[\w*\])?"
    r"|\\(?:rowcolor|cline|multicolumn\{\d+\})\{[^{}]*+\}"
)
_INLINE_COMMAND = re.compile(r"\\[a-zA-Z]++\*?|(?<!\\)[{}$]")


def convert_ampersand_tables(text: str, *, is_forced: bool = False) -> str | None:
    """Return `text` with its rows as pipe tables, or None if “&” does not separate its cells.

    With `is_forced`, no evidence is required beyond “&” in two lines.
    """
    if text.count("&") < 2 or re.search(r"^\|", text, re.MULTILINE):
        return None
    lines = [line.strip() for line in text.split("\n")]
    rows = [_SEPARATOR.split(_strip_commands(line)) for line in lines]
    split_rows = [[cell.strip() for cell in cells] for cells in rows if len(cells) > 1]
    is_latex = bool(_TABLE_ENVIRONMENT.search(text))
    if len(split_rows) < 2 or not (is_forced or is_latex or _are_table_rows(split_rows)):
        return None
    # Outside LaTeX, a surplus “&” is part of the last cell's text.
    max_split_count = 0 if is_latex else mode(map(len, split_rows)) - 1
    return "\n".join(_convert_line(line, max_split_count) for line in lines)


def _are_table_rows(rows: list[list[str]]) -> bool:
    ranges = [roll_range for cells in rows if (roll_range := parse_range(cells[0]))]
    has_header = all(classify_heading(cell) is not ColumnRole.UNKNOWN for cell in rows[0][:2])
    has_counts = all(
        cells[1].isdecimal() or (find_dice(cells[1]) and " " not in cells[1]) for cells in rows
    )
    return (
        has_header
        or (has_counts and not ranges)
        or (len(ranges) * 2 > len(rows) and is_mostly_consecutive(ranges))
    )


def _convert_line(line: str, max_split_count: int) -> str:
    if title := _TITLE.search(line[:300]):
        return f"## {_strip_commands(title[1] or title[2])}"
    cells = _SEPARATOR.split(_strip_commands(line), max_split_count)
    if len(cells) == 1:
        return cells[0]
    return "|" + "|".join(cell.replace("|", r"\|") for cell in cells) + "|"


def _strip_commands(line: str) -> str:
    line = _INLINE_COMMAND.sub("", _LAYOUT_COMMAND.sub("", line))
    return line.replace("---", "—").replace("--", "–").replace("~", " ").strip()
