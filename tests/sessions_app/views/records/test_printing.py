from unittest.mock import patch

import pytest

from sessions_app.domain.durations import parse_duration
from sessions_app.domain.lifecycle import end_game_session
from sessions_app.domain.pace import Pace
from sessions_app.domain.rests import pass_time
from sessions_app.domain.timers import add_light
from sessions_app.presenters import gm_sheet, print_sheet
from sessions_app.services.crawl_lifecycle import set_crawl_finished
from tests.support.dashboard import parse_html
from tests.support.factories import PlannedEventFactory
from tests.support.moves import make_move


def get_print_page(client, crawl, query=""):
    return parse_html(client.get(f"/crawls/{crawl.pk}/print/?{query}"))


def get_cell_labels(page):
    return [cell["aria-label"] for cell in page.select(".cell")]


def test_crawl_sheet_lists_checks_timers_events_notes_and_table(gm_client, played_crawl):
    make_move(played_crawl, add_light, "Candle")
    PlannedEventFactory(dungeon=played_crawl.dungeon, delay="8")
    page = get_print_page(gm_client, played_crawl)
    assert get_cell_labels(page)[5] == "Stretch 6, done, check 1, runs out"
    assert get_cell_labels(page)[7:9] == ["Stretch 8, event", "Stretch 9, check"]
    for expected_text in (
        "Éowa is the traitor",
        "The tide turns",
        "1 h left, to stretch 12",
        "1–6A ghoul",
    ):
        assert expected_text in page.article.text


@pytest.mark.parametrize(
    ("query", "expected_range"),
    [
        ("", "4 to 30"),
        ("session=1", "1 to 3"),
        ("session=1&first=5&last=20", "5 to 20"),
        ("first=1000", "1000 to 1143"),
        ("last=2", "1 to 2"),
    ],
)
def test_crawl_sheet_selects_game_session_or_range(gm_client, played_crawl, query, expected_range):
    assert (
        f"Stretches {expected_range} "
        in get_print_page(gm_client, played_crawl, query).article.text
    )


def test_crawl_sheet_defaults_to_last_game_session_when_finished(gm_client, played_crawl):
    make_move(played_crawl, end_game_session, "11 May 2027")
    set_crawl_finished(played_crawl, is_finished=True)
    assert "Stretches 4 to 6 " in get_print_page(gm_client, played_crawl).article.text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("first=9&last=3", "comes before stretch 9"),
        ("first=1&last=1009", "At most 1,008"),
        ("first=1000001", "less than or equal to 1000000"),
        ("session=7", "no such game session"),
    ],
)
def test_crawl_sheet_rejects_invalid_range_with_message(gm_client, played_crawl, query, message):
    assert message in get_print_page(gm_client, played_crawl, query).select_one(".error").text


def test_crawl_sheet_splits_long_game_session_into_weeks(gm_client, crawl):
    make_move(crawl, pass_time, parse_duration("30 days"), Pace.SAFE)
    assert len(get_cell_labels(get_print_page(gm_client, crawl))) == 72
    page = get_print_page(gm_client, crawl, "session=1")
    assert len(get_cell_labels(page)) == 1008
    assert page.select_one(".warning a")["href"] == "?first=1009&last=2016"


def test_crawl_sheet_builds_no_marks_before_distant_range(gm_client, crawl):
    PlannedEventFactory(dungeon=crawl.dungeon, delay="1", interval="2")
    with patch.object(gm_sheet, "build_sheet", wraps=gm_sheet.build_sheet) as build_sheet:
        page = get_print_page(gm_client, crawl, "first=6001&last=6006")
    assert get_cell_labels(page)[:2] == ["Stretch 6001, event", "Stretch 6002"]
    marks = build_sheet.call_args.kwargs["marks"]
    assert sorted(number for number, _ in marks) == [6001, 6003, 6003, 6005, 6006]


def test_blank_sheet_has_twelve_empty_rows(gm_client):
    page = parse_html(gm_client.get("/blank-sheet/"))
    assert get_cell_labels(page) == [f"Stretch {number}" for number in range(1, 73)]


def test_crawl_sheet_stops_before_stretch_that_exceeds_entry_limit(
    gm_client, played_crawl, monkeypatch
):
    monkeypatch.setattr(print_sheet, "MAX_PRINTED_ENTRIES", 3)
    page = get_print_page(gm_client, played_crawl, "first=1&last=6")
    assert "Stretches 1 to 2 " in page.article.text
    assert page.select_one(".warning a")["href"] == "?first=3&last=6"
