"""JSON: decoding, and the choice between Foundry's schema and the others."""

import json
import re
from collections.abc import Iterator

from encounters_app.common.errors import InputError
from encounters_app.importers.formats.foundry import read_foundry
from encounters_app.importers.formats.homebrew import read_homebrew
from encounters_app.importers.grid import Grid, build_line_error

_WHITESPACE = re.compile(r"\s*")


def read_json(text: str) -> Iterator[Grid]:
    """Return one grid for each roll table in the JSON `text`, or raise `InputError`."""
    documents = list(_decode_documents(text))
    if grids := read_foundry(documents) or read_homebrew(documents):
        return iter(grids)
    raise InputError(
        "This JSON holds no roll table: it has neither Foundry’s “results”, "
        "nor the “rows” or “table” of 5etools."
    )


def _decode_documents(text: str) -> Iterator[object]:
    """Yield each JSON document in `text`. A pack's .db file has one on each line."""
    decoder, position = json.JSONDecoder(strict=False), len(text) - len(text.lstrip())
    while position < len(text):
        try:
            document, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise build_line_error(
                error.lineno, f"this JSON is damaged or cut short at character {error.colno:,}."
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError(
                "This JSON is nested too deeply, or holds an endless number."
            ) from error
        yield document
        position = space.end() if (space := _WHITESPACE.match(text, position)) else position
