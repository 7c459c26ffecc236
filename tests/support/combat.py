"""An in-memory crawl for tests of the combat rules."""

from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.creatures import Creature, Feature
from encounters_app.domain.game_systems import FIFTH_2024
from sessions_app.domain import checks, fights
from sessions_app.domain.combat import hit_points, rolls, turns
from sessions_app.domain.combat.state import CharacterStatistics
from sessions_app.domain.context import PartyMember
from tests.support.fakes import FakeCrawl

GOBLIN = Creature(
    "Goblin",
    hit_points=10,
    hit_point_dice="3d6",
    initiative_modifier=2,
    ability_scores={"wis": 8},
    features=(Feature("Scimitar", attack_bonus=4, damage="1d6+2"),),
    morale=7,
    xp=50,
)
WOLF = Creature("Wolf", hit_points=11, xp=25)


class CombatCrawl(FakeCrawl):
    """Issa (20 hit points) and Odo (none) are in area 1. Methods take combatants' names."""

    def __init__(self, system=FIFTH_2024, seed="fixed"):
        party = [PartyMember(1, "Issa", area_id=1), PartyMember(2, "Odo", area_id=1)]
        super().__init__(party=party, mode="ticking", seed=seed)
        self.game_system, self.bestiary = system, Bestiary.from_creatures([GOBLIN, WOLF])
        self.character_statistics = {1: CharacterStatistics(15, 20, 3)}

    @property
    def combat(self):
        return self.state.combat

    @property
    def names(self):
        return [combatant.name for combatant in self.combat.combatants]

    @property
    def turn(self):
        return self.state.fight.round_number, turns.get_turn_label(self.combat, self.combat.turn)

    @property
    def morale_trigger(self):
        return rolls.get_morale_trigger(self.combat, self.game_system.morale)

    def get_combatant(self, name):
        return self.combat.combatants[self.names.index(name)]

    def get_keys(self, *names):
        return [self.get_combatant(name).key for name in names]

    def start_fight(self, text="3 goblins"):
        """Start a fight in the order Issa, foes, Odo, if initiative is individual."""
        self.script_rolls(character_initiative=[20, 1], foe_initiative=[10])
        self.make_move(fights.start_fight)
        self.make_move(fights.add_reinforcements, text)
        return self

    def roll_encounter(self, text):
        self.make_move(checks.roll_extra_check)
        self.make_move(checks.enter_check_total, 6)
        self.make_move(checks.enter_encounter_text, text)

    def change_hit_points(self, text, *names):
        change = hit_points.parse_hit_point_change(text)
        self.make_move(hit_points.change_hit_points, self.get_keys(*names), change)
        return self.get_combatant(names[0])

    def advance_turns(self, count=1):
        """Return the round and the name of each of the next `count` turns."""
        return [self.make_move(turns.advance_turn) and self.turn for _ in range(count)]

    def advance_to_turn(self, *turn):
        assert any(self.turn == turn or not self.advance_turns() for _ in range(100))
