"""Migrating the database at start-up."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.auth import get_permission_codename
from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from crawl_site.data_directory import STARTUP_LOCK_FILENAME, hold_file_lock
from crawl_site.database.backup import write_automatic_backup
from crawl_site.database.backup_files import BackupKind
from crawl_site.database.errors import describe_operational_error
from crawl_site.database.schema import apply_migrations, has_pending_migrations, reject_newer_schema
from crawl_site.models import TABLE_EDITORS_GROUP
from sessions_app.services.maintenance import maintain_database

_MIGRATION_TABLE = "django_migrations"
_ADVISORY_LOCK_KEY = 0x53545245  # Arbitrary, but the same in every version.


def migrate_database() -> Path | None:
    """Back up the database, then apply its pending migrations.

    Returns:
        The backup's path, or None if the database was new or had no pending migration.

    Raises:
        CommandError: A newer version migrated the database.
    """
    with _hold_migration_lock():
        if _has_recorded_every_migration():
            _complete_set_up()
            return None
        reject_newer_schema(connection)
        if not has_pending_migrations(connection):
            MigrationExecutor(connection).check_replacements()
            _complete_set_up()
            return None
        is_new = not MigrationRecorder(connection).applied_migrations()
        backup_path = None if is_new else write_automatic_backup(BackupKind.BEFORE_UPGRADE)
        apply_migrations(connection)
        gc.collect()  # The historical models have cycles, which `asgi.py` would freeze.
        return backup_path


def _has_recorded_every_migration() -> bool:
    """Compare the recorded migrations with the files' names, which imports none of them."""
    if _MIGRATION_TABLE not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT app, name FROM {_MIGRATION_TABLE}")
        return set(cursor.fetchall()) == {
            (app_config.label, path.stem)
            for app_config in apps.get_app_configs()
            for path in Path(app_config.path, "migrations").glob("[!_~.]*.py")
        }


def _has_every_permission() -> bool:
    """Return whether the `post_migrate` receivers that create permissions have all finished."""
    permissions = apps.get_model("auth", "Permission").objects.order_by()
    rows = set(permissions.values_list("content_type__app_label", "codename", "group__name"))
    expected_keys = {
        (model._meta.app_label, get_permission_codename(action, model._meta))
        for model in apps.get_models()
        for action in model._meta.default_permissions
    }
    return expected_keys <= {row[:2] for row in rows} and all(
        (*key, TABLE_EDITORS_GROUP) in rows for key in expected_keys if key[0] == "encounters_app"
    )


def _complete_set_up() -> None:
    """Do what follows the last migration, which a killed start or a restore may have left."""
    try:
        if _has_every_permission():
            maintain_database()
        else:
            emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias, plan=[])
    except DatabaseError as error:
        if not describe_operational_error(error):  # With a full disk, reads are still served.
            raise


@contextmanager
def _hold_migration_lock() -> Iterator[None]:
    """Serialize servers that start concurrently, on this host or others."""
    if connection.vendor == "sqlite":
        with hold_file_lock(settings.DATA_DIR / STARTUP_LOCK_FILENAME):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SET lock_timeout = 0")
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK_KEY])
    try:
        yield
    finally:
        connection.close()  # Releases the lock and resets lock_timeout.
