import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clients import HttpClient
from tests.support.factories import UserFactory
from tests.support.servers import Server

REQUEST_COUNT = 50


def post_concurrently(clients, action, **fields):
    """Post `action` from all `clients` at once, and return the count of each status."""
    barrier = threading.Barrier(len(clients))

    def post_action(client):
        barrier.wait()
        return client.post_action(action, **fields).status

    with ThreadPoolExecutor(len(clients)) as pool:
        return Counter(pool.map(post_action, clients))


def test_concurrent_moves_apply_once_and_concurrent_damage_adds_up(gm, other_server, is_full_run):
    co_gm = gm.copy_for_server(other_server)
    gm.dungeon.campaign.co_gms.add(user := UserFactory())
    co_gm.headers = HttpClient(other_server, user).headers
    clients = [gm, co_gm] * (REQUEST_COUNT // 2)
    for index in range(20 if is_full_run else 2):
        gm.resolve_encounter()
        statuses = post_concurrently(clients, "end", revision=gm.get_revision())
        assert statuses == {200: 1, 409: REQUEST_COUNT - 1}
        assert gm.crawl.stretches.count() == index + 1

    gm.start_fight()
    clients = clients if is_full_run else clients[:8]
    for index in range(20 if is_full_run else 1):
        fields = {"target": gm.foe_key, "amount": 1, "revision": gm.get_revision()}
        assert post_concurrently(clients, "damage", **fields) == {200: len(clients)}
        assert gm.load_foe_damage() == (index + 1) * len(clients)
        move_count, turn = gm.crawl.moves.count(), gm.load_combat().turn
        statuses = post_concurrently(clients, "next_turn", revision=gm.get_revision())
        assert statuses == {200: 1, 409: len(clients) - 1}
        assert gm.crawl.moves.count() == move_count + 1
        assert gm.load_combat().turn != turn


def test_stream_receives_move_from_other_process(gm, other_server, is_full_run):
    with HttpClient(other_server).open_stream(f"{gm.players_url}stream/") as stream:
        stream.wait_for_text('data-done="0"')
        for index in range(100 if is_full_run else 3):
            gm.end_stretch()
            stream.wait_for_text(f'data-done="{index + 1}"')


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_stream_resumes_after_postgresql_restart(gm, other_server, cluster, is_full_run):
    client, restart_count = HttpClient(other_server), 10 if is_full_run else 1
    with client.open_stream(f"{gm.players_url}stream/") as stream:
        for index in range(restart_count):
            stream.wait_for_text(f'data-done="{index}"')
            cluster.stop()
            try:
                assert client.get("/health/").status == 503
                response = gm.post_action("note", text="The door is warm")
                assert response.status == 503
                assert "cannot reach" in response.text
            finally:
                cluster.start()
            assert client.get("/health/").status == 200
            gm.end_stretch()
        stream.wait_for_text(f'data-done="{restart_count}"')


@pytest.mark.parametrize("worker_count", ["1", "2"])
@pytest.mark.parametrize("database_url", [""], ids=["sqlite"])
def test_sigint_closes_open_streams_without_output(server, gm, worker_count):
    with Server(server.data_directory, "--workers", worker_count) as stream_server:
        client = HttpClient(stream_server)
        streams = [client.open_stream(f"{gm.players_url}stream/") for _ in range(20)]
        gm.end_stretch()
        for stream in streams:
            stream.wait_for_text('data-done="1"')
        expected_output, start_time = stream_server.output, time.monotonic()
        assert stream_server.stop() == 0
        print(f"Stopped in {time.monotonic() - start_time:.2f} s")
    # uvicorn logs an error if its graceful shutdown times out.
    assert stream_server.output == expected_output
    for stream in streams:
        with stream:
            assert b"event: gone" not in stream.response.read()
