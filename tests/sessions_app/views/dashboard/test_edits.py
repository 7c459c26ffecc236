from sessions_app.models import Area
from tests.support.factories import AreaFactory


def get_member_fields(dashboard, member):
    activity = dashboard.find_element(f"#activity-{member.id} [selected]").text
    return activity, *(
        dashboard.find_element(f"#{column}-{member.id}")["value"] for column in ("area", "result")
    )


def submit_member_fields(dashboard, member, **columns):
    return dashboard.perform_action(
        "party", **{f"{column}-{member.id}": text for column, text in columns.items()}
    )


def test_end_stretch_keeps_activity_and_area_and_clears_result(dashboard):
    issa, odo = dashboard.context.party
    submit_member_fields(dashboard, issa, activity="Search", area="Nave", result="17")
    dashboard.perform_action("end")
    assert get_member_fields(dashboard, issa) == ("Search", "Nave", "")
    assert get_member_fields(dashboard, odo) == ("No activity", "", "")


def test_undo_preserves_entered_text(dashboard):
    issa, _ = dashboard.context.party
    submit_member_fields(dashboard, issa, activity="Search", result="17")
    dashboard.perform_action("note", text="First").perform_action("end")
    submit_member_fields(dashboard, issa, activity="Listen")
    dashboard.perform_action("note", text="Second").perform_action("undo")
    assert get_member_fields(dashboard, issa) == ("Search", "", "17")
    assert "First" in dashboard.read_text("#log")
    assert "Second stretch 2" in dashboard.read_text("#coming")
    assert get_member_fields(dashboard.perform_action("end"), issa) == ("Listen", "", "")


def test_area_assigned_in_undone_stretch_does_not_override_newer_area(dashboard):
    dashboard.perform_action("short_rest")
    dashboard.perform_action("party", **{"area-all": "Crypt"})
    dashboard.perform_action("undo")
    dashboard.perform_action("end")
    dashboard.perform_action("party", **{"area-all": "Tower"})
    dashboard.perform_action("short_rest")
    assert {member.area_name for member in dashboard.context.party} == {"Tower"}


def test_party_area_matches_existing_area_by_normalized_name(dashboard):
    AreaFactory(dungeon=dashboard.crawl.dungeon, name="Île du Roi", notes="A trap: 2d6 damage")
    dashboard.perform_action("party", **{"area-all": " île DU  roi"})
    assert [member.area_name for member in dashboard.context.party] == ["Île du Roi"] * 2
    assert Area.objects.count() == 1
    assert dashboard.find_element("#area-notes .inline-dice").text == "2d6"


def test_unknown_area_name_creates_area_and_suggestion(dashboard):
    dashboard.perform_action("party", **{"area-all": "Well"})
    assert dashboard.open_page().read_text("#map .area-list button") == "Well"


def test_party_form_changes_only_submitted_fields(dashboard):
    issa, _ = dashboard.context.party
    submit_member_fields(dashboard, issa, activity="Search", area="Nave")
    submit_member_fields(dashboard, issa, result="17")
    assert get_member_fields(dashboard, issa) == ("Search", "Nave", "17")


def test_edited_result_replaces_entry_and_resets_visibility(dashboard):
    issa, _ = dashboard.context.party
    submit_member_fields(dashboard, issa, result="17")
    dashboard.perform_action("show", dashboard.get_entry_id("17"))
    assert "Issa: 17" in dashboard.read_players_text()
    submit_member_fields(dashboard, issa, result="17: and is cursed")
    assert dashboard.log_texts[:-1] == ["Issa: 17: and is cursed"]
    assert "cursed" not in dashboard.read_players_text()


def test_stretch_dialog_keeps_notes_and_party_after_deletions(dashboard):
    issa, _ = dashboard.context.party
    submit_member_fields(dashboard, issa, activity="Search", area="Nave")
    dashboard.perform_action("end").perform_action("end")
    dashboard.perform_action("note", "1", text="A draught")
    Area.objects.all().delete()
    dashboard.crawl.campaign.characters.all().delete()
    assert "Issa Search, Nave" in dashboard.open_dialog("note", "1").read_text("dialog")
    assert "A draught" in dashboard.read_text("dialog")
    assert "A draught" not in dashboard.open_dialog("note", "2").read_text("dialog")


def test_edit_and_erase_apply_only_to_typed_entries(dashboard):
    note = dashboard.perform_action("note", text="Drap").get_entry_id("Drap")
    assert dashboard.perform_action("entry", note, text="Drip").log_texts[0] == "Drip"
    start = dashboard.get_entry_id("Entered The Undercroft")
    dashboard.perform_action("erase", note).perform_action("entry", start, text="Left")
    assert dashboard.post_action("erase", start).status_code == 422
    assert dashboard.log_texts == ["Entered The Undercroft"]
