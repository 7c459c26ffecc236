import re
from concurrent.futures import ThreadPoolExecutor

from sessions_app.models import Crawl
from tests.support import postgres
from tests.support.clients import HttpClient
from tests.support.servers import Server


def read_pages(gm):
    responses = [gm.get(url) for url in (gm.dashboard_url, gm.players_url)]
    assert [response.status for response in responses] == [200, 200]
    # The CSRF token has a different mask in every response.
    return [re.sub(r"\b[A-Za-z0-9]{64}\b", "", response.text) for response in responses]


def test_backup_during_moves_restores_consistent_pages(server, gm, tmp_path, is_full_run):
    for index in range(5 if is_full_run else 1):
        path = tmp_path / f"backup-{index}"
        initial_revision = gm.get_revision()
        pages_by_revision = {initial_revision: read_pages(gm)}
        with ThreadPoolExecutor() as pool:
            backup = pool.submit(server.run_command, "backup", path)
            while not backup.done():
                gm.make_move()
                pages_by_revision[gm.get_revision()] = read_pages(gm)
        assert backup.result().returncode == 0, backup.result().stderr

        with postgres.create_database(server.env["DATABASE_URL"]) as url:
            restored_server = Server(tmp_path / f"restored-{index}", DATABASE_URL=url)
            assert restored_server.run_command("restore", path).returncode == 0
            with restored_server, restored_server.use_database():
                restored_gm = gm.copy_for_server(restored_server)
                # A restore ends every sign-in.
                restored_gm.headers = HttpClient(restored_server, gm.dungeon.campaign.owner).headers
                revision = restored_gm.get_revision()
                assert revision != initial_revision, "The backup preceded the first move"
                assert read_pages(restored_gm) == pages_by_revision[revision]
                # No row is from a later move than the crawl's head.
                crawl = Crawl.objects.get(pk=gm.crawl.pk)
                state = crawl.moves.get(number=crawl.head).state
                assert crawl.moves.count() - 1 == crawl.head
                assert crawl.stretches.count() == state.completed_stretch_count
                assert not crawl.log_entries.filter(move_number__gt=crawl.head).exists()
                restored_gm.make_move()
