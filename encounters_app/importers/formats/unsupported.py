"""Rejection of notations that have no reader, whose syntax would otherwise become rows."""

import re

from encounters_app.importers.formats.markdown import blank_front_matter
from encounters_app.importers.grid import build_line_error

_SAMPLE_LENGTH = 20_000
_DELIMITER_ROW = re.compile(r"--:? ?\| ?:?--")
_ODDS_KEY = r"(?:roll|range|weight|min|chance): "
# Each pattern starts with a newline, which is faster to search for than “^”.
_SIGNATURES = {
    "a Perchance generator": r"```perchance|\$?output *+(?:\n[ \t]|= )"
    r"|[ \t]++[^\n^]++\^[\d./]++\n",
    "a reStructuredText table directive": r" *+\.\. (?!table::)[\w-]{0,20}table[\w-]*+::",
    "a MediaWiki table": r"\{\|",
    "a BBCode table": r"\[(?i:table|tr)[\]=]",
    "YAML": rf" *+- (?:{_ODDS_KEY}.*+\n ++[a-z_]++: |[a-z_]++: .*+\n ++{_ODDS_KEY})",
    "JSON within other text": r'(?:\{.{0,999}?| *+)"(?:results|entries|rows)": ?\[',
    "source code": r"(?:export default|(?:\w++ ){0,2}[\w.]++(?:: [^=\n]++)? =) [\[{(] *+\n",
}
_PATTERNS = {name: re.compile(rf"\n(?:{pattern})") for name, pattern in _SIGNATURES.items()}


def reject_unsupported_notation(text: str) -> None:
    """Raise `InputError` if `text` is in a notation without a reader and has no pipe table."""
    sample = f"\n{blank_front_matter(text[:_SAMPLE_LENGTH])}\n"
    for name, pattern in _PATTERNS.items():
        if (match := pattern.search(sample)) and not _DELIMITER_ROW.search(text):
            raise build_line_error(
                sample.count("\n", 0, match.start() + 1),
                f"this is {name}, which cannot be imported. "
                "Paste the rows alone, one to a line, such as “1–2 Goblins”.",
            )
