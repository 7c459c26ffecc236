"""The GM's creatures in a campaign file. Text refers to them by name, so all are included."""

from django.db.models import F, Q

from encounters_app.domain import creatures
from encounters_app.domain.creature_names import get_creature_key
from encounters_app.models import Creature
from encounters_app.models.creatures import MAX_CREATURES
from sessions_app.services.archive.file_format import InvalidFileError
from sessions_app.services.archive.references import decode_raw
from sessions_app.services.archive.schema import SPECS_BY_MODEL
from sessions_app.services.archive.selection import iterate_rows
from sessions_app.services.archive.specs import Row

CREATURE_SPEC = SPECS_BY_MODEL[Creature]


def collect_creatures(owner_id: int) -> list[Row]:
    """Return the creatures of `owner_id`, and those of the library that they do not shadow."""
    queryset = Creature.objects.filter(Q(owner=None) | Q(owner=owner_id))
    rows = iterate_rows(
        CREATURE_SPEC, queryset.order_by(F("owner").asc(nulls_first=True)), is_portable=True
    )
    rows_by_key = {get_creature_key(row["name"]): row for row in rows}
    return [rows_by_key[key] for key in sorted(rows_by_key)]


def merge_creatures(rows: list[Row], *, owner_id: int) -> tuple[list[Row], list[str]]:
    """Return the `rows` that `owner_id` lacks, and the names of those that theirs override."""
    owned_keys = set(Creature.objects.filter(owner=owner_id).values_list("key", flat=True))
    stat_blocks = {
        get_creature_key(row["name"]): _get_stat_block(row) for row in collect_creatures(owner_id)
    }
    new_rows, overridden_names = [], []
    for row in rows:
        key = get_creature_key(row["name"])
        if stat_blocks.get(key) == _get_stat_block(row):
            continue
        if key in owned_keys:
            overridden_names.append(row["name"])
        else:
            new_rows.append(row | {"key": key})
    if len(owned_keys) + len(new_rows) > MAX_CREATURES:
        raise InvalidFileError(f"would exceed the limit of {MAX_CREATURES:,} creatures per GM.")
    return new_rows, overridden_names


def _get_stat_block(row: Row) -> creatures.Creature:
    stat_block_json = decode_raw(row.get("stat_block_json", {}))
    return Creature(name=row["name"], stat_block_json=stat_block_json).stat_block
