import pytest

from encounters_app.common.errors import InputError
from encounters_app.domain.difficulty import Rating
from sessions_app.domain import checks, fights, timers
from sessions_app.domain.check_log import UNNAMED_ENCOUNTER_TEXT
from sessions_app.domain.context import PartyMember
from sessions_app.domain.dials import Mode
from sessions_app.domain.encounters import RANDOM_ROW, RowChoice
from sessions_app.domain.log import LogKind
from sessions_app.domain.state import Event
from tests.support.fakes import FakeCrawl, build_table

ONCE_ONLY = {"is_once_only": True}


def get_foe_texts(crawl):
    return [foe.text for foe in crawl.state.fight.foes]


def test_end_stretch_processes_timers_then_events_then_check():
    crawl = FakeCrawl(events=[Event("planned:1", "Dawn", delay=6)]).script_rolls(check=[1, 6])
    crawl.make_move(timers.add_light, "Torch")
    assert crawl.end_stretches(6).log_texts[-3:] == ["Torch went out", "Dawn", "A ghoul"]


def test_open_encounter_blocks_clock_in_its_stretch():
    crawl = FakeCrawl().script_rolls(check=[6]).end_stretches(3)
    assert crawl.log[-1].stretch == crawl.state.current_stretch == 3
    for pass_time in (crawl.end_stretches, lambda: crawl.pass_time(6)):
        with pytest.raises(InputError, match="Settle the encounter"):
            pass_time()
    crawl.make_move(checks.avoid_encounter)
    assert crawl.end_stretches().state.completed_stretch_count == 4


def test_fight_keeps_clock_and_publishes_only_round_count():
    crawl = FakeCrawl().script_rolls(check=[6]).end_stretches(3)
    crawl.make_move(fights.start_fight)
    for _ in range(200):
        crawl.make_move(fights.change_round, 1)
    with pytest.raises(InputError, match="End the fight"):
        crawl.end_stretches()
    crawl.make_move(fights.end_fight)
    assert (crawl.state.completed_stretch_count, crawl.state.is_clock_blocked) == (3, False)
    assert crawl.public_texts == ["Fought for 201 rounds"]
    assert crawl.log[-1].detail == "A ghoul"


def test_encounter_joins_fight_started_by_players():
    crawl = FakeCrawl().script_rolls(check=[6]).end_stretches(2).end_stretches(has_fight=True)
    assert (
        crawl.state.completed_stretch_count,
        crawl.state.fight.stretch,
        get_foe_texts(crawl),
    ) == (3, 3, ["A ghoul"])
    crawl.make_move(fights.end_fight)
    assert not crawl.state.is_clock_blocked


def test_manual_miss_removes_foe_and_cancels_only_its_own_fight():
    players_fight = (
        FakeCrawl().script_rolls(check=[6]).end_stretches(2).end_stretches(has_fight=True)
    )
    players_fight.make_move(checks.enter_check_total, 1)
    assert get_foe_texts(players_fight) == []
    encounter_fight = FakeCrawl().script_rolls(check=[6]).end_stretches(3)
    encounter_fight.make_move(fights.start_fight)
    assert not encounter_fight.make_move(checks.enter_check_total, 1).state.is_clock_blocked


def test_start_fight_after_event_keeps_clock():
    crawl = FakeCrawl(events=[Event("planned:1", "Guards burst in", delay=2)]).end_stretches(2)
    crawl.make_move(fights.start_fight)
    assert (crawl.state.fight.stretch, crawl.state.completed_stretch_count) == (2, 2)


def test_reinforcements_and_extra_check_join_fight():
    crawl = FakeCrawl().end_stretches(has_fight=True).script_rolls(entered_text=[3], check=[5])
    crawl.make_move(fights.add_reinforcements, "1d4 guards")
    crawl.make_move(checks.roll_extra_check)
    assert get_foe_texts(crawl) == ["3 guards", "A ghoul"]
    assert crawl.state.completed_stretch_count == 1


def test_enter_encounter_text_names_hit_without_table():
    crawl = FakeCrawl(None).script_rolls(check=[6], entered_text=[2]).end_stretches(3)
    assert crawl.log_texts == [UNNAMED_ENCOUNTER_TEXT]
    crawl.make_move(checks.enter_encounter_text, "1d4 owls")
    assert crawl.log_texts == ["2 owls"]


