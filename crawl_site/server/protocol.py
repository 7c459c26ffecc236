"""ASGI types and message builders."""

from collections.abc import Awaitable, Callable
from typing import Any

type Scope = dict[str, Any]
type Message = dict[str, Any]
type Receive = Callable[[], Awaitable[Message]]
type Send = Callable[[Message], Awaitable[None]]


def build_body_message(body: bytes, *, has_more: bool) -> Message:
    """Return the message that sends `body`, and ends the response unless `has_more`."""
    return {"type": "http.response.body", "body": body, "more_body": has_more}


async def send_text_response(send: Send, status: int, text: str) -> None:
    """Send a complete plain-text response with `status` and the body `text`."""
    headers = [(b"content-type", b"text/plain; charset=utf-8")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send(build_body_message(text.encode(), has_more=False))
