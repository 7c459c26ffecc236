import pytest

from tests.support.factories import TableFactory


def configure_haunting(dashboard, text, **row):
    dashboard.crawl.dungeon.paranormal_table = TableFactory(name="Omens", rows=[(1, 6, text, row)])
    dashboard.crawl.dungeon.save()
    return dashboard.set_dials(mode="haunted")


@pytest.mark.parametrize("chance", [0, 6])
def test_paranormal_card_explains_skipped_encounter_roll(dashboard, chance):
    card = (
        configure_haunting(dashboard, "A cold spot", chance=chance)
        .force_encounter()
        .read_text("#omen")
    )
    assert f"Encounter: {chance} in 6, so no die" in card


def test_overrule_adds_foe_during_fight(dashboard):
    configure_haunting(dashboard, "A cold spot", chance=0, sequel="A shade").perform_action(
        "end_with_fight"
    ).force_encounter()
    assert dashboard.read_text("#fight-origin [formaction$='/overrule/']") == "An encounter follows"
    assert "A shade" in dashboard.perform_action("overrule").read_text("#fight-origin .foes")


def test_restore_replaces_thinned_paranormal_group(dashboard):
    configure_haunting(dashboard, "10d100 rats (CR 0)", chance=0).force_encounter()
    assert "Thinned from" in dashboard.read_text("#omen")
    dashboard.perform_action(
        "restore", dashboard.find_element("#omen [formaction$='/restore/']")["value"]
    )
    assert "Past the party's High budget" in dashboard.read_text("#omen")


def test_hazard_roll_keeps_table_after_preset_change(dashboard):
    dashboard.set_dials(preset="hazard")
    dashboard.perform_action("end")
    dashboard.perform_action("type_dice", paranormal=6)
    dashboard.set_dials(preset="stretches").perform_action("type_dice", paranormal=2)
    assert dashboard.read_text("#omen h2") == "☾ Hazard"
    assert dashboard.read_text("#omen .headline") == "Fatigue sets in"


def test_paranormal_reroll_keeps_table_after_preset_change(dashboard):
    configure_haunting(dashboard, "A cold spot", chance=0).force_encounter()
    dashboard.set_dials(preset="hazard").perform_action("reroll_omen")
    assert dashboard.read_text("#omen h2") == "☾ Paranormal activity"
    assert dashboard.read_text("#omen .headline") == "A cold spot"
