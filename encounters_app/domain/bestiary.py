"""The creatures that one campaign can name, in look-up order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from encounters_app.domain.creature_names import format_singular_name, get_creature_key
from encounters_app.domain.creatures import Creature, CreatureGroup
from encounters_app.domain.difficulty import XP_BY_CR
from encounters_app.domain.matches import Match
from encounters_app.domain.mentions import Mention
from encounters_app.domain.tables import Row
lazy from encounters_app.domain.mentions.scanner import find_mentions
lazy from encounters_app.domain.stat_lines import parse_stat_line

_WHOLE_TEXT = Mention("", 0, (), "1", (0, 0))


class Source(StrEnum):
    """Where a stat block is from. The value is shown to the GM."""

    OWN = "Yours"
    LIBRARY = "Library"
    SRD_2024 = "SRD 5.2.1"
    SRD_2014 = "SRD 5.1"

    @property
    def slug(self) -> str:
        return self.name.lower()


class BestiaryEntry(NamedTuple):
    """What matching and searching need of a creature. `load_creature` builds the stat block.

    `identifier` is the primary key of a stored creature, or the creature key of one from an SRD.
    """

    name: str
    source: Source
    identifier: str
    creature_type: str
    challenge_rating: str
    load_creature: Callable[[], Creature]


# Keyed by `get_creature_key`.
type CreatureIndex = Mapping[str, BestiaryEntry]


@dataclass(frozen=True, eq=False)
class Bestiary:
    """Looks a name up in each of `indexes`. Compares by identity, which makes cheap cache keys."""

    indexes: Sequence[CreatureIndex] = ()
    # False for a campaign that has no game system yet, in which no text names a creature.
    is_enabled: bool = True
    # Without an SRD, only a rating that the GM gave may rate a row.
    has_srd: bool = False

    @classmethod
    def from_creatures(cls, creatures: Iterable[Creature]) -> Bestiary:
        """Return a bestiary that has only `creatures`, as a GM's own."""
        return cls([{get_creature_key(item.name): _build_entry(item) for item in creatures}])

    def list_entries(self) -> list[BestiaryEntry]:
        """Return the entry that each name refers to."""
        entries = {key: entry for index in self.indexes[::-1] for key, entry in index.items()}
        return list(entries.values())

    def find_entry(self, key: str) -> BestiaryEntry | None:
        """Return the first entry with the creature key `key`, or None."""
        for index in self.indexes:
            if key in index:
                return index[key]
        return None

    def find_creature(self, name: str) -> Creature | None:
        """Return the stat block for `name`, in any case or number, or None."""
        entry = self.find_entry(get_creature_key(name))
        return entry.load_creature() if entry else None

    def get_creature(self, group: CreatureGroup) -> Creature | None:
        """Return the stat block of `group`, or None if it is unknown or has been deleted."""
        if group.stat_line:
            return parse_stat_line(group.label, group.stat_line)
        return self.find_creature(group.creature_name)

    def match_text(self, text: str) -> tuple[Match, ...]:
        """Return the creatures in `text` that have a stat block."""
        return tuple(item for item in self.match_row(Row(0, 0, text)).matches if item.creature_name)

    def match_row(self, row: Row, mentions: Sequence[Mention] | None = None) -> Row:
        """Return `row` with its `matches`. `mentions` are those of its text, if already found."""
        if not self.is_enabled:
            return row
        mentions = find_mentions(row.text) if mentions is None else mentions
        matches = self.match_mentions(mentions, dict(row.corrections))
        return replace(row, matches=matches) if matches else row

    def match_mentions(
        self, mentions: Sequence[Mention], corrections: Mapping[str, str]
    ) -> tuple[Match, ...]:
        """Return a match for each of `mentions` that is a creature, known or not.

        `corrections` maps a mention's name to the name of the creature that the GM set for it, or
        to an empty string if the GM removed it. The key “” sets a creature that no mention names.
        """
        matches: list[Match] = []
        for mention in (_WHOLE_TEXT, *mentions) if "" in corrections else mentions:
            if mention.name in corrections:
                if name := corrections[mention.name]:
                    matches.append(self._match_keys(mention, [get_creature_key(name)]))
            elif mention.stat_line:
                creature = parse_stat_line(format_singular_name(mention.name), mention.stat_line)
                xp = XP_BY_CR.get(creature.challenge_rating, 0)
                matches.append(Match(mention, creature.name, xp, has_stat_line=True))
            elif matches or not mention.is_dependent:
                match = self._match_keys(mention, mention.keys)
                if match.creature_name or mention.is_certain:
                    matches.append(match)
        return tuple(match for match in matches if match.creature_name or match.mention.name)

    def _match_keys(self, mention: Mention, keys: Sequence[str]) -> Match:
        for key in keys:
            if entry := self.find_entry(key):
                is_rated = self.has_srd or entry.source is Source.OWN
                xp = XP_BY_CR.get(entry.challenge_rating, 0) if is_rated else 0
                return Match(mention, entry.name, xp)
        return Match(mention)


def _build_entry(creature: Creature) -> BestiaryEntry:
    return BestiaryEntry(
        creature.name,
        Source.OWN,
        "",
        creature.creature_type,
        creature.challenge_rating,
        lambda: creature,
    )
