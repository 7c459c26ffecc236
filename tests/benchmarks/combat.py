"""The cost of a turn and of a hit, relative to End stretch, and the size of a fight's snapshot.

It uses CPU time in this process, so it also works on a busy machine. Run it alone with
`uv run pytest -s tests/benchmarks/combat.py`.
"""

import json
import time
from collections import defaultdict
from statistics import median

import pytest

from tests.benchmarks import datasets
from tests.support.dashboard import HTMX_HEADERS, DashboardClient

# The highest ratio to End stretch, by the number of combatants.
RATIO_LIMITS = {20: 1.2, 100: 2.0}
MAX_SNAPSHOT_BYTES = 4_000


def _create_dashboard(combatant_count=0):
    crawl = datasets.create_small_crawl()
    datasets.play_stretches(crawl, 10)
    dashboard = DashboardClient(crawl)
    if combatant_count:
        dashboard.perform_action("fight")
        while missing_count := combatant_count - len(dashboard.state.combat.combatants):
            dashboard.perform_action("reinforce", text=f"{min(missing_count, 20)} ogres")
    return dashboard


def _measure_action(dashboard, action, **fields):
    form = {"revision": dashboard.context.crawl.revision, **fields}
    url = dashboard.get_action_url(action)
    start_time = time.process_time()
    response = dashboard.client.post(url, form, headers=HTMX_HEADERS)
    assert response.status_code == 200
    return (time.process_time() - start_time) * 1000


def print_combat_report(round_count):
    """Print a Markdown table of the medians of `round_count` samples of each move."""
    exploring = _create_dashboard()
    fights = {count: _create_dashboard(count) for count in RATIO_LIMITS}
    samples = defaultdict(list)
    for index in range(round_count):
        samples["end"].append(_measure_action(exploring, "end"))
        if exploring.state.has_open_encounter:
            exploring.perform_action("no_fight")
        for count, dashboard in fights.items():
            foes = dashboard.state.combat.foes
            hit = {"target": foes[index % len(foes)].key, "amount": 1}
            samples["Next turn", count].append(_measure_action(dashboard, "next_turn"))
            samples["Damage", count].append(_measure_action(dashboard, "damage", **hit))
    end_ms = median(samples.pop("end"))
    print(f"\n| Combat, against End stretch ({end_ms:.1f} ms of CPU) | Result | Limit |")
    print("|---|---|---|")
    for (label, count), values in samples.items():
        ratio = median(values) / end_ms
        print(f"| {label}, {count} combatants | {ratio:.2f}× | {RATIO_LIMITS[count]}× |")
    byte_count = len(json.dumps(fights[20].context.move.state_json))
    print(f"| Snapshot, 20 combatants | {byte_count:,} bytes | {MAX_SNAPSHOT_BYTES:,} bytes |")


@pytest.mark.django_db
def test_combat_report_prints_every_move(capsys):
    print_combat_report(round_count=100)
    report = capsys.readouterr().out
    with capsys.disabled():
        print(report)
    assert report.count("combatants") == 2 * len(RATIO_LIMITS) + 1
