"""A haul in a form whose totals are read without decoding its items."""

from collections import defaultdict
from collections.abc import Collection
from typing import Self

import msgspec

from encounters_app.common.structs import StoredStruct
from encounters_app.domain.game_systems import GameSystem
from sessions_app.domain.coins import Coins
from sessions_app.domain.loot import Haul, Loot


class StoredHaul(StoredStruct, frozen=True):
    """The totals of a `Haul`, and its items."""

    coins: Coins
    xp: int
    item_value: int
    treasure_value: int
    awarded_treasure_xp: int
    # The removals that cancelled no item. They may cancel one of an earlier crawl.
    removals: list[Loot]
    # The JSON of the other items: a list for each `Loot.item_key`.
    items_by_key: msgspec.Raw

    @classmethod
    def from_haul(cls, haul: Haul) -> Self:
        """Return `haul` for storage."""
        items_by_key = defaultdict(list)
        for item in haul.items:
            if item.sign > 0:
                items_by_key[item.item_key].append(Loot(item.coins, item.name))
        return cls(
            haul.coins,
            haul.xp,
            haul.item_value,
            haul.treasure_value,
            haul.awarded_treasure_xp,
            removals=[item for item in haul.items if item.sign < 0],
            items_by_key=msgspec.Raw(msgspec.json.encode(items_by_key)),
        )

    def to_haul(self, system: GameSystem, *, item_keys: Collection[str] | None = None) -> Haul:
        """Return the haul of `system`, listing only the items with `item_keys` if that is given."""
        items = list(self.removals)
        if item_keys is None or item_keys:
            items_by_key = msgspec.json.decode(self.items_by_key, type=dict[str, msgspec.Raw])
            for key in items_by_key if item_keys is None else items_by_key.keys() & item_keys:
                items += msgspec.json.decode(items_by_key[key], type=list[Loot])
        return Haul(
            system,
            coins=self.coins,
            items=items,
            xp=self.xp,
            item_value=self.item_value,
            treasure_value=self.treasure_value,
            awarded_treasure_xp=self.awarded_treasure_xp,
        )
