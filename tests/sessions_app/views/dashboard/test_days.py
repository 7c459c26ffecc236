"""The campaign's day count, and night tables."""

import pytest

from sessions_app.domain.daylight import find_day_night_pair, is_daytime_minute
from sessions_app.models import Crawl
from tests.support.dashboard import DashboardClient, build_url
from tests.support.factories import (
    AreaFactory,
    CharacterFactory,
    CrawlFactory,
    LevelFactory,
    TableFactory,
)
from tests.support.forms import submit_form

# Every check hits.
DIALS = {"preset": "custom", "custom_interval": 1, "custom_hits": "1-6"}


def create_table(text, **row):
    return TableFactory(rows=[(1, 6, text, row)])


@pytest.fixture
def dusk_dashboard(dungeon):
    """A crawl at 17:40, in a dungeon with crows by day and bats at night."""
    dungeon.table, dungeon.night_table = create_table("Caws"), create_table("Squeaks")
    dungeon.dials_json = DIALS
    dungeon.save()
    CharacterFactory(campaign=dungeon.campaign)
    return DashboardClient(CrawlFactory(dungeon=dungeon, start_minute=17 * 60 + 40))


def test_new_crawl_starts_when_last_played_crawl_stopped(gm_client, dungeon):
    dashboard = DashboardClient(CrawlFactory(dungeon=dungeon, start_minute=23 * 60, start_day=4))
    dashboard.perform_action("pass_time", duration=7, pace="safe")
    CrawlFactory(dungeon=dungeon, is_current=False)
    html = gm_client.get(build_url("dungeon", dungeon.pk)).text
    assert 'name="start_day" value="5"' in html
    assert 'name="start_minute" value="00:10"' in html
    for fields, expected in [
        ({}, "Day 5, 00:10"),
        ({"start_minute": "0:00"}, "Day 6, 00:00"),
        ({"start_minute": "9:00", "start_day": 2}, "Day 2, 09:00"),
    ]:
        dashboard.submit_form("add", "crawl", dungeon.campaign_id, dungeon=dungeon.pk, **fields)
        assert expected in DashboardClient(Crawl.objects.first()).open_page().read_text("#clock")


def test_check_uses_table_for_its_time(dusk_dashboard):
    assert dusk_dashboard.perform_action("end").state.encounter.result.text == "Caws"
    dusk_dashboard.perform_action("no_fight").perform_action("end").perform_action("reroll")
    assert dusk_dashboard.state.encounter.result.text == "Squeaks"


def test_check_within_rest_uses_night_table(dusk_dashboard):
    dusk_dashboard.perform_action("pass_time", duration=48, pace="resting", interval=6)
    assert dusk_dashboard.state.encounter.result.text == "Squeaks"


def test_check_follows_edited_dusk(dusk_dashboard):
    campaign_id = dusk_dashboard.crawl.campaign_id
    dusk_dashboard.submit_form("edit", "campaign", campaign_id, name="A", dusk_minute="4 pm")
    assert dusk_dashboard.perform_action("end").state.encounter.result.text == "Squeaks"


@pytest.mark.parametrize(
    ("fields", "expected_texts"),
    [
        (["level.night_table"], ["Caws", "level.night_table"]),
        (["level.night_table", "area.table"], ["area.table", "area.table"]),
        (["level.table", "area.night_table"], ["level.table", "area.night_table"]),
    ],
)
def test_check_prefers_nearest_table(dusk_dashboard, dungeon, fields, expected_texts):
    values = {"level": {}, "area": {}}
    for field in fields:
        kind, name = field.split(".")
        values[kind][name] = create_table(field)
    level = LevelFactory(dungeon=dungeon, **values["level"])
    area = AreaFactory(dungeon=dungeon, level=level, **values["area"])
    dusk_dashboard.perform_action("party", **{"area-all": area.name})
    for expected in expected_texts:
        assert dusk_dashboard.perform_action("end").state.encounter.result.text == expected
        dusk_dashboard.perform_action("no_fight")


def test_haunted_house_and_its_odds_use_night_table(dusk_dashboard, dungeon):
    dungeon.paranormal_table = create_table("Dust", chance=0)
    dungeon.night_paranormal_table = create_table("Wails", chance=3)
    dungeon.save()
    dusk_dashboard.set_dials(mode="haunted", **DIALS)
    # Five of the next six checks are at night: 1 - 1/32.
    assert dusk_dashboard.read_text(".odds b") == "97%"
    for expected in ("Dust", "Wails"):
        assert dusk_dashboard.perform_action("end").state.check.paranormal.result.text == expected


def test_pasted_day_and_night_columns_attach_as_pair(gm_client, dungeon):
    url = build_url("edit", "dungeon", dungeon.pk) + "?paste=table"
    text = "d4,Night,Day\n1-2,Bats,Crows\n3-4,Owls,Hares"
    submit_form(gm_client, submit_form(gm_client, gm_client.get(url), text=text), save="all")
    dungeon.refresh_from_db()
    tables = (dungeon.table, dungeon.night_table)
    assert [table.rows.first().text for table in tables] == ["Crows", "Bats"]


@pytest.mark.parametrize(
    ("names", "selected_index", "expected"),
    [
        (["Night market: Night-time", "Night market: Daytime"], 0, (1, 0)),
        (["Moor (day)", "Fen (day)", "Moor (night)", "Fen (night)"], 1, (1, 3)),
        (["Moor", "Moor day", "Moor night"], 0, None),
        (["Moor: Day", "Fen: Night"], 0, None),
    ],
)
def test_find_day_night_pair_matches_names(names, selected_index, expected):
    assert find_day_night_pair(names, selected_index) == expected


def test_is_daytime_minute_wraps_past_midnight():
    minutes = (0, 59, 60, 299, 300)
    values = [is_daytime_minute(minute, dawn_minute=300, dusk_minute=60) for minute in minutes]
    assert values == [True, True, False, False, True]
