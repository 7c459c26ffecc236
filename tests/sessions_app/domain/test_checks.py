import pytest

from encounters_app.common.errors import InputError
from encounters_app.domain.dice import parse_dice
from encounters_app.domain.difficulty import Rating
from sessions_app.domain import checks, timers
from sessions_app.domain.dial_changes import change_dials
from sessions_app.domain.dials import FREQUENCIES, LIKELIHOODS, Dials, Mode
from sessions_app.domain.dice_rolls import roll_dice
from sessions_app.domain.encounters import RowChoice
from sessions_app.domain.pace import Pace
from sessions_app.domain.state import Event
from sessions_app.domain.stretches import end_stretch
from tests.support.fakes import FakeCrawl, build_table

INTERVALS = {"Constant": 1, "Medium": 3, "Hourly": 6}
HITS = {"Unlikely": {6}, "Possible": {5, 6}, "Inevitable": {4, 5, 6}}


def find_dial_value(labels, name):
    return next(value for value, label in labels.items() if label == name)


@pytest.mark.parametrize("frequency", INTERVALS)
@pytest.mark.parametrize("likelihood", HITS)
@pytest.mark.parametrize("face", range(1, 7))
def test_check_follows_frequency_and_likelihood_for_every_face(frequency, likelihood, face):
    crawl = FakeCrawl(
        frequency=find_dial_value(FREQUENCIES, frequency),
        likelihood=find_dial_value(LIKELIHOODS, likelihood),
    )
    crawl.script_rolls(check=[face]).end_stretches(INTERVALS[frequency])
    assert crawl.check_stretches == [INTERVALS[frequency]]
    assert crawl.state.check.roll.faces == (face,)
    assert crawl.state.has_open_encounter == (face in HITS[likelihood])


def test_default_dials_check_every_third_stretch_and_hit_on_5():
    assert Dials().difficulty is Rating.CHALLENGING
    crawl = FakeCrawl().script_rolls(check=[1, 4, 5]).end_stretches(9)
    assert crawl.check_stretches == [3, 6, 9]
    assert crawl.log_texts == ["Check 1: nothing", "Check 4: nothing", "A ghoul"]


def test_longer_interval_counts_from_last_check():
    crawl = FakeCrawl().end_stretches(4)
    crawl.make_move(change_dials, frequency=6)
    assert crawl.end_stretches(6).check_stretches == [3, 9]


def test_shorter_interval_makes_overdue_check_immediate():
    crawl = FakeCrawl(frequency=6).end_stretches(4)
    crawl.make_move(change_dials, frequency=3)
    assert crawl.end_stretches(6).check_stretches == [5, 8]


def test_safe_time_does_not_advance_check_counter():
    crawl = FakeCrawl().end_stretches(2)
    crawl.pass_time(6, Pace.SAFE)
    assert crawl.end_stretches(2).check_stretches == [9]


def test_safe_time_advances_timers_and_events():
    crawl = FakeCrawl(events=[Event("planned:1", "Dawn", delay=7)])
    crawl.make_move(timers.add_light, "Torch")
    crawl.pass_time(7, Pace.SAFE)
    assert {"Torch went out", "Dawn"} <= set(crawl.log_texts)


def test_change_dials_keeps_rule_of_rolled_check():
    crawl = FakeCrawl().script_rolls(check=[4]).end_stretches(3)
    crawl.make_move(change_dials, likelihood=4)
    crawl.make_move(checks.enter_check_total, 4)
    assert not crawl.state.encounter


def test_change_dials_logs_only_changed_dials():
    crawl = FakeCrawl()
    crawl.make_move(change_dials, frequency=3, likelihood=4, surprise=True, custom_hits="1")
    assert crawl.log_texts == [
        "Likelihood: Inevitable; Surprise rolls: on; Custom check: d6 every 2 stretches, hits on 1"
    ]


def test_extra_check_keeps_clock_and_schedule():
    crawl = FakeCrawl().end_stretches(2).script_rolls(check=[6])
    crawl.make_move(checks.roll_extra_check)
    assert (
        crawl.state.completed_stretch_count,
        crawl.state.current_stretch,
        crawl.state.is_clock_blocked,
    ) == (2, 3, True)
    crawl.make_move(checks.avoid_encounter)
    assert crawl.end_stretches(4).check_stretches == [3, 6]


def test_checks_in_same_stretch_are_independent():
    pairs = set()
    for seed in range(1, 300):
        crawl = FakeCrawl(
            seed=seed, preset="custom", custom_interval=1, custom_hits="1"
        ).end_stretches()
        if not crawl.state.is_clock_blocked:
            scheduled = crawl.state.check.roll.total
            pairs.add((scheduled, crawl.make_move(checks.roll_extra_check).state.check.roll.total))
    assert len(pairs) == 5 * 6


def test_free_roll_does_not_change_extra_check():
    control, crawl = (FakeCrawl(seed="s", preset="custom", custom_die="d1000") for _ in range(2))
    crawl.make_move(roll_dice, parse_dice("d20"))
    assert (
        control.make_move(checks.roll_extra_check).state.check
        == crawl.make_move(checks.roll_extra_check).state.check
    )


