"""Parsing of roll ranges and dice notation, and inference of a die from ranges."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from encounters_app.common.text import DASHES
from encounters_app.domain.dice import Dice, DiceError, parse_table_die
from encounters_app.domain.row_parser import DICE_PATTERN

_FACE_PATTERN = r"[-−]?\d{1,6}"
RANGE_PATTERN = (
    rf"(?:{_FACE_PATTERN}%?\s?(?:[{DASHES}~～…]{{1,3}}|\.{{2,3}}|to|thru|through|à|bis)\s?{_FACE_PATTERN}%?"
    rf"|{_FACE_PATTERN}\s?(?:\+|(?:or|and)\s(?:more|higher|above|up|over|less|lower|below|under|fewer))"
    rf"|(?:[≤≥]|[<>]=?|up\sto)\s?{_FACE_PATTERN}"
    rf"|{_FACE_PATTERN})"
)
_RANGE_REGEX = re.compile(RANGE_PATTERN, re.IGNORECASE)
_LIST_ITEM = rf"-?\d{{1,4}}(?:[{DASHES}]\d{{1,4}})?"
_LIST_SEPARATOR = r"\s?(?:,? ?(?:or|and)|[,;/&]|ou|oder)\s?"
FACE_LIST_PATTERN = rf"{_LIST_ITEM}(?:{_LIST_SEPARATOR}{_LIST_ITEM})+"
_FACE_LIST = re.compile(FACE_LIST_PATTERN)
_FATE_DICE = re.compile(r"\b(\d{0,2})df\b", re.IGNORECASE)
# A footnote marker, or the combining characters of a keycap emoji.
_DECORATION = re.compile(r"[⁰¹²³⁴-⁹]+$|[\ufe0f\u20e3]|\[\^\w+\]$")
_MONTH_PATTERNS = (
    "jan|ene|gen", "f[eé][bv]", "m[aä]r|mrz|mrt", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[ckut]t", "nov", "d[eéi][cz]",
)  # fmt: skip
_NAMED_DATE = re.compile(
    r"(\d\d?)[-. ]+([^\W\d]{3,4})\.?(?:[- ]\d{2,4})?|([^\W\d]{3,4})\.?[- ](\d\d?)"
)
_NUMERIC_DATE = re.compile(r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})(?:[ T][\d:]+(?: [AP]M)?)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_SERIAL_DAYS = range(36_526, 55_000)  # The years 2000 to 2050.
STANDARD_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 100)


class RollRange(NamedTuple):
    """An inclusive range of die totals, as written in a cell."""

    low: int
    high: int
    # “12+” and “2 or less” extend to the die's maximum or minimum.
    is_open_above: bool = False
    is_open_below: bool = False
    # The face (10 or 100) that a lone “0” or “00” denotes, unless the table is zero-based.
    zero_alias: int = 0
    is_from_date: bool = False
    # For a list such as “1, 4, 8”: the ranges after this one.
    other_ranges: tuple[RollRange, ...] = ()

    @property
    def start(self) -> int:
        return self.zero_alias or self.low

    def is_followed_by(self, other: RollRange) -> bool:
        """Return whether `other` starts directly after this range, on an ordinary die or a d66."""
        step = other.start - self.high
        return step == 1 or (step, self.high % 10, self.high > 10) == (5, 6, True)


def parse_range(cell: str) -> RollRange | None:
    """Return the range that `cell` denotes, or None if it is not a range."""
    return _parse_range_notation(cell) if 0 < len(cell) < 64 else None


@lru_cache(maxsize=8192)
def _parse_range_notation(cell: str) -> RollRange | None:
    if len(cell) < 5 and cell.isdecimal() and (face := int(cell)):
        return RollRange(face, face)
    if not re.search(r"\d", cell):
        return None
    text = _DECORATION.sub("", cell.lower()).lstrip("'([#").removeprefix('="').rstrip('.):]" *†‡')
    text = text.removeprefix("nat ").removeprefix("natural ")
    text = re.sub(r"(?<=\d)(?:(?:[.,]0+(?:e\+0+)?|e\+0+)\b|%(?=.))", "", text)
    text = re.sub(rf"^(\d+)[{DASHES}]$", r"\1 or less", text)
    if pair := recover_range_from_date(cell):
        return RollRange(*pair, is_from_date=True)
    text = re.sub(r"(?<![\d])\+(?=\d)", "", text)  # Fate dice have signed totals.
    text = re.sub(rf"(^|to |, ?|[{DASHES}] )[–−](?=\d)", r"\1-", text)
    if _FACE_LIST.fullmatch(text):
        return _parse_face_list(text)
    if not _RANGE_REGEX.fullmatch(text):
        return None
    number_texts = re.findall(rf"(?:(?<![{DASHES}\d])(?<!\d )[-−])?\d+", text)
    numbers = [int(number.replace("−", "-")) for number in number_texts]
    top_face = 10 ** len(number_texts[-1]) if numbers[-1] == 0 else 0
    if len(numbers) == 2:
        low, high = numbers
        if low < 0 and re.search(rf"\d[{DASHES}][-−]\d", text):
            high = -high  # “-4--2”, unlike “1--2”, has a negative upper bound.
        return RollRange(low, top_face if top_face and low > 0 else high)
    face = numbers[0] + bool(re.match(">(?!=)", text)) - bool(re.match("<(?!=)", text))
    if re.search("[≤<]|up to|less|lower|below|under|fewer", text):
        return RollRange(face, face, is_open_below=True)
    is_open_above = not text.lstrip("-−").isdecimal()
    return RollRange(
        face, face, is_open_above=is_open_above, zero_alias=0 if is_open_above else top_face
    )


def _parse_face_list(text: str) -> RollRange | None:
    ranges: list[RollRange] = []
    for item in re.findall(_LIST_ITEM, text):
        roll_range = parse_range(item)
        if not roll_range or (ranges and roll_range.start <= ranges[-1].high):
            return None
        if ranges and ranges[-1].high + 1 == roll_range.low:
            ranges[-1] = RollRange(ranges[-1].low, roll_range.high)
        else:
            ranges.append(roll_range)
    # “1/4” is a fraction, and “1,000” is one number.
    if len(ranges) > 1 and ("/" in text or re.fullmatch(r"\d+,\d{3}", text)):
        return None
    return ranges[0]._replace(other_ranges=tuple(ranges[1:]))


def expand_ranges(ranges: Iterable[RollRange]) -> list[RollRange]:
    """Return `ranges`, each followed by its `other_ranges`."""
    return [item for roll_range in ranges for item in (roll_range, *roll_range.other_ranges)]


def recover_range_from_date(cell: str) -> tuple[int, int] | None:
    """Return the two numbers that a spreadsheet converted to the date in `cell`, or None.

    The pair is sorted, so the locale's day and month order does not matter.
    """
    if cell.isdecimal() and len(cell) == 5 and int(cell) in _SERIAL_DAYS:
        cell = str(_SPREADSHEET_EPOCH + timedelta(int(cell)))
    if match := _NAMED_DATE.fullmatch(cell):
        month_name, day = (match[2] or match[3]).lower(), int(match[1] or match[4])
        month = next(
            (
                number
                for number, pattern in enumerate(_MONTH_PATTERNS, 1)
                if re.match(pattern, month_name)
            ),
            None,
        )
        return (min(month, day), max(month, day)) if month and day else None
    if match := _NUMERIC_DATE.fullmatch(cell):
        numbers = [int(number) for number in match.groups()]
        if len(match[1]) < 4 and len(match[3]) < 4 and "/" not in cell:
            return None
        year = numbers.pop(0 if len(match[1]) == 4 else 2)
        low, high = sorted(numbers)
        # “5-40” is not a valid day and month, so a spreadsheet stores May 1940.
        return (high, year % 100) if low == 1 and 1930 <= year < 2000 else (low, high)
    return None


def are_consecutive(ranges: Iterable[RollRange]) -> bool:
    """Return whether each of `ranges` starts directly after the one before it."""
    return all(previous.is_followed_by(current) for previous, current in pairwise(ranges))


def is_mostly_consecutive(ranges: Sequence[RollRange]) -> bool:
    """Return whether at least half of the adjacent pairs in `ranges` are consecutive."""
    consecutive_count = sum(
        previous.is_followed_by(current) for previous, current in pairwise(ranges)
    )
    return consecutive_count > 0 and consecutive_count * 2 >= len(ranges) - 1


def normalize_dice_notation(text: str) -> str:
    """Return the first 300 characters of `text` with “W6”, “%” and “4dF” in standard notation."""
    text = re.sub(r"(?i)\b(\d*)[dw] ?(?=\d|%)", r"\1d", text[:300])
    text = _FATE_DICE.sub(_convert_fate_dice, text)
    return re.sub(r"(?i)\b1?d00\b|^%+$|\bpercentile\b", "d100", text)


def _convert_fate_dice(match: re.Match[str]) -> str:
    """Return equivalent notation: a Fate die shows -1, 0 or 1, as does d3-2."""
    count = int(match[1] or 1)
    return f"{count}d3-{2 * count}"


def find_dice(text: str) -> list[Dice]:
    """Return every dice expression in `text` that is valid as a table's die."""
    dice = []
    for match in DICE_PATTERN.finditer(normalize_dice_notation(text)):
        try:
            dice.append(parse_table_die(match[0]))
        except DiceError:
            continue
    return dice


