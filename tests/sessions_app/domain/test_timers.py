import pytest

from encounters_app.common.errors import InputError
from sessions_app.domain import timers
from sessions_app.domain.context import Visibility
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.presets import LIGHT_DURATIONS, SPELL_DURATIONS
from tests.support.fakes import FakeCrawl


def start_effect(crawl, name, duration_text, is_public=True):
    duration = parse_duration(duration_text)
    crawl.make_move(
        timers.start_effect, name, duration, bearer="Issa", is_light=False, is_public=is_public
    )
    return crawl.state.timers[-1].subject


def test_torch_can_be_paused_adjusted_and_resumed():
    crawl = FakeCrawl()
    subject = crawl.make_move(timers.add_light, "Torch").state.timers[0].subject
    crawl.end_stretches(2).make_move(timers.set_timer_running, subject, False)
    assert crawl.end_stretches(3).state.timers[0].remaining_stretch_count == 4
    crawl.make_move(timers.adjust_timer, subject, parse_duration("5"), "")
    crawl.make_move(timers.set_timer_running, subject, True)
    assert crawl.end_stretches().state.timers[0].remaining_stretch_count == 4


def test_light_and_spell_durations_match_rules():
    assert LIGHT_DURATIONS == {"Torch": 6, "Candle": 6, "Lantern": 36}
    assert {
        "Detect magic": 1,
        **dict.fromkeys(["Light", "Invisibility", "Pass without trace", "Daylight"], 6),
        **dict.fromkeys(["Darkvision", "Mage armor", "Tiny hut"], 48),
    } == SPELL_DURATIONS


def test_add_light_decrements_tracked_stock():
    crawl = FakeCrawl()
    assert crawl.make_move(timers.add_light, "Torch").state.torch_count is None
    crawl.make_move(timers.set_stock, 1, 2)
    for name in LIGHT_DURATIONS:
        crawl.make_move(timers.add_light, name)
    assert timers.format_stock(crawl.state) == "0 torches, 1 flask"
    with pytest.raises(InputError, match="no torches left"):
        crawl.make_move(timers.add_light, "Torch")


def test_light_log_is_public_and_omits_durations():
    crawl = FakeCrawl()
    subject = crawl.make_move(timers.add_light, "Torch", "Issa").state.timers[0].subject
    crawl.make_move(timers.adjust_timer, subject, parse_duration("1"), "Odo")
    assert crawl.end_stretches().public_texts == [
        "Issa lit a torch",
        "Issa’s torch passed to Odo",
        "Odo’s torch went out",
    ]


def test_secret_timer_logs_nothing_public():
    crawl = FakeCrawl()
    subject = start_effect(crawl, "Curse", "2", is_public=False)
    crawl.make_move(timers.adjust_timer, subject, None, "Odo")
    assert crawl.end_stretches(2).public_texts == []
    assert crawl.log_texts[-1] == "Curse on Odo ended"


def test_start_effect_rejects_timer_past_limit():
    crawl = FakeCrawl()
    for _ in range(timers.MAX_TIMERS):
        start_effect(crawl, "Bless", "6")
    with pytest.raises(InputError, match="At most 60"):
        start_effect(crawl, "Bless", "6")


def test_revealed_timer_logs_its_end_publicly():
    crawl = FakeCrawl()
    crawl.visibility_overrides[start_effect(crawl, "Lycanthropy", "1", is_public=False)] = (
        Visibility(True)
    )
    assert crawl.end_stretches().public_texts == ["Lycanthropy on Issa ended"]
