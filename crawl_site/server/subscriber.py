"""The outgoing frames of one event stream."""

import asyncio
from collections.abc import Callable

from crawl_site.server.frames import Frame

_PING_FRAME = b"event: ping\ndata: .\n\n"
_UNCHANGED_FRAME = b"event: unchanged\ndata: .\n\n"
_NO_FRAME = Frame()


class Subscriber:
    """Buffers only the latest frame, so a slow client skips frames and uses constant memory.

    Args:
        held_digest: The digest of the message that the client already has, or "".
        on_close: Called by the first `close`.
    """

    def __init__(self, held_digest: str, on_close: Callable[[], None]) -> None:
        self.is_closed = False
        self._on_close = on_close
        self._final_frame = b""
        self._latest_frame = _NO_FRAME
        self._held_digest = held_digest
        self._sent_digest = ""
        self._is_ping_due = False
        # An `asyncio.Event` would add a kilobyte to each stream.
        self._waiter: asyncio.Future[None] | None = None

    def publish_frame(self, frame: Frame) -> None:
        """Queue `frame` in place of any unsent one, unless it equals the latest."""
        if frame.digest != self._latest_frame.digest:
            self._latest_frame = frame
            self._wake_waiter()

    def schedule_ping(self) -> None:
        """Queue a ping frame."""
        self._is_ping_due = True
        self._wake_waiter()

    def close(self, final_frame: bytes = b"") -> None:
        """End the stream with `final_frame`. Later calls have no effect."""
        if not self.is_closed:
            self.is_closed, self._final_frame = True, final_frame
            self._on_close()
            self._wake_waiter()

    async def wait_for_frame(self) -> bytes:
        """Return the final frame if `is_closed`, else data (a patch if it applies) or a ping."""
        while not self.is_closed:
            if (frame := self._latest_frame).digest != self._sent_digest:
                held_digest = self._sent_digest or self._held_digest
                self._sent_digest = frame.digest
                if frame.digest == held_digest:
                    return _UNCHANGED_FRAME
                return frame.patch if frame.base_digest == held_digest else frame.whole
            if self._is_ping_due:
                self._is_ping_due = False
                return _PING_FRAME
            self._waiter = asyncio.Future()
            await self._waiter
        return self._final_frame

    def _wake_waiter(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)
