"""The `stretchkeeper` command, as a real process."""

import re
import socket
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from crawl_site.data_directory import DATABASE_FILENAME
from crawl_site.models import User
from crawl_site.server.addresses import list_lan_addresses
from tests.support.clients import HttpClient
from tests.support.servers import Server


def get_error_line(server, *arguments):
    """Run `stretchkeeper` with `arguments`, assert that it fails in one line, and return that."""
    result = server.run_command(*arguments)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


def test_first_start_creates_private_directory_and_serves_hashed_files(tmp_path):
    directory = tmp_path / "a" / "b"
    key_path = directory / "secret-key"
    fingerprint_path = directory / "collected-static" / ".collected"
    with Server(directory, STRETCHKEEPER_SECRET_KEY="") as server:
        secret_key, first_run_url = key_path.read_text(), server.first_run_url
        page = HttpClient(server).get(urlsplit(first_run_url).path)
        stylesheet_url = re.search(r"/static/css/base\.\w{12}\.css", page.text)[0]
        stylesheet = HttpClient(server).get(stylesheet_url, **{"Accept-Encoding": "br"})
        assert stylesheet.headers["Content-Encoding"] == "br"
        assert "immutable" in stylesheet.headers["Cache-Control"]
        for path in [directory, *directory.glob(f"{DATABASE_FILENAME}*"), key_path]:
            assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path

        collection_time = fingerprint_path.stat().st_mtime_ns
        assert server.stop() == 0
        server.start()
        assert fingerprint_path.stat().st_mtime_ns == collection_time
        assert key_path.read_text() == secret_key
        assert server.first_run_url == first_run_url


def test_start_reports_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert f"Port {port} is in use" in get_error_line(Server(tmp_path), "--port", port)


def test_start_reports_unwritable_data_directory(tmp_path):
    (tmp_path / "file").touch()
    server = Server(tmp_path / "file" / "data")
    assert "Set STRETCHKEEPER_DATA" in get_error_line(server, "--port", 0)


def test_start_reports_unusable_database(tmp_path):
    (tmp_path / DATABASE_FILENAME).write_text("not a database" * 100)
    assert "not a database" in get_error_line(Server(tmp_path), "--port", 0)
    assert "postgres://" in get_error_line(Server(tmp_path, DATABASE_URL="mysql://x"), "--port", 0)
    with socket.socket() as idle_socket:
        idle_socket.bind(("127.0.0.1", 0))
        url = f"postgres://gm:hunter2@127.0.0.1:{idle_socket.getsockname()[1]}/crawls"
        line = get_error_line(Server(tmp_path, DATABASE_URL=url), "--port", 0)
    assert "Cannot use the database" in line
    assert "hunter2" not in line


def test_start_and_migrate_reject_newer_database(data_directory):
    with closing(sqlite3.connect(data_directory / DATABASE_FILENAME)) as connection, connection:
        connection.execute("INSERT INTO django_migrations VALUES (999, 'sessions_app', '9999', 0)")
    for arguments in (["--port", 0], ["migrate"]):
        assert "newer version" in get_error_line(Server(data_directory), *arguments)


def test_lan_flag_prints_and_allows_lan_address(data_directory):
    if not (addresses := list_lan_addresses()):
        pytest.skip("This machine has no LAN address.")
    with Server(data_directory, "--lan") as server:
        host = f"{addresses[0]}:{server.port}"
        assert f"http://{host}/" in server.output
        assert "█▀" in server.output
        # The requests go to loopback; only the Host header differs.
        assert HttpClient(server).get("/sign-in/", Host=host).status == 200
        assert HttpClient(server).get("/sign-in/", Host="elsewhere.test").status == 400
        assert "Traceback" not in server.output


def test_https_public_url_enables_secure_settings(data_directory):
    env = {"STRETCHKEEPER_URL": "https://crawl.example.org", "STRETCHKEEPER_SECRET_KEY": ""}
    with Server(data_directory, **env) as server:
        assert server.first_run_url.startswith("https://crawl.example.org/join/")
        proxy_headers = {"Host": "crawl.example.org", "X-Forwarded-Proto": "https"}
        response = HttpClient(server).get("/sign-in/", **proxy_headers)
        assert "Secure" in response.headers["Set-Cookie"]
        assert "max-age" in response.headers["Strict-Transport-Security"]
        assert "no issues (3 silenced)" in server.run_command("check", "--deploy").stdout


def test_changepassword_sets_password(server):
    user = User.objects.create_user("existing")
    result = server.run_command(
        "changepassword", "existing", input="iron spikes\n" * 2, start_new_session=True
    )
    assert result.returncode == 0
    user.refresh_from_db()
    assert user.check_password("iron spikes")


def test_import_tables_migrates_new_database_unless_dry_run(tmp_path):
    table_path = tmp_path / "loft.txt"
    table_path.write_text("1-3 Owls\n4 Bats")
    server = Server(tmp_path / "new")
    assert "Found loft" in server.run_command("import_tables", table_path, "--dry-run").stdout
    assert not (server.data_directory / DATABASE_FILENAME).stat().st_size
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "import_tables", table_path]
    result = subprocess.run(command, env=server.env, capture_output=True, text=True)
    assert "Imported loft" in result.stdout, result.stderr
