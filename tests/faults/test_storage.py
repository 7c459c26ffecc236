"""Stop signals, and full or read-only disks, on SQLite."""

import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest

from crawl_site.data_directory import DATABASE_FILENAME
from tests.support import servers
from tests.support.gm_client import GmClient
from tests.support.servers import Server, run_server

UNSHARE_COMMAND = ["unshare", "--map-root-user", "--mount"]
# Each runs in a private mount namespace, with the data directory as $0.
MOUNT_SCRIPTS = {
    "read-only": 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"',
    "full": 'cd "$0" && mount -t tmpfs -o size=32m none "$0" && cp -a . "$0" && cd /'
    ' && ! cat /dev/zero >"$0/filler" 2>&-',
}


def count_stretches(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT count(*) FROM sessions_app_stretch").fetchone()[0]


@pytest.mark.parametrize(
    ("signal_number", "worker_count"), [(signal.SIGTERM, "1"), (signal.SIGHUP, "2")]
)
def test_stop_signal_completes_database_file_and_wrap_up_backup(
    data_directory, tmp_path, django_db_blocker, signal_number, worker_count
):
    with run_server(Server(data_directory, "--workers", worker_count), django_db_blocker) as server:
        gm = GmClient(server)
        gm.end_stretch()
        assert gm.post_action("wrap_up", revision=gm.get_revision()).status in (200, 302)
        server.process.send_signal(signal_number)
        assert server.process.wait(timeout=30) == 0
        # This process's connection is still open, so SQLite made no checkpoint of its own.
        assert count_stretches(shutil.copy(data_directory / DATABASE_FILENAME, tmp_path)) == 1
    (backup_path,) = data_directory.glob("backups/wrap-up-*")
    assert count_stretches(backup_path) == 1


@pytest.mark.parametrize(
    ("fault", "journal_suffixes"),
    [("full", []), ("full", ["-wal"]), ("read-only", []), ("read-only", ["-wal"])],
)
def test_unwritable_disk_serves_reads_and_backups(
    data_directory, tmp_path, django_db_blocker, monkeypatch, fault, journal_suffixes
):
    if not shutil.which("unshare") or subprocess.run([*UNSHARE_COMMAND, "true"]).returncode:
        pytest.skip("Requires mount namespaces.")
    source, server = Server(data_directory), Server(tmp_path / "unwritable")
    with django_db_blocker.unblock(), source.use_database():
        gm = GmClient(server)
        gm.dungeon.campaign.owner.is_superuser = True
        gm.dungeon.campaign.owner.save()
        gm.crawl.stretches.create(number=1, move_number=0, pace="safe")
        if journal_suffixes:  # As after a crash. It also lacks the lock and static files.
            server.data_directory.mkdir()
            for suffix in ["", *journal_suffixes]:
                shutil.copy(data_directory / f"{DATABASE_FILENAME}{suffix}", server.data_directory)
    if not journal_suffixes:
        shutil.copytree(data_directory, server.data_directory)
    script = f'{MOUNT_SCRIPTS[fault]} && exec "$@"'
    command = [*UNSHARE_COMMAND, "sh", "-c", script, server.data_directory, *servers.COMMAND]
    monkeypatch.setattr(servers, "COMMAND", command)
    with server:
        for url in (gm.dashboard_url, gm.players_url, "/health/", "/account/"):
            assert gm.get(url).status == 200, server.output
        with gm.open_stream(f"{gm.players_url}stream/") as stream:
            stream.wait_for_text("data: ")
        response = gm.post_action("note", text="Lost?")
        assert (response.status, "disk is full" in response.text) == (503, True)
        (tmp_path / "download").write_bytes(gm.post("/backup/", is_htmx=False).content)
        assert server.stop() == 0
    result = server.run_command("backup", tmp_path / "backup")
    assert result.returncode == 0, result.stderr
    assert [count_stretches(tmp_path / name) for name in ("download", "backup")] == [1, 1]
