import pytest

from tests.support.factories import TableFactory, UserFactory

pytestmark = pytest.mark.database


def test_list_shows_readable_tables_and_searches_rows(gm_client, gm):
    TableFactory(owner=gm, name="My mill", rows=[(1, 6, "Flour weevils")])
    TableFactory(name="Shared cellar")
    TableFactory(owner=UserFactory(), name="Their tower", rows=[(1, 6, "Flour weevils")])
    unfiltered_html, filtered_html = (
        gm_client.get("/tables/", {"q": query}).text for query in ("", "WEEVIL\x00")
    )
    assert [name in unfiltered_html for name in ("My mill", "Shared cellar", "Their")] == [1, 1, 0]
    assert [name in filtered_html for name in ("My mill", "Shared cellar", "Their")] == [1, 0, 0]
