"""Detection of numbered rows in text, where a number may also be a count or a page number."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from encounters_app.domain.drafts import MAX_ROWS
from encounters_app.importers.formats.sublists import find_sublist_indexes
from encounters_app.importers.formats.text_lines import TextLine
from encounters_app.importers.grid import build_row_limit_error
from encounters_app.importers.ranges import RollRange, are_consecutive, expand_ranges, find_dice

_LOOKAHEAD_COUNT = 5


@dataclass
class NumberedItem:
    """A row's first line, and the lines between it and the next row."""

    line: TextLine
    roll_range: RollRange
    trailing_lines: list[TextLine] = field(default_factory=list)


@dataclass
class NumberedList:
    """One table's rows, and the lines between them and the previous table."""

    leading_lines: list[TextLine]
    items: list[NumberedItem]


class NumberedListParser:
    """Finds the numbered lists in `lines`, the text between two headings or tables."""

    def __init__(self, lines: list[TextLine]) -> None:
        self.lines = lines
        self.items = {
            index: NumberedItem(line, line.roll_range)
            for index, line in enumerate(self.lines)
            if line.roll_range
        }
        for index in find_sublist_indexes(lines):
            del self.items[index]
        self.item_indexes = list(self.items)

    def parse_lists(self) -> Iterator[NumberedList]:
        """Yield each list at its first row. Its `items` are complete only after iteration ends."""
        is_permutation = self._is_permutation()
        current_list: NumberedList | None = None
        unattached_lines: list[TextLine] = []
        for index, line in enumerate(self.lines):
            item = self.items.get(index)
            if item and (
                not current_list
                if is_permutation
                else self._is_list_start(index, current_list, unattached_lines)
            ):
                current_list = NumberedList(unattached_lines, [item])
                yield current_list
            elif (
                item
                and current_list
                and (is_permutation or self._is_next_row(index, current_list, unattached_lines))
            ):
                current_list.items.append(item)
                if len(current_list.items) > MAX_ROWS:
                    raise build_row_limit_error(line.number)
            else:
                unattached_lines.append(line)
                continue
            unattached_lines = item.trailing_lines

    def _is_permutation(self) -> bool:
        """Detect rows that are unordered but gapless, as from two columns read across."""
        ranges = [item.roll_range for item in self.items.values()]
        sorted_ranges = sorted(expand_ranges(ranges), key=lambda roll_range: roll_range.start)
        return (
            sorted_ranges != ranges
            and are_consecutive(sorted_ranges)
            and len({item.line.separator for item in self.items.values()}) == 1
        )

    def _get_next_items(self, index: int) -> list[NumberedItem]:
        start = bisect_right(self.item_indexes, index)
        return [
            self.items[item_index]
            for item_index in self.item_indexes[start : start + _LOOKAHEAD_COUNT]
        ]

    def _has_successor(self, index: int) -> bool:
        """Return whether the next number occurs within the lookahead, before any restart."""
        roll_range = self.items[index].roll_range
        for other in self._get_next_items(index):
            if roll_range.is_followed_by(other.roll_range):
                return True
            is_own_text = (
                not self.lines[index].remainder
                and other is self.items.get(index + 1)
                and other.line.remainder
            )
            if (
                other.roll_range.start <= roll_range.low
                and not is_own_text
                and not other.line.remainder[:1].islower()
            ):
                break
        return False

    def _is_list_start(
        self, index: int, current_list: NumberedList | None, unattached_lines: list[TextLine]
    ) -> bool:
        item, next_items = self.items[index], self._get_next_items(index)
        line, roll_range = item.line, item.roll_range
        has_header = bool(unattached_lines) and unattached_lines[-1].is_header
        if not current_list:
            is_ascending = bool(next_items) and next_items[0].roll_range.start >= roll_range.low
            is_row = line.separator not in ("", "|") or roll_range.low < roll_range.high
            is_doubled = (
                is_ascending
                and next_items[0].roll_range == roll_range
                and len(next_items) > 2
                and next_items[1].roll_range == next_items[2].roll_range
            )
            if (
                line.is_header_or_footer
                and not (line.remainder or has_header)
                and next_items
                and next_items[0].roll_range.low == roll_range.low
                and next_items[0].line.remainder
            ):
                return False
            if next_items and _is_preamble(item, next_items):
                return False
            return (
                has_header
                or is_doubled
                or self._has_successor(index)
                or (is_row and (is_ascending or not next_items))
            )
        last_item = current_list.items[-1]
        has_ended = last_item.roll_range.zero_alias and len(current_list.items) > 1
        if (
            (last_item.roll_range.is_followed_by(roll_range) and not has_ended)
            or line.indent >= last_item.line.indent + 2
            or not (last_item.line.remainder or unattached_lines)
        ):
            return False
        if (
            has_header
            and find_dice(unattached_lines[-1].text)
            and all(
                unattached_lines[-1].text != line_above.text
                for line_above in current_list.leading_lines[-2:]
            )
            and (len(unattached_lines) > 1 or last_item.line.remainder)
        ):
            return roll_range.start <= last_item.roll_range.start or self._has_successor(index)
        is_descending = roll_range.start < last_item.roll_range.start
        is_at_boundary = (
            roll_range.low <= current_list.items[0].roll_range.low
            or bool(unattached_lines)
            or line.is_after_blank
        )
        is_resumed = (
            bool(next_items)
            and not has_ended
            and last_item.roll_range.is_followed_by(next_items[0].roll_range)
        )
        has_same_style = (
            line.separator
            and line.separator == last_item.line.separator
            and roll_range.low <= current_list.items[0].roll_range.low
        )
        return (
            is_descending
            and is_at_boundary
            and not is_resumed
            and bool(has_same_style or self._has_successor(index))
        )

    def _is_next_row(
        self, index: int, current_list: NumberedList, unattached_lines: list[TextLine]
    ) -> bool:
        item, last_item = self.items[index], current_list.items[-1]
        next_items = self._get_next_items(index)
        line, roll_range = item.line, item.roll_range
        if line.indent >= last_item.line.indent + 2 and (
            not last_item.roll_range.is_followed_by(roll_range)
            or any(
                nested_line.roll_range and nested_line.indent == line.indent
                for nested_line in unattached_lines[-9:]
            )
        ):
            return False  # A nested list.
        if (
            line.is_bullet != last_item.line.is_bullet
            and line.separator != last_item.line.separator
        ):
            return False
        if line.separator and (
            line.separator == last_item.line.separator
            or (
                line.separator != "|"
                and last_item.roll_range.is_followed_by(roll_range)
                and line.remainder
            )
        ):
            return True
        if not (last_item.line.remainder or unattached_lines) and line.remainder:
            return False  # The text of a row whose number is on its own line.
        style_score = _score_style(line, current_list)
        if last_item.roll_range.is_followed_by(roll_range):
            if next_items and next_items[0].roll_range.start == roll_range.start:
                return style_score >= _score_style(next_items[0].line, current_list)
            return (
                style_score >= 0
                or roll_range.low < roll_range.high
                or self._has_successor(index)
                or _is_die_maximum(roll_range, current_list)
                or (
                    line.separator == last_item.line.separator
                    and bool(line.remainder)
                    and not _is_die_maximum(last_item.roll_range, current_list)
                )
            )
        if any(last_item.roll_range.is_followed_by(other.roll_range) for other in next_items):
            return (
                style_score >= 0
                and bool(line.remainder)
                and last_item.roll_range.low <= roll_range.low <= last_item.roll_range.high
            )
        if self._has_successor(index) and style_score >= -1:
            return True
        is_outlier = (
            roll_range.low == roll_range.high > 3 * last_item.roll_range.high
            and not _is_die_maximum(roll_range, current_list)
        )
        return style_score >= 0 and roll_range.start >= last_item.roll_range.low and not is_outlier


