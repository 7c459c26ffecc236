"""The records that a move adds to the log."""

from dataclasses import dataclass
from enum import StrEnum

from encounters_app.domain.dice import Roll
from sessions_app.domain.loot import Loot


class LogKind(StrEnum):
    """The category of a log record. The values are stored."""

    START = "start"
    CHECK = "check"
    ENCOUNTER = "encounter"
    PARANORMAL = "omen"
    FIGHT = "fight"
    # One step of a fight, such as damage or an attack roll.
    COMBAT = "combat"
    TIMER = "timer"
    RAN_OUT = "ran_out"
    EVENT = "event"
    REST = "rest"
    SETTING = "setting"
    ROLL = "roll"
    GAME_SESSION = "session"
    NOTE = "note"
    RESULT = "result"
    LOOT = "loot"
    # An area that the GM published to the players' recap.
    VISIT = "visit"


@dataclass(frozen=True)
class LogRecord:
    """An unsaved log entry. If `is_public`, players see `public_text`, or else `text`, and no more.

    `completed_stretch_count` gives its time, and `stretch` its cell on the sheet.
    """

    kind: LogKind
    text: str
    completed_stretch_count: int
    stretch: int
    subject: str = ""
    detail: str = ""
    rolls: tuple[Roll, ...] = ()
    is_public: bool = False
    public_text: str = ""
    loot: Loot | None = None
