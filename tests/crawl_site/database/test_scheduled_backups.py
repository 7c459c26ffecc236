"""Daily and Wrap up backups, and checkpoints, with the maintainer run step by step."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date, datetime, time, timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test import Client

from crawl_site.data_directory import DATABASE_FILENAME
from crawl_site.database import backup
from crawl_site.database.backup_files import (
    TIMESTAMP_FORMAT,
    BackupFile,
    BackupKind,
    get_backup_directory,
    list_backup_files,
)
from crawl_site.database.scheduled_backups import select_expired_backups, write_scheduled_backup
from crawl_site.models import User
from crawl_site.server import maintenance
from tests.support.factories import UserFactory

pytestmark = pytest.mark.usefixtures("stored_campaign")


def create_old_backup(kind, age_in_days):
    created_at = datetime.now() - timedelta(days=age_in_days)
    path = get_backup_directory() / f"{kind}-{created_at:{TIMESTAMP_FORMAT}}.sqlite3"
    path.parent.mkdir(exist_ok=True)
    path.write_text("old")
    return path


def list_kinds():
    return [file.kind for file in list_backup_files()]


def rename_users(name):
    """Write through another connection, as a request's thread does."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other, other:
        other.execute("UPDATE crawl_site_user SET first_name = ?", [name])


def test_retention_keeps_seven_days_and_four_weeks_of_daily_use():
    backups, last_day = [], date(2027, 3, 31)
    for day in (last_day - timedelta(days=age) for age in range(100, -1, -1)):
        for hour in (9, 22):
            backups.insert(0, BackupFile(None, "daily", datetime.combine(day, time(hour)), 0))
            expired = select_expired_backups(backups, day)
            backups = [file for file in backups if file not in expired]
    assert [file.created_at for file in backups] == [
        datetime(2027, 3, day, 22) for day in (31, 30, 29, 28, 27, 26, 25, 24, 21, 14, 7)
    ]


def test_retention_deletes_only_scheduled_backups_and_ignores_future_dates():
    retained = [create_old_backup("before-upgrade", 900), create_old_backup("daily-mine", 900)]
    retained += [create_old_backup("daily", -age) for age in range(1, 13)]
    retained += [create_old_backup("wrap-up", 30 * age) for age in range(1, 11)]
    create_old_backup("daily", 400)
    write_scheduled_backup(BackupKind.DAILY)
    (new_path,) = set(get_backup_directory().iterdir()) - set(retained)
    assert backup.is_backup(new_path)
    assert all(path.exists() for path in retained)


def test_daily_backup_is_written_once_by_several_workers_and_needs_new_data():
    workers = [maintenance.DatabaseMaintainer() for _ in range(2)]
    for worker in workers:
        rename_users(str(id(worker)))
        worker.run_due_tasks()
    (file,) = list_backup_files()
    # The next day:
    file.path.rename(create_old_backup("daily", 1))
    worker._backup_date -= timedelta(days=1)
    worker.run_due_tasks()
    assert list_kinds() == ["daily"]
    rename_users("Changed")
    worker.run_due_tasks()
    assert list_kinds() == ["daily", "daily"]


def test_daily_backup_is_skipped_without_account():
    User.objects.all().delete()
    maintenance.DatabaseMaintainer().run_due_tasks()
    assert list_kinds() == []


def test_corrupt_backup_is_discarded_and_retried(monkeypatch, caplog):
    old_paths = {create_old_backup("daily", age) for age in range(1, 40)}
    maintainer = maintenance.DatabaseMaintainer()
    monkeypatch.setattr(maintenance, "RETRY_DELAY_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(backup, "is_intact", lambda path: False)
        maintainer.run_due_tasks()
    assert "integrity check" in caplog.text
    assert set(get_backup_directory().iterdir()) == old_paths
    maintainer.run_due_tasks()
    assert len(list_kinds()) == 11


def test_idle_database_file_is_complete_without_its_wal(settings, tmp_path):
    maintainer = maintenance.DatabaseMaintainer()
    for _ in range(2):
        maintainer.run_due_tasks()
    path = shutil.copy(settings.DATA_DIR / DATABASE_FILENAME, tmp_path / "copy")
    with closing(sqlite3.connect(path)) as copy:
        assert copy.execute("SELECT username FROM crawl_site_user").fetchall() == [("owner",)]


def test_account_page_lists_and_downloads_backups_for_admin_only(stored_campaign):
    path, client = create_old_backup("wrap-up", 2), Client()
    client.force_login(stored_campaign.owner)
    assert path.name not in client.get("/account/").text
    assert client.post("/backup/", {"name": path.name}).status_code == 403
    client.force_login(UserFactory(is_superuser=True))
    (row,) = BeautifulSoup(client.get("/account/").text, "html.parser").select("#backups tbody tr")
    assert "At Wrap up" in row.text
    assert client.post("/backup/", {"name": row.button["value"]}).getvalue() == b"old"
    assert client.post("/backup/", {"name": f"../{DATABASE_FILENAME}"}).status_code == 404
