"""Detection of a source's format from its content, since pasted text has no file name."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath

lazy from bs4.dammit import UnicodeDammit

from encounters_app.common.errors import InputError
from encounters_app.importers.formats.document import build_grids
from encounters_app.importers.formats.html import parse_html_blocks
from encounters_app.importers.formats.json_tables import read_json
from encounters_app.importers.formats.plain_text import MARKDOWN_PATTERN, read_plain_text
from encounters_app.importers.formats.roll20 import ITEM_COMMAND_PATTERN, read_roll20
from encounters_app.importers.formats.text_lines import normalize_newlines
from encounters_app.importers.formats.workbook import read_workbook
from encounters_app.importers.grid import Grid
from encounters_app.importers.limits import validate_dimensions, validate_size
from encounters_app.importers.readings import Reading

ZIP_SIGNATURE = b"PK\x03\x04"
_UNSUPPORTED_SIGNATURES = {
    b"%PDF": "This is a PDF. Select the table in it, copy it and paste the text.",
    b"{\\rtf": "This is an RTF document. Copy the table from it and paste the text.",
    b"\xd0\xcf\x11\xe0": "This is an old or locked Office file. Save it as xlsx or CSV.",
}
JSON_PATTERN = re.compile(r'\s*+(?:(?:\[\s*+)*+\{\s*+["}]|(?:\[\s*+)++["\]]|\[\[\[)')
_CODE_FENCE = re.compile(r"\s*+```(?:json|[ct]sv|html|markdown|md|te?xt)?(\n[^`]*+)```\s*+")
_HTML = re.compile(r"<(?:html|body|table|tr|ol|ul|dl|p)\b", re.IGNORECASE)


def has_fixed_layout(source: bytes | str, filename: str = "") -> bool:
    """Return whether `source`, named `filename`, has a format on which `Reading` has no effect."""
    if isinstance(source, bytes):
        if source.startswith(ZIP_SIGNATURE):
            return True
        source = decode_text(source).unicode_markup or ""
    return (
        _find_fixed_layout_reader(unwrap_text(source), PurePath(filename).suffix.lower())
        is not None
    )


def read_grids(source: bytes | str, suffix: str, reading: Reading) -> Iterator[Grid]:
    """Yield the grids in `source` under `reading`. The lowercase file `suffix` is a format hint."""
    validate_size(len(source if isinstance(source, bytes) else source.encode(errors="replace")))
    if isinstance(source, str):
        yield from _read_text_grids(source, suffix, reading)
        return
    if not source:
        raise InputError("This file is empty.")
    if source.startswith(ZIP_SIGNATURE):
        yield from read_workbook(source)
        return
    for signature, message in _UNSUPPORTED_SIGNATURES.items():
        if source.startswith(signature):
            raise InputError(message)
    decoded = decode_text(source)
    for grid in _read_text_grids(decoded.unicode_markup or "", suffix, reading):
        if not (decoded.original_encoding or "").startswith("utf"):
            grid.notes.append("The file is not UTF-8. If its letters look wrong, save it as UTF-8.")
        yield grid


def decode_text(content: bytes) -> UnicodeDammit:
    """Return the text of `content` and its detected encoding."""
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])


def unwrap_text(text: str) -> str:
    """Return `text` with LF line endings, without a byte order mark or an enclosing code fence."""
    text = normalize_newlines(text.lstrip("\ufeff"))
    return fenced[1] if (fenced := _CODE_FENCE.fullmatch(text)) else text


def is_html(text: str, suffix: str) -> bool:
    """Return whether `text`, from a file with the lowercase `suffix`, is HTML and not Markdown."""
    return suffix in (".html", ".htm") or bool(
        text.lstrip().startswith("<")
        and _HTML.search(text)
        and (not MARKDOWN_PATTERN.search(text) or "</html>" in text)
    )


def _find_fixed_layout_reader(text: str, suffix: str) -> Callable[[str], Iterator[Grid]] | None:
    if suffix == ".json" or JSON_PATTERN.match(text):
        return read_json
    return read_roll20 if "!import-table" in text and ITEM_COMMAND_PATTERN.search(text) else None


def _read_text_grids(text: str, suffix: str, reading: Reading) -> Iterator[Grid]:
    if "\x00" in text:
        raise InputError(
            "This holds NUL bytes, so it is not text. Save the table as UTF-8 text, CSV or xlsx."
        )
    text = unwrap_text(text)
    if read_fixed_layout := _find_fixed_layout_reader(text, suffix):
        return read_fixed_layout(text)
    validate_dimensions(text.count("\n"))
    if is_html(text, suffix):
        return build_grids(parse_html_blocks(text), reading)
    return read_plain_text(text, reading, is_sheet=suffix in (".csv", ".tsv", ".tab"))
