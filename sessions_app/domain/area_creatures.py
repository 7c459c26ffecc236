"""The creatures that an area's text puts in it, and those that its stat lines define."""

from collections import Counter
from collections.abc import Mapping
from copy import replace
from functools import lru_cache
from random import Random

from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.creatures import Creature, CreatureGroup
from encounters_app.domain.matches import Match
from encounters_app.domain.table_rolls import MAX_GROUPS
from sessions_app.domain.area_text import parse_blocks
from sessions_app.domain.layout import Layout
lazy from encounters_app.domain.stat_lines import convert_hit_dice, find_stat_lines

# A layout's first fight scans its areas while it holds the write lock.
MAX_SCANNED_LENGTH = 200_000


@lru_cache(maxsize=64)
def build_dungeon_bestiary(layout: Layout) -> Bestiary:
    """Return the creatures that stat lines in the areas of `layout` define. The first one wins.

    It reads at most `MAX_SCANNED_LENGTH` characters of the areas that have a stat line.
    """
    creatures, scanned_length = [], 0
    for area in layout.active_areas:
        if any(find_stat_lines(area.text)):
            scanned_length += len(area.text)
            if scanned_length > MAX_SCANNED_LENGTH:
                break
            creatures += _read_creatures(area.text)
    return Bestiary.from_creatures(reversed(creatures))


# An edit makes a new layout, in which the other areas have the same text.
@lru_cache(maxsize=2048)
def _read_creatures(text: str) -> list[Creature]:
    bestiary = Bestiary()
    matches = (match for block in parse_blocks(text) for match in bestiary.match_text(block.text))
    creatures = filter(None, (bestiary.get_creature(match.build_group(1)) for match in matches))
    # Stated hit points belong to the individuals in that area, so others roll theirs.
    return [
        replace(item, hit_point_dice=item.hit_point_dice or convert_hit_dice(item.hit_dice))
        for item in creatures
    ]


def roll_area_groups(
    text: str, bestiary: Bestiary, rng: Random, *, defeated_counts: Mapping[str, int]
) -> list[CreatureGroup]:
    """Return the creatures in the Markdown `text`, less `defeated_counts`, which is keyed by label.

    A creature is often mentioned again, so only its mentions of the best rank count: first those
    with a number outside read-aloud text, then those inside it, then the first without a number.
    """
    mentions: dict[str, list[tuple[int, Match]]] = {}
    for block in parse_blocks(text):
        for match in bestiary.match_text(block.text):
            rank = 2 if match.mention.count == "1" else int(block.is_read_aloud)
            mentions.setdefault(match.creature_name, []).append((rank, match))
    groups, remaining_defeats = [], Counter(defeated_counts)
    for ranked_matches in mentions.values():
        best_rank = min(rank for rank, _ in ranked_matches)
        matches = [match for rank, match in ranked_matches if rank == best_rank]
        for match in matches[:1] if best_rank == 2 else matches:
            group = match.roll_group(rng)
            defeated_count = max(min(group.count, remaining_defeats[group.label]), 0)
            remaining_defeats[group.label] -= defeated_count
            if group.count > defeated_count:
                groups.append(replace(group, count=group.count - defeated_count))
    return groups[:MAX_GROUPS]
