import json

import pytest

from encounters_app.models import Creature
from sessions_app.selectors.combat import _load_stat_block
from tests.support.dashboard import DashboardClient, parse_html
from tests.support.factories import CharacterFactory, CrawlFactory, TableFactory

pytestmark = pytest.mark.django_db


def open_encounter(text="3 skeletons", **campaign_fields):
    """Return the dashboard of a new crawl in which Issa has met the table row `text`."""
    fields = {f"dungeon__campaign__{name}": value for name, value in campaign_fields.items()}
    crawl = CrawlFactory(dungeon__table=TableFactory(rows=[(1, 6, text)]), **fields)
    CharacterFactory(campaign=crawl.campaign, name="Issa", level=20, max_hit_points=30)
    return DashboardClient(crawl).force_encounter()


def read_hit_points(dashboard):
    rows = parse_html(dashboard.response).select("[data-combatant]")
    return {row.b.text: row["data-hp"] for row in rows}


def test_damage_applies_at_stale_revision_but_next_turn_does_not():
    dashboard = open_encounter().perform_action("fight")
    key = dashboard.find_combatant("Skeleton 2").key
    dashboard.perform_action("damage", amount="4", keys=[key], revision=0)
    assert read_hit_points(dashboard)["Skeleton 2"] == "9"
    assert dashboard.post_action("next_turn", revision=0).status_code == 409
    assert read_hit_points(dashboard.perform_action("undo"))["Skeleton 2"] == "13"


def test_damage_rejects_combatant_of_replaced_check_and_invalid_amount():
    dashboard = open_encounter().perform_action("fight")
    key = dashboard.find_combatant("Skeleton 2").key
    dashboard.post_action("damage", key, amount="lots")
    assert "“lots” is not an amount" in dashboard.error_text
    dashboard.perform_action("pick", text="2 wolves").post_action("damage", key, amount="4")
    assert "no longer in the fight" in dashboard.error_text
    assert read_hit_points(dashboard) == {"Issa": "30", "Wolf 1": "11", "Wolf 2": "11"}


def test_fight_keeps_stat_block_after_creature_is_deleted():
    dashboard = open_encounter().perform_action("fight")
    features = [{"name": "<i>Sting</i>", "damage": "3"}]
    creature = Creature.objects.create(
        owner=dashboard.crawl.campaign.owner,
        name="Brine eel",
        stat_block_json={"name": "Brine eel", "hit_points": 8, "features": features},
    )
    dashboard.perform_action("reinforce", text="A brine eel")
    creature.delete()
    _load_stat_block.cache_clear()
    button = dashboard.open_page().find_element("button[title='Roll <i>Sting</i> in secret']")
    dashboard.perform_action("attack", button["value"])
    assert dashboard.read_text("#attack-result") == "Brine eel, <i>Sting</i>: 3 damage"


def test_snapshot_with_20_combatants_is_under_4_kb():
    dashboard = open_encounter("10 giant fire beetles and 9 skeletons").perform_action("fight")
    keys = [combatant.key for combatant in dashboard.state.combat.combatants]
    dashboard.perform_action("damage", " ".join(keys), amount="1")
    assert len(keys) == 20
    assert len(json.dumps(dashboard.context.move.state_json)) < 4000


def test_campaign_without_system_counts_rounds_until_one_is_chosen():
    dashboard = open_encounter(game_system="other").perform_action("fight")
    dashboard.perform_action("reinforce", text="2 wolves").perform_action("next_round")
    assert read_hit_points(dashboard) == {}
    assert "Fifth edition 2024" in dashboard.read_text("#system-offer")
    dashboard.perform_action("choose_system", "fifth_2024")
    assert sorted(read_hit_points(dashboard).values()) == ["11", "11", "13", "13", "13", "30"]
    assert dashboard.read_text("#fight h1").startswith("Round 2")
    dashboard.perform_action("undo").perform_action("add_combatants")
    assert len(read_hit_points(dashboard)) == 6


def test_effect_in_rounds_is_condition_that_its_tag_removes():
    dashboard = open_encounter().perform_action("fight")
    dashboard.perform_action("effect", name="Shield", duration="2 rounds", bearer="Issa")
    assert dashboard.read_text("[data-combatant] .condition") == "Shield · 2 rounds"
    dashboard.perform_action("end_condition", dashboard.find_element(".condition")["value"])
    assert dashboard.state.combat.conditions == dashboard.state.timers == ()


def test_initiative_by_side_can_be_typed():
    dashboard = open_encounter(initiative_mode="by_side").perform_action("fight")
    dashboard.perform_action("initiative", party=1, foes=6)
    assert dashboard.read_text("#fight h1") == "Round 1 · Foes"
    assert len(parse_html(dashboard.response).select("[data-combatant][aria-current]")) == 3


def test_hit_points_dialog_heals_outside_fight():
    dashboard = open_encounter().perform_action("fight")
    issa = dashboard.find_combatant("Issa")
    dashboard.perform_action("damage", issa.key, amount="12").perform_action("end_fight")
    dashboard.perform_action("hit_points", **{f"amount-{issa.character_id}": "+5"})
    assert dashboard.read_text("#health p") == "Issa 23/30"
