import pytest

from sessions_app.models import ActivityAssignment, AreaAssignment
from sessions_app.selectors.party import load_party
from tests.support.factories import (
    AreaFactory,
    CharacterFactory,
    CrawlFactory,
    LevelFactory,
    TableFactory,
)


@pytest.fixture
def crawl(db):
    return CrawlFactory()


def assign_character(crawl, character, *, stretch_number, activity="", area=None):
    key = {"crawl": crawl, "character": character, "stretch_number": stretch_number}
    ActivityAssignment.objects.create(**key, activity=activity)
    AreaAssignment.objects.create(**key, area=area)


def test_load_party_returns_present_characters_in_marching_order(crawl):
    CharacterFactory(campaign=crawl.campaign, name="Odo", position=2)
    CharacterFactory(campaign=crawl.campaign, name="Issa", position=1)
    CharacterFactory(campaign=crawl.campaign, is_present=False)
    CharacterFactory(campaign=crawl.campaign, is_archived=True)
    CharacterFactory()
    members = load_party(crawl, stretch_number=1).members
    assert [member.name for member in members] == ["Issa", "Odo"]


def test_load_party_uses_latest_assignment_of_same_crawl(crawl):
    character = CharacterFactory(campaign=crawl.campaign)
    crypt, nave = (AreaFactory(dungeon=crawl.dungeon, name=name) for name in ("Crypt", "Nave"))
    assign_character(crawl, character, stretch_number=2, activity="Search", area=crypt)
    assign_character(crawl, character, stretch_number=4)
    other_crawl = CrawlFactory(dungeon=crawl.dungeon)
    for stretch_number in (1, 2, 3):
        assign_character(
            other_crawl, character, stretch_number=stretch_number, activity="Map", area=nave
        )
    assignments = [
        (member.activity, member.area_id, member.area_name)
        for stretch_number in (1, 2, 3, 4)
        for member in load_party(crawl, stretch_number=stretch_number).members
    ]
    unassigned, searching = ("", None, ""), ("Search", crypt.pk, "Crypt")
    assert assignments == [unassigned, searching, searching, unassigned]


def test_load_party_reads_area_tables_in_one_query(crawl, django_assert_num_queries):
    level = LevelFactory(dungeon=crawl.dungeon, table=TableFactory())
    area = AreaFactory(dungeon=crawl.dungeon, level=level, table=TableFactory(), notes="Damp")
    assign_character(crawl, CharacterFactory(campaign=crawl.campaign), stretch_number=1, area=area)
    with django_assert_num_queries(1):
        party = load_party(crawl, stretch_number=1)
    assert party.area_table_ids == {area.pk: (None, area.table_id, None, level.table_id)}
