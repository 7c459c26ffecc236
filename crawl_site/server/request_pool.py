"""Running Django's WSGI handler on threads, without letting any request monopolize them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.db import connections

THREAD_COUNT = 4
MAX_THREAD_COUNT = 24
SLOW_REQUEST_SECONDS = 0.25


class RequestPool:
    """Runs `THREAD_COUNT` requests at once, not counting those past `SLOW_REQUEST_SECONDS`.

    The permanent threads keep their database connections. While slow requests occupy them, each
    other request gets a temporary thread, up to `MAX_THREAD_COUNT` threads in all.
    """

    def __init__(self) -> None:
        # A stack, because SQLite drops a connection's page cache whenever another one writes.
        self._idle_executors = [
            ThreadPoolExecutor(1, thread_name_prefix="request") for _ in range(THREAD_COUNT)
        ]
        self._fast_semaphore = asyncio.Semaphore(THREAD_COUNT)
        self._total_semaphore = asyncio.Semaphore(MAX_THREAD_COUNT)

    async def run_handler[T](self, handler: Callable[[], T]) -> T:
        """Call `handler` on a thread, and return its result."""
        async with self._total_semaphore:
            async with self._fast_semaphore:
                future = self._submit_handler(handler)
                await asyncio.wait([future], timeout=SLOW_REQUEST_SECONDS)
            return await future

    def _submit_handler[T](self, handler: Callable[[], T]) -> asyncio.Future[T]:
        if self._idle_executors:
            executor = self._idle_executors.pop()
            future = asyncio.wrap_future(executor.submit(handler))
            future.add_done_callback(lambda _: self._idle_executors.append(executor))
            return future
        executor = ThreadPoolExecutor(1, thread_name_prefix="overflow")
        future = asyncio.wrap_future(executor.submit(_run_and_disconnect, handler))
        executor.shutdown(wait=False)
        return future


def _run_and_disconnect[T](handler: Callable[[], T]) -> T:
    try:
        return handler()
    finally:
        connections.close_all()
