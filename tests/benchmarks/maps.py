"""The cost of moving the party on a 300-room map, relative to End stretch.

It uses CPU time in this process. Run it alone with `uv run pytest -s tests/benchmarks/maps.py`.
"""

import time
from collections import defaultdict
from statistics import median

import pytest

from sessions_app.domain.stretches import end_stretch
from sessions_app.services.locking import lock_crawl
from sessions_app.services.moves import apply_move
from sessions_app.services.party_edits import set_area
from tests.support.dashboard import HTMX_HEADERS
from tests.support.dungeon_files import build_watabou_json
from tests.support.maps import open_map_crawl

ROOM_COUNT = 300
MAX_RATIO = 1.2
MAX_RESPONSE_BYTES = 5_000
_CHARACTER_NAMES = ("Brannoc", "Issa", "Odo", "Wren", "Pell", "Tam")


def _measure_action(dashboard, action, **fields):
    """Return the CPU time in milliseconds and the compressed size of the response."""
    form = {"revision": dashboard.context.crawl.revision, **fields}
    url, headers = dashboard.get_action_url(action), HTMX_HEADERS | {"Accept-Encoding": "gzip"}
    start_time = time.process_time()
    response = dashboard.client.post(url, form, headers=headers)
    assert response.status_code == 200
    return (time.process_time() - start_time) * 1000, len(response.content)


def create_map_fight(room_count):
    """Return a crawl with 20 combatants, `room_count` rooms into a public 300-room map."""
    dashboard = open_map_crawl(build_watabou_json(ROOM_COUNT), character_names=_CHARACTER_NAMES)
    with lock_crawl(dashboard.crawl) as context:
        for key in range(1, room_count + 1):
            set_area(context, context.party, area_name=str(key))
            apply_move(context, end_stretch)
    dashboard.perform_action("fight")
    dashboard.perform_action("reinforce", text=f"{20 - len(_CHARACTER_NAMES)} ogres")
    assert len(dashboard.state.combat.combatants) == 20
    return dashboard.perform_action("show_foes", "all").crawl


def print_map_report(room_count):
    """Print a Markdown table for a party that walks through `room_count` rooms, one a stretch."""
    dashboard = open_map_crawl(build_watabou_json(ROOM_COUNT), character_names=_CHARACTER_NAMES)
    samples = defaultdict(list)
    for key in range(1, room_count + 1):
        samples["move"].append(_measure_action(dashboard, "party", **{"area-all": key}))
        samples["end"].append(_measure_action(dashboard, "end"))
    move_ms, end_ms = (median(duration for duration, _ in values) for values in samples.values())
    byte_count = max(size for _, size in samples["move"])
    print(
        f"\n| {ROOM_COUNT} rooms, against End stretch ({end_ms:.1f} ms of CPU) | Result | Limit |"
    )
    print("|---|---|---|")
    print(f"| Moving the party | {move_ms / end_ms:.2f}× | {MAX_RATIO}× |")
    print(f"| Its largest response | {byte_count:,} bytes | {MAX_RESPONSE_BYTES:,} bytes |")


@pytest.mark.django_db
def test_map_report_prints_time_and_size(capsys):
    print_map_report(ROOM_COUNT)
    report = capsys.readouterr().out
    with capsys.disabled():
        print(report)
    assert "Moving the party" in report
