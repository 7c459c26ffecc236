"""Timings of table imports, table pages and the storage commands."""

from django.urls import reverse

from tests.benchmarks.datasets import build_rows
from tests.benchmarks.timing import TimedClient
from tests.support.factories import UserFactory
from tests.support.forms import get_form_fields

ROW_COUNTS = (10, 200, 2000)
_ADMIN_PREFIX = "admin:encounters_app_encountertable_"


def _build_markdown_table(name, row_count):
    header = [f"# {name}", "", f"| d{row_count} | Encounter |", "|---|---|"]
    rows = [f"| {face} | {text} |" for face, _, text in build_rows(row_count, name)]
    return "\n".join(header + rows)


def time_command(server, timings, case, command, *arguments):
    """Time `command` with `arguments` on the data of `server`, under `case`."""
    with timings.time_block(f"`{command}`", case):
        result = server.run_command(command, *arguments)
    assert result.returncode == 0, result.stderr


def time_imports(server, timings, *, round_count):
    """Time each import path `round_count` times per size, with unique text to defeat caches."""
    client = TimedClient.create_for_user(server, UserFactory(is_staff=True, is_superuser=True))
    urls = {"page": reverse("tables:import"), "admin": reverse(f"{_ADMIN_PREFIX}import")}
    for index in range(round_count):
        for row_count in ROW_COUNTS:
            for label, url in urls.items():
                text = _build_markdown_table(f"{label} {row_count} {index}", row_count)
                client.send_request(url, {"is_submitted": "yes", "text": text})
                timings.add_sample(f"Import by the {label}: preview", row_count, client.elapsed_ms)
                assert not client.send_request(url, get_form_fields(client) | {"save": "all"})
                timings.add_sample(f"Import by the {label}: save", row_count, client.elapsed_ms)
            file = server.data_directory / "table.md"
            file.write_text(_build_markdown_table(f"file {row_count} {index}", row_count))
            time_command(server, timings, row_count, "import_tables", file)


def time_table_pages(benchmark):
    """Time the pages of the encounter table that the crawl of `benchmark` uses."""
    table_id = benchmark.crawl.dungeon.table_id
    for name in ("edit", "text", "roll"):
        benchmark.time_page(f"tables:{name}", reverse(f"tables:{name}", args=[table_id]))
    benchmark.time_page("tables:export", reverse("tables:export", args=[table_id, "csv"]))
    benchmark.time_page("admin, tables", reverse(f"{_ADMIN_PREFIX}changelist"))
    benchmark.time_page("admin, one table", reverse(f"{_ADMIN_PREFIX}change", args=[table_id]))


def time_storage_commands(server, timings, case):
    """Time `backup`, `restore` and the start of `server`, under `case`."""
    file = server.data_directory.with_name("backup.sqlite3")
    time_command(server, timings, case, "backup", file)
    server.stop()
    time_command(server, timings, case, "restore", file)
    with timings.time_block("Starting the server", case):
        server.start()
