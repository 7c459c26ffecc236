from copy import replace
from fractions import Fraction
from functools import cache

import pytest

from encounters_app.common.errors import InputError
from sessions_app.domain import alert, checks, fights, stretches
from sessions_app.domain.dials import Mode
from sessions_app.domain.forecast import forecast_odds
from sessions_app.domain.pace import Pace
from sessions_app.domain.state import Alert
from tests.support.fakes import FakeCrawl, build_table


def set_activity(crawl, activity):
    crawl.party = [replace(member, activity=activity) for member in crawl.party]


@pytest.mark.parametrize(
    ("dials", "level", "expected_hits"),
    [
        ({"likelihood": 5}, 1, "4–6"),
        ({"likelihood": 4}, 2, "2–6"),
        ({"preset": "old_school"}, 2, "1–3"),
        ({"preset": "fifth"}, 1, "17–20"),
        ({"preset": "custom", "custom_die": "d4", "custom_hits": "1, 4"}, 2, "1–2, 4"),
        ({"preset": "custom", "custom_hits": "1-6"}, 1, "1–6"),
        ({"preset": "hazard"}, 2, ""),
    ],
)
def test_alert_adds_hit_faces_and_leaves_a_miss(dials, level, expected_hits):
    state = replace(FakeCrawl(has_alert=True, **dials).state, alert=Alert(level, 1))
    assert alert.get_check_rule(state).hits == expected_hits


def test_alert_rises_once_a_stretch_from_all_causes():
    crawl = FakeCrawl(has_alert=True)
    set_activity(crawl, "Force a way")
    crawl.make_move(alert.raise_alert)
    with pytest.raises(InputError, match="once a stretch"):
        crawl.make_move(alert.raise_alert)
    crawl.end_stretches(has_fight=True).make_move(fights.end_fight)
    assert alert.get_alert_level(crawl.state) == 1
    assert alert.get_alert_level(crawl.end_stretches(3).state) == 2
    assert not any("Alert" in text for text in crawl.public_texts)


@pytest.mark.parametrize("is_rest", [False, True])
def test_alert_falls_after_every_six_quiet_stretches(is_rest):
    crawl = FakeCrawl(has_alert=True)
    set_activity(crawl, "Force a way")
    crawl.pass_time(4, Pace.EXPLORING)
    set_activity(crawl, "Listen")
    crawl.pass_time(20) if is_rest else crawl.end_stretches(20)
    changes = [(record.stretch, record.text[7:]) for record in crawl.log if "Alert" in record.text]
    assert changes == [(1, "Wary"), (2, "Alarmed"), (10, "Wary"), (16, "Quiet")]


def test_fight_raises_alert_unless_its_check_is_retyped_as_miss():
    crawl = FakeCrawl(has_alert=True, frequency=1).script_rolls(check=[6]).end_stretches()
    crawl.make_move(fights.start_fight)
    assert alert.get_alert_level(crawl.state) == 1
    crawl.make_move(checks.enter_check_total, 1)
    assert alert.get_alert_level(crawl.state) == 0


def test_noise_changes_nothing_without_alert():
    crawl = FakeCrawl(frequency=1).script_rolls(check=[4])
    set_activity(crawl, "Force a way")
    assert (crawl.end_stretches().state.alert, crawl.state.encounter) == (Alert(), None)


@pytest.mark.parametrize("frequency", [1, 3, 6])
@pytest.mark.parametrize("initial_alert", [Alert(1, 0), Alert(2, 0), Alert(2, 1)])
def test_forecast_odds_match_playing_every_check_face(frequency, initial_alert):
    crawl = FakeCrawl(has_alert=True, frequency=frequency)
    state = replace(crawl.state, alert=initial_alert)
    no_encounter_probability, expected_count = Fraction(1), Fraction(0)
    initial_state = state
    for stretch_count in range(1, 16):
        hit_count = 0
        for face in range(6, 0, -1):
            trial = FakeCrawl().script_rolls(check=[face])
            trial.state = state
            hit_count += trial.make_move(stretches.end_stretch).state.has_open_encounter
        state = trial.state
        no_encounter_probability *= 1 - Fraction(hit_count, 6)
        expected_count += Fraction(hit_count, 6)
        odds = forecast_odds(initial_state, crawl, stretch_count)
        assert odds.encounter_probability == 1 - no_encounter_probability
        assert odds.expected_encounter_count == expected_count


def test_haunted_odds_match_enumeration_with_once_only_rows():
    chances = (6, 3, 1)
    rows = [
        (face, face, "Omen", {"chance": chance, "is_once_only": face < 3})
        for face, chance in enumerate(chances, start=1)
    ]
    crawl = FakeCrawl(paranormal_table=build_table(*rows), mode=Mode.HAUNTED, has_alert=True)
    state = replace(crawl.state, alert=Alert(2, 1))
    # The checks after stretches 3, 6, 9, 12 and 15. The alert falls after 7 and 13.
    hit_probabilities = [Fraction(count, 6) for count in (4, 4, 3, 3, 2)]

    @cache
    def enumerate_outcomes(index, available):
        if index == len(hit_probabilities):
            return Fraction(1), Fraction(0)
        hit = hit_probabilities[index]
        none, expected = ((1 - hit) * value for value in enumerate_outcomes(index + 1, available))
        for chance in available:
            later_none, later_expected = enumerate_outcomes(index + 1, available - {chance} | {1})
            none += hit / len(available) * (1 - Fraction(chance, 6)) * later_none
            expected += hit / len(available) * (Fraction(chance, 6) + later_expected)
        return none, expected

    odds = forecast_odds(state, crawl, 15)
    actual = (1 - odds.encounter_probability, odds.expected_encounter_count)
    assert actual == enumerate_outcomes(0, frozenset(chances))
