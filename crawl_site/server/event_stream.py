"""Sending one client's server-sent events."""

import asyncio
from contextlib import suppress
from urllib.parse import parse_qsl

from crawl_site.server.broker import StreamBroker
from crawl_site.server.protocol import Message, Receive, Scope, Send, build_body_message
from crawl_site.server.subscriber import Subscriber

_RETRY_FRAME = b"retry: 1000\n\n"
_HEADERS = frozendict({b"cache-control": b"no-store, no-transform", b"x-accel-buffering": b"no"})
_CLOSE_TIMEOUT_SECONDS = 0.3


async def start_event_stream(start_message: Message, send: Send) -> None:
    """Send `start_message` with the headers of a stream, and the reconnection delay."""
    replaced_names = {b"content-length", *_HEADERS}
    headers = [header for header in start_message["headers"] if header[0] not in replaced_names]
    await send({**start_message, "headers": [*headers, *_HEADERS.items()]})
    await send(build_body_message(_RETRY_FRAME, has_more=True))


async def serve_event_stream(
    broker: StreamBroker, topic: str, scope: Scope, receive: Receive, send: Send
) -> None:
    """Send the frames of `topic` on a started stream, until the client or `broker` closes.

    The query parameter `held` in `scope` is the digest of a message that need not be repeated.
    """
    held_digest = dict(parse_qsl(scope["query_string"].decode("latin-1"))).get("held", "")
    loop = asyncio.get_running_loop()

    def handle_close() -> None:
        # A client that has stopped reading must not block shutdown.
        timeout.reschedule(loop.time() + _CLOSE_TIMEOUT_SECONDS)

    subscriber = Subscriber(held_digest, handle_close)
    with suppress(TimeoutError):
        async with asyncio.timeout(None) as timeout:
            disconnect_task = asyncio.ensure_future(receive())
            disconnect_task.add_done_callback(lambda _: subscriber.close())
            try:
                with broker.subscribe(topic, subscriber):
                    has_more = True
                    while has_more:
                        frame = await subscriber.wait_for_frame()
                        has_more = not subscriber.is_closed
                        await send(build_body_message(frame, has_more=has_more))
            finally:
                subscriber.close()
                disconnect_task.cancel()
