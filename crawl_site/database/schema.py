"""Checking and changing the schema version of any database connection."""

from contextlib import ExitStack
from typing import Any

from django.core.management import CommandError, call_command
from django.core.management.commands import migrate
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

_PROJECT_APP_LABELS = frozenset({"crawl_site", "sessions_app", "encounters_app"})


def reject_newer_schema(database: BaseDatabaseWrapper, name: str = "This database") -> None:
    """Raise a `CommandError` that starts with `name` if `database` has an unknown migration."""
    loader = MigrationLoader(database)
    unknown_migrations = set(loader.applied_migrations) - set(loader.disk_migrations)
    if any(app_label in _PROJECT_APP_LABELS for app_label, _ in unknown_migrations):
        raise CommandError(
            f"{name} was made by a newer version of Stretchkeeper. Upgrade, then try again. "
            "Nothing was changed."
        )


def has_pending_migrations(database: BaseDatabaseWrapper) -> bool:
    """Return whether `database` lacks any migration."""
    executor = MigrationExecutor(database)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def apply_migrations(database: BaseDatabaseWrapper) -> None:
    """Apply every pending migration to `database`."""
    # Unlike MigrationExecutor, the command sends the signals that create and rename
    # content types and permissions.
    with ExitStack() as stack:
        command = _AtomicMigrateCommand(database, stack)
        call_command(command, database=database.alias, interactive=False, verbosity=0)


class _AtomicMigrateCommand(migrate.Command):
    """Applies and records each migration in one transaction.

    Django records a migration that creates an index after its commit. A process killed between
    the two would leave tables that every later start fails to create again.
    """

    def __init__(self, database: BaseDatabaseWrapper, stack: ExitStack) -> None:
        super().__init__()
        self._database, self._stack = database, stack

    def migration_progress_callback(
        self, action: str, migration: Any = None, fake: bool = False
    ) -> None:
        if action == "apply_start" and migration.atomic:
            # SQLite cannot disable foreign keys inside a transaction.
            self._stack.enter_context(self._database.constraint_checks_disabled())
            self._stack.enter_context(transaction.atomic(self._database.alias))
        elif action == "apply_success":
            self._stack.close()


def copy_schema(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> list[type[Model]]:
    """Apply the migrations of `source` to the empty `target`, and return the historical models."""
    loader, executor = MigrationLoader(source), MigrationExecutor(target)
    # The source's graph has the replaced migrations if it stopped partway through a squashed one.
    executor.loader.graph = loader.graph
    plan = [
        (migration, is_backwards)
        for migration, is_backwards in executor.migration_plan(loader.graph.leaf_nodes())
        if (migration.app_label, migration.name) in loader.applied_migrations
    ]
    return executor.migrate([], plan=plan).apps.get_models(include_auto_created=True)
