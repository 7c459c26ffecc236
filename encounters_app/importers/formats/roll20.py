"""The chat commands that Roll20's TableExport script writes."""

import re
from collections.abc import Iterator

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.links import format_link
from encounters_app.importers.formats.html import strip_html
from encounters_app.importers.formats.inline import unwrap_dice
from encounters_app.importers.grid import Grid, Line, build_line_error
from encounters_app.importers.limits import validate_dimensions, validate_table_count

ITEM_COMMAND_PATTERN = re.compile(r"^[ \t]*+!import-table-item\s", re.MULTILINE)
_ARGUMENT_SEPARATOR = re.compile(" --")
_ESCAPED_CHARACTER = re.compile(r"<%%(\d{1,4})%%>")
_TABLE_ROLL = re.compile(r"\[\[ ?(\d{0,2})t\[([^\[\]]++)\] ?\]\]")
_WEIGHT = re.compile(r" ?[\d.]*+")


def read_roll20(text: str) -> Iterator[Grid]:
    """Return one weighted grid for each table that the commands in `text` fill."""
    validate_dimensions(text.count("\n"))
    grids: dict[str, Grid] = {}
    declarations: dict[str, Line] = {}
    ignored_lines = []
    for number, raw_line in enumerate(text.split("\n"), start=1):
        line = Line(number, [normalize_line(raw_line)])
        command, *arguments = _ARGUMENT_SEPARATOR.split(line.cells[0])
        if command == "!import-table-item":
            if len(arguments) < 2:
                raise build_line_error(number, "this Roll20 command needs a table and an item.")
            name = _format_table_name(arguments[0])
            if name not in grids:
                grids[name] = Grid([], name, header=["", "Result", "Weight"], is_normalized=True)
                validate_table_count(len(grids))
            grids[name].lines.append(Line(number, ["", *_parse_item(arguments[1:])]))
        elif command == "!import-table" and arguments:
            declarations[_format_table_name(arguments[0])] = line
        elif command and not command.startswith("```"):
            ignored_lines.append(line)
    if not grids:
        raise InputError("These Roll20 commands fill no table.")
    ignored_lines += [line for name, line in declarations.items() if name not in grids]
    next(iter(grids.values())).ignored_lines = ignored_lines
    return iter(grids.values())


def _parse_item(arguments: list[str]) -> tuple[str, str]:
    """Return the text and the weight. The text may contain “ --”, and an image URL may follow."""
    weight_index = next(
        (index for index in range(1, len(arguments)) if _WEIGHT.fullmatch(arguments[index])),
        len(arguments),
    )
    text = _TABLE_ROLL.sub(
        lambda match: " and ".join(
            [format_link(_format_table_name(match[2]))] * int(match[1] or 1)
        ),
        _unescape_text(" --".join(arguments[:weight_index])),
    )
    return unwrap_dice(strip_html(text)), "".join(
        arguments[weight_index : weight_index + 1]
    ).strip() or "1"


def _unescape_text(text: str) -> str:
    text = text.replace("[TABLEEXPORT:ESCAPE]", "--")
    return normalize_line(_ESCAPED_CHARACTER.sub(lambda match: chr(int(match[1])), text))


def _format_table_name(name: str) -> str:
    """Return `name` with spaces in place of the hyphens that Roll20 requires."""
    name = _unescape_text(name)
    return name if " " in name else normalize_line(re.sub("[-_]", " ", name))
