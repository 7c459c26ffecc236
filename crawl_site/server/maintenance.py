"""The background thread that checkpoints and backs up a SQLite database. Each worker has one."""

import logging
import sqlite3
import threading
import time
from contextlib import suppress
from datetime import date
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection

from crawl_site.database.backup_files import BackupKind
from crawl_site.database.checkpoint import checkpoint_and_disconnect, checkpoint_without_blocking
from crawl_site.database.scheduled_backups import write_scheduled_backup
from sessions_app.services.signals import game_session_ended

logger = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 1.0
RETRY_DELAY_SECONDS = 600


class DatabaseMaintainer:
    """Checkpoints once writes pause, and backs up at Wrap up and on each day with a write."""

    def __init__(self) -> None:
        self._thread = threading.Thread(target=self._run_loop, name="maintenance", daemon=True)
        self._stop_event = threading.Event()
        self._data_version: int | None = None
        self._is_checkpoint_due = False
        self._is_wrap_up_due = False
        self._has_new_data = False
        self._backup_date: date | None = None
        self._retry_time = 0.0

    def start(self) -> None:
        """Start the thread, if the database is SQLite."""
        if connection.vendor == "sqlite":
            game_session_ended.connect(self._request_wrap_up_backup)
            self._thread.start()

    def stop(self) -> None:
        """Wait for a pending Wrap up backup and a final checkpoint."""
        self._stop_event.set()
        if self._thread.is_alive():
            self._thread.join()

    def run_due_tasks(self) -> None:
        """Poll the database once, and run the tasks that are due."""
        with suppress(DatabaseError):  # Requests report a database that is unavailable.
            self._poll_database()
        is_daily_due = self._has_new_data and self._backup_date != date.today()
        if self._is_wrap_up_due or (is_daily_due and time.monotonic() >= self._retry_time):
            self._write_backup()

    def _request_wrap_up_backup(self, **_: Any) -> None:
        self._is_wrap_up_due = True

    def _run_loop(self) -> None:
        while not self._stop_event.wait(POLL_INTERVAL_SECONDS):
            self.run_due_tasks()
        if self._is_wrap_up_due:
            self._write_backup()
        checkpoint_and_disconnect()

    def _poll_database(self) -> None:
        connection.close_if_unusable_or_obsolete()
        with connection.cursor() as cursor:
            # Changes when any other connection commits, in any process.
            (data_version,) = cursor.execute("PRAGMA data_version").fetchone()
        if data_version != self._data_version:
            self._data_version = data_version
            self._is_checkpoint_due = self._has_new_data = True
        elif self._is_checkpoint_due:
            self._is_checkpoint_due = not checkpoint_without_blocking()

    def _write_backup(self) -> None:
        kind = BackupKind.WRAP_UP if self._is_wrap_up_due else BackupKind.DAILY
        self._is_wrap_up_due = self._has_new_data = False
        try:
            self._backup_date = write_scheduled_backup(kind)
        except (OSError, DatabaseError, sqlite3.Error) as error:
            logger.warning("The automatic backup failed, and will be retried: %s", error)
            self._has_new_data, self._backup_date = True, None
            self._retry_time = time.monotonic() + RETRY_DELAY_SECONDS
