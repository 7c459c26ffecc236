"""The counts of creatures in a table's result: their text, their XP and their thinning."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from encounters_app.domain.creature_names import format_singular_name
from encounters_app.domain.creatures import CreatureGroup
from encounters_app.domain.difficulty import Budget, Rating
from encounters_app.domain.matches import MatchedCount
from encounters_app.domain.row_parser import CreatureCount


@dataclass
class RolledCount:
    """`count` came to `size`. If `has_row_rating`, the GM rated its row, so it is never thinned."""

    count: CreatureCount
    size: int
    has_row_rating: bool

    def __str__(self) -> str:
        if not self.count.dice:
            return self.count.source_text
        return str(self.size or ("none" if self.count.is_after_name else "no"))

    def inflect_name(self, text: str) -> str:
        """Return `text`, which follows the count, with the name in the singular if 1 was rolled."""
        if not (self.size == 1 and self.count.dice and isinstance(self.count, MatchedCount)):
            return text
        name = self.count.match.mention.name
        # Further words, such as “goblins are asleep”, could need the plural.
        if "," in name or not re.match(rf" {re.escape(name)}(?: ?[(\[,;:.]| and |$)", text):
            return text
        return text.replace(name, name[:1] + format_singular_name(name)[1:], 1)


def format_segments(segments: Iterable[str | RolledCount]) -> str:
    """Return the text of `segments`, with each name agreeing with the count before it."""
    return "".join(
        previous.inflect_name(str(segment)) if isinstance(previous, RolledCount) else str(segment)
        for previous, segment in pairwise(["", *segments])
    ).strip()


def list_groups(counts: Iterable[RolledCount]) -> list[CreatureGroup]:
    """Return a group for each of `counts` that is matched to a creature and is not 0."""
    return [
        item.count.match.build_group(item.size)
        for item in counts
        if isinstance(item.count, MatchedCount) and item.size
    ]


def sum_xp(counts: Iterable[RolledCount]) -> int:
    """Return the XP of all the creatures in `counts`."""
    return sum(item.size * item.count.xp for item in counts)


def thin_counts(counts: Sequence[RolledCount], budget: Budget | None, difficulty: Rating) -> bool:
    """Reduce `counts` to `difficulty` under `budget`, highest XP first. Return whether any fell."""
    if not budget or difficulty is Rating.DEADLY:
        return False
    rated_counts, original_xp = [item for item in counts if item.count.xp], sum_xp(counts)
    excess_xp = original_xp - (budget.low if difficulty is Rating.TRIVIAL else budget.moderate)
    # At least one creature remains.
    removable_count = sum(item.size for item in rated_counts) - 1
    for item in sorted(rated_counts, key=lambda item: -item.count.xp):
        if excess_xp > 0 and not item.has_row_rating:
            excess_count = -(-excess_xp // item.count.xp)
            removed_count = min(excess_count, item.size - item.count.minimum, removable_count)
            item.size -= removed_count
            removable_count -= removed_count
            excess_xp -= removed_count * item.count.xp
    return sum_xp(counts) < original_xp
