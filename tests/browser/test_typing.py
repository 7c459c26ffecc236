"""What the GM typed is either saved, or on screen and marked as unsaved."""

import random

import pytest
from django.db.models import Q
from hypothesis import settings
from playwright.sync_api import expect

from sessions_app.models import ActivityAssignment, Area, AreaAssignment, LogEntry
from tests.support.browser import (
    click_button,
    expect_connected,
    expect_stretch_count,
    get_button,
    press_keys,
    wait_until_idle,
)
from tests.support.factories import AreaFactory
from tests.support.moves import load_context

NOTE_LABEL = "Note or incidental action"
NETWORK_ERRORS = ["ERR_", "htmx:"]
# Both letters are also the shortcuts of moves.
ACTIVITY_NAMES = {"s": "Search", "n": "Nap"}
READ_UNSAVED_SCRIPT = """() => [...document.querySelectorAll(
    '[data-unsaved], #unsaved:not([hidden]) q')].map(node => node.value ?? node.textContent)"""


class Typist:
    """Types unique words on `page`, and records the stretch that each must be saved in."""

    def __init__(self, page, seed):
        self.page, self.random = page, random.Random(seed)
        self.network = page.context.new_cdp_session(page)
        self.network.send("Network.enable")
        self.set_offline(False)
        # (word, field) typed since the last move, whose response may be pending.
        self.recent_words = []
        self.words_by_field = {}
        self.activities_by_stretch = {}
        self.recent_activity = None
        self.word_count = 0
        self.is_move_pending = False

    def set_offline(self, is_offline):
        self.is_offline = is_offline
        conditions = {"latency": 200, "downloadThroughput": -1, "uploadThroughput": -1}
        self.network.send("Network.emulateNetworkConditions", conditions | {"offline": is_offline})

    def wait_for_move(self):
        if self.is_move_pending:
            wait_until_idle(self.page)
        self.is_move_pending = False
        stretch_number = int(self.page.locator("#clock").get_attribute("data-done")) + 1
        for word, field in self.recent_words:
            self.words_by_field[field, stretch_number] = word
        self.recent_words = []
        if self.recent_activity:
            # An activity supersedes those of later, undone stretches.
            items = self.activities_by_stretch.items()
            self.activities_by_stretch = {key: name for key, name in items if key < stretch_number}
            self.activities_by_stretch[stretch_number] = self.recent_activity
            self.recent_activity = None

    def type_word(self, label, *, is_replacing):
        self.word_count += 1
        word = f"nz{self.word_count}"
        field = self.page.get_by_label(label)
        if not is_replacing and field.input_value():
            field.press("Enter")
        field.select_text()
        self.page.keyboard.type(word)
        if label.endswith("result"):
            self.recent_words = [item for item in self.recent_words if item[1] != label]
        self.recent_words.append((word, label if label.endswith("result") else word))
        if label.endswith("area") or self.random.random() < 0.6:
            self.page.keyboard.press("Enter")

    def type_note(self):
        self.type_word(NOTE_LABEL, is_replacing=False)

    def type_result(self):
        name = self.random.choice(["Issa", "Odo"])
        self.type_word(f"{name}: roll and result", is_replacing=True)

    def type_area(self):
        self.type_word("Issa: area", is_replacing=True)

    def type_activity(self):
        letter, self.recent_activity = self.random.choice(list(ACTIVITY_NAMES.items()))
        self.page.keyboard.press("Escape")
        self.page.keyboard.type(f"1{letter}")

    def press_move_key(self):
        self.wait_for_move()
        self.page.keyboard.press("Escape")
        self.page.keyboard.press(self.random.choice("nnnzzy"))
        self.is_move_pending = True

    def toggle_network(self):
        self.wait_for_move()
        self.set_offline(not self.is_offline)

    def reload_page(self):
        self.wait_for_move()
        self.set_offline(False)
        self.page.reload()

    def assert_words_are_saved_or_marked(self, crawl):
        unsaved_words = self.page.evaluate(READ_UNSAVED_SCRIPT)
        # A replaced course keeps its own copy of an entry.
        rows = LogEntry.objects.filter(Q(crawl=crawl) | Q(replaced_course__crawl=crawl))
        columns = ("text", "stretch_number", "is_public", "replaced_course")
        entries = list(rows.filter(text__startswith="nz").values_list(*columns))
        assert len(entries) == len(set(entries))
        area_names = set(Area.objects.filter(dungeon=crawl.dungeon).values_list("name", flat=True))
        retyped_fields = {field for _, field in self.recent_words}
        for (field, stretch_number), word in self.words_by_field.items():
            saved = {entry[1:3] for entry in entries if entry[0] == word}
            assert saved <= {(stretch_number, False)}, word
            is_kept = saved or word in area_names or word in unsaved_words
            assert is_kept or field in retyped_fields, word
        saved_words = area_names | {entry[0] for entry in entries}
        assert {word for word, _ in self.recent_words} <= {*saved_words, *unsaved_words}


