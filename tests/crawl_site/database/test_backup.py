"""The `backup` and `restore` commands."""

import sqlite3
import stat
from contextlib import closing

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command

from crawl_site.data_directory import DATABASE_FILENAME
from crawl_site.database.backup import write_backup
from crawl_site.models import User
from sessions_app.models.log_index import find_stretch_counts
from sessions_app.services.samples import create_sample_campaign
from tests.support.clients import HttpClient
from tests.support.factories import CampaignFactory, CrawlFactory, UserFactory
from tests.support.servers import Server


@pytest.fixture(autouse=True)
def _database_access(django_db_blocker):
    with django_db_blocker.unblock():
        yield


@pytest.fixture
def sqlite_server(data_directory, settings):
    """A stopped server on SQLite, with the sample campaign."""
    settings.DATA_DIR = data_directory
    server = Server(data_directory)
    with server.use_database():
        create_sample_campaign(UserFactory(username="existing"))
    return server


def check_output(server, *arguments):
    """Run a command on `server`, assert that it succeeds, and return its stdout."""
    result = server.run_command(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def call_in_process(server, *arguments):
    """Run a command on the database of `server`, which is much faster than starting a process."""
    with server.use_database():
        call_command(*arguments)


def read_all_rows(server):
    with server.use_database():
        models = apps.get_models(include_auto_created=True)
        return {model: list(model.objects.order_by("pk").values()) for model in models}


def execute_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def truncate_file(path):
    path.write_bytes(path.read_bytes()[:-20_000])


def test_restore_replaces_all_rows_and_backs_up_previous_database(sqlite_server, tmp_path):
    path, expected = tmp_path / "a file?.bak", read_all_rows(sqlite_server)
    check_output(sqlite_server, "backup", path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with sqlite_server.use_database():
        UserFactory(username="later")
    previous_path = check_output(sqlite_server, "restore", path).split("kept as ")[1].strip()
    assert read_all_rows(sqlite_server) == expected
    assert ("later",) in execute_sql(previous_path, "SELECT username FROM crawl_site_user")
    database_path = sqlite_server.data_directory / DATABASE_FILENAME
    assert execute_sql(database_path, "PRAGMA journal_mode") == [("wal",)]


def test_backup_overwrites_only_backup_files(sqlite_server, tmp_path):
    notes_path = tmp_path / "notes.txt"
    notes_path.write_text("Years of notes")
    for path, message in [
        (notes_path, "is not a backup"),
        (sqlite_server.data_directory / DATABASE_FILENAME, "the database itself"),
        (tmp_path / "missing" / "file", "Cannot write"),
    ]:
        with pytest.raises(CommandError, match=message):
            call_in_process(sqlite_server, "backup", path)
    assert notes_path.read_text() == "Years of notes"
    for _ in range(2):
        call_in_process(sqlite_server, "backup", tmp_path / "nightly")


@pytest.mark.parametrize(
    ("corrupt_file", "message"),
    [
        (lambda path: path.unlink(), "no file"),
        (lambda path: path.write_text("1-2 goblins"), "not a Stretchkeeper backup"),
        (truncate_file, "damaged"),
        (lambda path: execute_sql(path, "DROP TABLE sessions_app_logentry"), "damaged"),
        (lambda path: execute_sql(path, "DELETE FROM crawl_site_user"), "damaged"),
        (
            lambda path: execute_sql(path, "DELETE FROM django_migrations WHERE app = 'auth'"),
            "damaged",
        ),
        (
            lambda path: execute_sql(path, "UPDATE django_migrations SET name = '9' || name"),
            "newer version",
        ),
    ],
)
def test_restore_rejects_invalid_file(sqlite_server, tmp_path, corrupt_file, message):
    path, expected = tmp_path / "backup", read_all_rows(sqlite_server)
    with sqlite_server.use_database():
        write_backup(path)
    corrupt_file(path)
    with pytest.raises(CommandError, match=message) as raised:
        call_in_process(sqlite_server, "restore", path)
    assert "\n" not in str(raised.value)
    assert read_all_rows(sqlite_server) == expected


def test_restore_replaces_corrupt_database(sqlite_server, tmp_path):
    path, expected = tmp_path / "backup", read_all_rows(sqlite_server)
    with sqlite_server.use_database():
        write_backup(path)
    (sqlite_server.data_directory / DATABASE_FILENAME).write_text("corrupt" * 100)
    check_output(sqlite_server, "restore", path)
    assert read_all_rows(sqlite_server) == expected
    previous_path = next(sqlite_server.data_directory.glob("backups/damaged-*3"))
    assert previous_path.read_text() == "corrupt" * 100


def test_backup_downloads_but_restore_fails_while_server_runs(server, tmp_path):
    client = HttpClient(server, UserFactory(username="admin", is_superuser=True))
    response = client.post("/backup/", is_htmx=False)
    assert "attachment" in response.headers["Content-Disposition"]
    path = tmp_path / "download"
    path.write_bytes(response.content)
    assert execute_sql(path, "SELECT username FROM crawl_site_user") == [("admin",)]
    result = server.run_command("restore", path)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
    assert "is running" in result.stderr
    assert not list(server.data_directory.glob(".stretchkeeper-*"))


def test_start_backs_up_database_before_migrating(data_directory, database_url):
    server = Server(data_directory, DATABASE_URL=database_url)
    with server.use_database():
        call_command("migrate", verbosity=0)
        UserFactory(username="existing")
    check_output(server, "migrate", "sessions", "zero")
    with server:
        (path,) = data_directory.glob("backups/before-upgrade-*")
        assert str(path) in server.output
    assert execute_sql(path, "SELECT username FROM crawl_site_user") == [("existing",)]
    assert not execute_sql(path, "SELECT * FROM django_migrations WHERE app = 'sessions'")
    # `restore` applies the pending migration.
    check_output(server, "restore", path)
    with server.use_database():
        assert (User.objects.count(), Session.objects.count()) == (1, 0)


def test_restore_preserves_rows_between_sqlite_and_postgresql(
    sqlite_server, postgres_url, tmp_path
):
    postgres_server = Server(tmp_path / "postgres", DATABASE_URL=postgres_url)
    with sqlite_server.use_database():
        crawl = CrawlFactory()
        crawl.log_entries.create(completed_stretch_count=7, stretch_number=8, text="A basilisk")
    call_in_process(sqlite_server, "backup", tmp_path / "from-sqlite")
    check_output(postgres_server, "restore", tmp_path / "from-sqlite")
    assert read_all_rows(postgres_server) == read_all_rows(sqlite_server)
    with postgres_server.use_database():
        CampaignFactory()  # Fails unless the sequences were reset.

    check_output(postgres_server, "backup", tmp_path / "from-postgres")
    check_output(sqlite_server, "restore", tmp_path / "from-postgres")
    assert read_all_rows(sqlite_server) == read_all_rows(postgres_server)
    for restored_server in (sqlite_server, postgres_server):
        with restored_server.use_database():
            assert find_stretch_counts(crawl.pk, ["SILIS"], limit=9) == {7}

    with Server(sqlite_server.data_directory, DATABASE_URL=postgres_url) as other_server:
        assert HttpClient(other_server).get("/health/").status == 200
        result = postgres_server.run_command("restore", tmp_path / "from-sqlite")
        assert "is running" in result.stderr
