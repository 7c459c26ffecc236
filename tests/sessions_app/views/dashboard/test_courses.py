"""Replacing undone moves, and restoring them."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from sessions_app.models import Area, Crawl, Move, ReplacedCourse
from sessions_app.services.courses import delete_expired_courses
from tests.support.archives import export_bytes, import_bytes
from tests.support.dashboard import DashboardClient
from tests.support.factories import UserFactory


def perform_actions(dashboard, *actions):
    for action in actions:
        dashboard.perform_action(action)


def assign_party(dashboard, column, text):
    return dashboard.perform_action("party", **{f"{column}-all": text})


def enter_result(dashboard, text):
    return dashboard.perform_action("party", **{f"result-{dashboard.context.party[0].id}": text})


def get_assignments(dashboard, column):
    field_name = "area_name" if column == "area" else column
    return {getattr(member, field_name) for member in dashboard.context.party}


def take_snapshot(dashboard):
    context = dashboard.context
    return context.move_number, context.state, context.party, dashboard.log_texts


def test_restore_swaps_25_undone_moves_with_their_replacement(dashboard):
    perform_actions(dashboard, *["end"] * 30)
    original = take_snapshot(dashboard)
    perform_actions(dashboard, *["undo"] * 25)
    assert not dashboard.find_element("#replaced")
    replacement = take_snapshot(dashboard.perform_action("end"))
    assert dashboard.read_text("#replaced") == "25 undone moves kept. Restore"
    assert take_snapshot(dashboard.perform_action("restore_course")) == original
    assert take_snapshot(dashboard.perform_action("restore_course")) == replacement
    assert take_snapshot(dashboard.perform_action("restore_course")) == original


def test_restore_swaps_notes_results_activities_and_areas(dashboard):
    assign_party(dashboard, "area", "Nave")
    enter_result(dashboard, "17").perform_action("end")
    enter_result(dashboard, "3")
    assign_party(dashboard, "activity", "Search").perform_action("note", text="Old note")
    original = take_snapshot(dashboard.perform_action("end"))
    perform_actions(dashboard, "undo", "undo")
    assign_party(dashboard, "area", "Vestry").perform_action("note", text="Before the move")
    enter_result(dashboard, "18").perform_action("end")
    assign_party(dashboard, "activity", "Listen").perform_action("note", text="After the move")
    replacement = take_snapshot(enter_result(dashboard, "4"))
    assert {"Old note", "Before the move", "Issa: 18", "Issa: 4"} <= set(dashboard.log_texts)

    assert take_snapshot(dashboard.perform_action("restore_course")) == original
    assert take_snapshot(dashboard.perform_action("restore_course")) == replacement


@pytest.mark.parametrize("column", ["area", "activity"])
@pytest.mark.parametrize("undo_count", [1, 3])
def test_value_entered_after_undo_overrides_undone_values(dashboard, column, undo_count):
    for _ in range(undo_count):
        assign_party(dashboard.perform_action("end"), column, "Crypt stair")
    perform_actions(dashboard, *["undo"] * undo_count)
    assign_party(dashboard, column, "Vestry")
    for _ in range(undo_count + 1):
        assert get_assignments(dashboard.perform_action("end"), column) == {"Vestry"}
    assert get_assignments(dashboard.perform_action("restore_course"), column) == {"Crypt stair"}


def test_redo_keeps_values_entered_before_and_after_undo(dashboard):
    assign_party(dashboard.perform_action("end"), "area", "Crypt stair").perform_action("undo")
    assign_party(dashboard, "area", "Vestry")
    assert get_assignments(dashboard.perform_action("redo"), "area") == {"Crypt stair"}
    assert get_assignments(dashboard.perform_action("undo"), "area") == {"Vestry"}
    assert not ReplacedCourse.objects.exists()


def test_course_list_restores_course_that_forks_from_replaced_course(dashboard):
    perform_actions(dashboard, *["end"] * 4)
    first = take_snapshot(dashboard)
    perform_actions(dashboard, "undo", "torch")
    second = take_snapshot(dashboard)
    perform_actions(dashboard, "undo", "undo", "undo", "short_rest")
    third = take_snapshot(dashboard)

    def restore_oldest_course():
        button = dashboard.open_dialog("courses").find_element("#courses li:last-child button")
        return take_snapshot(dashboard.perform_action("restore_course", button["value"]))

    assert restore_oldest_course() == first
    assert take_snapshot(dashboard.perform_action("restore_course")) == third
    assert restore_oldest_course() == second


def test_import_keeps_replaced_courses(dashboard):
    assign_party(dashboard.perform_action("end"), "area", "Crypt")
    original_log_texts = enter_result(dashboard, "17").perform_action("torch").log_texts
    perform_actions(dashboard, "undo", "undo")
    assign_party(dashboard, "area", "Vestry").perform_action("short_rest")
    campaign = import_bytes(export_bytes(dashboard.crawl.campaign), UserFactory())

    imported = DashboardClient(campaign.crawls.get()).perform_action("restore_course")
    assert imported.log_texts == original_log_texts
    assert get_assignments(imported, "area") == {"Crypt"}
    assert imported.find_element(f"#result-{imported.context.party[0].id}")["value"] == "17"
    assert get_assignments(imported.perform_action("restore_course"), "area") == {"Vestry"}


def test_restore_rejects_course_that_is_its_own_parent(dashboard):
    perform_actions(dashboard, "end", "undo", "torch")
    ReplacedCourse.objects.update(parent_revision=F("revision"))
    assert dashboard.post_action("restore_course").status_code == 422


def test_restore_after_area_and_character_deletion_keeps_moves(dashboard):
    assign_party(dashboard.perform_action("end"), "area", "Crypt")
    perform_actions(dashboard, "end", "undo", "undo", "torch")
    Area.objects.all().delete()
    dashboard.crawl.campaign.characters.first().delete()
    assert get_assignments(dashboard.perform_action("restore_course"), "area") == {""}
    assert dashboard.state.completed_stretch_count == 2


@pytest.mark.parametrize(("day_count", "status"), [(29, 200), (30, 422)])
def test_replaced_course_expires_after_30_days(dashboard, day_count, status):
    perform_actions(dashboard, "end", "undo", "torch")
    age = timedelta(days=day_count)
    ReplacedCourse.objects.update(replaced_at=F("replaced_at") - age)
    Crawl.objects.update(course_replaced_at=F("course_replaced_at") - age)
    assert dashboard.post_action("restore_course").status_code == status
    assert bool(dashboard.find_element("#replaced")) == (status == 200)
    delete_expired_courses()
    assert Move.objects.filter(crawl=None).exists() == (status == 200)


def test_restore_rejects_stale_revision_and_unknown_course(dashboard):
    perform_actions(dashboard, "end", "undo", "torch")
    assert dashboard.post_action("restore_course", revision=1).status_code == 409
    assert dashboard.post_action("restore_course", "99").status_code == 422
    assert dashboard.state.timers


def test_move_after_undo_query_count_is_independent_of_undone_move_count(dashboard):
    query_counts = []
    dashboard.set_dials(mode="ticking")
    for undo_count in (1, 2, 20):
        perform_actions(dashboard, *["end"] * undo_count, *["undo"] * undo_count)
        with CaptureQueriesContext(connection) as queries:
            dashboard.perform_action("roll", "d6")
        query_counts.append(len(queries))
    assert query_counts[1] == query_counts[2]
