"""The tasks that run at every start and after the last migration."""

from django.db import DEFAULT_DB_ALIAS, connections

from sessions_app.models.log_index import ensure_log_index
from sessions_app.services.trash.deletion import purge_trash, reserve_trashed_ids


def maintain_database(alias: str = DEFAULT_DB_ALIAS) -> None:
    """Repair what a migration or a restore resets in the database `alias`, and purge the trash."""
    ensure_log_index(connections[alias])
    if alias == DEFAULT_DB_ALIAS:
        reserve_trashed_ids()
        purge_trash()