@pytest.mark.parametrize("seed", range(1, 1 + settings().max_examples // 60))
def test_typed_text_is_saved_once_or_marked_unsaved(dashboard_page, crawl, seed):
    dashboard_page.allowed_errors += NETWORK_ERRORS
    for letter, name in ACTIVITY_NAMES.items():
        crawl.campaign.activities.create(name=name, shortcut=letter)
    dashboard_page.reload()
    typist = Typist(dashboard_page, seed)
    steps = [typist.type_note, typist.type_result, typist.press_move_key] * 6
    steps += [typist.type_area, typist.toggle_network] * 3 + [typist.reload_page] * 2
    steps += [typist.type_activity] * 4
    typist.random.shuffle(steps)
    for step in steps:
        step()
        typist.assert_words_are_saved_or_marked(crawl)
    typist.reload_page()
    click_button(dashboard_page, "Light torch")
    assert dashboard_page.evaluate(READ_UNSAVED_SCRIPT) == []
    typist.assert_words_are_saved_or_marked(crawl)
    rows = ActivityAssignment.objects.filter(Q(crawl=crawl) | Q(replaced_course__crawl=crawl))
    saved_activities = set(rows.values_list("stretch_number", "activity"))
    assert set(typist.activities_by_stretch.items()) <= saved_activities


def test_late_retry_lands_on_its_own_stretch(dashboard_page, crawl):
    page = dashboard_page
    page.allowed_errors += NETWORK_ERRORS
    page.route("**/do/party/", lambda route: route.abort())
    page.get_by_label("Issa: area").fill("Vestry")
    press_keys(page, "Enter")
    expect(page.get_by_label("Issa: area")).to_have_accessible_description("Not saved yet")
    press_keys(page, "n", "n")
    expect_stretch_count(page, 2)
    expect(page.locator("#unsaved")).to_contain_text("Issa: area Vestry")
    page.unroute("**/do/party/")
    expect(page.locator("#unsaved li")).to_have_count(0)
    assignments = AreaAssignment.objects.filter(crawl=crawl)
    assert list(assignments.values_list("stretch_number", "area__name")) == [(1, "Vestry")]


def test_note_is_saved_once_after_lost_response_and_closed_tab(dashboard_page, server, crawl):
    page, url = dashboard_page, dashboard_page.url
    page.allowed_errors += NETWORK_ERRORS
    # The trash and the recap link to the URL of a dialog, which must share the crawl's drafts.
    page.goto(f"{url}do/courses/")
    expect_connected(page)
    press_keys(page, "Escape")
    page.route("**/do/note/", lambda route: (route.fetch(), route.abort()))
    page.get_by_label(NOTE_LABEL).fill("Trap is armed")
    press_keys(page, "Enter")
    page.keyboard.type("Door creaks")
    next_page = page.context.new_page()
    next_page.goto(f"{server.url}/account/")
    page.close(run_before_unload=True)
    next_page.wait_for_function("() => localStorage.length === 2")
    next_page.goto(url)
    expect(next_page.get_by_label(NOTE_LABEL)).to_have_value("Door creaks")
    click_button(next_page, "End stretch")
    notes = crawl.log_entries.filter(kind="note").order_by("id")
    assert list(notes.values_list("text", "stretch_number", "is_public")) == [
        ("Trap is armed", 1, False),
        ("Door creaks", 1, False),
    ]


def test_committed_field_releases_shortcuts(dashboard_page, crawl):
    page = dashboard_page
    crawl.campaign.activities.get_or_create(name="Search")
    page.reload()
    press_keys(page, "a", "s", "n", "a", "n", "m")
    page.keyboard.type("Organ loft\nn")
    expect_stretch_count(page, 3)
    member = load_context(crawl).party[0]
    assert (member.activity, member.area_name) == ("Search", "Organ loft")


def test_dialog_keeps_input_and_ignores_extra_activation(dashboard_page, crawl):
    page, dialog = dashboard_page, dashboard_page.get_by_role("dialog")
    click_button(page, "End stretch")
    press_keys(page, "e")
    page.keyboard.type("Hex")
    dialog.get_by_label("Lasts").fill("6")
    page.reload()
    expect(dialog.get_by_label("Effect")).to_have_value("Hex")
    expect_connected(page)
    press_keys(page, "Enter", "Enter", " ")
    get_button(page, "End stretch").focus()
    press_keys(page, "e", "Escape", "Enter", " ")
    expect(dialog).to_have_count(0)
    expect_stretch_count(page, 1)

    page.locator("#timers [form=ask]", has_text="Hex").click()
    dialog.locator("[name=remaining_duration]").fill("9")
    click_button(page, "Make secret")
    expect(get_button(dialog, "Show players")).to_be_visible()
    expect(dialog.locator("[name=remaining_duration]")).to_have_value("9")
    press_keys(page, "Escape")

    page.locator("#sheet [form=cell][value='3']").click()
    dialog.get_by_label("Note").fill("The tide turns")
    for name in ("The stretch after", "Add event"):
        get_button(dialog, name).click()
        wait_until_idle(page)
        expect(dialog.locator("[name=text]")).to_have_value("The tide turns")
    expect(dialog.locator("[name=stretch]")).to_have_value("4")


def test_dial_status_shows_unsaved_input(gm_page, server, crawl):
    gm_page.goto(f"{server.url}/dungeons/{crawl.dungeon_id}/")
    status = gm_page.locator("#dials [data-save-status]")
    gm_page.locator("#dials [value=haunted]").check()
    expect(status).to_have_text("Saved")
    gm_page.locator("#dials input:is([type=number], [type=text]):visible").first.fill("3")
    expect(status).to_have_text("Not saved yet")


def test_restored_checkbox_follows_its_value_when_list_changes(gm_page, server, crawl):
    AreaFactory(dungeon=crawl.dungeon, name="Well", position=2)
    gm_page.goto(f"{server.url}/dungeons/{crawl.dungeon_id}/")
    gm_page.get_by_label("Select Well").check()
    AreaFactory(dungeon=crawl.dungeon, name="Gate", position=1)
    gm_page.reload()
    expect(gm_page.get_by_label("Select Well")).to_be_checked()
    expect(gm_page.get_by_label("Select Gate")).not_to_be_checked()
