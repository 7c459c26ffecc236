"""Creating a campaign from a file."""

from typing import IO, NamedTuple

from django.db import DataError, IntegrityError, transaction

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_list
from encounters_app.domain.drafts import find_unused_name, get_name_key
from encounters_app.services.signals import notify_tables_changed
from sessions_app.models import Campaign
from sessions_app.services.archive import insertion
from sessions_app.services.archive.creatures import CREATURE_SPEC, merge_creatures
from sessions_app.services.archive.file_format import (
    MEGABYTE,
    FileLimits,
    InvalidFileError,
    read_file,
    verify_file,
)
from sessions_app.services.archive.references import IdMap, remap_row
from sessions_app.services.archive.schema import MODELS, SPECS_BY_MODEL
from sessions_app.services.archive.specs import RowsBySpec
from sessions_app.services.archive.table_merging import merge_tables
from sessions_app.services.archive.validation import validate_rows
from sessions_app.services.campaigns import validate_campaign_count

# Below the gateway's limit for a whole request.
MAX_UPLOAD_BYTES = 15 * MEGABYTE
UPLOAD_LIMITS = FileLimits(content_bytes=100 * MEGABYTE, row_count=100_000)
COMMAND_LIMITS = FileLimits(content_bytes=1_000 * MEGABYTE, row_count=2_000_000)


class ImportResult(NamedTuple):
    campaign: Campaign
    # The file's creatures that differ from the importer's creatures of the same name.
    overridden_names: list[str]

    @property
    def message(self) -> str:
        message = f"Imported “{self.campaign}”, with a new players’ link."
        if self.overridden_names:
            names = format_list(self.overridden_names)
            message += f" Existing creatures were kept in place of the file’s: {names}."
        return message


def import_campaign(
    source: IO[bytes], *, filename: str, owner_id: int, limits: FileLimits = UPLOAD_LIMITS
) -> ImportResult:
    """Create the campaign in `source` as a new campaign of `owner_id`.

    Raises:
        InputError: The file `filename` is invalid or over `limits`, or the owner has too many
            campaigns. Nothing was imported.
    """
    validate_campaign_count(owner_id)
    try:
        verify_file(source, limits)
        rows = read_file(source, is_portable=True)
        validate_rows(rows)
        rows[CREATURE_SPEC], names = merge_creatures(rows[CREATURE_SPEC], owner_id=owner_id)
        return ImportResult(_insert_campaign(rows, owner_id), names)
    except InvalidFileError as error:
        raise InputError(f"“{filename}” {error} Nothing was imported.") from error


def _insert_campaign(rows: RowsBySpec, owner_id: int) -> Campaign:
    [campaign] = rows[SPECS_BY_MODEL[Campaign]]
    used_names = Campaign.objects.filter(owner=owner_id).values_list("name", flat=True)
    campaign["name"] = find_unused_name(campaign["name"], set(map(get_name_key, used_names)))
    ids = merge_tables(rows, owner_id=owner_id)
    for spec in MODELS:
        new_ids = insertion.reserve_ids(spec.model, len(rows[spec]))
        file_ids = (row["id"] for row in rows[spec])
        ids.setdefault(spec.model, {}).update(zip(file_ids, new_ids, strict=True))
        if not spec.parent:
            for row in rows[spec]:
                row["owner"] = owner_id
    id_map = IdMap(ids)
    campaign_id = id_map(Campaign, campaign["id"])
    inserts = []
    for spec in MODELS:
        # The copy lets each row's decoded JSON be freed as soon as it is prepared.
        remapped_rows = (remap_row(spec, row.copy(), id_map) for row in rows[spec])
        inserts += insertion.prepare_inserts(spec, remapped_rows)
    try:
        with transaction.atomic():
            insertion.execute_inserts(inserts)
            notify_tables_changed({owner_id})
    except (DataError, IntegrityError) as error:
        cause = str(error).splitlines()[0]
        raise InvalidFileError(f"has rows that the database rejects ({cause}).") from error
    return Campaign.objects.get(pk=campaign_id)
