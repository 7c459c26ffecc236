"""Slow handlers and stalled clients do not block other requests."""

import asyncio
import threading

from django.http import StreamingHttpResponse

from crawl_site.server import responses
from crawl_site.server.gateway import Gateway
from crawl_site.server.request_pool import MAX_THREAD_COUNT, THREAD_COUNT, RequestPool
from tests.support.asgi import AsgiRequest

CHUNKS = [bytes([index]) * 100_000 for index in range(50)]


def stream_download(environ, start_response):
    start_response("200 OK", [])
    response = StreamingHttpResponse(iter(CHUNKS))
    response.close = lambda: None  # Django's would use the database.
    return response


def run_with_timeout(coroutine):
    asyncio.run(asyncio.wait_for(coroutine, 20))


def test_pool_runs_request_while_slow_ones_hold_every_permanent_thread():
    async def run_scenario():
        pool, event = RequestPool(), threading.Event()
        slow_requests = asyncio.gather(
            *(pool.run_handler(event.wait) for _ in range(2 * THREAD_COUNT))
        )
        await asyncio.sleep(0)
        try:
            overflow_thread = await pool.run_handler(threading.current_thread)
        finally:
            event.set()
        await slow_requests
        await asyncio.to_thread(overflow_thread.join)

    run_with_timeout(run_scenario())


def test_pool_adds_no_thread_for_queued_fast_requests(monkeypatch):
    monkeypatch.setattr("crawl_site.server.request_pool.SLOW_REQUEST_SECONDS", 20)

    async def run_scenario():
        pool = RequestPool()
        requests = (pool.run_handler(threading.current_thread) for _ in range(2000))
        assert len(set(await asyncio.gather(*requests))) <= THREAD_COUNT

    run_with_timeout(run_scenario())


def test_paused_downloads_hold_no_thread_and_resume():
    async def run_scenario():
        gateway = Gateway(stream_download)
        downloads = [AsgiRequest(gateway, "/") for _ in range(MAX_THREAD_COUNT + 1)]
        for download in downloads:
            assert (await download.read_message())["status"] == 200
        messages = [await downloads[0].read_message()]
        while messages[-1]["more_body"]:
            messages.append(await downloads[0].read_message())
        assert b"".join(message["body"] for message in messages) == b"".join(CHUNKS)

    run_with_timeout(run_scenario())


def test_stalled_download_is_abandoned_after_timeout(monkeypatch):
    monkeypatch.setattr(responses, "SEND_TIMEOUT_SECONDS", 0.01)

    async def run_scenario():
        download = AsgiRequest(Gateway(stream_download), "/")
        await download.task
        assert download.from_server.qsize() == 1

    run_with_timeout(run_scenario())
