"""Checks that the rows of an untrusted campaign file are complete and can be played."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db.models import Field, Model

from encounters_app.domain.drafts import MAX_FACE, MAX_ROWS, clean_table_name, get_name_key
from encounters_app.models import EncounterTable, TableRow
from sessions_app import models
from sessions_app.domain.activities import parse_activity_roll
from sessions_app.domain.clock import MINUTES_PER_DAY, STRETCHES_PER_DAY
from sessions_app.domain.dials import FREQUENCIES, LIKELIHOODS, PRESETS, Dials, parse_faces
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.modifiers import parse_modifiers
from sessions_app.domain.state import CrawlState
from sessions_app.models.campaigns import MAX_ACTIVITIES, MAX_CHARACTERS
from sessions_app.models.crawls import MAX_CRAWLS
from sessions_app.models.dungeons import MAX_AREAS, MAX_DUNGEONS, MAX_LEVELS
from sessions_app.models.maps import MAX_CONNECTIONS
from sessions_app.services.archive.file_format import DamagedFileError, convert_error
from sessions_app.services.archive.map_validation import validate_maps
from sessions_app.services.archive.schema import MODELS, SPECS_BY_MODEL
from sessions_app.services.archive.specs import ModelSpec, Row, RowsBySpec, get_target
from sessions_app.services.archive.state_validation import validate_state

# The maximum number of rows of a model that have the same value of a foreign key.
_ROW_LIMITS: dict[tuple[type[Model], str], int] = {
    (models.Character, "campaign"): MAX_CHARACTERS,
    (models.Activity, "campaign"): MAX_ACTIVITIES,
    (models.Dungeon, "campaign"): MAX_DUNGEONS,
    (models.Crawl, "campaign"): MAX_CRAWLS,
    (models.Level, "dungeon"): MAX_LEVELS,
    (models.Area, "dungeon"): MAX_AREAS,
    (models.Connection, "dungeon"): MAX_CONNECTIONS,
    (TableRow, "table"): MAX_ROWS,
}
_TIME_OF_DAY_FIELDS = ("at_minute", "start_minute", "dawn_minute", "dusk_minute")


def validate_rows(rows: RowsBySpec) -> None:
    """Raise `InvalidFileError` unless `rows` are one campaign that refers only to itself."""
    if len(rows[SPECS_BY_MODEL[models.Campaign]]) != 1:
        raise DamagedFileError("it must contain exactly one campaign")
    ids = {spec.model: {row["id"] for row in rows[spec]} for spec in MODELS}
    for spec in MODELS:
        try:
            _validate_keys(spec, rows[spec], ids)
            for column in spec.get_stored_fields(is_portable=True):
                _validate_column(spec, column, rows[spec])
            for row in rows[spec]:
                _validate_row(spec.model, row)
        except ValidationError as error:
            raise DamagedFileError(f"{spec.label}: {error.messages[0]}") from error
        except (ValueError, RecursionError) as error:
            raise convert_error(spec.label, error) from error
    _validate_counts(rows)
    validate_maps(rows)


def _validate_keys(spec: ModelSpec, rows: list[Row], ids: dict[type[Model], set[int]]) -> None:
    if len(ids[spec.model]) != len(rows) or min(ids[spec.model], default=1) < 1:
        raise ValueError("ids must be unique and positive")
    for key in spec.foreign_keys:
        if {row.get(key.name) for row in rows} - {None} - ids.get(get_target(key), set()):
            raise ValueError(f"`{key.name}` refers to a row that is not in the file")
    parent_names = [key.name for key in spec.parent_keys]
    if parent_names and any(sum(bool(row.get(name)) for name in parent_names) != 1 for row in rows):
        raise ValueError(f"a row must have exactly one of {parent_names}")


def _validate_column(spec: ModelSpec, column: Field[Any, Any], rows: list[Row]) -> None:
    values = (row[column.name] for row in rows if row.get(column.name) is not None)
    if json_type := spec.json_types.get(column.name):
        decoder = msgspec.json.Decoder(json_type | None if column.null else json_type)
        for value in map(decoder.decode, values):
            if isinstance(dials := getattr(value, "dials", value), Dials):
                _validate_dials(dials)
            if isinstance(value, CrawlState):
                validate_state(value)
    elif column.choices or column._validators:  # type: ignore[attr-defined]
        choices = {value for value, _ in column.flatchoices}
        for value in set(values):
            column.run_validators(value)
            if choices and value not in choices and not (column.blank and value == ""):
                raise ValueError(f"`{column.name}` cannot be {value!r}")


@lru_cache(maxsize=64)
def _validate_dials(dials: Dials) -> None:
    parse_faces(dials.custom_die, dials.custom_hits)
    if not (
        dials.preset in PRESETS
        and dials.frequency in FREQUENCIES
        and dials.likelihood in LIKELIHOODS
        and 1 <= dials.custom_interval <= STRETCHES_PER_DAY
    ):
        raise ValueError("a dial is out of range")


def _validate_row(model: type[Model], row: Row) -> None:
    if model is EncounterTable:
        clean_table_name(row["name"])
    elif model is TableRow and not -MAX_FACE <= row["low"] <= row["high"] <= MAX_FACE:
        raise ValueError("a row's range is invalid")
    elif model is models.Campaign:
        _validate_game_system(row)
    elif model is models.Character:
        parse_modifiers(row.get("modifiers", ""))
    elif model is models.Activity and row.get("roll"):
        parse_activity_roll(row["roll"])
    elif model is models.PlannedEvent:
        for text in filter(None, (row.get("delay"), row.get("interval"))):
            parse_duration(text)
    if any((row.get(name) or 0) >= MINUTES_PER_DAY for name in _TIME_OF_DAY_FIELDS):
        raise ValueError("a time of day is out of range")


def _validate_game_system(row: Row) -> None:
    fields = {name: row[name] for name in row if name == "game_system" or name.endswith("_mode")}
    try:
        _ = models.Campaign(**fields).system  # It raises `ValueError` for an unknown mode.
    except KeyError as error:
        raise ValueError(f"`game_system` cannot be {error}") from error


def _validate_counts(rows: RowsBySpec) -> None:
    for (model, name), limit in _ROW_LIMITS.items():
        counts = Counter(row[name] for row in rows[SPECS_BY_MODEL[model]])
        if max(counts.values(), default=0) > limit:
            noun = model._meta.verbose_name_plural
            raise DamagedFileError(f"a {name} has more than {limit:,} {noun}")
    tables = rows[SPECS_BY_MODEL[EncounterTable]]
    if len({get_name_key(table["name"]) for table in tables}) != len(tables):
        raise DamagedFileError("two tables have the same name")
    move_numbers = defaultdict(list)
    for move in rows[SPECS_BY_MODEL[models.Move]]:
        move_numbers[move.get("crawl")].append(move["number"])
    for crawl in rows[SPECS_BY_MODEL[models.Crawl]]:
        numbers = sorted(move_numbers[crawl["id"]])
        is_head_valid = crawl.get("head", 0) <= crawl.get("last_move_number", 0) < len(numbers)
        if not is_head_valid or numbers != list(range(len(numbers))):
            raise DamagedFileError(f"moves of the crawl “{crawl['name']}” are missing")
