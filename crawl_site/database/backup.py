"""Writing backups. A backup is one SQLite file, whichever database it was taken from."""

import os
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from django.db import DatabaseError, connections

from crawl_site.database.backup_files import TIMESTAMP_FORMAT, BackupKind, build_backup_path
from crawl_site.database.schema import copy_schema
from crawl_site.database.sqlite.files import connect_read_only
from crawl_site.database.temporary_files import create_temporary_file
from crawl_site.database.transfer import connect_to_sqlite_file, replace_rows
from sessions_app.selectors.snapshots import read_snapshot


def write_backup(path: Path) -> Path | None:
    """Write a consistent, verified snapshot of the database to `path`.

    Returns:
        The new name of the file that was at `path`, or None if it was empty or absent.

    Raises:
        DatabaseError: The snapshot is corrupt. Nothing was written.
    """
    previous_path = None
    with create_temporary_file(path.parent) as temporary_path:
        dump_database(temporary_path)
        if not is_intact(temporary_path):
            raise DatabaseError("the backup failed SQLite's integrity check")
        with temporary_path.open("r+b") as file:
            os.fsync(file.fileno())
        if path.exists() and path.stat().st_size:
            previous_path = path.with_stem(
                f"{path.stem}-replaced-{datetime.now():{TIMESTAMP_FORMAT}}"
            )
            path.rename(previous_path)
        temporary_path.replace(path)
    return previous_path


def dump_database(path: Path) -> None:
    """Write a consistent snapshot of the database into the empty file at `path`."""
    source = connections["default"]
    if source.vendor == "sqlite":
        with source.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(path)])
        return
    with connect_to_sqlite_file(path) as target, read_snapshot():
        replace_rows(copy_schema(source, target), source=source, target=target)


def write_automatic_backup(kind: BackupKind) -> Path:
    """Write a backup of `kind` in `backups/`, and return its path."""
    path = build_backup_path(kind)
    write_backup(path)
    return path


def is_intact(path: Path) -> bool:
    """Return whether the SQLite file at `path` passes the integrity check."""
    with closing(connect_read_only(path)) as connection:
        return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def is_backup(path: Path) -> bool:
    """Return whether `path` is a SQLite file that has a `crawl_site` migration."""
    try:
        with closing(connect_read_only(path)) as connection:
            cursor = connection.execute("SELECT 1 FROM django_migrations WHERE app = 'crawl_site'")
            return bool(cursor.fetchall())
    except sqlite3.Error:
        return False
