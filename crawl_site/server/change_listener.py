"""Relays PostgreSQL's notifications of campaign writes to this process's `campaign_changed`.

A trigger sends them (migration 0003), so a move makes no additional round trip. The broker's
polling covers those that are lost while the connection is down.
"""

import threading
from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import connection

from sessions_app.services.locking import campaign_changed

CHANNEL = "stretchkeeper_campaigns"
LISTEN_TIMEOUT_SECONDS = 1.0
RETRY_DELAY_SECONDS = 0.5


class ChangeListener:
    """Listens on a thread and a connection of its own, and reconnects after any database error."""

    def __init__(self) -> None:
        self._stop_event = threading.Event()

    def start(self) -> None:
        """Start the thread, if the database is PostgreSQL."""
        if connection.vendor == "postgresql":
            threading.Thread(target=self._run_loop, name="listener", daemon=True).start()

    def stop(self) -> None:
        """Make the thread disconnect within `LISTEN_TIMEOUT_SECONDS`."""
        self._stop_event.set()

    def _run_loop(self) -> None:
        while not self._stop_event.is_set():
            # The broker reports a database that is unavailable.
            with suppress(DatabaseError), connection.wrap_database_errors:
                self._relay_notifications()
            connection.close()
            self._stop_event.wait(RETRY_DELAY_SECONDS)

    def _relay_notifications(self) -> None:
        while not self._stop_event.is_set():
            # Repeating it changes nothing, but detects a connection that was dropped silently.
            with connection.cursor() as cursor:
                cursor.execute(f"LISTEN {CHANNEL}")
            for notification in connection.connection.notifies(timeout=LISTEN_TIMEOUT_SECONDS):
                if notification.payload.isdecimal():
                    campaign_changed.send(None, campaign_id=int(notification.payload))
