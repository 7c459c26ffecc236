"""Parsing and classification of a line of text outside any table."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from encounters_app.common.text import DASHES, normalize_line
from encounters_app.domain.row_parser import DICE_PATTERN
from encounters_app.importers.grid import Line
from encounters_app.importers.headings import (
    ColumnRole,
    are_heading_words,
    classify_heading,
    strip_dice,
)
from encounters_app.importers.ranges import (
    FACE_LIST_PATTERN,
    RANGE_PATTERN,
    RollRange,
    find_dice,
    normalize_dice_notation,
    parse_range,
)

# U+F0B7 is the Symbol font's bullet, which Word puts on the clipboard.
BULLET_SYMBOLS = "•◦▪▫●○■‣·\uf0b7"
BULLET_PATTERN = re.compile(rf"(?:[-*+–—]\s++|[{BULLET_SYMBOLS}]\s*+)(?:\[[ xX]\]\s++)?")
_NUMBERED_LINE = re.compile(
    rf"[(\[#]?(?P<range>{FACE_LIST_PATTERN}(?= (?-i:[A-Z])| \d*d\d| [{DASHES}] |[.:)]|$)"
    rf"|{RANGE_PATTERN})"
    rf"(?:(?P<mark> ?[.):\]|=→]{{1,2}}+(?![\d.])|[.:](?=\d+d\d)|\)|:(?=\d )"
    rf"| [{DASHES}](?= )|[{DASHES}](?= |[^\W\d]))"
    r"\s?|\s|$)(?P<rest>.*)",
    re.IGNORECASE,
)
_ROLL_PHRASE = re.compile(
    rf"^(?:roll(?: of)?|result|on an?|nat(?:ural)?) ({RANGE_PATTERN})"
    rf"(?:[:,]| [{DASHES}]) (?!\d+[:,])",
    re.IGNORECASE,
)
# Odds such as “1-in-6”, “2 in 6”, “1:6” and “1-2 on a d6”, whose first number is no row number.
_ODDS = re.compile(
    rf"\d\d?(?:[{DASHES}]\d)?(?:[{DASHES} ](?:in|out of)[{DASHES} ]\d"
    r"| on (?:an? )?\d?d\d|[:/]\d+ (?:chance|per|each|every))|\d\d?% chance"
)
_FREQUENCY = re.compile(
    r"\b(?:every|each|per|once|twice|hourly|daily|whenever|encounter|(?:at|by) (?:day|night))\b",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(
    r"(?:roll|check|chance|encounter (?:chance|check|occurs))\b", re.IGNORECASE
)
_FOOTNOTE = re.compile(r"\*{1,3} ?[^*]+$|[†‡§¹²³⁴-⁹]|\[\^\w+\]:|(?i:notes?):")
# A finite verb or a pronoun, which a long title lacks unless it is a question.
_SENTENCE = re.compile(
    r"(?=(?:\S++ ){6}).*\b(?:is|are|was|were|will|can|may|should|ha[sv]e?|you|we|I|use|the[sy]e?)\b"
    r"(?!.*[?)]$)"
)
_HEADER_OR_FOOTER = re.compile(
    r"\W*\d+\W*|(?:page|p\.|chapter) \w+\b.*|.*(?:©|not for resale|order #).*"
    r"|\d+ ?[|•·].*|.*[|•·] ?\d+",
    re.IGNORECASE,
)


@dataclass
class TextLine:
    """A line of text without its bullet, with its 1-based line `number` in the source."""

    number: int
    text: str
    indent: int = 0
    is_after_blank: bool = False
    is_bullet: bool = False
    # For a numbered line: the parsed range, its source text, the separator and the remainder.
    roll_range: RollRange | None = None
    range_text: str = ""
    separator: str = ""
    remainder: str = ""
    # The line split at tabs and runs of spaces, for tables with whitespace-aligned columns.
    aligned_cells: tuple[str, ...] = ()
    bullet: str = ""
    # Set from context: the line continues the previous one, or it describes the table.
    is_wrapped: bool = False
    is_description: bool = False

    def to_line(self) -> Line:
        """Return the text as a grid line of one cell."""
        return Line(self.number, [self.text])

    @property
    def is_continuation(self) -> bool:
        return self.is_wrapped or (
            self.text[:1].islower() and not re.match(r"d\d+ [A-Z]", self.text)
        )

    @property
    def is_footnote(self) -> bool:
        return not self.is_bullet and bool(_FOOTNOTE.match(self.text))

    @property
    def is_annotation(self) -> bool:
        """Whether this is about the table: a description, a footnote, or when to roll."""
        text = self.text.lstrip("(")
        return (
            self.is_description
            or self.is_footnote
            or bool(
                not (self.roll_range or self.is_bullet)
                and (_ODDS.match(text) or _INSTRUCTION.match(text))
                and (_FREQUENCY.search(text) or text.rstrip(".)").endswith("chance"))
                and not self.is_header
            )
        )

    @property
    def is_header_or_footer(self) -> bool:
        """Whether this is a page number, or a page's header or footer."""
        is_uppercase = (
            self.text.isupper()
            and len(re.findall(r"[^\W\d]", self.text)) > 7
            and len(re.findall(r"\d+", self.text)) < 4  # “AC 7, HD 1, MV 90, ML 9” is row text.
        )
        return (
            len(self.text) < 160
            and not self.is_wrapped
            and (is_uppercase or bool(_HEADER_OR_FOOTER.fullmatch(self.text)))
        )

    @property
    def is_title(self) -> bool:
        is_short = len(self.text) <= 80 and len(self.text.split()) <= (
            7 if self.text.endswith(":") else 10
        )
        return is_short and not (
            self.is_continuation
            or self.is_bullet
            or self.is_annotation
            or re.search(r"^#\w|^!\[|: \[\[|[.,!]$|[a-z]{3}\. |: \d+$", self.text)
            or (self.roll_range and _FREQUENCY.search(self.remainder))
            or _ODDS.match(self.text.lstrip("("))
            or _SENTENCE.match(self.text)
            or _HEADER_OR_FOOTER.fullmatch(self.text)
        )

    @property
    def is_header(self) -> bool:
        """Whether this is a header row such as “d100 Encounter”, unlike “2d6 ghouls”."""
        if len(self.text) > 80 or self.is_bullet:
            return False
        text = strip_dice(self.text).strip(f"{DASHES}:() ")
        if (
            classify_heading(self.text) in (ColumnRole.ROLL, ColumnRole.RESULT)
            or classify_heading(text) is ColumnRole.RESULT
        ):
            return True
        first_word, _, remainder = text.partition(" ")
        if classify_heading(first_word) is ColumnRole.ROLL and (
            classify_heading(remainder) is ColumnRole.RESULT or are_heading_words(remainder)
        ):
            return True
        return (
            bool(DICE_PATTERN.match(normalize_dice_notation(self.text)) and find_dice(self.text))
            and text[:1].isupper()
        )


