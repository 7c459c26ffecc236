"""Temporary databases, and the removal of those that a killed process left."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

from crawl_site.data_directory import BACKUP_DIRECTORY_NAME, TEMPORARY_LOCK_FILENAME, hold_file_lock

_PREFIX = ".stretchkeeper-"


@contextmanager
def create_temporary_file(directory: Path | None) -> Iterator[Path]:
    """Yield an empty private file, then delete it with SQLite's journals.

    It is under `directory`, or under the system's temporary directory if that is None.
    """
    with (
        hold_file_lock(settings.DATA_DIR / TEMPORARY_LOCK_FILENAME, is_shared=True),
        tempfile.TemporaryDirectory(prefix=_PREFIX, dir=directory) as parent,
    ):
        path = Path(parent) / "temporary.sqlite3"
        path.touch(mode=0o600)
        yield path


def delete_orphaned_files() -> None:
    """Delete the data directory's temporary files, unless a running process has one."""
    with (
        suppress(TimeoutError),
        hold_file_lock(settings.DATA_DIR / TEMPORARY_LOCK_FILENAME, timeout=0),
    ):
        for directory in (settings.DATA_DIR, settings.DATA_DIR / BACKUP_DIRECTORY_NAME):
            for path in directory.glob(f"{_PREFIX}*"):
                shutil.rmtree(path, ignore_errors=True)
