"""A dungeon that has been parsed and not yet saved, and the limits of one import."""

from dataclasses import dataclass, field

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import TableDraft
from sessions_app.domain.area_keys import format_area_title
from sessions_app.domain.geometry import ConnectionKind, Doorway, Shape

MAX_IMPORTED_AREAS = 2_000
MAX_MAP_CELLS = 250_000
MAX_AREA_NAME_LENGTH = 120
MAX_AREA_TEXT_LENGTH = 20_000
MAX_NOTES_LENGTH = 200_000
CORRIDOR_KEY_PREFIX = "c"
CORRIDOR_NAME = "Corridor"


@dataclass
class AreaDraft:
    """`text` is Markdown. `key` is unique in the draft, so it may be generated."""

    key: str
    name: str
    text: str = ""
    level: str | None = None
    shape: Shape | None = None
    is_corridor: bool = False
    # The key in the source, if `key` differs: empty, or the same as one on another level.
    source_key: str | None = None

    @property
    def stored_key(self) -> str:
        if self.is_corridor:
            return ""
        return self.key if self.source_key is None else self.source_key

    @property
    def title(self) -> str:
        return format_area_title(self.stored_key, self.name)


@dataclass(frozen=True)
class ConnectionDraft:
    """`target_key` is None for a way out of the dungeon."""

    source_key: str
    target_key: str | None
    kind: ConnectionKind
    doorway: Doorway | None = None


@dataclass
class DungeonDraft:
    name: str
    notes: str = ""
    areas: list[AreaDraft] = field(default_factory=list)
    connections: list[ConnectionDraft] = field(default_factory=list)
    tables: list[TableDraft] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The name of each level's encounter table, by level name. The dungeon's is under "".
    table_names_by_level: dict[str, str] = field(default_factory=dict)

    @property
    def level_names(self) -> list[str | None]:
        return list(dict.fromkeys(area.level for area in self.areas))

    @property
    def has_geometry(self) -> bool:
        return any(area.shape for area in self.areas)


def validate_area_count(count: int) -> None:
    """Raise `InputError` if `count` exceeds `MAX_IMPORTED_AREAS`."""
    if count > MAX_IMPORTED_AREAS:
        raise InputError(f"This has more than {MAX_IMPORTED_AREAS:,} areas, a dungeon’s limit.")


def validate_cell_count(count: int) -> None:
    """Raise `InputError` if `count` exceeds `MAX_MAP_CELLS`."""
    if count > MAX_MAP_CELLS:
        raise InputError(f"This map has more than {MAX_MAP_CELLS:,} cells, the limit for a map.")


def validate_notes_length(notes: str) -> None:
    """Raise `InputError` if `notes` is longer than `MAX_NOTES_LENGTH`."""
    if len(notes) > MAX_NOTES_LENGTH:
        raise InputError(f"A dungeon’s notes have at most {MAX_NOTES_LENGTH:,} characters.")
