"""Load test with thousands of streams on one process, whose resource usage is read from /proc."""

import re
import selectors
import socket
import time
from pathlib import Path
from typing import NamedTuple

from django.urls import reverse

from crawl_site.server.broker import PING_INTERVAL_SECONDS
from tests.benchmarks.crawl_requests import CrawlBenchmark
from tests.benchmarks.datasets import create_mapped_crawl
from tests.benchmarks.timing import Timings

VIEWERS_PER_CRAWL = 5
ROOM_COUNT = 20
VISITED_COUNT = 10


class LoadResult(NamedTuple):
    viewer_count: int
    peak_memory_mb: float
    thread_count: int
    database_connection_count: int
    missed_update_count: int
    slowdown_ratio: float
    idle_cpu_percent: float


class ViewerPool:
    """Raw sockets on the players' streams of `crawls`, each with a buffer of received bytes."""

    def __init__(self, server, crawls):
        self.selector, self.buffers = selectors.DefaultSelector(), []
        for crawl in crawls:
            path = reverse("players_stream", args=[crawl.campaign.player_token])
            request = f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept: text/event-stream\r\n\r\n"
            for _ in range(VIEWERS_PER_CRAWL):
                viewer = socket.create_connection(("127.0.0.1", server.port))
                viewer.sendall(request.encode())
                self.buffers.append(bytearray())
                self.selector.register(viewer, selectors.EVENT_READ, self.buffers[-1])

    def read_until_idle(self, idle_seconds):
        while ready := self.selector.select(idle_seconds):
            for key, _ in ready:
                key.data.extend(key.fileobj.recv(1 << 20))

    def count_missed_updates(self, stretch_count):
        expected = {b"%d" % (VISITED_COUNT + count) for count in range(stretch_count + 1)}
        return sum(
            len(expected - set(re.findall(rb'data-done="(\d+)"', buffer)))
            for buffer in self.buffers
        )

    def close(self):
        for key in list(self.selector.get_map().values()):
            key.fileobj.close()


def _measure_idle_cpu(process_directory):
    """Return the percentage of one core that the process uses over one ping interval."""

    def read_cpu_seconds():
        paths = process_directory.glob("task/*/schedstat")
        return sum(int(path.read_text().split()[0]) for path in paths) / 1e9

    start_seconds = read_cpu_seconds()
    time.sleep(PING_INTERVAL_SECONDS)
    return 100 * (read_cpu_seconds() - start_seconds) / PING_INTERVAL_SECONDS


def measure_viewer_load(server, *, crawl_count, stretch_count=3):
    """End `stretch_count` stretches in `crawl_count` streamed crawls; return a `LoadResult`."""
    timings = Timings()
    all_crawls = [
        create_mapped_crawl(room_count=ROOM_COUNT, visited_count=VISITED_COUNT)
        for _ in range(crawl_count + max(1, crawl_count // 4))
    ]
    streamed_crawls, control_crawls = all_crawls[:crawl_count], all_crawls[crawl_count:]

    def end_stretches(crawls, case, pause):
        for crawl in crawls:
            benchmark = CrawlBenchmark(server, crawl, timings, case)
            for _ in range(stretch_count):
                pause(0.02)
                benchmark.end_stretch()

    # Both cases pause for the same time, so that they differ only in load.
    end_stretches(control_crawls, "unloaded", time.sleep)
    viewers = ViewerPool(server, streamed_crawls)
    viewers.read_until_idle(2)
    end_stretches(streamed_crawls, "loaded", viewers.read_until_idle)
    viewers.read_until_idle(1)
    process_directory = Path(f"/proc/{server.process.pid}")
    status = dict(re.findall(r"(\w+):\s+(\d+)", (process_directory / "status").read_text()))
    open_files = [link.resolve().name for link in (process_directory / "fd").iterdir()]
    loaded_ms, unloaded_ms = (timings.get_median("Move: end", c) for c in ("loaded", "unloaded"))
    result = LoadResult(
        viewer_count=len(viewers.buffers),
        peak_memory_mb=int(status["VmHWM"]) / 1000,
        thread_count=int(status["Threads"]),
        database_connection_count=sum(name.endswith(".sqlite3") for name in open_files),
        missed_update_count=viewers.count_missed_updates(stretch_count),
        slowdown_ratio=loaded_ms / unloaded_ms,
        idle_cpu_percent=_measure_idle_cpu(process_directory),
    )
    viewers.close()
    return result
