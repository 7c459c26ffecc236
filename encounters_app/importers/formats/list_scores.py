"""Scoring of whether the numbers that start lines of text are row numbers or creature counts."""

import re
from collections.abc import Sequence
from itertools import pairwise

from encounters_app.importers.formats.text_lines import TextLine
from encounters_app.importers.headings import ColumnRole, classify_heading
from encounters_app.importers.ranges import RollRange, find_dice
from encounters_app.importers.readings import Reading, select_reading

_SAMPLE_LINE_COUNT = 300
_MAX_INTERLEAVED_RUNS = 8
# A line that is at least this long may have been wrapped onto the next line.
MIN_WRAPPED_LENGTH = 32
_NOUN_PHRASE_END = re.compile(r"[,;:(.]| (?:of|with|in|on|and|or|from|at|who|that|\w+ing)\b")
_PLURAL = re.compile(r"(?:[^\W\dsu]s|men|folk|mice|geese|oxen|children|fungi|people)\b")
_INVARIANT_PLURAL = re.compile(r"(?:fish|deer|sheep|elk|dead|drow|spawn|kin|i|ae)\b")
_NOT_A_NOUN = re.compile(r"\W|\d|d\d|(?:an?|the|some|no|nothing|roll|one|two|three)\b")
_QUANTITY = re.compile(r"\d*d\d|An? ")


def select_list_reading(lines: Sequence[TextLine]) -> tuple[Reading, Reading | None]:
    """Return `NUMBERED` or `LINES` for `lines`, and the other one if its score is close."""
    first_index = next((index for index, line in enumerate(lines) if line.roll_range), None)
    if first_index is None:
        return Reading.LINES, None
    sample = lines[max(first_index - _SAMPLE_LINE_COUNT, 0) : first_index + _SAMPLE_LINE_COUNT]
    numbered_lines = [line for line in sample if line.roll_range]
    # A count is never followed by punctuation or by the end of the line.
    if sum(
        bool(line.separator or not line.remainder or "," in line.range_text)
        for line in numbered_lines
    ) * 3 >= len(numbered_lines):
        return Reading.NUMBERED, None
    return select_reading(
        {
            Reading.NUMBERED: _score_numbered_reading(sample),
            Reading.LINES: _score_lines_reading(sample),
        }
    )


def _score_numbered_reading(lines: Sequence[TextLine]) -> float:
    """Return the share of `lines` that are rows in sequence, plus a bonus if a die fits them."""
    indexes = [index for index, line in enumerate(lines) if line.roll_range]
    ranges = [line.roll_range for line in lines if line.roll_range]
    dice = [
        die for line in lines[max(indexes[0] - 3, 0) : indexes[0]] for die in find_dice(line.text)
    ]
    runs = _split_into_runs(ranges)
    row_count = sum(len(run) * _score_run(run, runs) for run in runs)
    ordered_ranges = sorted(ranges, key=lambda roll_range: roll_range.start)
    if len(ranges) > 1 and all(
        previous.high < current.start for previous, current in pairwise(ordered_ranges)
    ):
        # Disjoint ranges are rows with gaps, or rows out of order.
        is_complete = len(_split_into_runs(ordered_ranges)) == 1
        weight = 0.7 if is_complete or ranges == ordered_ranges else 0.4
        row_count = max(row_count, weight * len(ranges))
        runs.append(ordered_ranges)
    stray_count = sum(
        not line.roll_range
        and _is_unnumbered_row(line, previous, is_inside=indexes[0] < index < indexes[-1])
        for index, (previous, line) in enumerate(pairwise([lines[0], *lines]))
    )
    top_faces = {max(run[-1].high, run[-1].start) for run in runs if len(run) > 1}
    has_matching_die = any(die.maximum in top_faces for die in dice)
    line_above = lines[max(indexes[0] - 1, 0)]
    # “Wandering Monsters” heads a list of counts as often as a numbered one.
    has_header = (
        indexes[0] > 0
        and line_above.is_header
        and classify_heading(line_above.text) is not ColumnRole.RESULT
    )
    return row_count / (len(ranges) + stray_count) + 0.3 * has_matching_die + 0.2 * has_header


def _split_into_runs(ranges: Sequence[RollRange]) -> list[list[RollRange]]:
    """Partition `ranges` into runs of consecutive ranges. Runs may be interleaved."""
    runs: list[list[RollRange]] = []
    for roll_range in ranges:
        open_runs = [
            run for run in runs[-_MAX_INTERLEAVED_RUNS:] if run[-1].is_followed_by(roll_range)
        ]
        if open_runs:
            max(open_runs, key=len).append(roll_range)
        else:
            runs.append([roll_range])
    return runs


def _score_run(run: list[RollRange], runs: list[list[RollRange]]) -> float:
    """Return 1 if creature counts would hardly form `run` by chance among `runs`, else less."""
    if len(run) == 1:
        return len(runs) == 1 and run[0].low < run[0].high
    has_equal_runs = all(other[-1].high == run[-1].high for other in runs)
    return 1 if len(run) > 2 or has_equal_runs or max(map(len, runs)) > 3 else 0.5


def _is_unnumbered_row(line: TextLine, previous: TextLine, *, is_inside: bool) -> bool:
    """Return whether `line` resembles a row rather than a title, a footer or wrapped text."""
    if (
        line.is_continuation
        or line.is_annotation
        or line.is_header_or_footer
        or line.indent > previous.indent
    ):
        return False
    if line is not previous and (
        len(previous.text) >= MIN_WRAPPED_LENGTH or previous.text.endswith(",")
    ):
        return line.is_bullet
    if _QUANTITY.match(line.text) and not line.text.startswith("d"):
        return True
    return line.is_bullet or (is_inside and not line.is_header and not line.is_after_blank)


def _score_lines_reading(lines: Sequence[TextLine]) -> float:
    """Return how well the numbers in `lines` read as counts, plus a bonus if a die fits them."""
    numbered_lines = [line for line in lines if line.roll_range]
    count_share = sum(map(_is_creature_count, numbered_lines)) / len(numbered_lines)
    lowercase_share = sum(line.remainder[:1].islower() for line in numbered_lines) / len(
        numbered_lines
    )
    wrapped_share = sum(line.is_continuation for line in lines) / len(lines)
    paragraph_length = next(
        (index for index, line in enumerate(lines) if index > 2 and line.is_after_blank), len(lines)
    )
    has_matching_die = any(
        len(die.outcome_counts) == sum(not other.is_annotation for other in lines[index + 1 : stop])
        for index, line in enumerate(lines[:2])
        if not line.roll_range
        for die in find_dice(line.text)
        for stop in (paragraph_length, len(lines))
    )
    return (
        0.2 + 0.6 * count_share**2 + 0.1 * lowercase_share + 0.3 * has_matching_die - wrapped_share
    )


def _is_creature_count(line: TextLine) -> bool:
    """Return whether the number of `line` agrees with its noun, as in “1 Ogre” and “2 Ogres”."""
    text = line.remainder[:60].lower()
    if line.separator or not text or not line.roll_range or _NOT_A_NOUN.match(text):
        return False
    if text.startswith(("x ", "× ")):
        return True
    noun_phrase = _NOUN_PHRASE_END.split(text, maxsplit=1)[0]
    is_plural = bool(_PLURAL.search(noun_phrase))
    if line.roll_range.high == 1:
        return not is_plural
    return is_plural or bool(_INVARIANT_PLURAL.search(noun_phrase))
