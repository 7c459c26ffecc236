"""One server is killed repeatedly while a crawl, a fight and two importers write to it."""

import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import pytest
from django.db import connection

from sessions_app.models import Campaign, Crawl
from sessions_app.models.crawls import MAX_NOTES_PER_STRETCH
from tests.support.archives import export_bytes, export_rows
from tests.support.clients import HttpClient
from tests.support.dungeon_files import build_watabou_json
from tests.support.factories import UserFactory
from tests.support.gm_client import GmClient, read_history
from tests.support.mapped_campaign import create_mapped_campaign


class CrawlWorkload:
    """Makes moves and writes notes as `gm`. `head` is the last acknowledged move."""

    def __init__(self, gm):
        self.gm, self.notes, self.unacknowledged_count = gm, set(), 0
        self.head = self.initial_head = self.load_head()

    def load_head(self):
        return Crawl.objects.get(pk=self.gm.crawl.pk).head

    def make_move(self, gm, revision):
        gm.make_move(revision)

    def run_step(self):
        self.make_move(self.gm, self.head)
        self.head += 1
        self.write_note(f"Note {self.head}")

    def write_note(self, text):
        assert self.gm.post_action("note", text=text).status == 200
        self.notes.add(text)

    def verify_recovery(self):
        stored_head = self.load_head()
        assert stored_head in (self.head, self.head + 1)
        self.unacknowledged_count += stored_head - self.head
        self.head = stored_head
        assert self.notes <= set(self.gm.crawl.log_entries.values_list("text", flat=True))

    def start_reference_crawl(self, gm):
        gm.start_crawl()

    def verify_history(self):
        """A crawl with the same seed and no crash must have the same history."""
        gm, reference_gm = self.gm, self.gm.copy_for_server(self.gm.server)
        self.start_reference_crawl(reference_gm)
        for revision in range(self.initial_head, self.head):
            self.make_move(reference_gm, revision)
        assert read_history(gm.crawl) == read_history(reference_gm.crawl)
        assert f'data-done="{gm.crawl.stretches.count()}"' in gm.get(gm.dashboard_url).text
        print(f"{self.head} moves; {self.unacknowledged_count} stored but unacknowledged")


class FightWorkload(CrawlWorkload):
    """Alternates damage and Next turn."""

    def __init__(self, gm):
        gm.start_fight()
        super().__init__(gm)

    def make_move(self, gm, revision):
        action = "next_turn" if (revision - self.initial_head) % 2 else "damage"
        assert gm.post_action(action, revision=revision, target=gm.foe_key, amount=1).status == 200

    def write_note(self, text):
        # The whole fight is in one stretch, whose notes are limited.
        if self.head - self.initial_head < MAX_NOTES_PER_STRETCH:
            super().write_note(text)

    def verify_recovery(self):
        super().verify_recovery()
        assert self.gm.load_foe_damage() == (self.head - self.initial_head + 1) // 2

    def start_reference_crawl(self, gm):
        gm.start_crawl()
        gm.start_fight()


class ImportWorkload:
    """Creates one campaign with each call of `post_import(client)`."""

    def __init__(self, server, post_import):
        self.server, self.post_import, self.expected_row_counts = server, post_import, None
        self.switch_user()

    def switch_user(self):
        """Start with no campaigns, since a user may have only a limited number."""
        self.user, self.import_count = UserFactory(), 0
        self.client = HttpClient(self.server, self.user)

    def run_step(self):
        assert self.post_import(self.client).headers["Location"] != "/"
        self.import_count += 1

    def verify_recovery(self):
        campaigns = Campaign.objects.filter(owner=self.user)
        assert len(campaigns) in (self.import_count, self.import_count + 1)
        for campaign in campaigns:
            row_counts = {label: len(rows) for label, rows in export_rows(campaign).items()}
            self.expected_row_counts = self.expected_row_counts or row_counts
            assert row_counts == self.expected_row_counts
        self.switch_user()


def create_import_workloads(gm):
    content = export_bytes(create_mapped_campaign("Vestry").crawl.campaign)
    preview = gm.post("/dungeons/import/", is_htmx=False, text=build_watabou_json(40))
    fields = {"draft": re.search(r'name="draft" value="([^"]+)"', preview.text)[1], "save": "only"}
    return [
        ImportWorkload(gm.server, lambda client: client.upload_file("/campaigns/import/", content)),
        ImportWorkload(
            gm.server, lambda client: client.post("/dungeons/import/", is_htmx=False, **fields)
        ),
    ]


def run_until_killed(workload):
    with suppress(OSError, HTTPException):
        while True:
            workload.run_step()


@pytest.mark.parametrize("database_url", [""], ids=["sqlite"])
def test_sigkill_keeps_acknowledged_writes_and_no_partial_write(server, gm, is_full_run):
    rng = random.Random(1)
    crawl_workloads = [CrawlWorkload(gm), FightWorkload(GmClient(server))]
    workloads = [*crawl_workloads, *create_import_workloads(gm)]
    for _ in range(200 if is_full_run else 3):
        for workload in workloads:
            workload.run_step()  # The first request is slow, because it compiles the templates.
        with ThreadPoolExecutor(len(workloads)) as pool:
            results = pool.map(run_until_killed, workloads)
            time.sleep(rng.uniform(0, 0.4))
            server.kill()
            list(results)
        assert "Traceback" not in server.output
        connection.close()  # So that the server, not this process, recovers the database.
        server.start()

        for workload in workloads:
            workload.verify_recovery()
        assert connection.cursor().execute("PRAGMA integrity_check").fetchall() == [("ok",)]

    for workload in crawl_workloads:
        workload.verify_history()
    connection.check_constraints()
