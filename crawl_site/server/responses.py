"""Buffering a WSGI response, so that its thread is free before the client reads a byte."""

import asyncio
import io
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from a2wsgi.wsgi import build_environ

from crawl_site.server.protocol import Message, Scope, Send, build_body_message

SEND_TIMEOUT_SECONDS = 600
CHUNK_SIZE = 256 * 1024
MAX_MEMORY_BYTES = 4 * 1024 * 1024


def buffer_response(
    application: Any, scope: Scope, request_body: IO[bytes]
) -> tuple[Message, IO[bytes]]:
    """Call the WSGI `application` for `scope` and `request_body`, and consume its response.

    Returns:
        The ASGI start message, and the body as a file that the caller closes.

    Raises:
        OSError: A streamed body over `MAX_MEMORY_BYTES` does not fit in the temporary directory.
    """
    start_message: Message = {"type": "http.response.start"}

    def start_response(status: str, headers: list[tuple[str, str]]) -> None:
        start_message["status"] = int(status[:3])
        start_message["headers"] = [
            (name.lower().encode("latin-1"), value.strip().encode("latin-1"))
            for name, value in headers
        ]

    response = application(build_environ(scope, request_body), start_response)  # type: ignore[arg-type]
    try:
        if not getattr(response, "streaming", False):
            return start_message, io.BytesIO(b"".join(response))
        body = SpooledTemporaryFile(MAX_MEMORY_BYTES)  # noqa: SIM115
        try:
            body.writelines(response)
            body.seek(0)
        except BaseException:
            body.close()
            raise
        return start_message, body
    finally:
        if hasattr(response, "close"):
            response.close()


async def send_response(send: Send, start_message: Message, body: IO[bytes]) -> None:
    """Send `start_message` and `body`, unless the client stalls for `SEND_TIMEOUT_SECONDS`."""
    await send(start_message)
    has_more = True
    with suppress(TimeoutError):
        while has_more:
            chunk = body.read(CHUNK_SIZE)
            has_more = len(chunk) == CHUNK_SIZE
            async with asyncio.timeout(SEND_TIMEOUT_SECONDS):
                await send(build_body_message(chunk, has_more=has_more))
            if has_more:
                await asyncio.sleep(0)  # `send` does not yield unless the socket's buffer is full.
