import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from encounters_app.common.errors import InputError
from encounters_app.common.text import format_count
from encounters_app.domain.game_systems import FIFTH_2024
from encounters_app.importers.limits import MAX_BYTES
from encounters_app.importers.readings import Reading
from encounters_app.importers.tables import ImportedTable, read_tables
from encounters_app.selectors.bestiary import load_srd_bestiary
from encounters_app.services.imports import ConflictPolicy, ImportItem, save_import
from encounters_app.services.table_writes import DuplicateNameError


class Command(BaseCommand):
    help = "Import the tables in a file into the shared library."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="read the file, save nothing")
        parser.add_argument("--json", action="store_true", help="print the tables as JSON")
        parser.add_argument(
            "--read-as",
            type=Reading,
            choices=list(Reading),
            default=Reading.AUTOMATIC,
            help="the layout of a text file (default: automatic)",
        )
        parser.add_argument(
            "--replace", action="store_true", help="replace library tables of the same name"
        )

    def handle(self, *args: Any, file: Path, dry_run: bool, replace: bool, **options: Any) -> None:
        policy = ConflictPolicy.REPLACE if replace else ConflictPolicy.REJECT
        try:
            with file.open("rb") as stream:
                tables = read_tables(
                    stream.read(MAX_BYTES + 1), file.name, reading=options["read_as"]
                )
            if not dry_run:
                items = [ImportItem(table.draft, table.draft.name, policy) for table in tables]
                save_import(items, owner_id=None)
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from error
        except InputError as error:
            is_conflict = isinstance(error.__cause__, DuplicateNameError) and not replace
            hint = " Add --replace to replace it." if is_conflict else ""
            raise CommandError(f"{error}{hint} Nothing was imported.") from error
        if options["json"]:
            self.stdout.write(json.dumps([serialize_table(table) for table in tables]))
            return
        verb = "Found" if dry_run else "Imported"
        for table in tables:
            draft = table.draft
            row_count_text = format_count(len(draft.rows), "row")
            self.stdout.write(f"{verb} {draft.name}: {draft.die}, {row_count_text}")
            for warning in table.warnings:
                self.stdout.write(f"  Warning: {warning}")


def serialize_table(table: ImportedTable) -> dict[str, object]:
    """Return `table` as `--json` prints it. The keys are a public interface."""
    bestiary = load_srd_bestiary(FIFTH_2024.bestiary)
    rows = [
        {
            "low": row.low,
            "high": row.high,
            "text": row.text,
            "difficulty": row.rating.label.lower() if row.rating else None,
            "once_only": row.is_once_only,
            "chance": row.chance,
            "sequel": row.sequel,
            "creatures": [
                {"name": item.creature_name, "min_count": item.minimum, "max_count": item.maximum}
                for item in bestiary.match_text(row.text)
            ],
        }
        for row in table.draft.rows
    ]
    return {
        "name": table.draft.name,
        "die": table.draft.die,
        "rows": rows,
        "warnings": table.warnings,
    }
