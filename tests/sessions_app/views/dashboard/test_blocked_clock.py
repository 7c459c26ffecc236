"""Edits and typed dice while an encounter, a fight or an interrupted rest blocks the clock."""

import pytest

from sessions_app.services.locking import lock_crawl
from sessions_app.services.log_edits import set_result
from sessions_app.services.party_edits import set_activity


def read_stretch(dashboard, number):
    return dashboard.open_dialog("note", str(number)).read_text("dialog")


def start_encounter(dashboard):
    dashboard.set_dials(frequency=1).perform_action("end")
    return dashboard.perform_action("type_dice", check=6)


def get_foe_texts(dashboard):
    return [foe.text for foe in dashboard.state.fight.foes]


@pytest.mark.parametrize("has_fight", [False, True])
def test_party_edit_during_encounter_is_recorded_in_its_stretch(dashboard, has_fight):
    issa, _ = start_encounter(dashboard).context.party
    if has_fight:
        dashboard.perform_action("fight")
    dashboard.perform_action("party", **{f"activity-{issa.id}": "Hide", f"area-{issa.id}": "Nave"})
    assert "Issa Hide, Nave" in read_stretch(dashboard, 1)
    assert dashboard.context.party[0].activity == "Hide"


def test_late_edit_applies_to_its_stretch_and_keeps_later_values(dashboard):
    dashboard.perform_action("end").perform_action("end")
    dashboard.perform_action("party", **{"activity-all": "Listen"}).perform_action("end")
    with lock_crawl(dashboard.crawl) as context:
        issa, _ = context.party
        set_activity(context, [issa], activity="Search", stretch_number=1)
        set_result(context, issa, text="17", stretch_number=1)
    assert "Issa Search" in read_stretch(dashboard, 1)
    assert "Issa: 17" in read_stretch(dashboard, 1)
    assert "Issa Search" in read_stretch(dashboard, 2)
    assert "Issa Listen" in read_stretch(dashboard, 3)
    assert dashboard.context.party[0].activity == "Listen"


def test_resume_uses_watchers_changed_during_interruption(dashboard):
    issa, odo = dashboard.context.party
    dashboard.perform_action("party", **{f"activity-{issa.id}": "Keep watch"})
    dashboard.perform_action("add_event", text="Wolves", delay=1).perform_action("short_rest")
    dashboard.perform_action(
        "party", **{f"activity-{issa.id}": "", f"activity-{odo.id}": "Keep watch"}
    )
    dashboard.perform_action("resume")
    assert "Issa Keep watch Odo Rest" in read_stretch(dashboard, 1)
    assert "Issa Rest Odo Keep watch" in read_stretch(dashboard, 2)


def test_resume_keeps_watchers_selected_in_dialog(dashboard):
    issa, odo = dashboard.context.party
    dashboard.perform_action("add_event", text="Wolves", delay=1, interval=1)
    dashboard.perform_action("pass_time", duration=6, pace="resting", watcher_ids=[odo.id])
    dashboard.perform_action("resume").open_dialog("resume_for")
    assert dashboard.find_element("dialog [checked]")["value"] == str(odo.id)
    dashboard.perform_action("resume_for", duration=1, watcher_ids=[issa.id])
    assert "Issa Rest Odo Keep watch" in read_stretch(dashboard, 2)
    assert "Issa Keep watch Odo Rest" in read_stretch(dashboard, 3)


@pytest.mark.parametrize(
    ("totals", "foe_count"), [({"check": 6}, 2), ({"table": 2}, 2), ({"check": 1}, 1)]
)
def test_typed_dice_during_fight_change_only_foe_of_check(dashboard, totals, foe_count):
    start_encounter(dashboard).perform_action("fight").perform_action("next_round")
    dashboard.perform_action("reinforce", text="Two guards").perform_action("type_dice", **totals)
    assert dashboard.state.fight.round_number == 2
    assert get_foe_texts(dashboard)[foe_count - 1 :] == ["Two guards"]
    assert not dashboard.state.has_open_encounter
