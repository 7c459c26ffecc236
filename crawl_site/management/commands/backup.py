from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import BaseCommand, CommandError
from django.db import connection

from crawl_site.data_directory import DATABASE_FILENAME, STARTUP_LOCK_FILENAME
from crawl_site.database.backup import is_backup, write_backup
from crawl_site.database.schema import reject_newer_schema
from crawl_site.database.sqlite.files import JOURNAL_SUFFIXES, is_wal_database


class Command(BaseCommand):
    help = "Save every account, campaign and table to one file. Play can go on meanwhile."
    requires_system_checks = []  # They would import every view.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not _has_account():
            raise CommandError(
                "There is nothing to back up: no account exists "
                f"(data directory {settings.DATA_DIR})."
            )
        if connection.vendor != "sqlite":
            reject_newer_schema(connection)
        path = file.resolve()
        if path == (settings.DATA_DIR / DATABASE_FILENAME).resolve():
            raise CommandError(f"{file} is the database itself. Choose another name.")
        try:
            if _is_server_file(path):
                raise CommandError(f"{file} belongs to a live database. Choose another name.")
            if path.exists() and not _is_replaceable(path):
                raise CommandError(f"{file} exists and is not a backup. Choose another name.")
            previous_path = write_backup(path)
        except OSError as error:
            raise CommandError(f"Cannot write {file} ({error.strerror}).") from error
        self.stdout.write(f"Backed up to {file}")
        if previous_path:
            self.stdout.write(f"What it replaced is kept as {previous_path}")


def _has_account() -> bool:
    user_model = get_user_model()
    has_table = user_model._meta.db_table in connection.introspection.table_names()
    return has_table and user_model.objects.exists()


def _is_server_file(path: Path) -> bool:
    """Return whether any server uses `path`, running or not, as a database, journal or lock."""
    if (path.parent / STARTUP_LOCK_FILENAME).exists() and (
        path.name == DATABASE_FILENAME or path.suffix == ".lock"
    ):
        return True
    return path.name.endswith(JOURNAL_SUFFIXES) or (path.is_file() and is_wal_database(path))


def _is_replaceable(file: Path) -> bool:
    return file.is_file() and (not file.stat().st_size or is_backup(file))