def _is_preamble(item: NumberedItem, next_items: list[NumberedItem]) -> bool:
    """Detect a line such as “1 check per hour” above a list that starts again in another style."""
    first_row = next_items[0]
    return (
        len(next_items) > 1
        and first_row.roll_range.low <= item.roll_range.low
        and first_row.roll_range.is_followed_by(next_items[1].roll_range)
        and (
            item.line.separator != first_row.line.separator
            or item.line.remainder[:1].islower() > first_row.line.remainder[:1].islower()
        )
    )


def _score_style(line: TextLine, current_list: NumberedList) -> int:
    """Return 0 if `line` is formatted like the recent rows, minus 1 for each difference."""
    recent_lines = [item.line for item in current_list.items[-8:]]
    return -sum(
        (
            all(line.separator != row.separator for row in recent_lines),
            line.remainder[:1].islower()
            and not any(row.remainder[:1].islower() for row in recent_lines),
            line.is_header_or_footer
            and not line.range_text.strip("0123456789")
            and not any(row.is_header_or_footer or not row.remainder for row in recent_lines),
        )
    )


def _is_die_maximum(roll_range: RollRange, current_list: NumberedList) -> bool:
    dice = [die for line in current_list.leading_lines[-2:] for die in find_dice(line.text)]
    return any(die.maximum == max(roll_range.high, roll_range.start) for die in dice)
