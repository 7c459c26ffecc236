"""Django's SQLite backend, which can also read from a full or read-only disk."""

import sqlite3
import time
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

from crawl_site.database.sqlite.files import is_storage_error, select_read_only_mode


class DatabaseWrapper(base.DatabaseWrapper):
    init_commands: list[str]

    def get_connection_params(self) -> dict[str, Any]:
        params = super().get_connection_params()
        self._writable_commands, self.init_commands = self.init_commands, []
        return params

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        try:
            connection = _open_connection(conn_params, self._writable_commands)
        except sqlite3.OperationalError as error:
            if not is_storage_error(error):
                raise
            uri, commands = select_read_only_mode(Path(conn_params["database"]))
            connection = _open_connection(conn_params | {"database": uri}, commands)
            # Expires at once, so that the next request tries a writable connection again.
            self.close_at = time.monotonic()
        # Django's own set-up reads the file, so it has to come after those commands.
        return super().get_new_connection(conn_params | {"factory": lambda *_, **__: connection})

    def is_usable(self) -> bool:
        # A connection that SQLite opened read-only stays so after the permissions are corrected.
        return not self.errors_occurred


def _open_connection(params: dict[str, Any], commands: list[str]) -> sqlite3.Connection:
    connection: sqlite3.Connection = sqlite3.connect(**params)
    try:
        for command in commands:
            connection.execute(command).fetchall()
    except sqlite3.Error:
        connection.close()  # Otherwise the next connection would share its broken WAL index.
        raise
    return connection
