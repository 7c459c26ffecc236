"""Replacing the database with a backup."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import CommandError
from django.db import DatabaseError, connection, connections
from django.db.migrations.exceptions import InconsistentMigrationHistory

from crawl_site.data_directory import SERVER_LOCK_FILENAME, hold_file_lock
from crawl_site.database import backup
from crawl_site.database.backup_files import BackupKind, build_backup_path
from crawl_site.database.config import APPLICATION_NAME
from crawl_site.database.errors import describe_operational_error
from crawl_site.database.revocations import AccessState, apply_revocations, read_access_state
from crawl_site.database.schema import apply_migrations, has_pending_migrations, reject_newer_schema
from crawl_site.database.sqlite.files import connect_read_only
from crawl_site.database.temporary_files import create_temporary_file
from crawl_site.database.transfer import connect_to_sqlite_file, replace_rows

_SERVER_RUNNING_MESSAGE = "Stretchkeeper is running on this database. Stop it, then restore again."


def restore_backup(path: Path) -> Path | None:
    """Replace the database with the backup at `path`, which is only read.

    Sign-ins end, and `apply_revocations` removes the access that ended after the backup.

    Returns:
        The path of a backup of the replaced database, or None if that had no tables.

    Raises:
        CommandError: A server is running, or `path` is missing, corrupt, from a newer version
            or without an account.
    """
    with _exclude_servers(), create_temporary_file(settings.DATA_DIR) as copy_path:
        _create_migrated_copy(path, copy_path)
        previous_path = _back_up_current_database()
        current_access = _read_previous_access(previous_path)
        with connect_to_sqlite_file(copy_path) as database:
            apply_revocations(current_access, database.alias)
        if connection.vendor == "sqlite":
            _replace_sqlite_database(copy_path)
        else:
            _replace_postgresql_database(copy_path)
    return previous_path


@contextmanager
def _exclude_servers() -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(hold_file_lock(settings.DATA_DIR / SERVER_LOCK_FILENAME, timeout=0))
        except TimeoutError:
            raise CommandError(_SERVER_RUNNING_MESSAGE) from None
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
                    " AND application_name = %s AND pid <> pg_backend_pid()",
                    [APPLICATION_NAME],
                )
                if cursor.fetchall():
                    raise CommandError(_SERVER_RUNNING_MESSAGE)
        yield


def _create_migrated_copy(path: Path, copy_path: Path) -> None:
    """Copy the backup at `path` to `copy_path`, then migrate and validate the copy."""
    if not path.is_file():
        raise CommandError(f"There is no file at {path}.")
    path.open("rb").close()  # An OSError names the cause; SQLite's error does not.
    invalid_message = f"{path} is damaged, or is not a Stretchkeeper backup. Nothing was changed."
    if not backup.is_backup(path):
        raise CommandError(invalid_message)
    try:
        with (
            closing(connect_read_only(path)) as source,
            closing(sqlite3.connect(copy_path)) as target,
        ):
            source.backup(target)
        if not backup.is_intact(copy_path):
            raise CommandError(invalid_message)
        with connect_to_sqlite_file(copy_path) as database:
            reject_newer_schema(database, str(path))
            apply_migrations(database)
            database.check_constraints()
            for model in apps.get_models(include_auto_created=True):
                model._base_manager.using(database.alias).first()
            if not get_user_model().objects.using(database.alias).exists():
                raise CommandError(
                    f"{path} has no account. If it is a copy of a database, its data may be in "
                    "the -wal file that was beside it. Nothing was changed."
                )
    except (sqlite3.Error, DatabaseError, InconsistentMigrationHistory) as error:
        if describe_operational_error(error):
            raise
        raise CommandError(invalid_message) from error


def _back_up_current_database() -> Path | None:
    try:
        if not connection.introspection.table_names():
            return None
        # On PostgreSQL, the rows of a newer schema can be neither read nor replaced.
        if connection.vendor == "postgresql":
            reject_newer_schema(connection)
        return backup.write_automatic_backup(BackupKind.BEFORE_RESTORE)
    except DatabaseError as error:
        if connection.vendor != "sqlite" or describe_operational_error(error):
            raise
    # The SQLite file is corrupt, so it is moved unread, with its journal files.
    connection.close()
    database_path = Path(connection.settings_dict["NAME"])
    backup_path = build_backup_path(BackupKind.DAMAGED)
    for path in database_path.parent.glob(f"{database_path.name}*"):
        path.replace(backup_path.with_name(path.name.replace(database_path.name, backup_path.name)))
    database_path.touch(mode=0o600)
    return backup_path


def _read_previous_access(previous_path: Path | None) -> AccessState:
    """Read a migrated copy of `previous_path`. The state is empty if that is None or corrupt."""
    if previous_path:
        with create_temporary_file(settings.DATA_DIR) as copy_path:
            shutil.copyfile(previous_path, copy_path)
            try:
                with connect_to_sqlite_file(copy_path) as database:
                    if has_pending_migrations(database):
                        apply_migrations(database)
                    return read_access_state(database.alias)
            except (DatabaseError, InconsistentMigrationHistory) as error:
                if describe_operational_error(error):
                    raise
    return AccessState()


def _replace_sqlite_database(source_path: Path) -> None:
    connection.ensure_connection()
    with closing(connect_read_only(source_path)) as source:
        source.backup(connection.connection)  # One transaction, so it is atomic under a crash.


def _replace_postgresql_database(source_path: Path) -> None:
    apply_migrations(connection)
    with connect_to_sqlite_file(source_path) as source:
        models = apps.get_models(include_auto_created=True)
        replace_rows(models, source=source, target=connections["default"])
