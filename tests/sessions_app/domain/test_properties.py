from contextlib import suppress
from copy import deepcopy, replace

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from encounters_app.common.errors import InputError
from sessions_app.domain import checks, events, fights, rests, timers
from sessions_app.domain.dials import Dials
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.lifecycle import end_game_session
from sessions_app.domain.log import LogKind
from sessions_app.domain.pace import Pace
from sessions_app.domain.state import CrawlState, Event
from sessions_app.domain.stretches import end_stretch
from tests.support.fakes import FakeCrawl, build_table
from tests.support.strategies import (
    ENCOUNTER_ROWS,
    PARANORMAL_ROWS,
    SECRET,
    any_dials,
    any_moves,
    applicable_moves,
    other_moves,
    secret_moves,
    seeds,
)

move_sequences = st.lists(applicable_moves | any_moves, min_size=30, max_size=50)


def build_populated_crawl(dials, seed):
    table = build_table(*ENCOUNTER_ROWS, name=f"{SECRET} halls")
    tide = Event("planned:1", f"{SECRET} tide", delay=25, repeat_interval=30)
    crawl = FakeCrawl(
        table, paranormal_table=build_table(*PARANORMAL_ROWS, first_id=10), events=[tide], seed=seed
    )
    crawl.state = CrawlState(dials)
    return crawl


def try_moves(crawl, moves):
    for rule in moves:
        with suppress(InputError):
            crawl.make_move(rule)


def unblock_clock(crawl):
    try_moves(crawl, [fights.end_fight, checks.avoid_encounter, rests.abandon_rest])


def omit_rests_and_checks(records):
    """A rest logs one summary record in place of its missed checks."""
    return [record for record in records if record.kind not in (LogKind.REST, LogKind.CHECK)]


@settings(max_examples=150)
@given(
    any_dials,
    seeds,
    st.lists(other_moves | any_moves, min_size=5, max_size=15),
    st.integers(1, 60),
    st.sampled_from(Pace),
)
def test_pass_time_equals_ending_stretches_one_by_one(dials, seed, setup_moves, duration, pace):
    stepwise = build_populated_crawl(dials, seed)
    try_moves(stepwise, setup_moves)
    unblock_clock(stepwise)
    state, move_number = stepwise.state, stepwise.move_number
    records, completed_stretches = [], []
    while len(completed_stretches) < duration and not any(
        record.kind in (LogKind.ENCOUNTER, LogKind.PARANORMAL, LogKind.EVENT) for record in records
    ):
        builder = stepwise.make_move(end_stretch, pace=pace)
        records += builder.log_records
        completed_stretches += builder.completed_stretches

    batched = build_populated_crawl(dials, seed)
    batched.state, batched.move_number = state, move_number
    builder = batched.pass_time(duration, pace)

    assert replace(builder.state, rest=None) == stepwise.state
    rest = builder.state.rest
    assert (rest.remaining_stretch_count if rest else 0) == duration - len(completed_stretches)
    assert builder.completed_stretches == completed_stretches
    assert omit_rests_and_checks(builder.log_records) == omit_rests_and_checks(records)


@given(any_dials, seeds, move_sequences)
def test_moves_keep_secrets_preserve_input_and_yield_serializable_state(dials, seed, moves):
    crawl = build_populated_crawl(dials, seed)
    for rule in moves:
        state, original = crawl.state, deepcopy(crawl.state)
        try_moves(crawl, [rule])
        assert state == original
        stored = msgspec.json.encode(crawl.state)
        assert msgspec.json.decode(stored, type=CrawlState) == crawl.state
    public_records = [record for record in crawl.log if record.is_public]
    assert not [record for record in public_records if SECRET in record.text + record.public_text]
    numbers = [stretch.number for stretch in crawl.completed_stretches]
    assert numbers == list(range(1, crawl.state.completed_stretch_count + 1))


@given(any_dials, seeds, secret_moves)
def test_secret_move_logs_nothing_public(dials, seed, rule):
    crawl = build_populated_crawl(dials, seed)
    try_moves(crawl, [rule])
    assert crawl.public_texts == []


def test_state_size_stays_bounded_over_time():
    crawl, hour = build_populated_crawl(Dials(frequency=1), "old"), parse_duration("6")
    sizes = []
    for number in range(300):
        crawl.make_move(timers.add_light, "Torch")
        time, trigger = events.EventTime(delay=hour), f"Alarm {number}"
        crawl.make_move(
            events.add_event, "Guards", time, repeat_interval=None, trigger=trigger, is_public=False
        )
        crawl.make_move(events.start_trigger, trigger)
        for _ in range(6):
            crawl.end_stretches()
            unblock_clock(crawl)
        crawl.make_move(end_game_session, "today")
        sizes.append(len(msgspec.json.encode(replace(crawl.state, check=None))))
    assert sizes[-1] <= sizes[10] + 20
