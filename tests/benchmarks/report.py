"""Prints the benchmark's results as Markdown tables."""

from statistics import median

from tests.benchmarks import dungeons
from tests.benchmarks.tables import ROW_COUNTS


def _print_table(title, header, rows):
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def _build_worst_case_row(title, ratios, prefix, limit):
    operation = max((name for name in ratios if name.startswith(prefix)), key=ratios.get)
    return f"{title} ({operation})", ratios[operation], limit


def _print_postgresql_table(timings):
    """Print the requests in `timings`, and return the old ÷ young ratio of each."""
    cases = ("young", "old")
    medians = {
        name: [timings.get_median(name, case) for case in cases]
        for name in timings.get_operations(cases)
    }
    ratios = {name: old_ms / young_ms for name, (young_ms, old_ms) in medians.items()}
    _print_table(
        "PostgreSQL",
        ["Request", "Young, ms", "Old, ms", "Old ÷ young"],
        [(name, *medians[name], ratio) for name, ratio in ratios.items()],
    )
    return ratios


def print_report(
    baseline_ms, timings, browser_results, load_result, start_up_result, postgresql_result
):
    """Print `timings`, then compare them and each `*_result` with the targets."""
    get_median = timings.get_median

    def build_row(operation, cases, *ratios):
        medians = (get_median(operation, case) for case in cases)
        return operation, *medians, *(by_operation[operation] for by_operation in ratios)

    sizes = ("small", "large")
    requests = timings.get_operations(("young", "old", *sizes))
    cost_ratios = {name: get_median(name, "large") / baseline_ms for name in requests}
    age_ratios = {name: get_median(name, "old") / get_median(name, "young") for name in requests}
    _print_table(
        "Requests",
        ["Request", "Small, ms", "Large, ms", "Large ÷ baseline", "Old ÷ young"],
        [build_row(name, sizes, cost_ratios, age_ratios) for name in requests],
    )
    imports = timings.get_operations(ROW_COUNTS)
    size_ratios = {name: get_median(name, 2000) / get_median(name, 200) for name in imports}
    _print_table(
        "Imports",
        ["Import", *(f"{count:,} rows, ms" for count in ROW_COUNTS), "2,000 ÷ 200"],
        [build_row(name, ROW_COUNTS, size_ratios) for name in imports],
    )
    _print_table(
        "Commands and other operations",
        ["Operation", "Small, ms", "Large, ms"],
        [build_row(name, sizes) for name in timings.get_operations(sizes)],
    )
    postgresql_timings, local_ms, remote_ms = postgresql_result
    postgresql_ratios = _print_postgresql_table(postgresql_timings)

    start_ms, import_ms = start_up_result
    stretch_ms, rest_ms = get_median("Move: end", "small"), get_median("Move: long_rest", "small")
    browser_result, fight_result = browser_results
    latency_ms, fight_ms = browser_result.latency_ms, fight_result.latency_ms
    latency_title = f"GM’s key to the player’s page ({latency_ms:.1f} ms) ÷ baseline"
    targets = [
        (f"End stretch ({stretch_ms:.1f} ms) ÷ baseline", stretch_ms / baseline_ms, 4),
        ("The same in the large case", cost_ratios["Move: end"], 4),
        (latency_title, latency_ms / baseline_ms, 5),
        (f"… with 300 rooms and 20 combatants ({fight_ms:.1f} ms)", fight_ms / baseline_ms, 6),
        ("A move’s response, uncompressed, KB", median(timings.move_response_sizes) / 1000, 6),
        (
            f"PostgreSQL: a viewer on another process, ms after {local_ms:.1f}",
            remote_ms - local_ms,
            10,
        ),
        (f"Second start ({start_ms:.0f} ms) ÷ importing the ORM", start_ms / import_ms, 2),
        _build_worst_case_row("Worst move, old ÷ young", age_ratios, "Move", 1.2),
        _build_worst_case_row("Worst page, old ÷ young", age_ratios, "Page", 1.2),
        _build_worst_case_row(
            "PostgreSQL: worst, old ÷ young", postgresql_ratios, ("Move", "Page"), 1.2
        ),
        ("Undisturbed long rest ÷ one stretch", rest_ms / stretch_ms, 3),
        _build_worst_case_row("Slowest page ÷ baseline", cost_ratios, "Page", 20),
        _build_worst_case_row("Worst import, 2,000 rows ÷ 200", size_ratios, "", 12),
        *dungeons.build_target_rows(timings),
        ("Dashboard, cold load, KB", browser_result.dashboard_kb, 60),
        ("… with 300 rooms explored and a fight", fight_result.dashboard_kb, 60),
        ("Players’ page, cold load, KB", browser_result.player_page_kb, 30),
        ("… with 300 rooms explored and a fight", fight_result.player_page_kb, 30),
        (f"{load_result.viewer_count:,} viewers: peak memory, MB", load_result.peak_memory_mb, 160),
        ("… threads", load_result.thread_count, 8),
        ("… database connections", load_result.database_connection_count, 5),
        ("… idle CPU, % of a core", load_result.idle_cpu_percent, 5),
        ("… updates missed", load_result.missed_update_count, 0),
        ("… End stretch ÷ unloaded", load_result.slowdown_ratio, 1.5),
    ]
    _print_table(
        f"Targets, on a baseline of {baseline_ms:.2f} ms",
        ["Measure", "Result", "At most", ""],
        [
            (title, value, limit, "met" if value <= limit else "**missed**")
            for title, value, limit in targets
        ],
    )