def normalize_newlines(text: str) -> str:
    """Return `text` with every line ending, including CR CR LF, replaced by LF."""
    return re.sub("\r{0,2}\n|[\r\u2028\u2029]", "\n", text)


def parse_text_line(
    number: int,
    raw_text: str,
    *,
    indent: int,
    is_after_blank: bool,
    clean_text: Callable[[str], str] = normalize_line,
) -> TextLine:
    """Parse `raw_text` as line `number`, applying `clean_text` after removing any bullet.

    `indent` is in columns, and `is_after_blank` marks the start of a paragraph.
    """
    bullet = BULLET_PATTERN.match(raw_text)
    raw_text = raw_text[bullet.end() :] if bullet else raw_text
    line = TextLine(number, clean_text(raw_text), indent, is_after_blank, bool(bullet))
    line.bullet = bullet[0][0] if bullet else ""
    if "  " in raw_text or "\t" in raw_text:
        line.aligned_cells = tuple(map(clean_text, re.split(r"\s{2,}|\t", raw_text)))
    match = _NUMBERED_LINE.match(_ROLL_PHRASE.sub(r"\1: ", line.text, 1))
    if (
        match
        and not _ODDS.match(line.text.lstrip("("))
        and (roll_range := parse_range(match["range"]))
    ):
        line.roll_range, line.range_text, line.remainder = roll_range, match["range"], match["rest"]
        line.separator = re.sub(f"[{DASHES}]", "-", (match["mark"] or "").strip())
    return line