def format_die_for_range(low: int, high: int) -> str:
    """Return the notation of a single die that covers every total from `low` to `high`."""
    # “d66” denotes two digit dice. The extra face of a d67 is a gap, which is rerolled.
    sides = 67 if high - low == 65 else high - low + 1
    return f"d{sides}{low - 1:+}" if low != 1 else f"d{sides}"


def infer_die(ranges: Sequence[RollRange]) -> tuple[str, str]:
    """Return the die that `ranges` imply, and a warning that is empty unless it is ambiguous."""
    low, high = (
        min(roll_range.low for roll_range in ranges),
        max(roll_range.high for roll_range in ranges),
    )
    if (low, high) == (11, 66) and are_d66_ranges(ranges):
        return "d66", ""
    if (low, high) == (-4, 4):
        return "4d3-8", "No die is named. -4 to 4 was read as four Fate dice, which is 4d3-8."
    if 1 < low <= 5 and high % low == 0 and high // low in STANDARD_SIDES:
        warning = "No die is named. 2 to 20 was read as 2d10, but d12+d8 would fit too."
        return f"{low}d{high // low}", warning if (low, high) == (2, 20) else ""
    die = format_die_for_range(min(low, 1), high)
    return die, "" if low == 1 else f"No die is named, so {die} is a guess."


def are_d66_ranges(ranges: Sequence[RollRange]) -> bool:
    """Return whether both digits of every bound in `ranges` are between 1 and 6."""
    return all(
        1 <= bound // 10 <= 6 and 1 <= bound % 10 <= 6
        for roll_range in ranges
        for bound in roll_range[:2]
    )
