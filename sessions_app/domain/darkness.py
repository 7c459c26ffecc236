"""Which characters are in the dark."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from encounters_app.domain.drafts import get_name_key
from sessions_app.domain.context import PartyMember


class Lighting(StrEnum):
    """The ambient light of a dungeon or an area. `OUTDOORS` is lit by day and dark by night."""

    DARK = "dark"
    LIT = "lit"
    OUTDOORS = "outdoors"


class Darkness(NamedTuple):
    """The characters without light. `is_total` means every character."""

    character_ids: frozenset[int] = frozenset()
    is_total: bool = False


def compute_darkness(
    party: Sequence[PartyMember],
    lighting_by_area_id: Mapping[int | None, str],
    bearers: Iterable[str],
    *,
    is_daytime: bool,
) -> Darkness:
    """Return the part of `party` that has no light.

    Args:
        party: The characters who are present.
        lighting_by_area_id: The `Lighting` of each occupied area. An empty value is never dark.
        bearers: The bearer of each burning light. One who is not in `party` lights everyone.
        is_daytime: Whether outdoor areas are lit.
    """
    area_ids_by_name = {get_name_key(member.name): member.area_id for member in party}
    dark_values = {Lighting.DARK} if is_daytime else {Lighting.DARK, Lighting.OUTDOORS}
    area_ids = {pk for pk, lighting in lighting_by_area_id.items() if lighting in dark_values}
    for name_key in map(get_name_key, bearers):
        if name_key not in area_ids_by_name:
            return Darkness()
        area_ids.discard(area_ids_by_name[name_key])
    character_ids = frozenset(member.id for member in party if member.area_id in area_ids)
    return Darkness(character_ids, 0 < len(character_ids) == len(party))
