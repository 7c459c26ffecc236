"""Amounts of coins. All arithmetic is in whole copper pieces, so it is exact."""

from operator import add
from typing import Self

from msgspec import structs

from encounters_app.common.structs import StoredStruct
from encounters_app.domain.game_systems import OLD_SCHOOL, GameSystem

DENOMINATIONS = ("pp", "gp", "ep", "sp", "cp")
COPPER_RATES = frozendict(pp=1_000, gp=100, ep=50, sp=10, cp=1)
_STANDARD_RATES = tuple(COPPER_RATES.values())
_OLD_SCHOOL_RATES = tuple((COPPER_RATES | {"pp": 500}).values())


class Coins(StoredStruct, frozen=True, omit_defaults=True):
    """A count of each denomination. A negative count leaves the ledger."""

    pp: int = 0
    gp: int = 0
    ep: int = 0
    sp: int = 0
    cp: int = 0

    @classmethod
    def from_copper(cls, copper: int) -> Self:
        """Return the fewest gp, sp and cp that are worth `copper`."""
        sign = -1 if copper < 0 else 1
        gp, remainder = divmod(abs(copper), COPPER_RATES["gp"])
        sp, cp = divmod(remainder, COPPER_RATES["sp"])
        return cls(gp=sign * gp, sp=sign * sp, cp=sign * cp)

    @property
    def counts(self) -> tuple[int, ...]:
        """The counts in the order of `DENOMINATIONS`."""
        return structs.astuple(self)

    def to_copper(self, system: GameSystem) -> int:
        """Return the value in cp at the rates of `system`."""
        pp, gp, ep, sp, cp = _OLD_SCHOOL_RATES if system.key == OLD_SCHOOL.key else _STANDARD_RATES
        return self.pp * pp + self.gp * gp + self.ep * ep + self.sp * sp + self.cp * cp

    def __add__(self, other: Coins) -> Coins:
        return Coins(*map(add, self.counts, other.counts, strict=True))

    def __mul__(self, factor: int) -> Coins:
        return self if factor == 1 else Coins(*(count * factor for count in self.counts))

    def __bool__(self) -> bool:
        return any(self.counts)

    def __str__(self) -> str:
        pairs = zip(self.counts, DENOMINATIONS, strict=True)
        return " ".join([f"{count:,} {name}" for count, name in pairs if count]) or "0 gp"


def format_copper(copper: int) -> str:
    """Return `copper` in gp, sp and cp, such as “25 gp 3 sp”, with at most one minus sign."""
    return f"{'-' * (copper < 0)}{Coins.from_copper(abs(copper))}"
