"""The lists of the dashboard and the players' page are bounded, with the rest a click away."""

import pytest

from sessions_app.models import PlannedEvent
from tests.support.dashboard import parse_html

EVENT_COUNT = 200
MAX_RESPONSE_SIZE = 150_000


def create_events(dashboard, trigger="", **fields):
    PlannedEvent.objects.bulk_create(
        PlannedEvent(
            dungeon=dashboard.crawl.dungeon,
            text=f"Event {index} ".ljust(2_000, "x"),
            trigger=trigger.format(index),
            **fields,
        )
        for index in range(EVENT_COUNT)
    )


def count_elements(dashboard, selector):
    return len(parse_html(dashboard.response).select(selector))


@pytest.mark.parametrize(("trigger", "trigger_count"), [("", 0), ("Alarm", 1), ("Bell {}", 200)])
def test_upcoming_card_is_bounded_and_dialog_lists_everything(dashboard, trigger, trigger_count):
    create_events(dashboard, trigger, delay="9")
    assert len(dashboard.perform_action("end").response.content) < MAX_RESPONSE_SIZE
    assert dashboard.read_text("#coming [formaction$='/upcoming/']") == "All 200"
    dashboard.open_dialog("upcoming")
    assert count_elements(dashboard, "#all-upcoming .item-row") == EVENT_COUNT
    assert count_elements(dashboard, "#all-upcoming .trigger") == trigger_count


def test_due_events_and_public_countdowns_are_bounded(dashboard):
    create_events(dashboard, interval="1", is_public=True)
    assert len(dashboard.perform_action("end").response.content) < MAX_RESPONSE_SIZE
    button = dashboard.find_element("#events header button")
    assert count_elements(dashboard.open_dialog("note", button["value"]), ".entries .event") == 200
    page = dashboard.get_players_page()
    assert len(str(page)) < MAX_RESPONSE_SIZE
    assert page.select_one("#later")["href"] == "?lines=50"
    assert len(dashboard.get_players_page(lines=400).select("#deadline, #gauges li")) == EVENT_COUNT


def test_future_note_has_visibility_toggle(dashboard):
    dashboard.perform_action("note", 3, text="Bells")
    assert dashboard.read_text("#coming .tag") == "secret"
    assert not dashboard.find_element("#coming [formaction$='/upcoming/']")
    dashboard.perform_action("show", dashboard.find_element("#coming .tag")["value"])
    assert dashboard.read_text("#coming .tag") == "not yet"
    assert "Bells" not in dashboard.read_players_text()
