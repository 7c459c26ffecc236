"""A temporary PostgreSQL server. `python -m tests.support.postgres` runs pytest against one."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

MISSING_MESSAGE = (
    "PostgreSQL's server is not installed: initdb is neither on PATH nor where Debian puts it."
)


def find_program_directory():
    initdb_path = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return initdb_path and Path(initdb_path).resolve().parent


class Cluster:
    def __enter__(self):
        self.directory = Path(tempfile.mkdtemp(prefix="stretchkeeper-postgres-"))
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        password = secrets.token_hex(16)
        (self.directory / "password").write_text(password)
        if self.user:
            shutil.chown(self.directory, self.user)
            shutil.chown(self.directory / "password", self.user)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.url = f"postgres://tests:{password}@127.0.0.1:{self.port}/postgres"
        auth_options = ["--username=tests", "--pwfile=password", "--auth=scram-sha-256"]
        self._run_program(
            "initdb", *auth_options, "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.directory)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off"
        self._run_program("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self):
        self._run_program("pg_ctl", "stop", "--wait", "--mode=fast")

    def _run_program(self, program, *arguments):
        command = [find_program_directory() / program, "--pgdata=data", *arguments]
        subprocess.run(
            command, cwd=self.directory, user=self.user, stdout=subprocess.DEVNULL, check=True
        )


@contextmanager
def create_database(url, *, is_copy=False):
    """Yield the URL of a new database on the server of `url`, or "" if `url` is empty.

    The database is empty, or with `is_copy` a copy of the one at `url`.
    """
    if not url:
        yield ""
        return
    name = f"test_{secrets.token_hex(6)}"
    template_name = urlsplit(url).path[1:] if is_copy else "template1"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template_name}")
    yield urlsplit(url)._replace(path=f"/{name}").geturl()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


if __name__ == "__main__":
    if not find_program_directory():
        sys.exit(MISSING_MESSAGE)
    with Cluster() as cluster:
        environment = {**os.environ, "TEST_DATABASE_URL": cluster.url}
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment))
