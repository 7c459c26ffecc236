"""The directory that holds the database, the secret key and the collected static files."""

import errno
import secrets
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

DATABASE_FILENAME = "stretchkeeper.sqlite3"
# Held exclusively during set-up.
STARTUP_LOCK_FILENAME = "starting.lock"
# Shared by every running server.
SERVER_LOCK_FILENAME = "serving.lock"
# Held exclusively during a scheduled backup.
BACKUP_LOCK_FILENAME = "backup.lock"
# Shared by every process that has a temporary database.
TEMPORARY_LOCK_FILENAME = "temporary.lock"
BACKUP_DIRECTORY_NAME = "backups"
_UNWRITABLE_ERRNOS = frozenset({errno.EACCES, errno.EDQUOT, errno.ENOSPC, errno.EPERM, errno.EROFS})


def create_data_directory(directory: Path) -> None:
    """Create `directory` if missing, and exit with a message if it is empty and unwritable."""
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A non-empty directory may be shared deliberately; each file is private on its own.
        if not any(directory.iterdir()):
            tempfile.TemporaryFile(dir=directory).close()
            with suppress(PermissionError):
                directory.chmod(0o700)
    except OSError as error:
        sys.exit(
            f"Cannot write to the data directory {directory} ({error.strerror}). "
            "Set STRETCHKEEPER_DATA to a directory that you can write to."
        )


def ensure_private_file(path: Path) -> Path:
    """Create `path` if it is missing, restrict it to its owner, and return it."""
    try:
        if not path.exists():
            path.touch(mode=0o600)
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
    except OSError as error:
        if error.errno == errno.EROFS and path.exists():
            return path
        sys.exit(f"Cannot use {path} ({error.strerror}).")
    return path


def get_or_create_secret_key(directory: Path) -> str:
    """Return the secret key stored in `directory`, generating it on first use."""
    path = ensure_private_file(directory / "secret-key")
    if not path.stat().st_size:
        with hold_file_lock(directory / STARTUP_LOCK_FILENAME):
            if not path.stat().st_size:
                path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()


@contextmanager
def hold_file_lock(path: Path, *, is_shared: bool = False, timeout: float = 600) -> Iterator[None]:
    """Hold an inter-process lock on `path`, which the OS releases if the process dies.

    SQLite provides the only shared file lock that Python has on every platform.

    Args:
        path: The lock file, created if missing. If its disk is full or read-only and it is
            missing, no process holds it, and the block runs without the lock.
        is_shared: Whether other shared holders are allowed.
        timeout: Seconds to wait for the lock.

    Raises:
        TimeoutError: The lock was not acquired within `timeout`.
    """
    try:
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        if error.errno not in _UNWRITABLE_ERRNOS:
            raise
    if not path.exists():
        yield
        return
    with closing(sqlite3.connect(ensure_private_file(path), timeout=timeout)) as connection:
        try:
            connection.execute("PRAGMA journal_mode=OFF")
            connection.execute("BEGIN" if is_shared else "BEGIN EXCLUSIVE")
            connection.execute("SELECT * FROM sqlite_master").fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise TimeoutError(path) from error
        yield