def test_enter_check_total_replaces_roll_and_results():
    crawl = (
        FakeCrawl(build_table((1, 1, "The abbot", {"is_once_only": True})))
        .script_rolls(check=[6])
        .end_stretches(3)
    )
    crawl.make_move(checks.enter_check_total, 2)
    assert crawl.log_texts == ["Check 2: nothing"]
    assert not crawl.state.is_clock_blocked
    assert not crawl.state.all_used_row_ids
    crawl.make_move(checks.enter_check_total, 5)
    assert crawl.log_texts == ["The abbot"]


def test_manual_table_total_replaces_encounter():
    crawl = (
        FakeCrawl(build_table("Rats", "Bats"))
        .script_rolls(check=[6], encounter_table=[1])
        .end_stretches(3)
    )
    crawl.make_move(checks.choose_encounter, RowChoice(manual_total=2))
    assert crawl.log_texts == ["Bats"]


@pytest.mark.parametrize(
    ("rule", "number", "message"),
    [
        (checks.enter_check_total, 7, "d6 cannot show 7"),
        (checks.choose_encounter, RowChoice(manual_total=0), "d6 cannot show 0"),
        (checks.choose_encounter, RowChoice(manual_total=4), "Table has no row for 4"),
        (checks.choose_encounter, RowChoice(row_index=1), "no longer has that row"),
        (checks.choose_encounter, RowChoice(row_index=-1), "no longer has that row"),
    ],
)
def test_invalid_total_or_row_index_is_rejected(rule, number, message):
    crawl = (
        FakeCrawl(build_table((1, 3, "Rats"), die="d6")).script_rolls(check=[6]).end_stretches(3)
    )
    with pytest.raises(InputError, match=message):
        crawl.make_move(rule, number)


def test_mode_change_starts_checks_during_play():
    crawl = FakeCrawl(mode=Mode.TICKING).end_stretches(7)
    crawl.make_move(change_dials, mode=Mode.WANDERING)
    assert crawl.end_stretches(4).check_stretches == [8, 11]


@pytest.mark.parametrize(
    ("dials", "interval", "faces", "hits"),
    [
        ({"preset": "old_school"}, 2, range(1, 7), {1}),
        ({"preset": "fifth"}, 6, range(1, 21), {18, 19, 20}),
        (
            {"preset": "custom", "custom_interval": 4, "custom_die": "d8", "custom_hits": "1, 7-8"},
            4,
            range(1, 9),
            {1, 7, 8},
        ),
    ],
)
def test_preset_hits_on_expected_faces(dials, interval, faces, hits):
    for face in faces:
        crawl = FakeCrawl(**dials).script_rolls(check=[face]).end_stretches(interval)
        assert crawl.check_stretches == [interval]
        assert crawl.state.is_clock_blocked == (face in hits)


def test_old_school_preset_sets_lantern_duration_and_rest_interval():
    crawl = FakeCrawl(preset="old_school").script_rolls(check=[2] * 5)
    crawl.make_move(timers.add_light, "Lantern")
    assert crawl.state.timers[0].remaining_stretch_count == 24
    assert (
        crawl.end_stretches(5).state.stretches_since_rest
        == crawl.state.dials.active_preset.rest_interval - 1
    )
    assert crawl.end_stretches(pace=Pace.RESTING).state.stretches_since_rest == 0


def test_extra_rolls_are_off_unless_enabled():
    assert FakeCrawl().script_rolls(check=[6]).end_stretches(3).state.encounter.extra_rolls == ()
    crawl = FakeCrawl(reaction=True, distance=True, surprise=True)
    crawl.script_rolls(check=[6], party_surprise=[2], foe_surprise=[3]).end_stretches(3)
    reaction, distance, *surprise = crawl.state.encounter.extra_rolls
    assert (reaction.dice, distance.dice) == ("2d6", "2d6×10")
    assert [roll.label for roll in surprise] == ["Party surprised", "Foes alert"]


@pytest.mark.parametrize("face", range(1, 7))
def test_hazard_die_resolves_every_face(face):
    crawl = FakeCrawl(preset="hazard").script_rolls(paranormal_table=[face, 6])
    crawl.make_move(timers.add_light, "Torch")
    crawl.pass_time(2)
    assert crawl.completed_stretches[0].check_face == face
    assert crawl.state.is_clock_blocked == (face == 1)
    assert crawl.state.completed_stretch_count == (2 if face == 6 else 1)
    assert crawl.state.timers[0].remaining_stretch_count == 6 - crawl.state.completed_stretch_count


def test_enter_check_total_selects_hazard_row():
    crawl = FakeCrawl(preset="hazard").script_rolls(paranormal_table=[6])
    crawl.make_move(end_stretch)
    crawl.make_move(checks.enter_check_total, 1)
    assert crawl.log_texts == ["Something comes", "A ghoul"]
