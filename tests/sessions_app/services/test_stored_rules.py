"""Rules applied to a stored crawl."""

import pytest

from sessions_app.domain import checks, events, rests, timers
from sessions_app.domain.dials import Dials, Mode
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.log import LogKind
from sessions_app.domain.pace import Pace
from sessions_app.domain.stretches import end_stretch
from sessions_app.models import ActivityAssignment, AreaAssignment
from sessions_app.selectors.log import get_past_entries
from tests.support.factories import (
    AreaFactory,
    CharacterFactory,
    CrawlFactory,
    LevelFactory,
    PlannedEventFactory,
    TableFactory,
)
from tests.support.moves import make_move, undo_move

pytestmark = pytest.mark.django_db


def test_manual_check_total_is_stored_until_undo():
    crawl = CrawlFactory(dungeon__starting_dials=Dials(frequency=1))
    rolled_total = make_move(crawl, end_stretch).state.check.face
    manual_total = rolled_total % 6 + 1
    make_move(crawl, checks.enter_check_total, manual_total)
    assert crawl.stretches.get().check_face == manual_total
    undo_move(crawl)
    assert crawl.stretches.get().check_face == rolled_total


def test_exhausted_table_falls_back_to_level_then_dungeon():
    def create_table(text):
        return TableFactory(rows=[(1, 6, text, {"is_once_only": True})])

    crawl = CrawlFactory(dungeon__table=create_table("Of the dungeon"))
    level = LevelFactory(dungeon=crawl.dungeon, table=create_table("Of the level"))
    area = AreaFactory(dungeon=crawl.dungeon, level=level, table=create_table("Of the area"))
    character = CharacterFactory(campaign=crawl.campaign)
    AreaAssignment.objects.create(crawl=crawl, character=character, stretch_number=1, area=area)
    texts = []
    for _ in range(4):
        make_move(crawl, checks.roll_extra_check)
        texts.append(make_move(crawl, checks.enter_check_total, 6).state.encounter.result.text)
        make_move(crawl, checks.avoid_encounter)
    assert texts == ["Of the area", "Of the level", "Of the dungeon", ""]


def test_move_party_keeps_assignments_and_omits_absent_characters():
    crawl = CrawlFactory()
    character = CharacterFactory(campaign=crawl.campaign)
    CharacterFactory(campaign=crawl.campaign, is_present=False)
    area = AreaFactory(dungeon=crawl.dungeon, name="Nave")
    ActivityAssignment.objects.create(
        crawl=crawl, character=character, stretch_number=1, activity="Search"
    )
    AreaAssignment.objects.create(crawl=crawl, character=character, stretch_number=1, area=area)
    make_move(crawl, end_stretch)
    [member] = make_move(crawl, end_stretch).move.party
    assert (member.activity, member.area_name) == ("Search", "Nave")


def test_undone_event_is_pending_and_fires_once():
    crawl = CrawlFactory(dungeon__starting_dials=Dials(mode=Mode.TICKING))
    PlannedEventFactory(dungeon=crawl.dungeon, text="The tide turns", delay="5")
    for _ in range(5):
        make_move(crawl, end_stretch)
    undo_move(crawl)
    context = undo_move(crawl)
    [pending] = events.get_pending_events(context.state, context)
    assert pending.due_stretch == 5
    make_move(crawl, rests.pass_time, parse_duration("10"), Pace.EXPLORING)
    context = make_move(crawl, rests.resume_rest)
    [entry] = get_past_entries(context).filter(kind=LogKind.EVENT)
    assert entry.stretch_number == 5


def test_torch_expires_after_six_stretches_and_undo_restores_it():
    crawl = CrawlFactory(dungeon__starting_dials=Dials(mode=Mode.TICKING))
    make_move(crawl, timers.add_light, "Torch")
    timer_counts = [len(make_move(crawl, end_stretch).state.timers) for _ in range(6)]
    assert timer_counts == [1, 1, 1, 1, 1, 0]
    [torch] = undo_move(crawl).state.timers
    assert (torch.is_running, torch.remaining_stretch_count) == (True, 1)
