"""Opening and inspecting SQLite files."""

import sqlite3
import sys
from pathlib import Path, PurePath
from urllib.parse import quote

JOURNAL_SUFFIXES = ("-wal", "-shm", "-journal")
_STORAGE_ERROR_CODES = frozenset(
    {sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY}
)
_WAL_VERSION_OFFSET = 18


def build_file_uri(path: PurePath, query: str) -> str:
    """Return SQLite's URI for the absolute `path`, with the parameters in `query`."""
    # `as_uri` would make a UNC path's host the authority, which SQLite requires to be empty.
    text = quote(path.as_posix(), safe="/:", errors="surrogateescape")
    return f"file://{'' if text.startswith('/') else '/'}{text}?{query}"


def select_read_only_mode(path: Path) -> tuple[str, list[str]]:
    """Return the URI and first statements that read the WAL database `path` with no disk write."""
    wal_path, commands = Path(f"{path}-wal"), []
    if not wal_path.exists() or not wal_path.stat().st_size:
        query = "immutable=1"
    elif Path(f"{path}-shm").exists():
        query = "readonly_shm=1"
    else:
        query = "vfs=win32-none" if sys.platform == "win32" else "vfs=unix-none"
        commands = ["PRAGMA locking_mode=EXCLUSIVE"]  # Keeps the WAL index in memory.
    return build_file_uri(path.absolute(), f"mode=ro&{query}"), commands


def is_storage_error(error: sqlite3.Error) -> bool:
    """Return whether `error` can come from a full or read-only disk."""
    return error.sqlite_errorcode & 0xFF in _STORAGE_ERROR_CODES


def connect_read_only(path: Path) -> sqlite3.Connection:
    """Return a read-only connection to the SQLite file at `path`."""
    return sqlite3.connect(build_file_uri(path.absolute(), "mode=ro"), uri=True)


def is_wal_database(path: Path) -> bool:
    """Return whether `path` is in WAL mode, as a server's database is and a backup is not."""
    with path.open("rb") as file:
        header = file.read(_WAL_VERSION_OFFSET + 1)
    return header.startswith(b"SQLite format 3\0") and header[_WAL_VERSION_OFFSET:] == b"\2"
