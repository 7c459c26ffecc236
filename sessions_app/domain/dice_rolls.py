"""The rule that rolls dice of the GM's choice."""

from encounters_app.domain.dice import Dice
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder
from sessions_app.domain.seeding import DicePurpose


def roll_dice(builder: MoveBuilder, dice: Dice) -> None:
    """Roll `dice`, and log the total."""
    roll = dice.roll(builder.create_next_rng(DicePurpose.FREE_ROLL))
    builder.add_log_record(LogKind.ROLL, f"Rolled {dice}: {roll.total}", rolls=(roll,))
