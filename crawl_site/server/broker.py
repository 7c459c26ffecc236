"""Polls the campaigns that have subscribers in this process, and renders each change once.

Polling the database keeps any number of workers and hosts consistent without a message queue.
A write in this process triggers a refresh without waiting for the next poll.
"""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection

from crawl_site.server.frames import Frame, build_frame
from crawl_site.server.real_time import watch_real_time
from crawl_site.server.subscriber import Subscriber
from sessions_app.selectors.versions import get_campaign_versions
from sessions_app.services.locking import campaign_changed
from sessions_app.streams import GM_AUDIENCE, parse_campaign_id, render_topic

logger = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 0.1
WRITER_TIMEOUT_SECONDS = 0.015
# static/js/stream.js reports a stream as offline after two intervals of silence.
PING_INTERVAL_SECONDS = 4.0
RETRY_DELAY_SECONDS = 0.5
HEARTBEAT_INTERVAL_SECONDS = 5
_GONE_FRAME = Frame(whole=b"event: gone\ndata: .\n\n")


@dataclass
class _Topic:
    name: str
    campaign_id: int
    subscribers: set[Subscriber] = field(default_factory=set)
    # These get no frame until `version` is read again, as `frame` may be older than their page.
    new_subscribers: set[Subscriber] = field(default_factory=set)
    version: int | None = None
    frame: Frame = field(default_factory=Frame)


