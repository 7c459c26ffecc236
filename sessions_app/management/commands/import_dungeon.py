import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_count
from encounters_app.domain.drafts import get_name_key
from encounters_app.importers.limits import MAX_BYTES
from encounters_app.importers.tables import ImportedTable
from encounters_app.management.commands.import_tables import serialize_table
from sessions_app.domain.geometry import ConnectionKind
from sessions_app.importers.dungeons.drafts import DungeonDraft
from sessions_app.importers.dungeons.sources import read_dungeon
from sessions_app.management.commands.export_campaign import find_campaign
from sessions_app.management.commands.import_campaign import find_owner
from sessions_app.models import Dungeon
from sessions_app.services.dungeon_imports.saving import save_dungeon_draft


class Command(BaseCommand):
    help = "Import a room key, or the JSON of Watabou's One Page Dungeon or of donjon."
    requires_system_checks = []  # They would import every view.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--campaign",
            metavar="NAME",
            help="the campaign, whose dungeon of the same name is updated (default: a new one)",
        )
        parser.add_argument("--owner", metavar="USERNAME", help="the campaign's owner")
        parser.add_argument("--dry-run", action="store_true", help="read the file, save nothing")
        parser.add_argument("--json", action="store_true", help="print the dungeon as JSON")

    def handle(self, *args: Any, file: Path, dry_run: bool, **options: Any) -> None:
        try:
            with file.open("rb") as stream:
                draft = read_dungeon(stream.read(MAX_BYTES + 1), file.name)
            dungeon = None if dry_run else _save_draft(draft, options["campaign"], options["owner"])
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from error
        except InputError as error:
            raise CommandError(f"{error} Nothing was imported.") from error
        if options["json"]:
            self.stdout.write(json.dumps(_serialize_draft(draft)))
            return
        area_count = format_count(sum(not area.is_corridor for area in draft.areas), "area")
        action = (
            f"Imported “{dungeon}” into “{dungeon.campaign}”"
            if dungeon
            else f"Found “{draft.name}”"
        )
        self.stdout.write(f"{action}: {area_count}, {format_count(len(draft.tables), 'table')}.")
        for warning in draft.warnings:
            self.stdout.write(f"  Warning: {warning}")


def _save_draft(draft: DungeonDraft, campaign_name: str | None, username: str | None) -> Dungeon:
    if not campaign_name:
        return save_dungeon_draft(draft, campaign=None, owner=find_owner(username))
    campaign, name_key = find_campaign(campaign_name, username), get_name_key(draft.name)
    matches = (item for item in campaign.dungeons.all() if get_name_key(item.name) == name_key)
    return save_dungeon_draft(draft, campaign=campaign, dungeon=next(matches, None))


def _serialize_draft(draft: DungeonDraft) -> dict[str, object]:
    """Return `draft` as `--json` prints it. The keys are a public interface."""
    areas = [
        {
            "key": area.key,
            "name": area.name,
            "text": area.text,
            "level": area.level,
            "displayed_key": area.stored_key,
        }
        for area in draft.areas
    ]
    connections = [
        {
            "from": connection.source_key,
            "to": connection.target_key,
            "secret": connection.kind is ConnectionKind.SECRET,
            "kind": connection.kind,
        }
        for connection in draft.connections
    ]
    return {
        "name": draft.name,
        "notes": draft.notes,
        "areas": areas,
        "connections": connections,
        "tables": [serialize_table(ImportedTable(table)) for table in draft.tables],
        "warnings": draft.warnings,
    }
