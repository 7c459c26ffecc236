import pytest

from encounters_app.common.errors import InputError
from sessions_app.domain import events
from sessions_app.domain.context import Visibility
from sessions_app.domain.dials import Mode
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.events import EventTime
from sessions_app.domain.log import LogKind
from sessions_app.domain.pace import Pace
from sessions_app.domain.state import Event
from tests.support.fakes import FakeCrawl


def parse_delay(text):
    return EventTime(delay=parse_duration(text))


def add_event(crawl, time, text="Bells", repeat_interval=None, trigger="", is_public=False):
    repeat_interval = parse_duration(repeat_interval) if repeat_interval else None
    crawl.make_move(
        events.add_event,
        text,
        time,
        repeat_interval=repeat_interval,
        trigger=trigger,
        is_public=is_public,
    )
    return crawl


def get_fired_events(crawl):
    return [(record.stretch, record.text) for record in crawl.log if record.kind is LogKind.EVENT]


def test_ticking_mode_rolls_no_checks():
    assert FakeCrawl(mode=Mode.TICKING, frequency=1).end_stretches(12).check_stretches == []


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize(
    ("time", "repeat_interval", "stretches"),
    [
        (EventTime(stretch=5), None, [5]),
        (parse_delay("30 min"), None, [5]),
        (EventTime(at_minute=10 * 60), None, [6]),
        (EventTime(at_minute=10 * 60 + 1), None, [7]),
        (EventTime(), "4", [6, 10]),
        (EventTime(stretch=3), "4", [3, 7, 11]),
    ],
)
def test_added_event_fires_at_end_of_due_stretch(mode, time, repeat_interval, stretches):
    crawl = add_event(
        FakeCrawl(mode=mode).end_stretches(2), time, repeat_interval=repeat_interval
    ).end_stretches(10)
    assert get_fired_events(crawl) == [(stretch, "Bells") for stretch in stretches]


def test_past_time_of_day_is_due_next_day():
    crawl = add_event(FakeCrawl().end_stretches(6), EventTime(at_minute=10 * 60))
    assert crawl.pass_time("2 days", Pace.SAFE).state.completed_stretch_count == 6 + 144


@pytest.mark.parametrize(
    ("time", "message"),
    [
        (EventTime(stretch=2), "Stretch 2 is past. The next to end is 3."),
        (EventTime(stretch=0), "is past"),
        (EventTime(stretch=10**30), "more than a year"),
        (EventTime(), "Say when"),
    ],
)
def test_scheduling_rejects_missing_or_out_of_range_time(time, message):
    crawl = add_event(FakeCrawl().end_stretches(2), parse_delay("1"))
    with pytest.raises(InputError, match=message):
        add_event(crawl, time)
    with pytest.raises(InputError, match=message):
        crawl.make_move(events.reschedule_event, crawl.state.events[0].subject, time)


def test_start_trigger_starts_every_waiting_event():
    crawl = FakeCrawl(events=[Event("planned:1", "Guards", delay=2, trigger="The alarm")])
    add_event(crawl, parse_delay("4"), "Gates", trigger="the  ALARM").end_stretches(5)
    crawl.make_move(events.start_trigger, "The alarm")
    with pytest.raises(InputError, match="Nothing is waiting"):
        crawl.make_move(events.start_trigger, "The alarm")
    assert get_fired_events(crawl.end_stretches(6)) == [(7, "Guards"), (9, "Gates")]


def test_trigger_name_is_reusable_after_its_events_finish():
    crawl = FakeCrawl()
    for _ in range(2):
        add_event(crawl, parse_delay("2"), trigger="Alarm").end_stretches()
        crawl.make_move(events.start_trigger, "Alarm")
        crawl.end_stretches(2)
    assert get_fired_events(crawl) == [(3, "Bells"), (6, "Bells")]


def test_event_without_delay_fires_right_after_trigger():
    crawl = FakeCrawl(events=[Event("planned:1", "Guards", trigger="Alarm")]).end_stretches()
    crawl.make_move(events.start_trigger, "Alarm")
    assert get_fired_events(crawl.end_stretches()) == [(2, "Guards")]


def test_events_can_be_rescheduled_and_cancelled():
    tide, dawn = (
        Event("planned:1", "Tide", delay=2, repeat_interval=3),
        Event("planned:2", "Dawn", delay=3),
    )
    crawl = FakeCrawl(events=[tide, dawn])
    crawl.make_move(events.reschedule_event, tide.subject, EventTime(stretch=4))
    crawl.make_move(events.cancel_event, dawn.subject)
    crawl.end_stretches(8).make_move(events.cancel_event, tide.subject)
    assert get_fired_events(crawl.end_stretches(6)) == [(4, "Tide"), (7, "Tide")]


def test_event_is_secret_by_default_and_uses_public_text():
    crawl = FakeCrawl(events=[Event("planned:1", "The abbot wakes", delay=1)])
    crawl.visibility_overrides["planned:1"] = Visibility(True, "A door slams")
    add_event(
        add_event(crawl, parse_delay("2"), "Poison seeps"),
        parse_delay("3"),
        "Bells",
        is_public=True,
    )
    assert crawl.end_stretches(3).public_texts == ["A door slams", "Bells"]