class StreamBroker:
    """Publishes each topic's rendered frame to the subscribers in this process."""

    def __init__(self) -> None:
        self._topics_by_campaign: dict[int, dict[str, _Topic]] = {}
        self._writer_events: list[threading.Event] = []
        self._dirty_campaign_ids: set[int] = set()
        self._wakeup = asyncio.Event()
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="broker")
        self._is_closed = False

    @contextmanager
    def subscribe(self, topic_name: str, subscriber: Subscriber) -> Iterator[None]:
        """Publish the frames of `topic_name` to `subscriber` until the block ends."""
        campaign_id = parse_campaign_id(topic_name)
        topics = self._topics_by_campaign.setdefault(campaign_id, {})
        topic = topics.setdefault(topic_name, _Topic(topic_name, campaign_id))
        topic.subscribers.add(subscriber)
        topic.new_subscribers.add(subscriber)
        self._schedule_refresh(campaign_id)
        if self._is_closed:
            subscriber.close()
        try:
            yield
        finally:
            topic.subscribers.remove(subscriber)
            topic.new_subscribers.discard(subscriber)
            if not topic.subscribers:
                del topics[topic_name]
            if not topics:
                del self._topics_by_campaign[campaign_id]

    def close(self) -> None:
        """Close every current and future subscriber."""
        self._is_closed = True
        for subscriber in self._iterate_subscribers():
            subscriber.close()

    async def run(self) -> None:
        """Poll, publish and ping until cancelled."""
        self._loop = asyncio.get_running_loop()
        campaign_changed.connect(self._handle_campaign_changed)
        await asyncio.gather(
            self._poll_campaigns(),
            self._send_pings(),
            self._send_heartbeats(),
            watch_real_time(self._topics_by_campaign, self._run_query),
        )

    def _handle_campaign_changed(self, campaign_id: int, **_: Any) -> None:
        """Schedule a refresh, and block the writer's thread briefly so that it gets the GIL."""
        if campaign_id in self._topics_by_campaign:
            published_event = threading.Event()
            self._loop.call_soon_threadsafe(self._schedule_refresh, campaign_id, published_event)
            published_event.wait(WRITER_TIMEOUT_SECONDS)

    def _schedule_refresh(self, campaign_id: int, *writer_events: threading.Event) -> None:
        self._writer_events += writer_events
        self._dirty_campaign_ids.add(campaign_id)
        self._wakeup.set()

    def _iterate_subscribers(self) -> Iterator[Subscriber]:
        for topics in self._topics_by_campaign.values():
            for topic in topics.values():
                yield from topic.subscribers

    async def _send_pings(self) -> None:
        # The interval is fixed, so that the timing of pings does not leak secret writes.
        while True:
            await asyncio.sleep(PING_INTERVAL_SECONDS)
            for subscriber in self._iterate_subscribers():
                subscriber.schedule_ping()

    async def _send_heartbeats(self) -> None:
        # On PostgreSQL, `restore` on another host detects an idle server by this connection.
        while True:
            with suppress(DatabaseError):
                # A connection opened on a full disk is read-only, and sees no later writes.
                await self._run_query(close_old_connections)
                await self._run_query(lambda: get_campaign_versions([0]))
            await asyncio.sleep(HEARTBEAT_INTERVAL_SECONDS)

    async def _poll_campaigns(self) -> None:
        next_poll_time = self._loop.time()
        is_failing = False
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(next_poll_time if self._topics_by_campaign else None):
                    await self._wakeup.wait()
            self._wakeup.clear()
            campaign_ids, self._dirty_campaign_ids = self._dirty_campaign_ids, set()
            writer_events, self._writer_events = self._writer_events, []
            try:
                await self._refresh_campaigns(campaign_ids)
                for event in writer_events:
                    event.set()
                if self._topics_by_campaign and self._loop.time() >= next_poll_time:
                    next_poll_time = self._loop.time() + POLL_INTERVAL_SECONDS
                    await self._refresh_campaigns(await self._find_stale_campaigns())
                is_failing = False
            except DatabaseError as error:
                if not is_failing:
                    logger.warning("Live updates are waiting for the database: %s", error)
                is_failing = True
                await asyncio.sleep(RETRY_DELAY_SECONDS)

    async def _find_stale_campaigns(self) -> set[int]:
        campaign_ids = list(self._topics_by_campaign)
        versions = await self._run_query(lambda: get_campaign_versions(campaign_ids))
        return {
            campaign_id
            for campaign_id, topics in self._topics_by_campaign.items()
            for topic in topics.values()
            if topic.new_subscribers or topic.version != versions.get(campaign_id)
        }

    async def _refresh_campaigns(self, campaign_ids: set[int]) -> None:
        topics = [
            topic
            for campaign_id in campaign_ids
            for topic in self._topics_by_campaign.get(campaign_id, {}).values()
        ]
        # Players come first: the GM who wrote is answered by the write's own response.
        for topic in sorted(topics, key=lambda topic: topic.name.startswith(GM_AUDIENCE)):
            if topic.subscribers:
                await self._refresh_topic(topic)
                await asyncio.sleep(0)  # Let the subscribers' tasks send.

    async def _refresh_topic(self, topic: _Topic) -> None:
        new_subscribers = tuple(topic.new_subscribers)
        topic.version, topic.frame = await self._run_query(lambda: _load_frame(topic))
        topic.new_subscribers.difference_update(new_subscribers)
        for subscriber in topic.subscribers - topic.new_subscribers:
            if topic.frame.digest:
                subscriber.publish_frame(topic.frame)
            else:
                subscriber.close(topic.frame.whole)

    async def _run_query[T](self, query: Callable[[], T]) -> T:
        def execute_query() -> T:
            try:
                return query()
            except DatabaseError:
                connection.close()  # Otherwise this thread would reuse a broken connection.
                raise

        return await self._loop.run_in_executor(self._executor, execute_query)


def _load_frame(topic: _Topic) -> tuple[int | None, Frame]:
    """Return the current version and frame of `topic`, and render only if they have changed."""
    version = get_campaign_versions([topic.campaign_id]).get(topic.campaign_id)
    if version == topic.version and topic.frame.whole:
        return version, topic.frame
    try:
        text = render_topic(topic.name)
        return version, _GONE_FRAME if text is None else build_frame(text, topic.frame)
    except DatabaseError:
        raise
    except Exception:
        # Only this topic's streams are closed, and their clients reconnect.
        logger.exception("A live page could not be rendered.")
        return version, Frame()
