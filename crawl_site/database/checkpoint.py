"""Moving committed data from SQLite's `-wal` file into the database file."""

from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import connection


def checkpoint_without_blocking() -> bool:
    """Copy what no reader still needs, and return whether the database file is now complete."""
    with connection.cursor() as cursor:
        is_busy, frame_count, copied_count = cursor.execute(
            "PRAGMA wal_checkpoint(PASSIVE)"
        ).fetchone()
    return not is_busy and frame_count == copied_count


def checkpoint_and_disconnect() -> None:
    """Empty the `-wal` file if the database is SQLite and writable, then close the connection."""
    if connection.vendor == "sqlite":
        with suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    connection.close()
