"""What `backup`, `restore` and a start do with the files that they find."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from crawl_site.data_directory import DATABASE_FILENAME
from crawl_site.database.backup import write_backup
from crawl_site.database.migration import migrate_database
from crawl_site.database.sqlite.files import build_file_uri
from crawl_site.database.temporary_files import create_temporary_file, delete_orphaned_files
from crawl_site.models import TABLE_EDITORS_GROUP, User


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (PureWindowsPath(r"\\nas\share\a b.bak"), "file:////nas/share/a%20b.bak?mode=ro"),
        (PureWindowsPath(r"C:\50%\é#.bak"), "file:///C:/50%25/%C3%A9%23.bak?mode=ro"),
        (PurePosixPath("/a?/b"), "file:///a%3F/b?mode=ro"),
    ],
)
def test_file_uri_has_empty_authority(path, expected):
    assert build_file_uri(path, "mode=ro") == expected


def test_backup_keeps_every_backup_that_it_replaces(stored_campaign, tmp_path):
    path, contents = tmp_path / "nightly.sqlite3", []
    for name in "abc":
        User.objects.update(first_name=name)
        call_command("backup", path)
        contents.append(path.read_bytes())
    assert [file.read_bytes() for file in sorted(tmp_path.glob("nightly*"))] == contents


def test_backup_refuses_files_of_other_server(stored_campaign, settings, tmp_path):
    other_directory = shutil.copytree(settings.DATA_DIR, tmp_path / "other")
    path = other_directory / DATABASE_FILENAME
    (tmp_path / "symlink").symlink_to(path)
    expected = shutil.copy(path, tmp_path / "wal-mode").read_bytes()
    for target in (
        *(path, f"{path}-wal", other_directory / "serving.lock"),
        *(tmp_path / "symlink", tmp_path / "wal-mode"),
    ):
        with pytest.raises(CommandError, match="live database"):
            call_command("backup", target)
    assert path.read_bytes() == expected


def test_backup_and_restore_refuse_database_without_account(stored_campaign, tmp_path):
    User.objects.all().delete()
    write_backup(tmp_path / "empty")
    for command in ("backup", "restore"):
        with pytest.raises(CommandError, match="no account"):
            call_command(command, tmp_path / "empty")


def test_start_creates_missing_permissions_and_group(stored_campaign):
    def read_permissions():
        group = Group.objects.get(name=TABLE_EDITORS_GROUP)
        return Permission.objects.count(), {row.codename for row in group.permissions.all()}

    expected = read_permissions()
    for model in (Group, Permission, ContentType):
        model.objects.all().delete()
    assert migrate_database() is None
    assert read_permissions() == expected


def test_start_repeats_migration_interrupted_before_its_record(stored_campaign, monkeypatch):
    def interrupt_process(*_):
        raise KeyboardInterrupt

    call_command("migrate", "sessions", "zero", verbosity=0)
    with monkeypatch.context() as patch:
        patch.setattr(MigrationRecorder, "record_applied", interrupt_process)
        with pytest.raises(KeyboardInterrupt):
            migrate_database()
    migrate_database()
    assert "django_session" in connection.introspection.table_names()
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA foreign_keys").fetchone() == (1,)


def test_orphaned_files_are_deleted_unless_one_is_in_use(stored_campaign, settings):
    for name in (".stretchkeeper-a", "backups/.stretchkeeper-b"):
        (settings.DATA_DIR / name).mkdir(parents=True)
        with closing(sqlite3.connect(settings.DATA_DIR / name / "temporary.sqlite3")):
            pass
    with create_temporary_file(settings.DATA_DIR) as path:
        delete_orphaned_files()
        assert path.exists()
    delete_orphaned_files()
    assert not list(settings.DATA_DIR.rglob(".stretchkeeper-*"))
