"""The names of the files in `backups/`."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db.models import TextChoices

from crawl_site.data_directory import BACKUP_DIRECTORY_NAME

TIMESTAMP_FORMAT = "%Y-%m-%d-%H%M%S-%f"


class BackupKind(TextChoices):
    """The prefix of a file's name."""

    DAILY = "daily", "Daily"
    WRAP_UP = "wrap-up", "At Wrap up"
    BEFORE_UPGRADE = "before-upgrade", "Before an upgrade"
    BEFORE_RESTORE = "before-restore", "Before a restore"
    DAMAGED = "damaged", "Damaged database"


@dataclass(frozen=True)
class BackupFile:
    path: Path
    kind: BackupKind
    created_at: datetime
    byte_count: int


def get_backup_directory() -> Path:
    """Return the path of `backups/`, which may not exist yet."""
    return Path(settings.DATA_DIR, BACKUP_DIRECTORY_NAME)


def build_backup_path(kind: BackupKind) -> Path:
    """Create `backups/` if it is missing, and return a timestamped path in it for `kind`."""
    directory = get_backup_directory()
    directory.mkdir(mode=0o700, exist_ok=True)
    return directory / f"{kind}-{datetime.now():{TIMESTAMP_FORMAT}}.sqlite3"


def list_backup_files() -> list[BackupFile]:
    """Return the files in `backups/` that `build_backup_path` named, newest first."""
    backups = []
    for kind in BackupKind:
        for path in get_backup_directory().glob(f"{kind}-*.sqlite3"):
            # The user may have renamed the file, or another worker deleted it.
            with suppress(ValueError, FileNotFoundError):
                created_at = datetime.strptime(path.stem, f"{kind}-{TIMESTAMP_FORMAT}")
                backups.append(BackupFile(path, kind, created_at, path.stat().st_size))
    return sorted(backups, key=lambda backup: backup.created_at, reverse=True)
