"""The preview of an event that counts from a trigger."""

import pytest

from tests.support.dashboard import build_url


def get_preview(dashboard, **fields):
    url = build_url("preview", dashboard.crawl.pk, "add_event")
    return dashboard.client.post(url, {"trigger": "alarm", **fields}).text.strip()


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"at_minute": "noon"}, "At the first 12:00 after “alarm” starts."),
        ({"delay": "3"}, "After 3 stretches (30 min), counted from “alarm”."),
        ({"stretch": "3"}, "An event with a trigger counts from it. Give a duration."),
    ],
)
def test_preview_names_trigger_that_has_not_started(dashboard, fields, expected):
    assert get_preview(dashboard, **fields) == expected


def test_preview_counts_time_of_day_from_started_trigger(dashboard):
    dashboard.perform_action("add_event", text="Gates", delay=50, trigger="Alarm")
    dashboard.perform_action("trigger", "Alarm").perform_action("short_rest")
    expected = "At the end of stretch 3: Day 1, 09:30. That is past."
    assert get_preview(dashboard, at_minute="9:30") == expected
    assert get_preview(dashboard, at_minute="noon") == "At the end of stretch 18: Day 1, 12:00."
    dashboard.perform_action("add_event", text="Bell", at_minute="noon", trigger="alarm")
    assert dashboard.context.pending_events[0].due_stretch == 18
