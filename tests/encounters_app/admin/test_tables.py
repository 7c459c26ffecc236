import re

import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crawl_site.models import TABLE_EDITORS_GROUP
from encounters_app.models import EncounterTable
from tests.support.factories import DungeonFactory, TableFactory, UserFactory
from tests.support.forms import get_form_fields, get_row_summaries, submit_form

CHANGELIST_URL = "/admin/encounters_app/encountertable/"


@pytest.fixture
def editor_client(client, db):
    user = UserFactory(is_staff=True)
    user.groups.add(Group.objects.get(name=TABLE_EDITORS_GROUP))
    client.force_login(user)
    return client


def get_change_page(client, table, query=""):
    return client.get(f"{CHANGELIST_URL}{table.pk}/change/{query}")


def test_add_form_creates_library_table_with_rows(editor_client):
    rows = {
        "rows-0-low": 1,
        "rows-0-high": 5,
        "rows-0-text": "Bats",
        "rows-1-low": 6,
        "rows-1-text": "Ogre",
    }
    submit_form(
        editor_client,
        editor_client.get(f"{CHANGELIST_URL}add/"),
        rows,
        name="Mill",
        owner=UserFactory().pk,
    )
    assert get_row_summaries(EncounterTable.objects.get(name="Mill", owner=None)) == [
        "1–5 Bats",
        "6 Ogre",
    ]


def test_change_form_shows_gaps_overlaps_and_odds(editor_client):
    rows = [(1, 3, "Bats", {"difficulty": 1}), (3, 4, "Ogre", {"difficulty": 3})]
    text = get_change_page(editor_client, TableFactory(rows=rows)).text
    for expected in (
        "no row for 5–6",
        "more than one row for 3",
        "100% / 100% / 75%",
        "0% / 0% / 50%",
    ):
        assert expected in text


@pytest.mark.parametrize(
    ("changes", "expected_message"),
    [
        ({"die": "lots"}, "is not dice"),
        ({"name": "taken"}, "already has a table"),
        ({"rows-0-low": 9}, "runs backwards"),
        ({"rows-0-high": 2_000_000}, "No die reaches"),
        ({"rows-0-text": ""}, "Text: This field is required"),
        ({"version": "older"}, "changed somewhere else"),
    ],
)
def test_change_form_rejects_invalid_input(editor_client, changes, expected_message):
    TableFactory(name="Taken")
    table = TableFactory()
    assert (
        expected_message
        in submit_form(
            editor_client, get_change_page(editor_client, table), {"rows-0-text": "Owls", **changes}
        ).text
    )
    assert get_row_summaries(table) == ["1–6 2d4 goblins"]


def test_change_form_preserves_row_fields_after_rejection(editor_client):
    row_fields = {"difficulty": 2, "is_once_only": True, "chance": 0, "sequel": 'An "owl"'}
    table = TableFactory(die="d6-1", rows=[(0, 5, "<Bats>", row_fields)])
    original_rows = list(table.rows.values())
    rejected = submit_form(editor_client, get_change_page(editor_client, table), die="lots")
    assert submit_form(editor_client, rejected, die="d6-1").status_code == 302
    assert list(table.rows.values()) == original_rows


def test_change_form_updates_links_on_rename(editor_client, gm):
    table = TableFactory(name="Vermin")
    source = TableFactory(owner=gm, rows=[(1, 6, "[[Vermin]]")])
    submit_form(editor_client, get_change_page(editor_client, table), name="Pests")
    assert get_row_summaries(source) == ["1–6 [[Pests]]"]


def test_change_form_paginates_long_table(editor_client):
    query_counts = []
    for row_count in (30, 100, 2000):
        table = TableFactory(die="d2000", rows=[(n, n, "Bats") for n in range(1, row_count + 1)])
        with CaptureQueriesContext(connection) as queries:
            page = get_change_page(editor_client, table, "?rows=2")
        query_counts.append(len(queries))
    row_ids = set(table.rows.values_list("pk", flat=True))
    submit_form(editor_client, page, {"rows-0-text": "Owls", "rows-1-DELETE": "on"})
    assert get_row_summaries(table)[19:22] == ["20 Bats", "21 Owls", "23 Bats"]
    assert len(row_ids & set(table.rows.values_list("pk", flat=True))) == 1999
    assert query_counts[1] == query_counts[2]


