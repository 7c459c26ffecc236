"""The daily and Wrap up backups of a SQLite database, and their retention."""

from collections.abc import Iterable
from datetime import date

from django.conf import settings
from django.contrib.auth import get_user_model

from crawl_site.data_directory import BACKUP_LOCK_FILENAME, hold_file_lock
from crawl_site.database.backup import write_automatic_backup
from crawl_site.database.backup_files import BackupFile, BackupKind, list_backup_files

DAILY_BACKUP_COUNT = 7
WEEKLY_BACKUP_COUNT = 4
_SCHEDULED_KINDS = frozenset({BackupKind.DAILY, BackupKind.WRAP_UP})


def write_scheduled_backup(kind: BackupKind) -> date | None:
    """Write a backup of `kind`, then delete the expired ones.

    A `DAILY` backup is skipped if today has a backup, which another worker may have written.

    Returns:
        The date of the backup, or None if there is no account to back up.
    """
    if not get_user_model().objects.exists():
        return None
    with hold_file_lock(settings.DATA_DIR / BACKUP_LOCK_FILENAME):
        today = date.today()
        dates = {backup.created_at.date() for backup in list_scheduled_backups()}
        if kind == BackupKind.DAILY and today in dates:
            return today
        path = write_automatic_backup(kind)
        for backup in select_expired_backups(list_scheduled_backups(), today):
            if backup.path != path:  # After the clock is set back, `path` is not the newest.
                backup.path.unlink(missing_ok=True)
    return today


def list_scheduled_backups() -> list[BackupFile]:
    """Return the daily and Wrap up backups, newest first."""
    return [backup for backup in list_backup_files() if backup.kind in _SCHEDULED_KINDS]


def select_expired_backups(backups: Iterable[BackupFile], today: date) -> list[BackupFile]:
    """Return those of `backups`, which are newest first, that are not retained.

    The newest backup of each of `DAILY_BACKUP_COUNT` days is retained, and before those the newest
    of each of `WEEKLY_BACKUP_COUNT` weeks. Days and weeks with no backup do not count. Backups
    dated after `today` are retained, and do not count either.
    """
    days: set[date] = set()
    weeks: set[tuple[int, int]] = set()
    expired = []
    for backup in backups:
        day = backup.created_at.date()
        week = day.isocalendar()[:2]
        if day > today:
            continue
        if day not in days and len(days) < DAILY_BACKUP_COUNT:
            days.add(day)
        elif day not in days and week not in weeks and len(weeks) < WEEKLY_BACKUP_COUNT:
            weeks.add(week)
        else:
            expired.append(backup)
    return expired
