"""Benchmark a real server and print Markdown tables: `uv run python -m tests.benchmarks`."""

import argparse
import os
import resource
import tempfile
from pathlib import Path

import django
from django.conf import settings

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
settings.ALLOWED_HOSTS.append("testserver")  # For the measurements that use the test client.

from tests.benchmarks import datasets, dungeons, tables  # noqa: E402
from tests.benchmarks.bestiary import time_bestiary  # noqa: E402
from tests.benchmarks.browser import measure_browser  # noqa: E402
from tests.benchmarks.combat import print_combat_report  # noqa: E402
from tests.benchmarks.crawl_requests import CrawlBenchmark  # noqa: E402
from tests.benchmarks.map_images import print_image_report  # noqa: E402
from tests.benchmarks.maps import ROOM_COUNT, create_map_fight, print_map_report  # noqa: E402
from tests.benchmarks.postgresql import measure_postgresql  # noqa: E402
from tests.benchmarks.recovery import time_recovery  # noqa: E402
from tests.benchmarks.report import print_report  # noqa: E402
from tests.benchmarks.start_up import measure_start_up  # noqa: E402
from tests.benchmarks.timing import Timings, run_baseline_server  # noqa: E402
from tests.benchmarks.viewers import measure_viewer_load  # noqa: E402
from tests.support.servers import Server  # noqa: E402


def time_crawl_requests(server, baseline, timings, backup_path, *, stretch_count, round_count):
    """Time new crawls against one of `stretch_count` stretches, before and after enlarging it.

    Backs up to `backup_path` before enlarging the old crawl, and returns that crawl.
    """
    old_crawl = datasets.create_small_crawl()
    datasets.play_stretches(old_crawl, stretch_count)
    steps = (
        CrawlBenchmark.time_pages,
        tables.time_table_pages,
        CrawlBenchmark.time_moves,
        CrawlBenchmark.time_wrap_up,
    )
    for new_case, old_case in [("young", "old"), ("small", "large")]:
        if old_case == "large":
            result = server.run_command("backup", backup_path)
            assert result.returncode == 0, result.stderr
            datasets.enlarge_crawl(old_crawl)
        for _ in range(round_count):
            pairs = [(datasets.create_small_crawl(), new_case), (old_crawl, old_case)]
            for crawl, _ in pairs:
                datasets.play_stretches(crawl, 10)
            benchmarks = [CrawlBenchmark(server, crawl, timings, case) for crawl, case in pairs]
            for step in steps:
                for benchmark in benchmarks:
                    step(benchmark)
                baseline.collect_samples()
    return old_crawl


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the size, for a trial")
    divisor = 10 if parser.parse_args().quick else 1
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    timings = Timings()
    with tempfile.TemporaryDirectory() as directory, run_baseline_server() as baseline:
        with Server(Path(directory, "small")) as server, server.use_database():
            crawl = datasets.create_small_crawl()
            datasets.play_stretches(crawl, 10)
            browser_result = measure_browser(server, crawl, key_press_count=60 // divisor)
            baseline.collect_samples()
            fight_crawl = create_map_fight(ROOM_COUNT // divisor)
            fight_result = measure_browser(server, fight_crawl, key_press_count=60 // divisor)
            baseline.collect_samples()
            time_recovery(server, crawl, timings, "small")
            time_bestiary(server, timings, round_count=max(1, 3 // divisor))
            start_up_result = measure_start_up(server, round_count=max(1, 5 // divisor))
            tables.time_storage_commands(server, timings, "small")
            print_combat_report(round_count=100 // divisor)
            print_map_report(ROOM_COUNT // divisor)
            print_image_report(server, reveal_count=max(1, 8 // divisor))
        backup_path = Path(directory, "old.sqlite3")
        with Server(Path(directory, "large")) as server, server.use_database():
            old_crawl = time_crawl_requests(
                server,
                baseline,
                timings,
                backup_path,
                stretch_count=10_000 // divisor,
                # Each round adds rows, and `time_recovery` must stay within `UPLOAD_LIMITS`.
                round_count=max(3, 15 // divisor),
            )
            tables.time_imports(server, timings, round_count=max(1, 5 // divisor))
            dungeons.time_imports(server, timings, round_count=max(1, 5 // divisor))
            tables.time_storage_commands(server, timings, "large")
            time_recovery(server, old_crawl, timings, "large")
        postgresql_result = measure_postgresql(
            server, backup_path, old_crawl.pk, round_count=max(3, 21 // divisor)
        )
        with Server(Path(directory, "viewers")) as server, server.use_database():
            load_result = measure_viewer_load(server, crawl_count=400 // divisor)
    print_report(
        baseline.median_ms,
        timings,
        (browser_result, fight_result),
        load_result,
        start_up_result,
        postgresql_result,
    )


main()
