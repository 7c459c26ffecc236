"""Normalization of input text, and formatting of numbers and lists for display."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

DASHES = "-‐‑‒–—―−"
_UNPRINTABLE_PATTERN = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\udfff]"
)


def collapse_whitespace(text: str) -> str:
    """Return `text` stripped, with each run of whitespace replaced by one space."""
    return " ".join(text.split())


def remove_unprintable(text: str) -> str:
    """Return `text` in NFC form, without unprintable characters other than whitespace."""
    return unicodedata.normalize("NFC", _UNPRINTABLE_PATTERN.sub("", text))


def normalize_line(text: str) -> str:
    """Return `text` as one line in NFC form, without unprintable characters."""
    if not (text.isascii() and text.isprintable()):
        text = remove_unprintable(text)
    return collapse_whitespace(text)


def format_count(count: int, singular: str, plural: str = "") -> str:
    """Return `count` with its noun, such as “1,200 rows”. `plural` defaults to `singular` + s."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def format_list(items: Iterable[object], limit: int = 8) -> str:
    """Return the first `limit` of `items` joined by commas, then the number omitted."""
    texts = list(map(str, items))
    suffix = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + suffix


def format_percent(probability: Fraction) -> str:
    """Return `probability` in whole percent, or with one decimal below 1% and above 99%.

    Only exactly 0 and 1 give “0%” and “100%”.
    """
    if probability in (0, 1) or Fraction(1, 100) <= probability <= Fraction(99, 100):
        return f"{int(probability * 100 + Fraction(1, 2))}%"
    if probability > Fraction(999, 1000):
        return "over 99.9%"
    return "under 0.1%" if probability < Fraction(1, 1000) else f"{float(probability):.1%}"
