"""The ASGI layer between uvicorn and Django. It waits for slow clients, so that no thread does.

Django's ASGI handler costs a thread switch per middleware, and a thread and a database connection
per request and per open stream. Django therefore runs as WSGI, on a small thread pool.
"""

import asyncio
import signal
import threading
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from tempfile import SpooledTemporaryFile
from types import FrameType
from typing import IO, Any

from django.urls import reverse

from crawl_site.database.errors import DISK_FULL_MESSAGE
from crawl_site.server.broker import StreamBroker
from crawl_site.server.change_listener import ChangeListener
from crawl_site.server.event_stream import serve_event_stream, start_event_stream
from crawl_site.server.maintenance import DatabaseMaintainer
from crawl_site.server.protocol import Receive, Scope, Send, send_text_response
from crawl_site.server.request_pool import THREAD_COUNT, RequestPool
from crawl_site.server.responses import CHUNK_SIZE, buffer_response, send_response
from crawl_site.server.signals import treat_hangup_as_termination
from sessions_app.streams import TOPIC_HEADER

MAX_BODY_MB = 16
BODY_TIMEOUT_SECONDS = 120
_MAX_BODY_BYTES = MAX_BODY_MB * 1024 * 1024
_TOPIC_HEADER_NAME = TOPIC_HEADER.lower().encode()


class _BodyTooLargeError(Exception):
    pass


class Gateway:
    """Buffers the bodies of `wsgi_application` in both directions, and serves its streams."""

    def __init__(self, wsgi_application: Any) -> None:
        self._application = wsgi_application
        self._pool = RequestPool()
        self.broker = StreamBroker()
        # When all streams reconnect at once, other requests must not queue behind them.
        self._stream_semaphore = asyncio.Semaphore(THREAD_COUNT // 2)
        # Password hashing is deliberately slow, and anonymous clients can trigger it.
        self._sign_in_semaphore = asyncio.Semaphore(1)
        self._sign_in_path = reverse("sign_in")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._handle_lifespan(receive, send)
        elif topic := await self._handle_request(scope, receive, send):
            # Outside `_handle_request`, so that an open stream retains none of its buffers.
            await serve_event_stream(self.broker, topic, scope, receive, send)

    async def _handle_request(self, scope: Scope, receive: Receive, send: Send) -> str | None:
        """Read the request's body, and return the result of `_forward_request`."""
        with SpooledTemporaryFile(CHUNK_SIZE) as body:
            try:
                async with asyncio.timeout(BODY_TIMEOUT_SECONDS):
                    await _read_body(scope, receive, body)
            except ConnectionAbortedError:
                pass
            except TimeoutError:
                await send_text_response(send, 408, "That took too long to arrive. Try again.")
            except _BodyTooLargeError:
                text = f"That is too large to send. The limit is {MAX_BODY_MB} MB."
                await send_text_response(send, 413, text)
            except OSError:
                await send_text_response(send, 503, f"That was not saved. {DISK_FULL_MESSAGE}")
            else:
                return await self._forward_request(scope, body, send)
        return None

    async def _forward_request(self, scope: Scope, body: IO[bytes], send: Send) -> str | None:
        """Send Django's response or, if it names a topic, start a stream and return the topic."""
        body_size = body.tell()
        body.seek(0)
        if body_size and b"content-length" not in dict(scope["headers"]):
            scope["headers"].append((b"content-length", b"%d" % body_size))
        handler = partial(buffer_response, self._application, scope, body)
        try:
            async with self._get_concurrency_limiter(scope):
                start_message, response_body = await self._pool.run_handler(handler)
        except OSError:
            await send_text_response(send, 503, f"That cannot be sent. {DISK_FULL_MESSAGE}")
            return None
        with response_body:
            if topic := dict(start_message["headers"]).get(_TOPIC_HEADER_NAME):
                start_message["headers"].remove((_TOPIC_HEADER_NAME, topic))
                if scope["method"] == "GET":
                    await start_event_stream(start_message, send)
                    return str(topic.decode())
            await send_response(send, start_message, response_body)
        return None

    def _get_concurrency_limiter(self, scope: Scope) -> AbstractAsyncContextManager[None]:
        if scope["method"] == "POST" and scope["path"] == self._sign_in_path:
            return self._sign_in_semaphore
        if (b"accept", b"text/event-stream") in scope["headers"]:
            return self._stream_semaphore
        return nullcontext()

    async def _handle_lifespan(self, receive: Receive, send: Send) -> None:
        await receive()
        broker_task = asyncio.create_task(self.broker.run())
        # uvicorn sends the shutdown event only after all responses end, and streams never do.
        _add_exit_signal_callback(self.broker.close)
        treat_hangup_as_termination()
        maintainer = DatabaseMaintainer()
        maintainer.start()
        listener = ChangeListener()
        listener.start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        listener.stop()
        broker_task.cancel()
        maintainer.stop()
        await send({"type": "lifespan.shutdown.complete"})


async def _read_body(scope: Scope, receive: Receive, body: IO[bytes]) -> None:
    if int(dict(scope["headers"]).get(b"content-length", 0)) > _MAX_BODY_BYTES:
        raise _BodyTooLargeError
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionAbortedError
        body.write(message.get("body", b""))
        if body.tell() > _MAX_BODY_BYTES:
            raise _BodyTooLargeError
        if not message.get("more_body"):
            return


def _add_exit_signal_callback(callback: Callable[[], None]) -> None:
    """Schedule `callback` on SIGINT or SIGTERM, then call the signal's previous handler."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    previous_handlers = {
        signal_number: signal.getsignal(signal_number)
        for signal_number in (signal.SIGINT, signal.SIGTERM)
    }

    def handle_signal(signal_number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(handler := previous_handlers[signal.Signals(signal_number)]):
            handler(signal_number, frame)

    for signal_number in previous_handlers:
        signal.signal(signal_number, handle_signal)
