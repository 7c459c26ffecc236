"""The visibility tags on the GM's pages match the content of the players' page."""

from tests.support.dashboard import HTMX_HEADERS, build_url, get_text, parse_html


def get_entry_tags(dashboard, text):
    """Return the entry's tags on the board, in its stretch's dialog and on the log page."""
    pk = dashboard.get_entry_id(text)
    stretch = dashboard.crawl.log_entries.get(pk=pk).stretch_number
    log_page = parse_html(dashboard.client.get(build_url("log", dashboard.crawl.pk)))
    return {
        dashboard.open_page().read_text(f"#entry-{pk} .tag"),
        dashboard.open_dialog("note", stretch).read_text(f"dialog li:has([value='{pk}']) .tag"),
        get_text(log_page.select_one(f"#line-{pk}")),
    }


def get_countdown_visibility(dashboard, text):
    """Return the first countdown's tag, and whether the players' page contains `text`."""
    return dashboard.read_text("#coming .tag"), text in dashboard.read_players_text()


def test_entry_is_tagged_withheld_during_interrupted_rest(dashboard):
    dashboard.perform_action("torch")
    dashboard.perform_action("add_event", text="A thief", delay=9)
    dashboard.perform_action("long_rest")
    assert "went out" not in dashboard.read_players_text()
    assert get_entry_tags(dashboard, "Torch went out") == {"not yet"}
    assert get_entry_tags(dashboard, "A torch was lit") == {"shown"}
    assert get_entry_tags(dashboard.perform_action("give_up"), "Torch went out") == {"shown"}


def test_log_page_toggle_returns_updated_tag(dashboard):
    dashboard.perform_action("add_event", text="A thief", delay=9).perform_action("long_rest")
    response = dashboard.client.post(
        build_url("show_line", dashboard.crawl.pk),
        {"show": dashboard.get_entry_id("A thief")},
        headers=HTMX_HEADERS,
    )
    assert get_text(parse_html(response)) == "shown"
    assert "A thief" in dashboard.read_players_text()


def test_player_clock_stops_at_last_fight_in_rest(dashboard):
    dashboard.perform_action("add_event", text="Wolves", delay=3)
    dashboard.perform_action("add_event", text="A thief", delay=40)
    dashboard.perform_action("long_rest")
    dashboard.perform_action("fight")
    dashboard.perform_action("end_fight")
    dashboard.perform_action("resume")
    assert "their clock stands at 09:30" in dashboard.read_text("#rest")
    assert "09:30 Fought for 1 round" in dashboard.read_players_text()
    assert get_entry_tags(dashboard, "Fought for 1 round") == {"shown"}


def test_public_future_note_is_tagged_withheld(dashboard):
    dashboard.perform_action("note", 4, text="Bells", is_public="on")
    assert "Bells" not in dashboard.read_players_text()
    assert dashboard.open_dialog("note", 4).read_text("dialog li .tag") == "not yet"


def test_countdown_is_tagged_withheld_until_triggered(dashboard):
    dashboard.perform_action("add_event", text="Guards", delay=2, trigger="alarm", is_public="on")
    assert get_countdown_visibility(dashboard, "Guards") == ("not yet", False)
    dashboard.perform_action("trigger", "alarm")
    assert get_countdown_visibility(dashboard, "Guards") == ("shown", True)


def test_countdown_added_during_interrupted_rest_is_tagged_withheld(dashboard):
    dashboard.perform_action("add_event", text="A thief", delay=9).perform_action("long_rest")
    dashboard.perform_action("add_event", text="Guards", delay=2, is_public="on")
    assert get_countdown_visibility(dashboard, "Guards") == ("not yet", False)


def test_countdown_scheduled_during_interrupted_rest_is_tagged_withheld(dashboard):
    dashboard.perform_action("add_event", text="Guards", delay=2, trigger="alarm", is_public="on")
    guards = dashboard.state.events[0].subject
    dashboard.perform_action("add_event", text="A thief", delay=9).perform_action("long_rest")
    dashboard.perform_action("event", guards, stretch=20, is_public="on")
    assert get_countdown_visibility(dashboard, "Guards") == ("not yet", False)
    dashboard.perform_action("give_up")
    assert get_countdown_visibility(dashboard, "Guards") == ("shown", True)