def test_encounter_targets_random_area_and_can_be_relocated():
    party = [
        PartyMember(1, "Issa", area_id=1, area_name="Nave"),
        PartyMember(2, "Odo", area_id=1, area_name="Nave"),
        PartyMember(3, "Wren", area_id=2, area_name="Well"),
    ]
    locations = []
    for seed in range(1, 91):
        crawl = FakeCrawl(party=party, seed=seed).script_rolls(check=[6])
        crawl.area_tables[2] = build_table("An eel")
        encounter = crawl.end_stretches(3).state.encounter
        locations.append((encounter.area_name, encounter.character_names, encounter.result.text))
    nave, well = ("Nave", ("Issa", "Odo"), "A ghoul"), ("Well", ("Wren",), "An eel")
    assert set(locations) == {nave, well}
    assert locations.count(nave) > locations.count(well)

    for character_id, expected in ((3, well), (1, nave)):
        encounter = crawl.make_move(checks.relocate_encounter, character_id).state.encounter
        assert (encounter.area_name, encounter.character_names, encounter.result.text) == expected


def test_restore_encounter_group_reverts_thinning():
    crawl = FakeCrawl(build_table("d8 goblins (CR 1/4)", "Dust"), difficulty=Rating.TRIVIAL)
    crawl.script_rolls(check=[6]).end_stretches(3)
    while not crawl.state.encounter.result.unthinned:
        crawl.make_move(checks.reroll_encounter)
    assert crawl.log_texts == ["4 goblins (CR 1/4)"]
    crawl.make_move(checks.restore_encounter_group)
    assert int(crawl.log_texts[0][0]) > 4
    with pytest.raises(InputError, match="not thinned"):
        crawl.make_move(checks.restore_encounter_group)


def test_once_only_row_is_excluded_after_use_unless_rerolled():
    crawl = FakeCrawl(build_table((1, 1, "The abbot", ONCE_ONLY), "Rats"), frequency=1)
    crawl.script_rolls(check=[6] * 21, encounter_table=[1, 2, 1]).end_stretches()
    crawl.make_move(checks.reroll_encounter)
    assert not crawl.state.all_used_row_ids
    crawl.make_move(checks.reroll_encounter)
    for _ in range(20):
        crawl.make_move(checks.avoid_encounter)
        crawl.end_stretches()
    assert crawl.log_texts.count("The abbot") == 1


def build_haunted_crawl(*rows, **dials):
    return FakeCrawl(
        paranormal_table=build_table(*rows, first_id=10), mode=Mode.HAUNTED, **dials
    ).script_rolls(check=[6])


@pytest.mark.parametrize("row_chance", [None, *range(7)])
@pytest.mark.parametrize("face", range(1, 7))
def test_encounter_follows_paranormal_result_on_high_faces(row_chance, face):
    crawl = (
        build_haunted_crawl((1, 1, "Whispers", {"chance": row_chance}))
        .script_rolls(encounter_chance=[face])
        .end_stretches(3)
    )
    has_encounter = face > 6 - (2 if row_chance is None else row_chance)
    assert crawl.log_texts == ["Whispers", "A ghoul"][: 1 + has_encounter]
    assert crawl.state.is_clock_blocked == has_encounter
    assert crawl.public_texts == []


def test_sequel_replaces_encounter_table():
    crawl = (
        build_haunted_crawl((1, 1, "Frost", {"chance": 6, "sequel": "1d4 shades"}))
        .script_rolls(encounter_table=[3])
        .end_stretches(3)
    )
    assert crawl.log_texts == ["Frost", "3 shades"]


def test_toggle_paranormal_encounter_adds_and_removes_encounter():
    crawl = build_haunted_crawl("Whispers", haunt_chance=0).end_stretches(3)
    assert crawl.make_move(checks.toggle_paranormal_encounter).state.is_clock_blocked
    assert not crawl.make_move(checks.toggle_paranormal_encounter).state.is_clock_blocked
    assert [record.kind for record in crawl.log] == [LogKind.PARANORMAL]


def test_choose_paranormal_result_accepts_reroll_total_and_row():
    crawl = (
        build_haunted_crawl("Whispers", "Frost", "Bells", haunt_chance=0)
        .script_rolls(paranormal_table=[1, 2])
        .end_stretches(3)
    )
    for choice, text in (
        (RANDOM_ROW, "Frost"),
        (RowChoice(manual_total=3), "Bells"),
        (RowChoice(row_index=0), "Whispers"),
    ):
        crawl.make_move(checks.choose_paranormal_result, choice)
        assert crawl.log_texts == [text]