def test_table_editor_accesses_only_library(editor_client, gm):
    private_table = TableFactory(owner=gm, name="Private", die="d17")
    TableFactory(name="Shared", rows=[(1, 6, "Flour weevils", {"difficulty": 3})])
    for query in ({}, {"q": "weevil"}, {"rated": "DEADLY"}):
        text = editor_client.get(CHANGELIST_URL, query).text
        assert [expected in text for expected in (">Shared<", "Private", "d17")] == [
            True,
            False,
            False,
        ]
    assert get_change_page(editor_client, private_table).status_code == 302
    editor_client.post(f"{CHANGELIST_URL}{private_table.pk}/delete/", {"post": "yes"})
    assert gm.tables.exists()


def test_superuser_filters_by_ownership_and_cannot_reassign_used_table(admin_client, gm):
    table = TableFactory(owner=gm, name="Private")
    assert [
        "Private" in admin_client.get(CHANGELIST_URL, {"place": ownership}).text
        for ownership in ("own", "library")
    ] == [True, False]
    DungeonFactory(campaign__owner=gm, table=table)
    page = get_change_page(admin_client, table)
    assert "owner" not in get_form_fields(page)
    assert submit_form(admin_client, page, owner="").status_code == 302
    assert gm.tables.exists()


def test_delete_rejects_used_table_without_naming_dungeons(editor_client):
    table = DungeonFactory(table=TableFactory()).table
    response = editor_client.post(f"{CHANGELIST_URL}{table.pk}/delete/", {"post": "yes"})
    assert ("1 of the dungeons" in response.text, "Undercroft" in response.text) == (True, False)
    assert get_row_summaries(table)


def test_import_saves_to_library(editor_client):
    preview = submit_form(
        editor_client,
        editor_client.get(f"{CHANGELIST_URL}import/"),
        text="# Mill\n1. Bats\n2. Rats",
    )
    submit_form(editor_client, preview, save="all")
    assert get_row_summaries(EncounterTable.objects.get(name="Mill", owner=None)) == [
        "1 Bats",
        "2 Rats",
    ]


def test_import_rejects_staff_without_permission(client, db):
    client.force_login(UserFactory(is_staff=True))
    assert client.get(f"{CHANGELIST_URL}import/").status_code == 403


def post_delete_selected(client, tables, **fields):
    ids = [table.pk for table in tables]
    fields |= {"action": "delete_selected", "_selected_action": ids}
    return client.post(CHANGELIST_URL, fields, follow=True)


def test_deletion_warns_about_links_without_naming_private_tables(editor_client):
    target = TableFactory(name="Pests")
    source = TableFactory(name="Yard", rows=[(1, 6, "[[Pests]]")])
    TableFactory(
        owner=UserFactory(), name="Private", rows=[(1, 6, "Dust", {"sequel": "[[pests]]"})]
    )
    for page in (
        editor_client.get(f"{CHANGELIST_URL}{target.pk}/delete/"),
        post_delete_selected(editor_client, [target]),
    ):
        assert "They are in “Yard”, 1 GM’s table." in page.text
        assert "Private" not in page.text
    assert "They are in 1 GM’s table." in post_delete_selected(editor_client, [target, source]).text
    page = post_delete_selected(editor_client, [target], post="yes")
    assert "no longer roll" not in page.text
    assert not EncounterTable.objects.filter(pk=target.pk).exists()


@pytest.mark.parametrize(
    "limit", ["domain.drafts.MAX_TOTAL_ROWS", "admin.tables.MAX_DELETED_TABLES"]
)
def test_delete_selected_rejects_selection_over_limit(editor_client, monkeypatch, limit):
    monkeypatch.setattr(f"encounters_app.{limit}", 1)
    tables = TableFactory.create_batch(2)
    assert re.search(
        "rows in all|at most 1 tables", post_delete_selected(editor_client, tables, post="yes").text
    )
    assert EncounterTable.objects.filter(pk__in=[table.pk for table in tables]).count() == 2


def test_change_form_archives_table(editor_client):
    table = TableFactory()
    submit_form(editor_client, get_change_page(editor_client, table), is_archived="on")
    table.refresh_from_db()
    assert table.is_archived


def test_import_offers_read_as(editor_client):
    page = submit_form(
        editor_client, editor_client.get(f"{CHANGELIST_URL}import/"), text="1 Bat\n2 Rats"
    )
    submit_form(editor_client, submit_form(editor_client, page, read_as="lines"), save="all")
    assert get_row_summaries(EncounterTable.objects.get(name="Pasted table")) == [
        "1 1 Bat",
        "2 2 Rats",
    ]
