from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from encounters_app.common.text import format_percent
from sessions_app.domain.dials import Mode
from sessions_app.domain.forecast import forecast_odds, get_check_stretches
from sessions_app.domain.presets import LONG_REST_DURATION
from tests.support.fakes import FakeCrawl, build_table

FIRST_HOUR_PROBABILITIES = {
    1: ("31031/46656", "665/729", "63/64"),
    3: ("11/36", "5/9", "3/4"),
    6: ("1/6", "1/3", "1/2"),
}


def get_odds(crawl, stretch_count=6):
    return forecast_odds(crawl.state, crawl, stretch_count)


@pytest.mark.parametrize(("frequency", "probabilities"), FIRST_HOUR_PROBABILITIES.items())
def test_forecast_odds_matches_first_hour_table(frequency, probabilities):
    odds = [
        get_odds(FakeCrawl(frequency=frequency, likelihood=face)).encounter_probability
        for face in (6, 5, 4)
    ]
    assert odds == [Fraction(chance) for chance in probabilities]


def test_forecast_odds_covers_long_rest():
    odds = get_odds(FakeCrawl(), LONG_REST_DURATION)
    assert (odds.expected_encounter_count, odds.disturbance_probability) == (
        Fraction(16, 3),
        1 - Fraction(2, 3) ** 16,
    )
    assert format_percent(odds.disturbance_probability) == "99.8%"


@pytest.mark.parametrize(
    ("dials", "check_count", "probability"),
    [
        ({"preset": "old_school"}, 3, "1/6"),
        ({"preset": "fifth"}, 1, "3/20"),
        ({"preset": "hazard"}, 6, "1/6"),
        ({"preset": "custom", "custom_die": "2d6", "custom_hits": "2, 7"}, 3, "7/36"),
        ({"mode": Mode.HAUNTED}, 2, "1/9"),
        ({"mode": Mode.TICKING}, 0, "0"),
    ],
)
def test_forecast_odds_follows_preset_and_mode(dials, check_count, probability):
    odds = get_odds(FakeCrawl(**dials))
    assert odds.check_count == check_count
    assert odds.encounter_probability == 1 - (1 - Fraction(probability)) ** check_count
    assert odds.expected_encounter_count == Fraction(probability) * check_count


def test_quiet_hazard_is_no_disturbance():
    assert get_odds(FakeCrawl(preset="hazard"), 2).disturbance_probability == Fraction(35, 36)


def test_forecast_odds_excludes_used_rows():
    paranormal_table = build_table(
        (1, 1, "A face", {"is_once_only": True, "chance": 0}), (2, 2, "Frost")
    )
    crawl = FakeCrawl(paranormal_table=paranormal_table, mode=Mode.HAUNTED).script_rolls(
        check=[6], paranormal_table=[1]
    )
    assert get_odds(crawl, 3).encounter_probability == Fraction(1, 18)
    assert get_odds(crawl.end_stretches(3), 3).encounter_probability == Fraction(1, 9)


@given(st.sampled_from([1, 3, 6]), st.integers(0, 8), st.integers(1, 30), st.integers(0, 7))
def test_get_check_stretches_matches_rolled_checks(
    frequency, completed_count, stretch_count, interval
):
    crawl = FakeCrawl(frequency=frequency).end_stretches(completed_count)
    expected = list(get_check_stretches(crawl.state, stretch_count, interval))
    crawl.pass_time(stretch_count, check_interval=interval)
    assert [stretch for stretch in crawl.check_stretches if stretch > completed_count] == expected
