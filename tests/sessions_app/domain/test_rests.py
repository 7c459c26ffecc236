import pytest

from encounters_app.common.errors import InputError
from sessions_app.domain import checks, fights, rests, timers
from sessions_app.domain.clock import STRETCHES_PER_DAY
from sessions_app.domain.dials import Mode
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.pace import Pace
from sessions_app.domain.presets import LONG_REST_DURATION, SHORT_REST_DURATION
from sessions_app.domain.state import Event
from tests.support.fakes import FakeCrawl, build_party


def build_interrupted_crawl():
    crawl = FakeCrawl().end_stretches(2).script_rolls(check=[1, 4, 6])
    crawl.pass_time(LONG_REST_DURATION)
    return crawl


def test_long_rest_stops_at_first_hit():
    state = build_interrupted_crawl().state
    assert (state.completed_stretch_count, state.rest.remaining_stretch_count) == (9, 41)


def test_uninterrupted_long_rest_rolls_16_checks_and_logs_one_record():
    crawl = FakeCrawl().end_stretches(2)
    crawl.pass_time(LONG_REST_DURATION)
    assert (len(crawl.check_stretches), crawl.state.completed_stretch_count, crawl.state.rest) == (
        16,
        50,
        None,
    )
    assert [(record.text, record.detail) for record in crawl.log] == [
        ("Long rest, 8 h", "48 stretches (8 h), 16 checks")
    ]


def test_short_rest_lasts_one_hour():
    assert FakeCrawl().pass_time(SHORT_REST_DURATION).log_records[0].text == "Short rest, 1 h"


def test_resume_rest_requires_closed_encounter_and_hides_interruption():
    crawl = build_interrupted_crawl()
    with pytest.raises(InputError, match="Settle the encounter"):
        crawl.make_move(rests.resume_rest)
    crawl.make_move(checks.avoid_encounter)
    with pytest.raises(InputError, match="Resume the rest or give it up"):
        crawl.end_stretches()
    assert (crawl.public_texts, crawl.state.rest.player_visible_move_number) == ([], 2)
    crawl.make_move(rests.resume_rest)
    assert (crawl.state.completed_stretch_count, crawl.public_texts) == (50, ["Long rest, 8 h"])


def test_interrupted_rest_can_be_shortened_or_abandoned():
    shortened, abandoned = build_interrupted_crawl(), build_interrupted_crawl()
    for crawl in (shortened, abandoned):
        crawl.make_move(checks.avoid_encounter)
    shortened.make_move(rests.resume_rest, parse_duration("1 hour"))
    abandoned.make_move(rests.abandon_rest)
    assert (shortened.state.completed_stretch_count, shortened.state.rest) == (15, None)
    assert abandoned.public_texts == ["Long rest given up after 1 h 10 min"]
    assert abandoned.end_stretches().state.completed_stretch_count == 10


def test_start_fight_reveals_interruption_to_players():
    crawl = build_interrupted_crawl()
    assert crawl.make_move(fights.start_fight).state.rest.player_visible_move_number is None


def test_event_or_paranormal_result_interrupts_rest():
    assert (
        FakeCrawl(events=[Event("planned:1", "Bells", delay=5)])
        .pass_time(48)
        .state.completed_stretch_count
        == 5
    )
    state = FakeCrawl(mode=Mode.HAUNTED, haunt_chance=0).script_rolls(check=[6]).pass_time(48).state
    assert (state.completed_stretch_count, state.is_clock_blocked) == (3, False)


def test_expiring_light_is_logged_without_interrupting_rest():
    crawl = FakeCrawl()
    crawl.make_move(timers.add_light, "Torch")
    crawl.pass_time(48)
    assert [(record.completed_stretch_count, record.text) for record in crawl.log[1:]] == [
        (6, "Torch went out"),
        (48, "Long rest, 8 h"),
    ]


def test_rest_check_interval_shares_check_counter():
    crawl = FakeCrawl().end_stretches(2)
    crawl.pass_time(12, check_interval=6)
    assert crawl.end_stretches(2).check_stretches == [6, 12, 15]


def test_pass_time_assigns_rest_and_watch_activities():
    builder = FakeCrawl(party=build_party(2)).pass_time(6, watcher_ids=(2,))
    assert [member.activity for member in builder.party] == ["Rest", "Keep watch"]


def test_pass_time_is_limited_to_30_days():
    assert FakeCrawl().pass_time("30 days").state.completed_stretch_count == 30 * STRETCHES_PER_DAY
    with pytest.raises(InputError, match="At most 30 days"):
        FakeCrawl().pass_time(30 * STRETCHES_PER_DAY + 1)


def test_repeating_event_interrupts_rest_at_each_occurrence():
    crawl = FakeCrawl(
        events=[
            Event("planned:1", "Market", delay=STRETCHES_PER_DAY, repeat_interval=STRETCHES_PER_DAY)
        ]
    )
    crawl.pass_time("30 days", Pace.SAFE)
    while crawl.state.rest:
        crawl.make_move(rests.resume_rest)
    assert [record.completed_stretch_count for record in crawl.log if record.text == "Market"] == [
        day * STRETCHES_PER_DAY for day in range(1, 31)
    ]


def test_rest_public_text_omits_duration_when_clock_is_hidden():
    crawl = build_interrupted_crawl()
    crawl.is_clock_hidden = True
    crawl.make_move(checks.avoid_encounter)
    crawl.make_move(rests.abandon_rest)
    crawl.pass_time(5, Pace.EXPLORING)
    assert crawl.public_texts == ["Long rest given up", "Exploring"]
