"""Timings of dungeon imports, by the page and by the command."""

from django.urls import reverse

from tests.benchmarks.timing import TimedClient
from tests.support.dungeon_files import build_room_key, build_watabou_json
from tests.support.factories import UserFactory
from tests.support.forms import get_form_fields

ROOM_COUNTS = (30, 300)
_BUILDERS = {"key": build_room_key, "map": build_watabou_json}
OPERATIONS = [
    f"Import a {kind} by the {path}" for kind in _BUILDERS for path in ("page", "command")
]


def time_imports(server, timings, *, round_count):
    """Time each of `OPERATIONS` `round_count` times per size. A page's includes its preview."""
    client = TimedClient.create_for_user(server, UserFactory(is_staff=True, is_superuser=True))
    url, file = reverse("import_dungeon"), server.data_directory / "dungeon.txt"
    for _ in range(round_count):
        for room_count in ROOM_COUNTS:
            for kind, build_source in _BUILDERS.items():
                client.send_request(url, {"text": (text := build_source(room_count))})
                preview_ms = client.elapsed_ms
                fields = get_form_fields(client, "#dungeon-preview")
                assert not client.send_request(url, fields | {"save": "dungeon"})
                total_ms = preview_ms + client.elapsed_ms
                timings.add_sample(f"Import a {kind} by the page", room_count, total_ms)
                file.write_text(text)
                with timings.time_block(f"Import a {kind} by the command", room_count):
                    result = server.run_command("import_dungeon", file)
                assert result.returncode == 0, result.stderr


def build_target_rows(timings):
    """Return the label, the measured value and the limit of each target for `timings`."""
    rows = []
    for operation in OPERATIONS:
        small_ms, large_ms = (timings.get_median(operation, count) for count in ROOM_COUNTS)
        rows.append((f"{operation}, 300 rooms (ms)", large_ms, 2000))
        rows.append((f"{operation}, 300 rooms ÷ 30 rooms", large_ms / small_ms, 12))
    return rows
