import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from crawl_site.database.restore import restore_backup


class Command(BaseCommand):
    help = "Replace everything with a backup, keeping what it replaces. Stop the server first."
    # The model checks open the database, which may be corrupt.
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            previous_path = restore_backup(file)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"Cannot restore {file}: {error}") from error
        self.stdout.write(f"Restored {file}")
        self.stdout.write("Everyone must sign in again. Revoked links stay revoked.")
        if previous_path:
            self.stdout.write(f"What it replaced is kept as {previous_path}")
