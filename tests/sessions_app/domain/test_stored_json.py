"""The JSON of the stored structs, which is that of storage format 0.1."""

import msgspec
import pytest

from encounters_app.common.structs import StoredStruct
from encounters_app.domain.creatures import Creature, CreatureGroup, Feature
from encounters_app.domain.dice import Roll
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.table_rolls import TableResult
from sessions_app.domain import state
from sessions_app.domain.coins import Coins
from sessions_app.domain.combat import state as combat
from sessions_app.domain.context import PartyMember
from sessions_app.domain.dials import CheckRule, Dials, Mode
from sessions_app.domain.loot import Loot
from sessions_app.domain.routes import Discovery
from sessions_app.domain.stored_haul import StoredHaul

# The JSON keys of each struct. `key:attribute` marks a key that differs from its attribute.
STORED_KEYS = {
    combat.CharacterHealth: "character_id damage temp:temporary_hit_points",
    combat.FoeGroup: "number label stats:stat_block_key ac:armor_class xp "
    "check:check_ordinal area_id",
    combat.Combatant: "key name init:initiative max:max_hit_points lost:damage "
    "temp:temporary_hit_points group:group_number character_id "
    "ac:armor_class heads:head_count down:is_marked_down fled:has_fled",
    combat.Condition: "name on:bearer_key left:remaining_round_count turn shown:is_public",
    combat.Combat: "mode:initiative_mode area_id combatants groups conditions turn "
    "started:has_started party_init:party_initiative "
    "foe_init:foe_initiative morale:settled_morale_trigger",
    combat.AreaDefeat: "area_id label count",
    combat.FightOutcome: "defeated fled xp area_id area_defeats",
    Roll: "label dice total faces dropped:dropped_faces typed:is_manual",
    TableResult: "text rolls rating xp notes warnings met:used_row_ids unthinned groups",
    CreatureGroup: "name count creature_name stat_line",
    Feature: "name text section attack_bonus damage",
    Creature: """name size creature_type armor_class hit_points hit_point_dice initiative_modifier
        speed senses ability_scores saving_throws details features morale challenge_rating hit_dice
        xp unparsed_text""",
    Coins: "pp gp ep sp cp",
    Discovery: "area_ids connection_ids",
    Loot: "coins name xp sign is_spent purpose area_name source",
    StoredHaul: "coins xp item_value treasure_value awarded_treasure_xp removals items_by_key",
    PartyMember: "id name level activity area_id area:area_name",
    CheckRule: "interval die hits",
    Dials: """mode preset frequency likelihood difficulty custom_interval custom_die custom_hits
        haunt_chance reaction distance surprise has_alert""",
    state.Encounter: """drawn:result area_id area:area_name finds:character_names
        extras:extra_rolls status rerolls:reroll_count""",
    state.ParanormalResult: """drawn:result chance second_die:encounter_roll sequel
        quiet:is_quiet rerolls:reroll_count""",
    state.Check: "stretch ordinal rule brings_omen:is_paranormal roll omen:paranormal encounter",
    state.Foe: "text check:check_ordinal rolls",
    state.Fight: "stretch round:round_number foes started_by_check:starting_check_ordinal combat",
    state.Timer: """subject name left:remaining_stretch_count length:total_stretch_count is_light
        bearer running:is_running shown:is_public remaining_seconds deadline""",
    state.Event: """subject text after:delay at_minute every:repeat_interval trigger
        since:start_stretch shown:is_public""",
    state.Rest: """name pace left:remaining_stretch_count passed:elapsed_stretch_count
        interval:check_interval watch:watcher_ids subject seen_move:player_visible_move_number
        activities""",
    state.Alert: "level noise_stretch",
    state.CrawlState: """dials done:completed_stretch_count below:dungeon_stretch_count
        since_check:stretches_since_check since_rest:stretches_since_rest throws:roll_counts check
        fight rest met:used_row_ids timers torches:torch_count flasks:flask_count torch_bearer
        events spent_events:finished_event_subjects moved_events:rescheduled_events
        triggers:started_triggers session:game_session_number
        session_is_fresh:is_new_game_session alert
        health:character_health outcome:fight_outcome""",
}


def test_stored_keys_cover_every_stored_struct():
    assert set(StoredStruct.__subclasses__()) == set(STORED_KEYS)


@pytest.mark.parametrize("struct_type", STORED_KEYS)
def test_struct_keeps_its_stored_keys(struct_type):
    keys = [
        field.name if field.name == field.encode_name else f"{field.encode_name}:{field.name}"
        for field in msgspec.structs.fields(struct_type)
    ]
    assert keys == STORED_KEYS[struct_type].split()


@pytest.mark.parametrize("struct_type", STORED_KEYS)
def test_struct_rejects_unknown_key(struct_type):
    with pytest.raises(msgspec.ValidationError, match="unknown field `extra_key`"):
        msgspec.convert({"extra_key": 1}, struct_type)


def test_stored_json_decodes_to_tuples_and_enums():
    result = {"text": "Rats", "rating": 1, "met": [4], "unthinned": {"text": "More rats"}}
    encounter = {"drawn": result, "status": "avoided"}
    stored = {
        "check": {"stretch": 3, "ordinal": 0, "rule": {"interval": 3}, "encounter": encounter},
        "rest": {"name": "Rest", "pace": "safe", "left": 2, "watch": [1, 2]},
    }
    decoded = msgspec.convert(stored, state.CrawlState)
    assert decoded.encounter.status is state.EncounterStatus.AVOIDED
    assert decoded.encounter.result.rating is Rating.TRIVIAL
    assert decoded.encounter.result.unthinned == TableResult("More rats")
    assert decoded.rest.pace is state.Pace.SAFE
    assert (decoded.rest.watcher_ids, decoded.check.used_row_ids) == ((1, 2), (4,))


def test_partial_dials_decode_with_defaults():
    dials = msgspec.convert({"mode": "haunted", "difficulty": 3}, Dials)
    assert dials == Dials(mode=Mode.HAUNTED, difficulty=Rating.DEADLY)
    assert dials.mode is Mode.HAUNTED


def test_stored_struct_is_immutable():
    with pytest.raises(AttributeError, match="immutable"):
        state.CrawlState().completed_stretch_count = 1
