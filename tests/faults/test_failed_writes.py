import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
lazy import resource

import pytest
from bs4 import BeautifulSoup
from django.db import connection, transaction

from sessions_app.models import Campaign
from tests.support.gm_client import read_history

TEXT = "The <door> is warm,\r\nand it hums"


@contextmanager
def lock_database(server):
    with transaction.atomic():
        Campaign.objects.update(is_archived=False)
        yield


@contextmanager
def simulate_full_disk(server):
    """Make every file write of `server` fail, by setting its RLIMIT_FSIZE to 0."""
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    ("database_url", "inject_fault", "message"),
    [
        ("sqlite", lock_database, "locked by another program"),
        ("postgresql", lock_database, "locked by another program"),
        pytest.param(
            "sqlite",
            simulate_full_disk,
            "disk is full",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="Requires prlimit."),
        ),
    ],
    indirect=["database_url"],
)
def test_failed_write_reports_cause_rolls_back_and_returns_text(server, gm, inject_fault, message):
    def read_snapshot():
        return gm.get_revision(), read_history(gm.crawl), gm.crawl.log_entries.count()

    gm.end_stretch()
    revision, expected = gm.get_revision(), read_snapshot()
    with inject_fault(server), ThreadPoolExecutor() as pool:
        move = pool.submit(gm.post_action, "end", revision=revision)
        note = pool.submit(gm.post_action, "note", text=TEXT, is_htmx=False)
        assert gm.get(gm.dashboard_url).status == 200
    for response, media_type in [(move.result(), "text/plain"), (note.result(), "text/html")]:
        assert (response.status, response.headers.get_content_type()) == (503, media_type)
        assert "That was not saved" in response.text
        assert message in response.text
    assert read_snapshot() == expected
    connection.check_constraints()

    form = BeautifulSoup(note.result().text, "html.parser").form
    assert (form.textarea["name"], form.textarea.text.lstrip()) == ("text", TEXT)
    assert form.button.text == "Try again"
    assert gm.post_action("note", text=TEXT, is_htmx=False).status == 302
    gm.end_stretch()
