from sessions_app.models.area_outcomes import AreaOutcome
from sessions_app.models.assignments import ActivityAssignment, AreaAssignment
from sessions_app.models.campaigns import Activity, Campaign, Character
from sessions_app.models.courses import ReplacedCourse
from sessions_app.models.crawls import (
    Crawl,
    LineOverride,
    LogEntry,
    Move,
    Stretch,
    VisibilityOverride,
)
from sessions_app.models.dungeons import Area, Dungeon, Level, PlannedEvent
from sessions_app.models.imports import DungeonImport
from sessions_app.models.ledger import LedgerCheckpoint
from sessions_app.models.maps import Connection, MapImage
from sessions_app.models.receipts import RequestReceipt
from sessions_app.models.stat_blocks import StatBlockCopy
from sessions_app.models.trash import TrashItem

__all__ = [
    "Activity",
    "ActivityAssignment",
    "Area",
    "AreaAssignment",
    "AreaOutcome",
    "Campaign",
    "Character",
    "Connection",
    "Crawl",
    "Dungeon",
    "DungeonImport",
    "LedgerCheckpoint",
    "Level",
    "LineOverride",
    "LogEntry",
    "MapImage",
    "Move",
    "PlannedEvent",
    "ReplacedCourse",
    "RequestReceipt",
    "StatBlockCopy",
    "Stretch",
    "TrashItem",
    "VisibilityOverride",
]
