import pytest
from django.urls import reverse

from tests.support.dashboard import DashboardClient, get_text, parse_html
from tests.support.factories import CrawlFactory, PlannedEventFactory


def get_cell_label(dashboard, number):
    return dashboard.find_element(f".cell[value='{number}']")["aria-label"]


def get_preview_text(dashboard, action, **fields):
    url = reverse("preview", args=[dashboard.crawl.pk, action])
    return get_text(parse_html(dashboard.client.post(url, fields)))


def test_torch_warns_expires_and_passes_bearer_to_next_torch(dashboard):
    assert "No light is burning" in dashboard.open_page().read_text("#timers")
    dashboard.perform_action("stock", torch_count=2)
    dashboard.perform_action("light", source="Torch", bearer="Odo")
    assert get_cell_label(dashboard, 6) == "Stretch 6, runs out"
    dashboard.perform_action("pass_time", duration=5, pace="exploring")
    assert "last stretch" in dashboard.read_text("#timers")
    dashboard.perform_action("end")
    assert "Odo’s torch went out No light is burning" in dashboard.read_text("#timers")
    assert dashboard.perform_action("torch").log_texts[0] == "Odo lit a torch"
    assert dashboard.post_action("torch").status_code == 422
    assert "no torches left" in dashboard.error_text


def test_timer_supports_pause_edit_resume_and_removal(dashboard):
    torch = dashboard.perform_action("torch").state.timers[0].subject
    dashboard.perform_action("put_out", torch)
    dashboard.perform_action("end")
    dashboard.perform_action("timer", torch, remaining_duration="30 min", bearer="Issa")
    dashboard.perform_action("relight", torch)
    dashboard.perform_action("end")
    assert "Torch Issa 20 min" in dashboard.read_text("#timers")
    assert not dashboard.perform_action("end_timer", torch).state.timers


def test_effect_requires_duration_unless_known_spell(dashboard):
    [spell] = dashboard.perform_action("effect", name="daylight").state.timers
    assert (spell.remaining_stretch_count, spell.is_light) == (6, True)
    dashboard.post_action("effect", name="Hex")
    assert dashboard.read_text("#id_duration_error") == "Say how long it lasts."


def test_preview_describes_parsed_duration(dashboard):
    assert get_preview_text(dashboard, "effect", duration="15 min") == "2 stretches (20 min)"
    assert (
        get_preview_text(dashboard, "add_event", at_minute="10:05")
        == "At the end of stretch 7: Day 1, 10:10."
    )
    assert get_preview_text(dashboard, "effect", duration="soon") == ""


def test_pass_time_preview_shows_odds(gm):
    dashboard = DashboardClient(CrawlFactory(dungeon__campaign__owner=gm))
    assert get_preview_text(dashboard, "pass_time", duration="8 hours", pace="resting").endswith(
        "16 checks, 99.8% to be disturbed, 5.3 encounters expected."
    )
    assert "8 checks" in get_preview_text(
        dashboard, "pass_time", duration="8 hours", pace="resting", interval=6
    )
    assert "No checks" in get_preview_text(dashboard, "pass_time", duration="8 hours", pace="safe")


def test_pass_time_rejects_more_than_thirty_days(dashboard):
    dashboard.post_action("pass_time", duration="31 days", pace="safe")
    assert "30 days" in dashboard.read_text("#id_duration_error")


def test_rest_stops_at_event_and_resumes_with_new_duration(dashboard):
    issa, _ = dashboard.context.party
    dashboard.perform_action("party", **{f"activity-{issa.id}": "Keep watch"})
    dashboard.perform_action("add_event", text="A scream", stretch=4).perform_action("long_rest")
    assert dashboard.read_text("#events .headline") == "A scream"
    assert "7 h 20 min to go" in dashboard.read_text("#rest")
    assert "Issa Keep watch Odo Rest" in dashboard.open_dialog("note", "2").read_text("dialog")
    assert dashboard.perform_action("resume_for", duration="1h").state.completed_stretch_count == 10
    assert dashboard.find_element("#rest") is None


def test_event_is_marked_on_sheet_and_supports_reschedule_and_cancel(dashboard):
    dashboard.perform_action("add_event", text="The tide", delay="1h", interval="2h")
    event = dashboard.state.events[0].subject
    assert [get_cell_label(dashboard, number) for number in (6, 18)] == [
        "Stretch 6, event",
        "Stretch 18, event",
    ]
    assert "in 20 min" in dashboard.perform_action("event", event, stretch=2).read_text("#coming")
    dashboard.perform_action("cancel_event", event)
    assert "Nothing is planned" in dashboard.read_text("#coming")


@pytest.mark.parametrize(
    ("time_fields", "message"),
    [({}, "Say when"), ({"delay": 2, "stretch": 3}, "only one"), ({"stretch": 1}, "is past")],
)
def test_add_event_requires_exactly_one_future_time(dashboard, time_fields, message):
    dashboard.perform_action("end").post_action("add_event", text="The tide", **time_fields)
    assert message in dashboard.error_text
    assert dashboard.find_element("dialog [name=text]")["value"] == "The tide"


def test_trigger_schedules_all_events_in_group(dashboard):
    for text, delay in [("Guards", "2"), ("Gates", "4")]:
        PlannedEventFactory(
            dungeon=dashboard.crawl.dungeon, text=text, delay=delay, trigger="Alarm"
        )
    dashboard.perform_action("end")
    dashboard.perform_action("trigger", dashboard.find_element(".trigger")["value"])
    assert [get_cell_label(dashboard, number) for number in (3, 5)] == [
        "Stretch 3, event",
        "Stretch 5, event",
    ]


def test_planned_event_in_past_is_shown_as_missed(dashboard):
    dashboard.perform_action("short_rest")
    PlannedEventFactory(dungeon=dashboard.crawl.dungeon, delay="2")
    assert "missed" in dashboard.open_page().read_text("#coming")


def test_new_game_session_shows_state_summary(dashboard):
    dashboard.perform_action("party", **{"area-all": "Nave"})
    dashboard.perform_action("torch")
    dashboard.perform_action("add_event", text="Dawn", delay=5)
    dashboard.perform_action("end").perform_action("wrap_up")
    expected = "It is Day 1, 09:10, in Nave. There is light for 50 min. In 40 min: Dawn"
    assert dashboard.open_page().read_text("#left-off > p") == expected
    assert dashboard.perform_action("end").find_element("#left-off") is None
