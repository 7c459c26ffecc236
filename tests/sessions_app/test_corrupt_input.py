"""Random bytes and corrupted samples, posted to each importer. `--full` posts many more.

Each is either refused with a message and no write, or stored so that its pages render.
"""

import json
import random
import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from encounters_app.common.errors import InputError
from sessions_app.models import Campaign, Dungeon
from tests.support import dungeon_files
from tests.support.archives import build_file, export_bytes, import_bytes, parse_file
from tests.support.dashboard import DashboardClient, build_url, parse_html
from tests.support.factories import CrawlFactory, DungeonFactory
from tests.support.mapped_campaign import create_mapped_campaign
from tests.support.mutations import list_json_paths, mutate_bytes, mutate_json
from tests.support.stat_blocks import LAYOUT_2014, LAYOUT_2024

KEY_DIRECTORY = Path(__file__).parent / "importers" / "dungeon_files"
GENERATOR_SAMPLES = [
    dungeon_files.build_watabou_json(columns=[{"x": 1, "y": 1}], water=[{"x": 0, "y": 0}]),
    dungeon_files.build_donjon_json(["11+..S22", "11 >  22"]),
]
PREVIEW_FIELD_PATTERN = r'name="(draft|image_digest|target)" value="([^"]*)"'
PARTY_SHEET = "Name,Level,AC,HP,Init,PP,Darkvision,Stealth\nOdo,3,18,4/31,-1,15,60,+2\nIssa,2"
TIMELINE = "30 min: bell\nstretch 12: guards\n23:00 the tide\nevery 2d6 turns: a patrol"
STAT_LINE = "Eel: AC 7 [12], HD 2+1 (10hp), Att 1 x bite (1d6), MV 90' (30'), ML 8, XP 25"


@pytest.fixture
def rng():
    return random.Random(1)


@pytest.fixture
def case_count(is_full_run):
    return 1_000 if is_full_run else 12


def generate_inputs(samples, rng, count):
    """Return `count` corruptions of `samples`, and some random bytes."""
    contents = [sample.encode() if isinstance(sample, str) else sample for sample in samples]
    return [
        *(rng.randbytes(size) for size in (0, 1, 2_000)),
        *(mutate_bytes(rng.choice(contents), rng) for _ in range(count)),
    ]


def check_each(cases, check_case):
    """Call `check_case` on each of `cases` and roll it back. Report each distinct failure."""
    failures = {}
    for case in cases:
        with transaction.atomic():
            try:
                check_case(case)
            except Exception as error:
                error.add_note(f"Input: {case!r:.300}")
                failures.setdefault(f"{error!r:.40}", error)
            transaction.set_rollback(True)
    if failures:
        raise ExceptionGroup("Corrupt input was mishandled", list(failures.values()))


def assert_refused(response):
    assert response.status_code == 422
    assert any(error.text.strip() for error in parse_html(response).select(".error, .errorlist"))


def assert_playable(crawl):
    dashboard = DashboardClient(crawl).open_page()
    assert dashboard.response.status_code == 200
    assert dashboard.read_players_text()
    return dashboard


def test_dungeon_import_saves_or_refuses_corrupt_file(gm_client, rng, case_count):
    url = build_url("import_dungeon")

    def check_file(content):
        response = gm_client.post(url, {"file": SimpleUploadedFile("keep", content)})
        if response.status_code == 200:
            fields = dict(re.findall(PREVIEW_FIELD_PATTERN, response.text))
            if "image_digest" in fields:
                fields["file"] = SimpleUploadedFile("keep", content)
            response = gm_client.post(url, fields | {"save": "dungeon"})
        if response.status_code != 302:
            assert_refused(response)
            assert not Campaign.objects.exists()
            return
        assert gm_client.get(response.url).status_code == 200
        dungeon = Dungeon.objects.get()
        assert gm_client.get(build_url("map_resource", dungeon.pk)).status_code == 200
        import_bytes(export_bytes(dungeon.campaign), dungeon.campaign.owner)

    keys = [path.read_bytes() for path in sorted(KEY_DIRECTORY.iterdir())]
    images = [
        dungeon_files.build_image(40, 30, image_format=name, orientation=6)
        for name in ("PNG", "JPEG", "WEBP")
    ]
    contents = generate_inputs(keys + GENERATOR_SAMPLES, rng, case_count)
    contents += generate_inputs(images, rng, case_count)
    for document in rng.choices(list(map(json.loads, GENERATOR_SAMPLES)), k=case_count):
        path = rng.choice(list_json_paths(document))
        contents.append(json.dumps(mutate_json(document, path, rng)).encode())
    check_each(contents, check_file)


@pytest.mark.parametrize(
    ("url_name", "field_name", "samples"),
    [
        ("bestiary:paste", "text", [LAYOUT_2014, LAYOUT_2024, STAT_LINE]),
        ("party_sheet", "names", [PARTY_SHEET]),
        ("dungeon_timeline", "timeline", [TIMELINE]),
    ],
    ids=["stat_block", "party_sheet", "timeline"],
)
def test_paste_saves_or_refuses_corrupt_text(
    gm, gm_client, rng, case_count, url_name, field_name, samples
):
    dungeon = DungeonFactory(campaign__owner=gm)
    arguments = {"party_sheet": [dungeon.campaign_id], "dungeon_timeline": [dungeon.pk]}
    url = build_url(url_name, *arguments.get(url_name, []))

    def check_text(content):
        response = gm_client.post(url, {field_name: content.decode(errors="replace")}, follow=True)
        if response.redirect_chain:
            assert response.status_code == 200
            assert_playable(CrawlFactory(dungeon=dungeon)).perform_action("end_with_fight")
        else:
            assert_refused(response)

    check_each(generate_inputs(samples, rng, case_count), check_text)


def test_campaign_import_saves_or_refuses_corrupt_file(gm, rng, case_count):
    content = export_bytes(create_mapped_campaign("Vestry").crawl.campaign)
    sections = parse_file(content)

    def check_file(case):
        try:
            campaign = import_bytes(case[1], gm)
        except InputError as error:
            assert str(error).startswith("“saved.stretchkeeper” ")  # noqa: PT017
            assert not Campaign.objects.filter(owner=gm).exists()
            return
        dashboard = assert_playable(crawl := campaign.crawls.get())
        for url_name in ("ledger", "recap"):
            assert dashboard.client.get(build_url(url_name, crawl.pk)).status_code == 200
        for action in ("next_turn", "end_fight"):
            assert dashboard.post_action(action).status_code in (200, 422)

    # One path for each field, in its last row. Only the last move is the crawl's current state.
    paths_by_field = {
        tuple(key for key in path if isinstance(key, str)): path
        for path in list_json_paths(sections)
        if len(path) > 2
    }
    paths = rng.choices(list(paths_by_field.values()), k=case_count)
    cases = [("bytes", item) for item in generate_inputs([content], rng, case_count // 4)]
    cases += [(path, build_file(mutate_json(sections, path, rng))) for path in paths]
    check_each(cases, check_file)
