import pytest

from tests.support.factories import CrawlFactory, TableFactory, UserFactory
from tests.support.forms import get_row_summaries, submit_form

CAVE = "# Cave\n1. Bats\n2. Rats\n"


@pytest.fixture
def crawl(gm):
    return CrawlFactory(dungeon__campaign__owner=gm)


def paste_table(client, crawl, text, query="", changes=(), save="all"):
    page = submit_form(client, client.get(f"/crawls/{crawl.pk}/paste-table/{query}"), text=text)
    response = submit_form(client, page, changes, save=save)
    crawl.dungeon.refresh_from_db()
    return response


@pytest.mark.parametrize(
    ("query", "field_name"), [("", "table"), ("?use=omens", "paranormal_table")]
)
def test_paste_assigns_table_to_dungeon(gm_client, gm, crawl, query, field_name):
    assert paste_table(gm_client, crawl, CAVE, query).url == f"/crawls/{crawl.pk}/"
    assert getattr(crawl.dungeon, field_name) == gm.tables.get()


def test_paste_saves_all_tables_and_assigns_selected_one(gm_client, gm, crawl):
    paste_table(gm_client, crawl, f"{CAVE}# Wood\n1. Owls\n2. Elk", save="t1-None")
    assert (crawl.dungeon.table.name, gm.tables.count()) == ("Wood", 2)


def test_paste_by_co_gm_adds_to_owner_without_replacing(client, gm, crawl):
    existing_table = TableFactory(owner=gm, name="Cave")
    crawl.campaign.co_gms.add(co_gm := UserFactory())
    client.force_login(co_gm)
    paste_table(client, crawl, CAVE, changes={"t0-None-action": "replace"})
    assert (crawl.dungeon.table.name, crawl.dungeon.table.owner) == ("Cave (2)", gm)
    assert get_row_summaries(existing_table) == ["1–6 2d4 goblins"]


def test_table_choice_accepts_only_tables_readable_by_owner(gm_client, crawl):
    library_table, other_gm_table = TableFactory(), TableFactory(owner=UserFactory())
    url = f"/crawls/{crawl.pk}/paste-table/"
    statuses = [
        gm_client.post(url, {"table": pk}).status_code
        for pk in (library_table.pk, other_gm_table.pk, 10**30)
    ]
    crawl.dungeon.refresh_from_db()
    assert (statuses, crawl.dungeon.table) == ([302, 422, 422], library_table)
