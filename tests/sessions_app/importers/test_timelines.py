import pytest

from encounters_app.common.errors import InputError
from sessions_app.domain.durations import parse_duration
from sessions_app.importers.timelines import read_timeline


def summarize_timeline(text):
    """Return (text, delay, minute, interval) for each event, with durations in stretches."""

    def count_stretches(duration):
        return parse_duration(duration).bounds[1] if duration else 0

    return [
        (text, count_stretches(timing.delay), timing.at_minute, count_stretches(timing.interval))
        for _, text, timing, _ in read_timeline(text, {"dusk": 1080}).events
    ]


@pytest.mark.parametrize(
    "text",
    [
        "30 min: a bell\nstretch 12: guards, armed\n23:00 the tide\nevery hour: a patrol",
        "\ufeff- 30 mins - a bell\r\n- Turn 12 – guards, armed\r\n\r\n- 11pm—the tide\r\n- Hourly: a patrol\r\n",  # noqa: E501
        "# Night\n1. **+30m**: a bell\n2. **Stretch #12:** guards, armed\n3. [23:00] the tide\n4. each hour → a patrol",  # noqa: E501
        'Time,Event\n30 min,a bell\n12,"guards, armed"\n11:00:00 PM,the tide\nevery hour,a patrol\n,',  # noqa: E501
        "What;When\na bell;T+0:30\nguards, armed;2 hours in\nthe tide;2300\na patrol;every 6",
        "1\t30 min\ta bell\n2\t2h\tguards, armed\n3\t23:00\tthe tide\n4\tevery 1h\ta patrol",
        "|When|What|\n|-|-|\n|half an hour|a bell|\n|12th turn|guards, armed|\n|23.00|the tide|\n|once an hour|a patrol|",  # noqa: E501
        "The plan\nAfter 30 minutes, a bell\nAfter two hours guards, armed\nAt 11 p.m. the tide\nEvery hour a patrol",  # noqa: E501
        "a bell (30 min)\nguards, armed at stretch 12\nthe tide at 23:00.\na patrol every hour",
    ],
)
def test_read_timeline_gives_same_events_for_each_format(text):
    assert summarize_timeline(text) == [
        ("a bell", 3, None, 0),
        ("guards, armed", 12, None, 0),
        ("the tide", 0, 23 * 60, 0),
        ("a patrol", 0, None, 6),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 hour 2 guards come", ("2 guards come", 6, None, 0)),
        ("stretch 3 2d4 rats", ("2d4 rats", 3, None, 0)),
        ("1 hour, 20 guards come", ("20 guards come", 6, None, 0)),
        ("1 hour 30 min: a bell: loud", ("a bell: loud", 9, None, 0)),
        ("1d4 turns: smoke", ("smoke", 4, None, 0)),
        ("every d6 turns: smoke", ("smoke", 0, None, 6)),
        ("every other turn: drips", ("drips", 0, None, 2)),
        ("30 min, then every hour: a bell", ("a bell", 3, None, 6)),
        ("every 2 hours from 21:00: a watch", ("a watch", 0, 1260, 12)),
        ("Dusk: bats at 19:00", ("bats at 19:00", 0, 1080, 0)),
        ("midnight: a ghost", ("a ghost", 0, 0, 0)),
        ("Minutes\tEvent\n30\ta bell", ("a bell", 3, None, 0)),
    ],
)
def test_read_timeline_separates_timing_from_text(text, expected):
    assert summarize_timeline(text) == [expected]


def test_read_timeline_assigns_trigger_from_heading():
    timeline = read_timeline("When the alarm sounds:\n2: guards\n## Anyway\n4: rain", {})
    assert [event.trigger for event in timeline.events] == ["the alarm sounds", ""]
    assert timeline.ignored_lines == ["Anyway"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("3 goblins arrive", "does not say when"),
        ("25:00 a bell", "does not say when"),
        ("soon: a bell", "does not say when"),
        ("30 min:", "nothing happens"),
        ("Day 2:", "later day"),
    ],
)
def test_read_timeline_names_invalid_line(line, cause):
    with pytest.raises(InputError, match=f"Line 2.*{cause}"):
        read_timeline(f"10 min: rain\n{line}", {})


def test_read_timeline_rejects_first_table_row_without_time():
    with pytest.raises(InputError, match=r"Line 2.*does not say when"):
        read_timeline("Time,Event\nlater,a bell\n30 min,rain", {})
