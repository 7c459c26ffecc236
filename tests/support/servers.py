"""Real `stretchkeeper` processes on loopback, and the fixtures that provide them."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import global_settings, settings
from django.contrib.contenttypes.models import ContentType
from django.db import connection, connections, transaction
from django.db.models import AutoField, Max
from django.db.utils import ConnectionHandler
from django.template import engines
from django.test import Client, override_settings

from crawl_site.database.config import build_database_config
from tests.support import postgres

COMMAND = [sys.executable, "-m", "crawl_site"]
# Ignores the proxy environment variables.
DIRECT_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    """A server that keeps its data directory and port across restarts.

    `url` has no trailing slash. `output` is its stdout and stderr since the last start.
    """

    def __init__(self, data_directory, *flags, **env):
        self.data_directory = Path(data_directory)
        self.flags = flags
        self.env = {
            **os.environ,
            "STRETCHKEEPER_DATA": str(data_directory),
            "STRETCHKEEPER_SECRET_KEY": settings.SECRET_KEY,
            "DATABASE_URL": "",
            **env,
        }
        self.port = 0
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        return Path(self._log.name).read_text()

    @property
    def first_run_url(self):
        return re.search(r"http\S+/join/\S+", self.output)[0]

    def start(self):
        """Start the process and return once it responds."""
        self._log = tempfile.NamedTemporaryFile(dir=settings.DATA_DIR, delete=False)  # noqa: SIM115
        with self._log:
            self.process = subprocess.Popen(
                [*COMMAND, "--no-browser", "--port", str(self.port), *self.flags],
                env=self.env,
                stdout=self._log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            deadline = time.monotonic() + 90
            while "Ctrl-C" not in self.output:
                assert self.process.poll() is None, self.output
                assert time.monotonic() < deadline, self.output
                time.sleep(0.02)
            self.port = self.port or int(re.search(r"127\.0\.0\.1:(\d+)", self.output)[1])
            DIRECT_OPENER.open(f"{self.url}/static/icon.svg", timeout=60).close()
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self):
        """Send SIGINT and return the exit code."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(timeout=20)

    def kill(self):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def restart(self):
        self.stop()
        self.start()

    def run_command(self, *arguments, **options):
        """Run `stretchkeeper` with `arguments` on the same data and return the result."""
        return subprocess.run(
            [*COMMAND, *map(str, arguments)],
            env=self.env,
            capture_output=True,
            text=True,
            timeout=120,
            **options,
        )

    @contextmanager
    def use_database(self):
        """Point the test process's default connection at the server's database."""
        config = build_database_config(self.env["DATABASE_URL"], self.data_directory)
        previous = connections["default"]
        connections["default"] = current = ConnectionHandler({"default": config})["default"]
        ContentType.objects.clear_cache()
        try:
            with override_settings(PASSWORD_HASHERS=global_settings.PASSWORD_HASHERS):
                yield
        finally:
            current.close()
            connections["default"] = previous
            ContentType.objects.clear_cache()


def create_session_cookie(user):
    """Return the name and value of a session cookie for `user`. Needs `Server.use_database()`."""
    client = Client()
    client.force_login(user)
    return settings.SESSION_COOKIE_NAME, client.cookies[settings.SESSION_COOKIE_NAME].value


@contextmanager
def run_server(server, django_db_blocker):
    """Start `server` and use its database. Fail if it prints a traceback."""
    with server, django_db_blocker.unblock(), server.use_database():
        yield server
    assert "Traceback" not in server.output, server.output


@contextmanager
def discard_new_rows():
    """On exit, delete every row that was inserted into the default database inside the block."""
    max_ids = {
        model: model._base_manager.aggregate(id=Max("pk"))["id"]
        if isinstance(model._meta.pk, AutoField)
        else None
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }
    try:
        yield
    finally:
        # Foreign keys are checked at commit, so the order of the tables does not matter.
        with transaction.atomic(), connection.cursor() as cursor:
            for model, max_id in max_ids.items():
                condition = f" WHERE id > {max_id}" if max_id else ""
                cursor.execute(f"DELETE FROM {model._meta.db_table}{condition}")


@pytest.fixture(scope="session")
def _initialized_directory(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("first-start")) as server:
        server.stop()
    # Otherwise each copy's server would compile them again.
    environment = engines["jinja2"].env
    for name in environment.list_templates(
        filter_func=lambda name: not name.startswith("admin_site/")
    ):
        environment.get_template(name)
    cache_directory = Path(environment.bytecode_cache.directory)
    shutil.copytree(
        cache_directory, server.data_directory / cache_directory.name, dirs_exist_ok=True
    )
    return server.data_directory


@pytest.fixture
def data_directory(_initialized_directory, tmp_path):
    """A migrated data directory with no account. Copying one is faster than a first start."""
    return shutil.copytree(_initialized_directory, tmp_path / "data")


@pytest.fixture
def database_url():
    """The URL of an empty database if the suite runs on PostgreSQL, and otherwise ""."""
    with postgres.create_database(os.environ.get("TEST_DATABASE_URL")) as url:
        yield url


@pytest.fixture(scope="session")
def cluster():
    """A PostgreSQL server that tests may restart."""
    if not postgres.find_program_directory():
        pytest.skip(postgres.MISSING_MESSAGE)
    with postgres.Cluster() as cluster:
        yield cluster


@pytest.fixture
def postgres_url(cluster):
    with postgres.create_database(cluster.url) as url:
        yield url


@pytest.fixture(scope="session")
def _shared_server(_initialized_directory, tmp_path_factory):
    directory = shutil.copytree(_initialized_directory, tmp_path_factory.mktemp("shared") / "data")
    with (
        postgres.create_database(os.environ.get("TEST_DATABASE_URL")) as url,
        Server(directory, DATABASE_URL=url) as server,
    ):
        yield server


@pytest.fixture
def server(_shared_server, django_db_blocker):
    """A running server that is shared between tests. Fails the test if it prints a traceback.

    Models and factories use this server's database, so do not also request `db`. Inserted rows
    are deleted afterwards. To stop the server or edit the starter library, use `dedicated_server`.
    """
    offset = len(_shared_server.output)
    with django_db_blocker.unblock(), _shared_server.use_database(), discard_new_rows():
        yield _shared_server
        output = _shared_server.output[offset:]
    assert "Traceback" not in output, output


@pytest.fixture
def dedicated_server(data_directory, database_url, django_db_blocker):
    """Like `server`, but in a process of its own, with no account yet."""
    with run_server(Server(data_directory, DATABASE_URL=database_url), django_db_blocker) as server:
        yield server


@pytest.fixture
def first_run_server(tmp_path, database_url, django_db_blocker):
    """Like `dedicated_server`, but started on a data directory that does not exist yet."""
    server = Server(tmp_path / "new", DATABASE_URL=database_url)
    with run_server(server, django_db_blocker):
        yield server
