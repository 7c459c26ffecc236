"""Stored crawls must keep their dice. The expected totals are those of release 0.1."""

from encounters_app.domain.dice import parse_dice
from sessions_app.domain import checks, events, fights, timers
from sessions_app.domain.context import PartyMember
from sessions_app.domain.dials import Mode
from sessions_app.domain.dice_rolls import roll_dice
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.encounters import RANDOM_ROW
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.state import Event
from tests.support.fakes import FakeCrawl, build_table


def get_logged_totals(crawl):
    return [roll.total for record in crawl.log for roll in record.rolls]


def resolve_event(delay_text, repeat_text):
    return events.resolve_planned_event(
        seed="seed",
        event_id=7,
        subject="planned:7",
        text="Tide",
        delay_text=delay_text,
        at_minute=None,
        repeat_text=repeat_text,
        trigger="Alarm",
        is_public=True,
    )


def test_dice_purpose_values_are_frozen():
    assert {purpose.name: str(purpose) for purpose in DicePurpose} == {
        "CHECK": "check",
        "PARANORMAL_TABLE": "omen",
        "ENCOUNTER_CHANCE": "follows",
        "ENCOUNTER_TARGET": "finds",
        "ENCOUNTER_TABLE": "table",
        "REACTION": "reaction",
        "DISTANCE": "distance",
        "PARTY_SURPRISE": "surprise Party",
        "FOE_SURPRISE": "surprise Foes",
        "ENTERED_TEXT": "words",
        "FREE_ROLL": "dice",
        "AREA_LOOT": "area loot",
        "TYPED_LOOT": "loot",
        "TIMER_DURATION": "duration",
        "REST_DURATION": "length",
        "EVENT_TIME": "event",
        "CHARACTER_INITIATIVE": "initiative",
        "FOE_INITIATIVE": "foe initiative",
        "SIDE_INITIATIVE": "side initiative",
        "FOE_COUNT": "foe count",
        "FOE_HIT_POINTS": "foe hit points",
        "HIT_POINT_CHANGE": "damage",
        "ATTACK": "attack",
        "MORALE": "morale",
        "ACTIVITY": "activity",
        "RESULT": "result",
        "NOTE": "note",
        "PLANNED_EVENT": "planned",
        "PLANNED_DELAY": "after",
        "PLANNED_INTERVAL": "every",
    }


def test_check_dice_match_release_0_1():
    crawl = FakeCrawl(
        build_table((1, 1000, "d1000 rats")),
        paranormal_table=build_table((1, 1000, "Whispers")),
        party=[PartyMember(number, str(number), area_id=number) for number in range(1, 21)],
        seed="seed",
        mode=Mode.HAUNTED,
        preset="custom",
        custom_interval=1,
        custom_die="d1000",
        custom_hits="1+",
        haunt_chance=5,
        reaction=True,
        distance=True,
        surprise=True,
    )
    crawl.end_stretches().make_move(checks.choose_paranormal_result, RANDOM_ROW)
    crawl.make_move(checks.reroll_encounter)
    assert crawl.state.encounter.area_id == 19
    assert get_logged_totals(crawl) == [669, 705, 4, 450, 329, 7, 100, 5, 2]


def test_counted_dice_match_release_0_1():
    crawl = FakeCrawl(seed="seed", mode=Mode.TICKING).end_stretches()
    duration = parse_duration("d1000")
    for _ in range(2):
        crawl.make_move(roll_dice, parse_dice("d1000"))
    crawl.make_move(timers.start_effect, "A", duration, bearer="", is_light=False, is_public=True)
    time = events.EventTime(delay=duration)
    crawl.make_move(
        events.add_event, "B", time, repeat_interval=duration, trigger="Alarm", is_public=False
    )
    crawl.make_move(fights.start_fight)
    crawl.make_move(fights.add_reinforcements, "d1000 rats")
    crawl.make_move(fights.end_fight)
    crawl.pass_time("d1000")
    assert get_logged_totals(crawl) == [170, 600, 831, 929, 948, 41, 919]


def test_planned_event_dice_match_release_0_1():
    assert resolve_event("d1000", "d1000") == Event(
        "planned:7", "Tide", delay=468, repeat_interval=613, trigger="Alarm", is_public=True
    )


def test_resolve_planned_event_defaults_delay_to_repeat_interval():
    event = resolve_event("", "1 hour")
    assert (event.delay, event.repeat_interval) == (6, 6)
