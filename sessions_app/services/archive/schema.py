"""What the serializer covers. A test fails if a model, a field or a stored id is missing here.

A new field needs a default, so that older files import. Renaming or removing a field, or changing
its meaning, needs a new `file_format.FORMAT_VERSION` and a conversion of older rows.
"""

from django.db.models import Model

from encounters_app import models as encounters
from encounters_app.domain.creatures import Creature
from encounters_app.domain.dice import Roll
from sessions_app import models
from sessions_app.domain.context import PartyMember
from sessions_app.domain.dials import Dials
from sessions_app.domain.exploration import MapSubject
from sessions_app.domain.geometry import Doorway, Shape
from sessions_app.domain.loot import Loot
from sessions_app.domain.routes import Discovery
from sessions_app.domain.state import CrawlState
from sessions_app.services.archive.specs import ModelSpec

# Each model comes after those to which it has a non-null foreign key.
MODELS = (
    ModelSpec(
        encounters.EncounterTable,
        parent=None,
        local_fields=("owner",),
        derived_fields=("key", "edited_at"),
    ),
    ModelSpec(encounters.TableRow, parent="table"),
    ModelSpec(encounters.MatchCorrection, parent="row"),
    ModelSpec(
        encounters.Creature,
        parent=None,
        json_types={"stat_block_json": Creature},
        local_fields=("owner",),
        derived_fields=("key", "edited_at"),
    ),
    ModelSpec(
        models.Campaign,
        parent=None,
        local_fields=("owner", "co_gms", "version", "player_token"),
        derived_fields=("layout_token",),
    ),
    ModelSpec(models.Character, parent="campaign"),
    ModelSpec(models.Activity, parent="campaign"),
    ModelSpec(models.Dungeon, parent="campaign", json_types={"dials_json": Dials}),
    ModelSpec(models.Level, parent="dungeon"),
    ModelSpec(models.Area, parent="dungeon", json_types={"shape_json": Shape | None}),
    ModelSpec(models.Connection, parent="dungeon", json_types={"doorway_json": Doorway | None}),
    ModelSpec(models.MapImage, parent="dungeon"),
    ModelSpec(models.PlannedEvent, parent="dungeon", pk_fallback_fields=("dice_key",)),
    ModelSpec(models.Crawl, parent="dungeon"),
    ModelSpec(
        models.ReplacedCourse,
        parent="crawl",
        json_types={"replacements_json": list[tuple[int, str, int]]},
    ),
    ModelSpec(
        models.Move,
        parent="crawl",
        json_types={"state_json": CrawlState, "party_json": list[PartyMember]},
    ),
    ModelSpec(models.Stretch, parent="crawl"),
    ModelSpec(
        models.LogEntry,
        parent="crawl",
        json_types={"rolls_json": list[Roll], "loot_json": Loot | None},
    ),
    ModelSpec(models.StatBlockCopy, parent="crawl", json_types={"stat_block_json": Creature}),
    ModelSpec(models.VisibilityOverride, parent="crawl"),
    ModelSpec(models.LineOverride, parent="crawl"),
    ModelSpec(models.ActivityAssignment, parent="crawl"),
    ModelSpec(
        models.AreaAssignment, parent="crawl", json_types={"discovery_json": Discovery | None}
    ),
    ModelSpec(models.AreaOutcome, parent="crawl", json_types={"defeated_json": dict[str, int]}),
)

# Models that belong to this server, not to a campaign, or that are derived from others.
EXCLUDED_MODELS: tuple[type[Model], ...] = (
    models.DungeonImport,
    models.LedgerCheckpoint,
    models.RequestReceipt,
    models.TrashItem,
    encounters.TableMentions,
)

# The model whose primary keys a field holds, by "field" or "Class.field". This applies to structs
# and to columns that are not foreign keys. None marks an id that is not a primary key.
JSON_REFERENCES: dict[str, type[Model] | None] = {
    "PartyMember.id": models.Character,
    "area_id": models.Area,
    "area_ids": models.Area,
    "character_id": models.Character,
    "character_ids": models.Character,
    "connection_ids": models.Connection,
    "used_row_ids": encounters.TableRow,
    "watcher_ids": models.Character,
}

# The fields that hold subjects, and the model whose primary key follows each prefix.
SUBJECT_FIELDS = {"subject", "finished_event_subjects", "rescheduled_events"}
SUBJECT_MODELS: dict[str, type[Model]] = {
    "loot": models.Area,
    "visit": models.Area,
    "planned": models.PlannedEvent,
    "result": models.Character,
    MapSubject.AREA: models.Area,
    MapSubject.NAME: models.Area,
    MapSubject.READ_ALOUD: models.Area,
    MapSubject.SECRET_DOOR: models.Connection,
}

SPECS_BY_MODEL = {spec.model: spec for spec in MODELS}
SPECS_BY_LABEL = {spec.label: spec for spec in MODELS}
