"""The gateway and the stream broker, with stubs for Django and for rendering."""

import asyncio
import threading
from types import SimpleNamespace

import pytest
from django.db import OperationalError

from crawl_site.server import broker
from crawl_site.server.gateway import MAX_BODY_MB, Gateway
from sessions_app.services.locking import campaign_changed
from sessions_app.streams import TOPIC_HEADER, compute_message_digest
from tests.support.asgi import AsgiRequest

RETRY_FRAME = b"retry: 1000\n\n"
PASSWORD_HASHED = threading.Event()


def handle_wsgi_request(environ, start_response):
    """Stub for Django, which echoes the request body."""
    if environ["PATH_INFO"] == "/stream/":
        start_response("200 OK", [(TOPIC_HEADER, "players:1"), ("Content-Length", "0")])
        return [b""]
    if environ["PATH_INFO"] == "/sign-in/":
        PASSWORD_HASHED.wait()
    if environ["PATH_INFO"] == "/write/":
        campaign_changed.send(None, campaign_id=1)
    start_response("200 OK", [])
    return [environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH", 0)))]


class FakeCampaign:
    """Renders `page`, or raises it if it is an exception."""

    def __init__(self):
        self.version, self.page, self.render_count = 0, "one", 0

    def render_topic(self, topic):
        page = self.page
        self.render_count += 1
        if isinstance(page, Exception):
            raise page
        return page

    async def change_page(self, page):
        """Set `page`, and wait until the broker renders it."""
        previous_count = self.render_count
        self.page = page
        self.version += 1
        while self.render_count == previous_count:
            await asyncio.sleep(0.002)


@pytest.fixture(autouse=True)
def campaign(monkeypatch):
    campaign = FakeCampaign()
    monkeypatch.setattr(broker, "render_topic", campaign.render_topic)
    monkeypatch.setattr(broker, "get_campaign_versions", lambda ids: {1: campaign.version})
    monkeypatch.setattr("crawl_site.server.real_time.find_due_crawls", lambda *_: [])
    monkeypatch.setattr(broker, "POLL_INTERVAL_SECONDS", 0.005)
    monkeypatch.setattr(broker, "RETRY_DELAY_SECONDS", 0.005)
    monkeypatch.setattr(broker, "connection", SimpleNamespace(close=lambda: None))
    monkeypatch.setattr(broker, "close_old_connections", lambda: None)
    return campaign


def run_with_gateway(run_scenario):
    async def main():
        gateway = Gateway(handle_wsgi_request)
        broker_task = asyncio.create_task(gateway.broker.run())
        async with asyncio.timeout(20):
            await run_scenario(gateway)
        assert not broker_task.done()

    asyncio.run(main())


async def open_stream(gateway, expected_frame=b"data: one\n\n", query=""):
    stream = AsgiRequest(gateway, f"/stream/{query}", headers=[(b"accept", b"text/event-stream")])
    stream.headers = dict((await stream.read_message())["headers"])
    assert [await stream.read_body(), await stream.read_body()] == [RETRY_FRAME, expected_frame]
    return stream


def test_broker_renders_once_per_change_and_skips_identical_frames(campaign):
    async def run_scenario(gateway):
        streams = [await open_stream(gateway) for _ in range(3)]
        assert set(streams[0].headers) == {b"cache-control", b"x-accel-buffering"}
        await campaign.change_page("one")
        await campaign.change_page("two\r\nevent: gone\rthree\u2028")
        expected = "data: two\ndata: event: gone\ndata: three\u2028\n\n".encode()
        for stream in streams:
            assert await stream.read_body() == expected
        assert campaign.render_count == 3

    run_with_gateway(run_scenario)


def test_broker_publishes_local_write_without_polling(campaign, monkeypatch):
    monkeypatch.setattr(broker, "POLL_INTERVAL_SECONDS", 1000)

    async def run_scenario(gateway):
        stream = await open_stream(gateway)
        campaign.version, campaign.page = 1, "two"
        await AsgiRequest(gateway, "/write/", method="POST").drain_response()
        assert await stream.read_body() == b"data: two\n\n"

    run_with_gateway(run_scenario)


def test_broker_refreshes_stale_frame_for_new_subscriber(campaign, monkeypatch):
    monkeypatch.setattr(broker, "POLL_INTERVAL_SECONDS", 1000)

    async def run_scenario(gateway):
        await open_stream(gateway)
        campaign.version, campaign.page = 1, "two"
        await open_stream(gateway, expected_frame=b"data: two\n\n")

    run_with_gateway(run_scenario)


def test_slow_subscriber_skips_to_latest_frame(campaign):
    async def run_scenario(gateway):
        slow_stream, fast_stream = await open_stream(gateway), await open_stream(gateway)
        for page in "abcdefgh":
            await campaign.change_page(page)
            assert await fast_stream.read_body() == f"data: {page}\n\n".encode()
        # The first two frames were already in transit.
        assert [(await slow_stream.read_body())[6:7] for _ in range(3)] == [b"a", b"b", b"h"]

    run_with_gateway(run_scenario)


def test_stream_sends_patch_unless_subscriber_is_new_or_missed_an_update(campaign):
    async def run_scenario(gateway):
        campaign.page = "map<!--|-->0"
        slow_stream = await open_stream(gateway, b"data: map<!--|-->0\n\n")
        for number in range(1, 6):
            await campaign.change_page(f"map<!--|-->{number}")
            await open_stream(gateway, b"data: map<!--|-->%d\n\n" % number)
        assert [await slow_stream.read_body() for _ in range(3)] == [
            b"event: patch\ndata: =<!--|-->1\n\n",
            b"event: patch\ndata: =<!--|-->2\n\n",
            b"data: map<!--|-->5\n\n",
        ]
        assert campaign.render_count == 6

    run_with_gateway(run_scenario)


def test_stream_does_not_repeat_held_message(campaign):
    async def run_scenario(gateway):
        campaign.page = "map<!--|-->0"
        query = f"?held={compute_message_digest(campaign.page.encode())}"
        stream = await open_stream(gateway, b"event: unchanged\ndata: .\n\n", query)
        await campaign.change_page("map<!--|-->1")
        patch = b"event: patch\ndata: =<!--|-->1\n\n"
        assert await stream.read_body() == patch
        await open_stream(gateway, patch, query)
        await campaign.change_page("map<!--|-->0")
        assert await stream.read_body() == b"event: patch\ndata: =<!--|-->0\n\n"
        for query in ("?held=unknown", "?held=%ff&&=", "?held="):
            await open_stream(gateway, b"data: map<!--|-->0\n\n", query)

    run_with_gateway(run_scenario)


def test_stream_ends_with_gone_event_when_topic_is_missing(campaign):
    async def run_scenario(gateway):
        stream = await open_stream(gateway)
        await campaign.change_page(None)
        message = await stream.read_message()
        assert (message["body"], message["more_body"]) == (b"event: gone\ndata: .\n\n", False)
        await stream.task

    run_with_gateway(run_scenario)


def test_broker_sends_periodic_pings(monkeypatch):
    monkeypatch.setattr(broker, "PING_INTERVAL_SECONDS", 0.3)

    async def run_scenario(gateway):
        stream = await open_stream(gateway)
        assert [await stream.read_body() for _ in range(2)] == [b"event: ping\ndata: .\n\n"] * 2

    run_with_gateway(run_scenario)


def test_stream_stays_open_during_database_error(campaign):
    async def run_scenario(gateway):
        stream = await open_stream(gateway)
        await campaign.change_page(OperationalError("down"))
        campaign.page = "two"
        assert await stream.read_body() == b"data: two\n\n"

    run_with_gateway(run_scenario)


def test_stream_ends_without_gone_event_when_rendering_fails(campaign):
    async def run_scenario(gateway):
        stream = await open_stream(gateway)
        await campaign.change_page(KeyError("a bug"))
        assert await stream.read_body() == b""
        campaign.page = "one"
        await open_stream(gateway)

    run_with_gateway(run_scenario)


def test_broker_stops_rendering_after_disconnect(campaign):
    async def run_scenario(gateway):
        stream = await open_stream(gateway)
        stream.to_server.put_nowait({"type": "http.disconnect"})
        await stream.task
        campaign.version += 1
        await asyncio.sleep(0.05)
        assert campaign.render_count == 1

    run_with_gateway(run_scenario)


def test_broker_close_ends_blocked_stream(campaign):
    async def run_scenario(gateway):
        stream = await open_stream(gateway)
        for page in "abc":
            await campaign.change_page(page)
        gateway.broker.close()
        assert await stream.task is None

    run_with_gateway(run_scenario)


def test_gateway_forwards_chunked_body_during_slow_uploads():
    async def run_scenario(gateway):
        uploads = [
            AsgiRequest(gateway, "/", b"x", method="POST", is_complete=False) for _ in range(20)
        ]
        request = AsgiRequest(gateway, "/", b"a" * 300_000, b"b" * 300_000, method="POST")
        assert (await request.read_message())["status"] == 200
        chunks = [await request.read_body() for _ in range(3)]
        assert b"".join(chunks) == b"a" * 300_000 + b"b" * 300_000
        await request.task
        assert not any(upload.task.done() for upload in uploads)

    run_with_gateway(run_scenario)


def test_gateway_serves_request_during_concurrent_sign_ins():
    async def run_scenario(gateway):
        PASSWORD_HASHED.clear()
        sign_ins = [AsgiRequest(gateway, "/sign-in/", method="POST") for _ in range(20)]
        try:
            request = AsgiRequest(gateway, "/", method="POST")
            assert (await request.read_message())["status"] == 200
            await request.drain_response()
        finally:
            PASSWORD_HASHED.set()
        await asyncio.gather(*(sign_in.drain_response() for sign_in in sign_ins))

    run_with_gateway(run_scenario)


@pytest.mark.parametrize("has_content_length", [True, False])
def test_gateway_rejects_oversized_body(has_content_length):
    async def run_scenario(gateway):
        chunks = [] if has_content_length else [bytes(2**20)] * (MAX_BODY_MB + 1)
        headers = [(b"content-length", b"9" * 12)] if has_content_length else []
        request = AsgiRequest(
            gateway, "/", *chunks, method="POST", headers=headers, is_complete=False
        )
        assert (await request.read_message())["status"] == 413
        assert b"16 MB" in await request.read_body()

    run_with_gateway(run_scenario)
