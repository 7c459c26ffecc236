import gzip

import pytest
from django.apps import apps

from encounters_app.common.errors import InputError
from sessions_app.services.archive.file_format import FileLimits
from tests.support.archives import build_file, export_bytes, export_rows, import_bytes, parse_file
from tests.support.fixtures import create_played_campaign

FIGHT_WITHOUT_GROUP = {
    "stretch": 1,
    "combat": {"mode": "none", "combatants": [{"key": "1.0", "name": "Eel", "group": 1}]},
}


@pytest.fixture
def content(gm):
    return export_bytes(create_played_campaign(gm, "Vestry").campaign)


def count_rows():
    return [model.objects.count() for model in apps.get_models()]


def assert_refused(content, owner, expected_cause, **options):
    row_counts = count_rows()
    with pytest.raises(InputError, match=f"^“saved.stretchkeeper” .*{expected_cause}"):
        import_bytes(content, owner, **options)
    assert count_rows() == row_counts


def test_import_refuses_damaged_foreign_newer_and_oversized_files(content, gm):
    text = gzip.decompress(content)
    header = text.splitlines(keepends=True)[0]
    for invalid_content, expected_cause in [
        (b"", "not a Stretchkeeper campaign file"),
        (b"SQLite format 3\0", "not a Stretchkeeper campaign file"),
        (gzip.compress(b'{"a":' + b"[" * 100_000), "not a Stretchkeeper campaign file"),
        (content[:-20], "truncated"),
        (content[:-8] + bytes(8), "cannot be decompressed"),
        (gzip.compress(text.replace(b"Vestry", b"Chapel")), "checksum"),
        (gzip.compress(header), "checksum"),
        (build_file(parse_file(content), version=2), "newer version"),
        (build_file(parse_file(content) | {"sessions_app.ship": [{}]}), "newer version"),
        (build_file({}), "exactly one campaign"),
        (gzip.compress(header + bytes(50 * 2**20), 1), "too large"),
        (gzip.compress(header + b"\n" * 10**6), "too large.*100,000 rows"),
    ]:
        assert_refused(invalid_content, gm, expected_cause)
    assert_refused(content, gm, "too large", limits=FileLimits(len(text) // 2, 1_000))


def test_import_refuses_invalid_rows_with_valid_checksum(content, gm):
    for model_name, changes, expected_cause in [
        ("campaign", {"owner": gm.pk}, "unknown field `owner`"),
        ("campaign", {"player_token": "chosen"}, "unknown field `player_token`"),
        ("campaign", {"name": "x" * 121}, "length <= 120"),
        ("campaign", {"name": "a\0b"}, "NUL"),
        ("campaign", {"name": "\ud800"}, "damaged"),
        ("dungeon", {"table": 2}, "`table` refers to a row that is not in the file"),
        ("dungeon", {"dials_json": {"preset": "unknown"}}, "dial is out of range"),
        ("campaign", {"game_system": "chess"}, "`game_system` cannot be 'chess'"),
        ("campaign", {"torch_mode": "x"}, "not a valid TorchMode"),
        ("character", {"modifiers": "x"}, "not a name and a number"),
        ("activity", {"roll": "x"}, "damaged"),
        ("move", {"state_json": {"done": -1}}, "stretch count is out of range"),
        ("move", {"state_json": {"fight": FIGHT_WITHOUT_GROUP}}, "do not match its groups"),
        ("character", {"level": 99}, "less than or equal"),
        ("plannedevent", {"delay": "soon"}, "damaged"),
        ("crawl", {"head": 999}, "moves of the crawl “Vestry” are missing"),
        ("crawl", {"number": 2**40}, "damaged"),
        ("move", {"state_json": {"done": "many"}}, "Expected `int`"),
        ("move", {"state_json": {"weather": 1}}, "newer version"),
        ("move", {"state_json": None}, "damaged"),
        ("logentry", {"kind": "unknown"}, "`kind` cannot be"),
        ("logentry", {"id": 2}, "ids must be unique"),
    ]:
        sections = parse_file(content)
        sections[f"sessions_app.{model_name}"][0] |= changes
        assert_refused(build_file(sections), gm, expected_cause)


def test_import_rolls_back_when_database_rejects_row(content, gm):
    sections = parse_file(content)
    stretches = sections["sessions_app.stretch"]
    stretches.append(stretches[0] | {"id": 99})
    assert_refused(build_file(sections), gm, "rows that the database rejects")


def test_import_uses_defaults_for_fields_that_file_lacks(content, gm):
    sections = parse_file(content)
    del sections["sessions_app.character"][0]["is_present"]
    del sections["sessions_app.dungeon"][0]["dials_json"]["mode"]
    campaign = import_bytes(build_file(sections), gm)
    assert export_rows(campaign)["sessions_app.character"][0]["is_present"] is True
    assert campaign.dungeons.get().starting_dials.mode == "wandering"
