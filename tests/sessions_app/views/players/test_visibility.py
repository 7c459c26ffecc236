"""Visibility and public text persist through undo, redo and repeated moves."""

from tests.support.factories import PlannedEventFactory


def test_show_entry_of_earlier_interruption_keeps_current_interruption_secret(dashboard):
    dashboard.perform_action("add_event", text="Wolves", delay=3)
    dashboard.perform_action("add_event", text="A thief", delay=9)
    dashboard.perform_action("long_rest")
    dashboard.perform_action("fight")
    dashboard.perform_action("end_fight")
    dashboard.perform_action("resume")
    dashboard.perform_action("show", dashboard.get_entry_id("Wolves"))
    assert "09:30 Wolves" in dashboard.read_players_text()
    assert dashboard.get_players_page().select_one("#clock")["data-done"] == "3"


def test_undo_keeps_effect_secret_when_all_its_entries_are_hidden(dashboard):
    dashboard.perform_action("effect", name="Hex", duration=1).perform_action("end")
    dashboard.perform_action("hide", dashboard.get_entry_id("Hex began"))
    dashboard.perform_action("hide", dashboard.get_entry_id("Hex ended"))
    assert "Hex" not in dashboard.perform_action("undo").read_players_text()


def test_hide_entry_of_expired_light_keeps_its_other_entries_public(dashboard):
    dashboard.perform_action("torch")
    dashboard.perform_action("short_rest")
    dashboard.perform_action("hide", dashboard.get_entry_id("Torch went out"))
    assert "A torch was lit" in dashboard.read_players_text()
    assert "Torch 1 h" in dashboard.perform_action("undo").read_players_text()


def test_repeated_move_keeps_public_text_of_undone_entry(dashboard):
    dashboard.perform_action("short_rest")
    dashboard.perform_action(
        "entry", dashboard.get_entry_id("Short rest, 1 h"), public_text="A nap", is_public="on"
    )
    players_text = dashboard.perform_action("undo").perform_action("short_rest").read_players_text()
    assert "A nap" in players_text
    assert "Short rest" not in players_text


def test_making_planned_event_secret_overrides_its_visibility_in_crawl(dashboard):
    event = PlannedEventFactory(dungeon=dashboard.crawl.dungeon, delay="1", is_public=True)
    dashboard.perform_action(
        "event", f"planned:{event.pk}", is_public="on", public_text="The tide?"
    )
    dashboard.perform_action("end")
    dashboard.perform_action("undo")
    dashboard.submit_form("edit", "event", event.pk, text=event.text, delay="1")
    assert "tide" not in dashboard.read_players_text()
    assert "tide" not in dashboard.perform_action("redo").read_players_text()


def test_renaming_unplayed_crawl_removes_old_name_from_timeline(dashboard):
    dashboard.submit_form(
        "edit", "crawl", dashboard.crawl.pk, name="The Old Mill", start_minute="9:00"
    )
    assert "Entered The Old Mill" in dashboard.read_players_text()
    assert "Undercroft" not in dashboard.read_players_text()


def test_redo_shows_event_with_public_text_set_after_undo(dashboard):
    dashboard.perform_action("add_event", text="The dragon wakes", delay=1, is_public="on")
    event = dashboard.state.events[0]
    dashboard.perform_action("end")
    dashboard.perform_action("undo")
    dashboard.perform_action("event", event.subject, is_public="on", public_text="A rumble")
    assert "09:10 A rumble" in dashboard.perform_action("redo").read_players_text()


def reword_entry(dashboard, text, public_text):
    entry_id = dashboard.get_entry_id(text)
    return dashboard.perform_action("entry", entry_id, public_text=public_text, is_public="on")


def test_hide_start_entry_hides_gauge_and_later_entries(dashboard):
    dashboard.perform_action("effect", name="Hex", duration=1)
    entry_id = dashboard.get_entry_id("Hex began")
    assert "Hex" not in dashboard.perform_action("hide", entry_id).read_players_text()
    assert "Hex 10 min" in dashboard.perform_action("show", entry_id).read_players_text()
    dashboard.perform_action("hide", entry_id).perform_action("end")
    assert "Hex" not in dashboard.read_players_text()


def test_reword_start_entry_renames_gauge_and_later_entries(dashboard):
    dashboard.perform_action("effect", name="Hex", duration=1, bearer="Issa")
    subject = dashboard.state.timers[0].subject
    dashboard.perform_action("put_out", subject)
    assert "A chill" in reword_entry(dashboard, "Hex on Issa began", "A chill").read_players_text()
    dashboard.perform_action("relight", subject).perform_action("timer", subject, bearer="Odo")
    assert "A chill 10 min" in dashboard.read_players_text()
    players_text = dashboard.perform_action("end").read_players_text()
    assert "Hex" not in players_text
    for change_text in ("was suspended", "resumed", "changed", "ended"):
        assert f"“A chill” {change_text}" in players_text


def test_show_start_entry_of_secret_effect_keeps_gauge_secret(dashboard):
    dashboard.perform_action("effect", name="Hex", duration=1, is_secret="on")
    reword_entry(dashboard, "Hex began", "A chill")
    assert dashboard.read_players_text("#so-far").count("A chill") == 1
    assert not dashboard.read_players_text("#gauges li")
    assert "ended" not in dashboard.perform_action("end").read_players_text()


def test_hidden_entry_stays_hidden_after_two_undos_and_repeated_moves(dashboard):
    dashboard.perform_action("effect", name="Hex", duration=2)
    dashboard.perform_action("end").perform_action("end")
    dashboard.perform_action("hide", dashboard.get_entry_id("Hex ended"))
    for action in ("undo", "undo", "end", "end", "restore_course"):
        assert "Hex ended" not in dashboard.perform_action(action).read_players_text()


def test_effect_stays_hidden_when_started_again_after_undo(dashboard):
    dashboard.perform_action("effect", name="Hex", duration=2)
    dashboard.perform_action("hide", dashboard.get_entry_id("Hex began")).perform_action("undo")
    dashboard.perform_action("effect", name="Hex", duration=2)
    assert "Hex" not in dashboard.read_players_text()


def test_restore_keeps_entries_hidden_since_course_was_replaced(dashboard):
    issa, _ = dashboard.context.party
    dashboard.perform_action("effect", name="Hex", duration=1).perform_action("end")
    dashboard.perform_action("party", **{f"result-{issa.id}": "Cursed"})
    dashboard.perform_action("show", dashboard.get_entry_id("Cursed"))
    dashboard.perform_action("note", text="A rope", is_public="on").perform_action("short_rest")
    for action in ("undo", "undo", "end", "short_rest"):
        dashboard.perform_action(action)
    for text in ("Hex began", "Cursed", "A rope", "Short rest, 1 h"):
        dashboard.perform_action("hide", dashboard.get_entry_id(text))
    players_text = dashboard.perform_action("restore_course").read_players_text()
    assert not any(text in players_text for text in ("Hex", "Cursed", "rope", "Short rest"))
