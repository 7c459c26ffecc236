"""Corrections to misparsed row numbers that need the neighboring lines as evidence."""

import re
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from encounters_app.importers.formats.text_lines import TextLine, parse_text_line
from encounters_app.importers.ranges import RollRange

_MAX_LINES_ABOVE_NUMBER = 5
_CLOSING_TEXT = re.compile(r"[^()]*+\)")
_DECIMAL_START = re.compile(r"\d{1,4}(?:[-–]\d{1,4})?\.\d")
_FOOTNOTE_MARK = re.compile(r"[*¹²³⁴-⁹](?!\d)|(?<=[a-z]{2})\d\b|\([a-z]\)")


def repair_lines(lines: list[TextLine]) -> list[TextLine]:
    """Return `lines` with their row numbers, footnotes and wrapped lines corrected."""
    for repair in (
        _parse_signed_numbers,
        _mark_closing_parentheses,
        _split_decimal_numbers,
        _mark_footnotes,
        _reparse_dash_separators,
        _move_centered_numbers,
    ):
        lines = repair(lines)
    return lines


def _clear_range(line: TextLine, **changes: Any) -> TextLine:
    return replace(line, roll_range=None, range_text="", separator="", remainder="", **changes)


def _parse_signed_numbers(lines: list[TextLine]) -> list[TextLine]:
    """Parse “+1 Good” as a row, unlike “+1 sword”, if another row has a negative number."""
    if not any(line.roll_range and line.roll_range.low < 0 for line in lines):
        return lines
    return [
        parse_text_line(
            line.number,
            re.sub(r"(^|to |[-–] ?)\+(?=\d)", r"\1", line.text, count=2),
            indent=line.indent,
            is_after_blank=line.is_after_blank,
        )
        if "+" in line.text[:8]
        else line
        for line in lines
    ]


def _mark_closing_parentheses(lines: list[TextLine]) -> list[TextLine]:
    """Mark a line such as “20) and a dog” as wrapped if it closes the previous line's bracket."""
    lines = list(lines)
    last_row: TextLine | None = None
    for index, line in enumerate(lines):
        previous_text = lines[index - 1].text if index else ""
        is_closing = previous_text.rfind("(") > previous_text.rfind(")") and _CLOSING_TEXT.match(
            line.text
        )
        if is_closing and not (last_row and _is_next_in_style(last_row, line)):
            lines[index] = _clear_range(line, is_wrapped=True)
        elif line.roll_range:
            last_row = line
    return lines


def _is_next_in_style(row: TextLine, line: TextLine) -> bool:
    return bool(
        row.roll_range
        and line.roll_range
        and row.roll_range.is_followed_by(line.roll_range)
        and row.separator == line.separator
        and line.remainder
    )


def _split_decimal_numbers(lines: list[TextLine]) -> list[TextLine]:
    """Parse “6.3 stirges” as row 6 if that number is missing between its neighbors."""
    if all(line.roll_range or not _DECIMAL_START.match(line.text) for line in lines):
        return lines
    candidates = {
        index: line
        if line.roll_range
        else parse_text_line(
            line.number,
            line.text.replace(".", ". ", 1),
            indent=line.indent,
            is_after_blank=line.is_after_blank,
        )
        for index, line in enumerate(lines)
        if line.roll_range or _DECIMAL_START.match(line.text)
    }
    lines, rows = list(lines), [None, *candidates.values(), None]
    for index, previous, row, following in zip(candidates, rows, rows[1:], rows[2:], strict=False):
        if row and row is not lines[index]:
            fits_previous = previous and _is_next_in_style(previous, row)
            fits_following = following and _is_next_in_style(row, following)
            is_duplicate = any(
                other and other.roll_range == row.roll_range for other in (previous, following)
            )
            if (fits_previous or fits_following) and not is_duplicate:
                lines[index] = row
    return lines


def _mark_footnotes(lines: list[TextLine]) -> list[TextLine]:
    """Mark “* Only at night” and “1 Only at night” as footnotes if a row above has that mark."""
    if not any(
        line.bullet == "*"
        or line.text.startswith("(a)")
        or (len(line.range_text) == 1 and line.text.endswith("."))
        for line in lines
    ):
        return lines
    lines = list(lines)
    marks: set[str] = set()
    highest = 0
    for index, line in enumerate(lines):
        is_restart = line.roll_range and line.roll_range.high < highest and not line.separator
        if (
            line.bullet in marks
            or line.text[:3] in marks
            or (is_restart and line.range_text in marks and line.text.endswith("."))
        ):
            lines[index] = _clear_range(line, is_description=True, is_bullet=False)
        elif line.roll_range and not line.is_bullet:
            highest = line.roll_range.high
            marks.update(normalize("NFKC", mark) for mark in _FOOTNOTE_MARK.findall(line.text))
    return lines


def _move_centered_numbers(lines: list[TextLine]) -> list[TextLine]:
    """Move each vertically centered row number from the middle of its text to the start."""
    lines = list(lines)
    for index in range(1, len(lines) - 1):
        if not (
            lines[index].roll_range
            and not lines[index].remainder
            and lines[index + 1].is_continuation
        ):
            continue
        start = index - 1
        while start > max(index - _MAX_LINES_ABOVE_NUMBER, 0) and lines[start].is_continuation:
            start -= 1
        lines_above = lines[start:index]
        has_number = start and lines[start - 1].roll_range and not lines[start - 1].remainder
        is_wrapped = (
            all(len(line.text) > 30 and not line.roll_range for line in lines_above)
            and lines_above[-1].text[-1] not in ".:"
        )
        if is_wrapped and not (
            has_number or lines_above[0].is_continuation or lines_above[0].is_header
        ):
            lines[start : index + 1] = [lines[index], *lines_above]
    return lines


def _reparse_dash_separators(lines: list[TextLine]) -> list[TextLine]:
    """Reparse “3 - 5 goblins” as row 3 if at least half the rows are like “1 - Bats”."""
    numbered_lines = [line for line in lines if line.roll_range]
    if sum(line.separator == "-" for line in numbered_lines) * 2 < len(numbered_lines):
        return lines

    def reparse_line(line: TextLine) -> TextLine:
        match = re.fullmatch(r"(\d+) \D (\d+)", line.range_text)
        if not match or line.separator:
            return line
        face = int(match[1])
        return replace(
            line,
            roll_range=RollRange(face, face),
            range_text=match[1],
            separator="-",
            remainder=f"{match[2]} {line.remainder}",
        )

    return [reparse_line(line) for line in lines]
