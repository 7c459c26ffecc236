"""Django `DATABASES` entries for SQLite and PostgreSQL."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ

from crawl_site.data_directory import DATABASE_FILENAME, ensure_private_file

APPLICATION_NAME = "stretchkeeper"
LOCK_TIMEOUT_SECONDS = 5
# A fixed thread pool serves every request, so each thread keeps its connection.
_PERSISTENT_CONNECTION = frozendict(CONN_MAX_AGE=None, CONN_HEALTH_CHECKS=True)


def build_database_config(url: str, data_directory: Path) -> dict[str, Any]:
    """Return the config for PostgreSQL at `url`, or for SQLite in `data_directory` if it is ""."""
    if not url:
        return build_sqlite_config(ensure_private_file(data_directory / DATABASE_FILENAME))
    if not url.startswith(("postgres://", "postgresql://")):
        sys.exit("DATABASE_URL must start with postgres://. Leave it unset to use SQLite.")
    if not find_spec("psycopg"):
        sys.exit('DATABASE_URL is set, but the "postgres" extra is not installed.')
    try:
        config = environ.Env.db_url_config(url)
    except ValueError:
        sys.exit("DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/NAME.")
    options = {
        "application_name": APPLICATION_NAME,
        "connect_timeout": 5,
        "options": f"-c lock_timeout={LOCK_TIMEOUT_SECONDS}s",
    }
    return {**config, **_PERSISTENT_CONNECTION, "OPTIONS": options | config.get("OPTIONS", {})}


def build_sqlite_config(path: Path) -> dict[str, Any]:
    """Return the config for the SQLite database at `path`."""
    return {
        "ENGINE": "crawl_site.database.sqlite",
        "NAME": path,
        **_PERSISTENT_CONNECTION,
        "OPTIONS": {
            "timeout": LOCK_TIMEOUT_SECONDS,
            # A deferred transaction that cannot upgrade to a write lock ignores the timeout.
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
