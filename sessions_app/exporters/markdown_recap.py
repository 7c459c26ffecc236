"""Exports a recap as Markdown, with all user text escaped."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from encounters_app.common.text import collapse_whitespace
from sessions_app.domain.recap import RecapLine

_SYNTAX_PATTERN = re.compile(
    # CommonMark syntax, then Obsidian's: tags, tables, highlights, comments, math, block ids.
    r"[\\`*_\[\]<>&#|~=%$^{}]"
    # Characters that make an autolink of a bare URL, or an inline field ("field:: value").
    r"|@|:(?=\S)(?![0-9])|(?<=:):|(?<=\w)\.(?=[^\W\d])|(?<=/)/"
)
# Ends where a backslash goes to escape a list marker.
_LIST_MARKER_PATTERN = re.compile(r"^(?=[-+])|^[0-9]+(?=[.)])")


def export_recap(
    title: str, subtitle: str, lines: Iterable[RecapLine], hauls: Mapping[int, str] = frozendict()
) -> Iterator[str]:
    """Yield the parts of a Markdown document of `lines`, headed `title` and `subtitle`.

    `hauls` has the summary of each game session's loot, by its number.
    """
    yield f"# {escape_markdown(title)}\n\n*{escape_markdown(subtitle)}*\n"
    for number, game_session_lines in groupby(lines, lambda line: line.game_session_number):
        yield f"\n## Game session {number}\n"
        if number in hauls:
            yield f"\n**Haul:** {escape_markdown(hauls[number])}\n"
        for day, day_lines in groupby(game_session_lines, lambda line: line.day):
            yield f"\n### Day {day}\n\n" if day else "\n"
            for line in day_lines:
                yield f"{_format_list_item(line)}\n"


def escape_markdown(text: str) -> str:
    """Return `text` escaped and on one line, since a line break could end its list item."""
    text = _SYNTAX_PATTERN.sub(r"\\\g<0>", collapse_whitespace(text))
    return _LIST_MARKER_PATTERN.sub(r"\g<0>\\", text)


def _format_list_item(line: RecapLine) -> str:
    text = escape_markdown(line.text)
    suffix = " · ".join(filter(None, [escape_markdown(line.detail), "secret" * line.is_secret]))
    parts = [line.time, f"**{text}**" if line.is_highlighted else text, suffix and f"*({suffix})*"]
    return f"- {' '.join(filter(None, parts))}"
