"""Two server processes on one PostgreSQL database, which is restored from the old case."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import NamedTuple

from django.db import connection

from sessions_app.models import Crawl
from tests.benchmarks import datasets
from tests.benchmarks.crawl_requests import CrawlBenchmark
from tests.benchmarks.timing import Timings
from tests.benchmarks.viewers import ViewerPool
from tests.support.postgres import Cluster
from tests.support.servers import Server


class PostgresqlResult(NamedTuple):
    timings: Timings
    local_latency_ms: float
    remote_latency_ms: float


def _wait_for_frame(viewers):
    """Return the time at which a viewer receives a timeline."""
    while ready := viewers.selector.select(5):
        arrival_time = time.perf_counter()
        if any(b"data-done" in key.fileobj.recv(1 << 20) for key, _ in ready):
            return arrival_time
    raise AssertionError("No viewer received a timeline within 5 s.")


def _measure_latency(server, viewer_server, move_count):
    """Return the median ms from a move on `server` to a viewer on `viewer_server`."""
    crawl = datasets.create_small_crawl()
    benchmark = CrawlBenchmark(server, crawl, Timings(), "small")
    viewers, latencies = ViewerPool(viewer_server, [crawl]), []
    viewers.read_until_idle(0.5)
    with ThreadPoolExecutor(1) as executor:
        for _ in range(move_count):
            future = executor.submit(_wait_for_frame, viewers)
            start_time = time.perf_counter()
            benchmark.time_action("end")
            latencies.append((future.result() - start_time) * 1000)
            benchmark.unblock_clock()
            viewers.read_until_idle(0.03)
    viewers.close()
    return median(latencies)


def measure_postgresql(sqlite_server, backup_path, crawl_id, *, round_count):
    """Restore `backup_path`, whose old crawl is `crawl_id`, and time `round_count` rounds.

    The servers copy the collected static files of `sqlite_server`.
    """
    timings, directory = Timings(), sqlite_server.data_directory.with_name("postgresql")
    shutil.copytree(
        sqlite_server.data_directory / "collected-static", directory / "collected-static"
    )
    with Cluster() as cluster:
        server, other_server = (Server(directory, DATABASE_URL=cluster.url) for _ in range(2))
        result = server.run_command("restore", backup_path)
        assert result.returncode == 0, result.stderr
        with server, other_server, server.use_database():
            with connection.cursor() as cursor:
                cursor.execute("ANALYZE")  # Autovacuum would, within a minute.
            crawls = {"young": datasets.create_small_crawl(), "old": Crawl.objects.get(pk=crawl_id)}
            for crawl in crawls.values():
                datasets.play_stretches(crawl, 10)
            benchmarks = [
                CrawlBenchmark(server, crawl, timings, case) for case, crawl in crawls.items()
            ]
            for _ in range(round_count):
                for benchmark in benchmarks:
                    benchmark.time_history_pages()
            for _ in range(round_count):
                for benchmark in benchmarks:
                    benchmark.end_stretch()
            latencies = [
                _measure_latency(server, viewer_server, 2 * round_count)
                for viewer_server in (server, other_server)
            ]
    return PostgresqlResult(timings, *latencies)
