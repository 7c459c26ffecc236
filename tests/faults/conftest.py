"""Fault injection into real servers. Full length: `uv run pytest tests/faults --full -rP`."""

import pytest

from tests.support.gm_client import GmClient
from tests.support.postgres import create_database
from tests.support.servers import Server, run_server


@pytest.fixture(scope="session")
def migrated_postgres_url(cluster, tmp_path_factory):
    with create_database(cluster.url) as url:
        server = Server(tmp_path_factory.mktemp("template"), DATABASE_URL=url)
        server.run_command("migrate", check=True)
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Copying a migrated database is much faster than migrating an empty one."""
    is_postgresql = request.param == "postgresql"
    template_url = request.getfixturevalue("migrated_postgres_url") if is_postgresql else ""
    with create_database(template_url, is_copy=True) as url:
        yield url


@pytest.fixture
def server(dedicated_server):
    return dedicated_server


@pytest.fixture
def other_server(server, tmp_path, django_db_blocker):
    """A second process. On PostgreSQL it shares only the database and the secret key."""
    url = server.env["DATABASE_URL"]
    other = Server(tmp_path / "other" if url else server.data_directory, DATABASE_URL=url)
    with run_server(other, django_db_blocker):
        yield other


@pytest.fixture
def gm(server):
    return GmClient(server)
