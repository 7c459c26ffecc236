"""What players see of a fight, and that its secrets leave their bytes the same."""

import pytest

from tests.support.crawl_driver import CrawlDriver
from tests.support.factories import CharacterFactory

pytestmark = pytest.mark.django_db


class CombatDriver(CrawlDriver):
    """A fight in the order Issa, a shown ogre, `hidden_foes` and Odo."""

    def __init__(self, seed, hidden_foes):
        super().__init__(seed, torch_mode="")
        campaign = self.dashboard.crawl.campaign
        campaign.initiative_mode = "individual"
        campaign.save(update_fields=["initiative_mode"])
        CharacterFactory(campaign=campaign, name="Odo", max_hit_points=seed + 10)
        # Rolled initiative is public, so nothing is rendered until it has been typed over.
        dashboard = self.dashboard.perform_action("fight")
        for text in (*hidden_foes, "An ogre"):
            dashboard.perform_action("reinforce", text=text)
        combat = dashboard.state.combat
        self.ogre = max(combat.foes, key=lambda foe: foe.group_number)
        self.hidden_keys = [foe.key for foe in combat.foes if foe != self.ogre]
        totals = {f"total-{key}": -20 for key in self.hidden_keys}
        for combatant, total in [(self.ogre, 40), *zip(self.characters, (50, -30), strict=True)]:
            totals[f"total-{combatant.key}"] = total
        self.perform_action("initiative", **totals)
        self.perform_action("show_foes", self.ogre.key)

    @property
    def characters(self):
        return [self.dashboard.find_combatant(name) for name in ("Issa", "Odo")]

    def play_round(self, ogre_damage):
        """Play one round, with a secret move in each turn."""
        self.perform_action("damage", self.ogre.key, amount=ogre_damage)
        initial_round_number = self.dashboard.state.fight.round_number
        while (state := self.dashboard.state).fight.round_number == initial_round_number:
            key = self.rng.choice(self.hidden_keys)
            stat_block_key = state.combat.groups[-1].stat_block_key
            action, target, fields = self.rng.choice(
                [
                    ("damage", key, {"amount": "1d2"}),
                    ("damage", self.characters[1].key, {"amount": "1d2"}),
                    ("condition", "", {"text": f"{self.hidden_text} 2", "keys": [key]}),
                    ("attack", f"{stat_block_key} 1", {}),
                ]
            )
            self.perform_action(action, target, **fields)
            self.perform_action("next_turn")


def test_player_responses_are_identical_for_fights_that_differ_only_in_secrets():
    first = CombatDriver(1, ["A wolf"])
    second = CombatDriver(2, ["2 ogres", "3 skeletons", "The Secret abbot"])
    # The ogre's 68 hit points become Hurt and then Bloodied in both.
    for driver, amounts in [(first, (1, 33)), (second, (30, 30))]:
        driver.play_round(amounts[0])
        driver.perform_action("condition", text="bless", keys=[driver.characters[0].key])
        driver.play_round(amounts[1])
    assert list(first.fetch_player_responses()) == list(second.fetch_player_responses())
    second.perform_action("reinforce", text="4 bats")
    second.perform_action("mark_down", " ".join(second.hidden_keys[1:]))
    second.perform_action("morale")
    for driver in (first, second):
        driver.perform_action("end_fight")
        driver.run_step("stretch", ())
    assert first.get_stream_messages() == second.get_stream_messages()
    assert list(first.fetch_player_responses()) == list(second.fetch_player_responses())
    assert "Bloodied" in "".join(second.renderings)
    assert "Secret" not in "".join(second.renderings)


def test_condition_set_in_last_hidden_turn_reveals_no_count_of_turns():
    first, second = CombatDriver(1, ["A wolf"]), CombatDriver(2, ["3 wolves"])
    for driver in (first, second):
        while driver.dashboard.state.combat.turn != driver.hidden_keys[-1]:
            driver.perform_action("next_turn")
        driver.perform_action("condition", text="prone 1", keys=[driver.characters[0].key])
        while driver.dashboard.state.fight.round_number < 3:
            driver.perform_action("next_turn")
    assert first.get_stream_messages() == second.get_stream_messages()
    assert "Prone" in "".join(first.renderings)


def test_players_see_order_turn_and_shown_foes_in_words():
    driver = CombatDriver(1, ["3 wolves"])
    dashboard = driver.dashboard
    dashboard.perform_action("condition", text="prone", keys=[driver.ogre.key])
    dashboard.perform_action("next_turn").perform_action("next_turn")
    assert dashboard.read_players_text("#combat") == (
        "Fight · round 1 Turn: Foes Issa Ogre Prone Unhurt Odo"
    )
    dashboard.perform_action("show_foes_as", " ".join(driver.hidden_keys[1:]), public_text="Shape")
    dashboard.perform_action("undo").perform_action("hide_foes", driver.ogre.key)
    assert dashboard.read_players_text("[data-combatant]") == (
        "Issa Shape 1 Unhurt Shape 2 Unhurt Odo"
    )
