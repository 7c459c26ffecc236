"""What one crawl has found out about its dungeon, and what of that the players see."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from sessions_app.domain.context import PartyMember, Visibility

SEARCH_ACTIVITY = "search"


class MapSubject(StrEnum):
    """The prefixes of visibility overrides. Each is followed by an area's or a connection's id."""

    AREA = "area"
    NAME = "area_name"
    READ_ALOUD = "area_text"
    SECRET_DOOR = "area_door"

    def build_subject(self, object_id: int) -> str:
        """Return the subject of the override for `object_id`."""
        return f"{self}:{object_id}"


class ReadAloud(NamedTuple):
    area_id: int
    text: str


@dataclass(frozen=True)
class Exploration:
    """`walked_ids` are secret doors. `overrides` are the GM's edits, by prefix and then by id."""

    visited_ids: frozenset[int]
    walked_ids: frozenset[int]
    overrides: Mapping[str, Mapping[int, Visibility]]

    @property
    def public_area_ids(self) -> set[int]:
        return self._apply_overrides(MapSubject.AREA, self.visited_ids)

    @property
    def named_area_ids(self) -> set[int]:
        return self._apply_overrides(MapSubject.NAME, ())

    @property
    def found_door_ids(self) -> set[int]:
        return self._apply_overrides(MapSubject.SECRET_DOOR, self.walked_ids)

    @property
    def read_aloud(self) -> ReadAloud | None:
        return find_read_aloud(self.overrides)

    def _apply_overrides(self, prefix: MapSubject, default_ids: Iterable[int]) -> set[int]:
        overrides = self.overrides.get(prefix, {})
        public_ids = {object_id for object_id, item in overrides.items() if item.is_public}
        return set(default_ids) - overrides.keys() | public_ids


def find_read_aloud(overrides: Mapping[str, Mapping[int, Visibility]]) -> ReadAloud | None:
    """Return the text that `overrides` show the players, or None."""
    items = overrides.get(MapSubject.READ_ALOUD, {}).items()
    return next((ReadAloud(area_id, item.public_text) for area_id, item in items), None)


def get_party_area_id(party: Iterable[PartyMember]) -> int | None:
    """Return the area that holds the most of `party`, or None if nobody is in an area."""
    counts = Counter(member.area_id for member in party if member.area_id is not None)
    return max(counts, key=counts.__getitem__, default=None)


def group_names_by_area(party: Iterable[PartyMember]) -> dict[int, list[str]]:
    """Return the names of the members of `party` in each occupied area, keyed by area id."""
    names: dict[int, list[str]] = {}
    for member in party:
        if member.area_id is not None:
            names.setdefault(member.area_id, []).append(member.name)
    return names
