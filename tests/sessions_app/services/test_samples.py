import pytest

from encounters_app.models import EncounterTable
from sessions_app.domain import checks, rests, stretches
from sessions_app.domain.dials import Dials, Mode
from sessions_app.models import Campaign
from sessions_app.services.samples import create_sample_campaign
from tests.support.moves import load_context, make_move


@pytest.fixture
def crawl(gm):
    return create_sample_campaign(gm)


def test_first_sample_is_current_crawl_with_party_and_rated_table(crawl):
    context = load_context(crawl)
    assert Campaign.objects.get().current_crawl == crawl
    assert (context.completed_stretch_count, context.state.dials) == (0, Dials())
    assert [member.area_name for member in context.party] == ["1. Tide porch"] * 4
    assert all(row.rating for row in context.get_area_table(None).rows)
    assert crawl.campaign.activities.filter(name=rests.WATCH_ACTIVITY).exists()


def test_samples_cover_every_mode_and_run_for_thirty_stretches(crawl):
    modes = set()
    for sample in crawl.campaign.crawls.all():
        for _ in range(30):
            state = make_move(sample, stretches.end_stretch).state
            if state.has_open_encounter:
                assert state.encounter.result.text
                make_move(sample, checks.avoid_encounter)
        assert state.completed_stretch_count == 30
        modes.add(state.dials.mode)
    assert modes == set(Mode)


def test_ticking_clock_sample_schedules_its_events(crawl):
    context = load_context(crawl.campaign.crawls.get(name="The Mint at Midnight"))
    due_stretches = {pending.event.text: pending.due_stretch for pending in context.pending_events}
    assert due_stretches["The crown goes into the crucible"] == 18
    assert due_stretches["The fire spreads to another area"] is None


def test_sample_tables_have_exactly_one_row_per_total(crawl):
    for stored_table in EncounterTable.objects.all():
        table = stored_table.to_table()
        assert [face for row in table.rows for face in range(row.low, row.high + 1)] == table.totals


def test_create_sample_campaign_reuses_existing_tables(crawl, gm):
    table_count = EncounterTable.objects.count()
    assert create_sample_campaign(gm).dungeon.table == crawl.dungeon.table
    assert EncounterTable.objects.count() == table_count
