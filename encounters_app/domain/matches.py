"""Mentions that are resolved to creatures, and their counts among the parts of a row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from encounters_app.domain.creature_names import format_singular_name
from encounters_app.domain.creatures import CreatureGroup
from encounters_app.domain.dice import Dice, parse_dice
from encounters_app.domain.mentions import Mention
from encounters_app.domain.row_parser import LINK_PATTERN, CreatureCount, Link, RowPart


class Match(NamedTuple):
    """`mention` is `creature_name`, or is unknown if that is empty. Each is rated at `xp`."""

    mention: Mention
    creature_name: str = ""
    xp: int = 0
    # False if the GM's correction or the bestiary, not the mention's stat line, defines it.
    has_stat_line: bool = False

    @property
    def dice(self) -> Dice | None:
        return None if self.mention.count.isdecimal() else parse_dice(self.mention.count)

    @property
    def minimum(self) -> int:
        return max(dice.minimum, 0) if (dice := self.dice) else int(self.mention.count)

    @property
    def maximum(self) -> int:
        return dice.maximum if (dice := self.dice) else int(self.mention.count)

    @property
    def label(self) -> str:
        """The count and the creature, such as “2d4 × Goblin”."""
        name = self.creature_name or format_singular_name(self.mention.name)
        return name if self.mention.count == "1" else f"{self.mention.count} × {name}"

    def build_group(self, count: int) -> CreatureGroup:
        """Return a group of `count` of this creature."""
        stat_line = self.mention.stat_line if self.has_stat_line else ""
        return CreatureGroup(self.mention.name, count, self.creature_name, stat_line)

    def roll_group(self, rng: Random) -> CreatureGroup:
        """Return a group of the mentioned count, rolled with `rng` if that is dice."""
        return self.build_group(self.dice.roll(rng).total if self.dice else self.minimum)


@dataclass(frozen=True, kw_only=True)
class MatchedCount(CreatureCount):
    """The count of the creature in `match`."""

    match: Match


class _LocatedPart(NamedTuple):
    start: int
    end: int
    part: RowPart


def merge_matches(
    text: str, parts: Sequence[RowPart], matches: Sequence[Match]
) -> tuple[RowPart, ...]:
    """Return `parts`, which were parsed from `text`, with a `MatchedCount` for each of `matches`.

    A challenge rating that is written in `text` takes precedence over that of the match.
    """
    located = list(_locate_parts(text, parts))
    starts = [min(match.mention.start, match.mention.count_span[0]) for match in matches]
    counts = []
    for index, match in enumerate(matches):
        start, end = match.mention.count_span
        region = range(starts[index] if index else 0, (*starts, len(text) + 1)[index + 1])
        replaced = [
            item
            for item in located
            if isinstance(item.part, CreatureCount)
            and (
                (item.start < end and start < item.end)
                or (item.start == item.end and item.start in region)
            )
        ]
        located = [item for item in located if item not in replaced]
        written_xp = max((getattr(item.part, "xp", 0) for item in replaced), default=0)
        count = MatchedCount(
            text[start:end],
            match.dice,
            fixed_count=match.minimum,
            is_after_name=start > match.mention.start,
            xp=written_xp or match.xp,
            match=match,
        )
        counts.append(_LocatedPart(start, end, count))
    merged: list[RowPart] = []
    position = 0
    for start, end, part in sorted(located + counts, key=lambda item: item[:2]):
        merged += [text[position:start], part]
        position = max(position, end)
    return tuple(part for part in (*merged, text[position:]) if part != "")


def _locate_parts(text: str, parts: Sequence[RowPart]) -> Iterator[_LocatedPart]:
    """Yield each of `parts` that is not a literal slice of `text`, with its span in `text`."""
    position = 0
    for part in parts:
        source_text = part.source_text if isinstance(part, CreatureCount) else part
        if not isinstance(source_text, Link) and text.startswith(source_text, position):
            end = position + len(source_text)
            if not isinstance(part, str):
                yield _LocatedPart(position, end, part)
        else:
            # Markup: a link, which may be in backticks, or an inline roll that is not dice.
            link = LINK_PATTERN.match(text, position)
            end = link.end() if link else text.find("`", position + 1) + 1 or position
            yield _LocatedPart(position, end, part)
        position = end
