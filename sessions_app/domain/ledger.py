"""Rules that add offered loot to the ledger. They are moves, so undo takes a wrong click back."""

from collections import Counter
from collections.abc import Iterable
from copy import replace
from typing import Any

from encounters_app.common.errors import InputError
from sessions_app.domain.combat.state import format_groups
from sessions_app.domain.context import PartyMember
from sessions_app.domain.log import LogKind
from sessions_app.domain.loot import Loot
from sessions_app.domain.loot_parser import parse_loot
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose


def get_area_loot_subject(area_id: int) -> str:
    """Return the subject of the log entries of loot taken from the text of `area_id`."""
    return f"loot:{area_id}"


def get_main_area_name(party: Iterable[PartyMember]) -> str:
    """Return the name of the area that holds most of `party`, or an empty string."""
    counts = Counter(member.area_name for member in party if member.area_name)
    return max(counts, key=counts.__getitem__, default="")


def take_area_loot(builder: MoveBuilder, source: str, *, area_id: int, area_name: str) -> None:
    """Log the loot of the `LootMention.source` `source` in the area `area_id`, `area_name`."""
    text = source.partition(":")[2]
    for loot, rolls in parse_loot(text, builder.create_next_rng(DicePurpose.AREA_LOOT)):
        loot = replace(loot, area_name=area_name, source=source)
        _log_loot(builder, loot, subject=get_area_loot_subject(area_id), rolls=rolls)


def take_fight_xp(builder: MoveBuilder) -> None:
    """Log the XP that the latest fight offers, and withdraw the offer."""
    outcome = builder.state.fight_outcome
    if not (outcome and outcome.xp):
        raise InputError("No fight has XP to add.")
    party = builder.context.party
    area_name = get_main_area_name(member for member in party if member.area_id == outcome.area_id)
    loot = Loot(xp=outcome.xp, area_name=area_name or get_main_area_name(party))
    # The clock has already marked off the stretch of the fight.
    stretch = max(builder.state.completed_stretch_count, 1)
    _log_loot(builder, loot, stretch=stretch, detail=format_groups(outcome.defeated))
    builder.update_state(fight_outcome=replace(outcome, xp=0))


def _log_loot(builder: MoveBuilder, loot: Loot, **fields: Any) -> None:
    is_public, public_text = not loot.xp, loot.public_text
    builder.add_log_record(
        LogKind.LOOT, loot.text, is_public=is_public, public_text=public_text, loot=loot, **fields
    )
