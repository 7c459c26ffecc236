"""An entry of the ledger, and the totals of many."""

from copy import replace
from dataclasses import dataclass, field

from encounters_app.common.structs import StoredStruct
from encounters_app.common.text import format_list
from encounters_app.domain.game_systems import GameSystem
from sessions_app.domain.coins import COPPER_RATES, Coins, format_copper

MAX_LISTED_ITEMS = 30
# The `Loot.source` of XP that was awarded for treasure.
TREASURE_SOURCE = "treasure"


class Loot(StoredStruct, frozen=True, omit_defaults=True):
    """One entry of the ledger: `xp`, or the item `name` worth `coins`, or else just `coins`.

    `sign` is -1 for what leaves the ledger: spending if `is_spent`, and otherwise a correction.
    """

    coins: Coins = Coins()
    name: str = ""
    xp: int = 0
    sign: int = 1
    is_spent: bool = False
    # What the coins were spent on. It is secret, like the value of an item.
    purpose: str = ""
    area_name: str = ""
    # Identifies the offer that was taken, so that it is taken once.
    source: str = ""

    @property
    def text(self) -> str:
        """The GM's log line. `parse_loot` reads it back as the same loot."""
        if self.xp:
            return f"{'Gained' if self.sign > 0 else 'Removed'} {self.xp:,} XP"
        if self.name:
            return f"{self._verb} {self.name}" + (f" ({self.coins})" if self.coins else "")
        return f"{self._verb} {self.coins}" + (f" on {self.purpose}" if self.purpose else "")

    @property
    def item_key(self) -> str:
        """A removal cancels the latest item with the same key."""
        return self.name.casefold()

    @property
    def public_text(self) -> str:
        """`text` without an item's value or a purpose; empty if it has neither."""
        has_secret = self.purpose or (self.name and self.coins)
        return f"{self._verb} {self.name or self.coins}" if has_secret else ""

    def redact_for_players(self, public_text: str) -> Loot:
        """Return what players know from a public line with `public_text`, or else with `text`."""
        if public_text not in ("", self.public_text):
            return Loot(name=public_text.removeprefix("Found "))
        return replace(self, coins=Coins()) if public_text and self.name else self

    @property
    def _verb(self) -> str:
        return "Found" if self.sign > 0 else "Spent" if self.is_spent else "Removed"


@dataclass
class Haul:
    """The running totals of ledger entries, at the coin rates of `system`."""

    system: GameSystem
    coins: Coins = field(default_factory=Coins)
    items: list[Loot] = field(default_factory=list)
    xp: int = 0
    # In cp. The treasure is all that was found, less corrections but not less spending.
    item_value: int = 0
    treasure_value: int = 0
    awarded_treasure_xp: int = 0

    def add_loot(self, loot: Loot) -> None:
        """Add `loot` to the totals. A removed item cancels an earlier one of the same name."""
        self.xp += loot.sign * loot.xp
        if loot.source == TREASURE_SOURCE:
            self.awarded_treasure_xp += loot.sign * loot.xp
        self._add_value(loot, loot.sign * loot.coins.to_copper(self.system))
        if loot.name:
            self._add_item(loot)
        elif loot.coins:
            self.coins += loot.coins * loot.sign

    def add_haul(self, haul: Haul) -> None:
        """Add `haul`, with the same result as adding each of its entries."""
        self.coins += haul.coins
        self.xp += haul.xp
        self.item_value += haul.item_value
        self.treasure_value += haul.treasure_value
        self.awarded_treasure_xp += haul.awarded_treasure_xp
        for item in haul.items:
            self._add_item(item)

    def _add_value(self, loot: Loot, copper: int) -> None:
        if loot.name:
            self.item_value += copper
        if not loot.is_spent:
            self.treasure_value += copper

    def _add_item(self, loot: Loot) -> None:
        """List `loot`, or cancel the item that it removes and use that value instead of its own."""
        if loot.sign < 0 and (found := self._pop_item(loot.item_key)):
            self._add_value(loot, (loot.coins + found.coins * -1).to_copper(self.system))
        else:
            self.items.append(loot)

    def _pop_item(self, item_key: str) -> Loot | None:
        for index in reversed(range(len(self.items))):
            if self.items[index].sign > 0 and self.items[index].item_key == item_key:
                return self.items.pop(index)
        return None

    @property
    def coin_value(self) -> int:
        return self.coins.to_copper(self.system)

    @property
    def unawarded_treasure_xp(self) -> int:
        return max(self.treasure_value // COPPER_RATES["gp"] - self.awarded_treasure_xp, 0)

    @property
    def coin_text(self) -> str:
        """The coins as found, or their value if spending overdrew a denomination."""
        return format_copper(self.coin_value) if min(self.coins.counts) < 0 else str(self.coins)

    @property
    def item_value_text(self) -> str:
        return format_copper(self.item_value)

    @property
    def total_text(self) -> str:
        """The value of the coins and items, and the XP, such as “140 gp · 450 XP”."""
        value = self.coin_value + self.item_value
        value_text = format_copper(value) if value or not self.xp else ""
        return " · ".join(filter(None, [value_text, self._xp_text]))

    @property
    def summary(self) -> str:
        """Such as “100 gp · silver ladle (25 gp) · 450 XP”; empty if there is nothing."""
        item_texts = (
            f"{'less ' * (item.sign < 0)}{item.name}" + (f" ({item.coins})" if item.coins else "")
            for item in self.items
        )
        coin_text = self.coin_text if self.coin_value else ""
        parts = [coin_text, format_list(item_texts, MAX_LISTED_ITEMS), self._xp_text]
        return " · ".join(filter(None, parts))

    @property
    def _xp_text(self) -> str:
        return f"{self.xp:,} XP" if self.xp else ""

    def format_shares(self, character_count: int) -> str:
        """Return each share of the coins and XP among `character_count`, and what is left over."""
        sentences = []
        for total, format_amount in ((self.coin_value, format_copper), (self.xp, "{:,} XP".format)):
            if total > 0 and character_count:
                share, remainder = divmod(total, character_count)
                suffix = f", with {format_amount(remainder)} over" if remainder else ""
                sentences.append(f"{format_amount(share)} each{suffix}")
        return " · ".join(sentences)
