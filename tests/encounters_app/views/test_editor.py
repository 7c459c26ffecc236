import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.factories import DungeonFactory, TableFactory, UserFactory
from tests.support.forms import get_form_fields, get_row_summaries, submit_form

ROWS = [
    (1, 3, "Bats", {"difficulty": 1}),
    (4, 5, "Rats", {"difficulty": 2, "is_once_only": True, "chance": 0, "sequel": "More"}),
    (6, 6, "Ogre", {"difficulty": 3}),
]


@pytest.fixture
def table(gm):
    return TableFactory(owner=gm, name="Mill", rows=ROWS)


def build_table_url(table, suffix=""):
    return f"/tables/{table.pk}/{suffix}"


def test_editor_shows_row_odds_per_difficulty(gm_client, table):
    page = BeautifulSoup(gm_client.get(build_table_url(table)).text, "html.parser")
    odds = [cell.text for cell in page.select("td.odds")][:9]
    assert odds == ["100%", "60%", "50%", "never", "40%", "33%", "never", "never", "17%"]
    assert "System Reference Document 5.2.1" in page.text


def test_editor_rates_challenge_ratings_for_selected_party(gm_client, gm):
    table = TableFactory(
        owner=gm, rows=[(1, 3, "Dust"), (4, 6, "A rat (CR 0)"), (6, 6, "An ogre (CR 2)")]
    )
    assert [
        "never" in gm_client.get(build_table_url(table), {"level": n}).text for n in (1, 9)
    ] == [
        True,
        False,
    ]


@pytest.mark.parametrize("suffix", ["", "text/"])
def test_save_without_changes_preserves_rows(gm_client, table, suffix):
    original_rows = list(table.rows.values())
    assert submit_form(gm_client, gm_client.get(build_table_url(table, suffix))).status_code == 302
    assert list(table.rows.values()) == original_rows


def test_editor_updates_adds_and_deletes_rows(gm_client, table):
    rats_row_id = table.rows.get(text="Rats").pk
    page = gm_client.get(build_table_url(table))
    submit_form(gm_client, page, text=["Bats", "Voles", "Ogre", "Owls"], is_deleted="0", die="d8")
    assert get_row_summaries(table) == ["4–5 Voles", "6 Ogre", "7 Owls"]
    assert table.rows.get(pk=rats_row_id).is_once_only


def test_editor_marks_invalid_row_and_preserves_input(gm_client, table):
    page = gm_client.get(build_table_url(table))
    response = submit_form(
        gm_client, page, range=["1-3", "four", "6", ""], text=["Owls", "Rats", "Ogre"]
    )
    assert response.status_code == 422
    assert "“four” is not a range" in response.text
    assert get_form_fields(response)["text"][0] == "Owls"
    assert get_row_summaries(table)[0] == "1–3 Bats"


def test_editor_treats_foreign_row_id_as_new_row(gm_client, table):
    other_gm_table = TableFactory(owner=UserFactory())
    page = gm_client.get(build_table_url(table))
    submit_form(gm_client, page, id=other_gm_table.rows.get().pk, range="7", text="Owls", sequel="")
    assert (get_row_summaries(other_gm_table), get_row_summaries(table)[-1]) == (
        ["1–6 2d4 goblins"],
        "7 Owls",
    )


@pytest.mark.parametrize("suffix", ["", "text/"])
def test_save_rejects_stale_version_once(gm_client, table, suffix):
    first, second = (gm_client.get(build_table_url(table, suffix)) for _ in range(2))
    submit_form(gm_client, first, name="First")
    rejected = submit_form(gm_client, second, name="Second")
    table.refresh_from_db()
    assert (rejected.status_code, table.name) == (409, "First")
    submit_form(gm_client, rejected)
    table.refresh_from_db()
    assert table.name == "Second"


def test_create_table_infers_ranges_and_die(gm_client, gm):
    submit_form(
        gm_client, gm_client.get("/tables/new/"), name="Loft", text=["Owls", "Dust", "Bees"]
    )
    table = gm.tables.get()
    assert (table.die, get_row_summaries(table)) == ("d3", ["1 Owls", "2 Dust", "3 Bees"])


def test_text_editor_warns_before_dropping_line(gm_client, table):
    ogre_row_id = table.rows.get(text="Ogre").pk
    page = gm_client.get(build_table_url(table, "text/"))
    warning_page = submit_form(gm_client, page, rows="1. Ogre\n2. Owls\n\nAnd maybe bees.")
    assert (warning_page.status_code, len(get_row_summaries(table))) == (422, 3)
    assert "Left out" in warning_page.text
    submit_form(gm_client, warning_page)
    table.refresh_from_db()
    assert (table.die, get_row_summaries(table)) == ("d2", ["1 Ogre", "2 Owls"])
    assert table.rows.first().pk == ogre_row_id


def test_renumber_preserves_row_proportions(gm_client, table):
    submit_form(gm_client, gm_client.get(build_table_url(table)), die="d12", renumber="")
    assert get_row_summaries(table) == ["1–6 Bats", "7–10 Rats", "11–12 Ogre"]
    rejected = submit_form(gm_client, gm_client.get(build_table_url(table)), die="d2", renumber="")
    assert "too few for 3 rows" in rejected.text


def test_editor_saves_one_page_in_constant_query_count(gm_client, gm):
    query_counts = []
    for row_count in (200, 2000):
        rows = [(n, n, f"Thing {n}") for n in range(1, row_count + 1)]
        table = TableFactory(owner=gm, die=f"d{row_count}", rows=rows)
        with CaptureQueriesContext(connection) as queries:
            page = gm_client.get(build_table_url(table, "?page=2"))
            submit_form(gm_client, page, text=["Changed", *get_form_fields(page)["text"][1:]])
        query_counts.append(len(queries))
        assert (len(get_row_summaries(table)), get_row_summaries(table)[100]) == (
            row_count,
            "101 Changed",
        )
    assert query_counts[0] == query_counts[1]
    assert get_form_fields(gm_client.get(build_table_url(table), {"q": "thing 1999"}))["range"] == [
        "1999",
        "",
    ]


def test_roll_shows_linked_rolls_in_order(gm_client, gm):
    TableFactory(name="Nest", rows=[(1, 6, "2d4 owls <b>")])
    table = TableFactory(owner=gm, name="Loft", rows=[(1, 6, "[[Nest]] and [[Nowhere]]")])
    text = gm_client.get(build_table_url(table, "roll/"), headers={"HX-Request": "true"}).text
    assert text.index("Loft, d6") < text.index("Nest, d6") < text.index("2d4")
    assert "owls &lt;b&gt; and Nowhere" in text
    assert "No table is named “Nowhere”" in gm_client.get(build_table_url(table)).text


def test_library_table_allows_copy_but_not_edit(gm_client, gm):
    library_table = TableFactory(name="Shared")
    statuses = [
        gm_client.post(build_table_url(library_table, suffix)).status_code
        for suffix in ("", "text/", "delete/", "copy/")
    ]
    assert statuses == [404, 404, 404, 302]
    assert get_row_summaries(gm.tables.get()) == get_row_summaries(library_table)


@pytest.mark.parametrize("suffix", ["", "text/", "roll/", "export.md", "export.csv", "delete/"])
def test_table_pages_return_404_for_other_gm(gm_client, suffix):
    assert (
        gm_client.get(build_table_url(TableFactory(owner=UserFactory()), suffix)).status_code == 404
    )


def test_export_returns_attachment(gm_client, table):
    response = gm_client.get(build_table_url(table, "export.csv"))
    assert response["Content-Disposition"] == 'attachment; filename="mill.csv"'
    assert "4 to 5,Rats,Challenging,yes,0,More,Mill" in response.text


def test_delete_rejects_table_in_use(gm_client, gm, table):
    dungeon = DungeonFactory(campaign__owner=gm, table=table)
    rejected = gm_client.post(build_table_url(table, "delete/"))
    assert (rejected.status_code, "The Undercroft (dungeon)" in rejected.text) == (409, True)
    dungeon.delete()
    TableFactory(owner=gm, name="Valley", rows=[(1, 6, "[[mill]]")])
    assert "Valley" in gm_client.get(build_table_url(table, "delete/")).text
    assert (
        "link to it" in gm_client.post(build_table_url(table, "delete/"), {"if_unlinked": ""}).text
    )
    gm_client.post(build_table_url(table, "delete/"))
    assert [remaining_table.name for remaining_table in gm.tables.all()] == ["Valley"]


@pytest.mark.parametrize(
    ("die", "ranges", "index", "expected_die", "expected_ranges"),
    [
        ("d6", [(1, 3), (4, 6)], 1, "d7", ["1–3", "4", "5–7"]),
        ("d6", [(1, 3), (4, 6)], 0, "d7", ["1", "2–4", "5–7"]),
        ("d6", [(1, 1), (2, 2), (5, 6)], 1, "d6", ["1", "2", "3", "5–6"]),
        ("2d6", [(2, 6), (7, 12)], 1, "2d6", ["2–6", "7", "8–13"]),
        ("d66", [(11, 16), (21, 26)], 1, "d66", ["11–16", "21", "22–31"]),
        ("d101", [(n, n) for n in range(1, 102)], 100, "d102", [str(n) for n in range(1, 103)]),
    ],
)
def test_inserted_row_shifts_following_rows(
    gm_client, gm, die, ranges, index, expected_die, expected_ranges
):
    table = TableFactory(owner=gm, die=die, rows=[(*bounds, "Bats") for bounds in ranges])
    old_ids = list(table.rows.values_list("pk", flat=True))
    fields = get_form_fields(gm_client.get(build_table_url(table)))
    for name, value in {"id": "inserted", "range": "", "text": "Owls"}.items():
        fields[name].insert(index, value)
    gm_client.post(build_table_url(table), fields)
    table.refresh_from_db()
    rows = list(table.to_table().rows)
    assert (table.die, [row.range_text for row in rows]) == (expected_die, expected_ranges)
    assert (rows.pop(index).text, [row.id for row in rows]) == ("Owls", old_ids)


def test_archived_table_leaves_lists_and_choices_but_stays_in_use(gm_client, gm, table):
    dungeon = DungeonFactory(campaign__owner=gm, table=table)
    source = TableFactory(owner=gm, name="Yard", rows=[(1, 6, "[[Mill]]")])
    editor_page = gm_client.get(build_table_url(table))
    gm_client.post(build_table_url(table, "archive/"), {"to": "archive"})
    assert submit_form(gm_client, editor_page).status_code == 302
    link = f'href="{build_table_url(table)}"'
    assert link not in gm_client.get("/tables/").text
    assert link in gm_client.get("/tables/?archived=yes").text
    page = gm_client.get(f"/edit/dungeon/{dungeon.pk}/")
    options = BeautifulSoup(page.text, "html.parser").select(f'option[value="{table.pk}"]')
    assert [(option.parent["name"], option.text) for option in options] == [
        ("table", "Mill (archived)")
    ]
    roll_text = gm_client.get(build_table_url(source, "roll/")).text
    assert any(text in roll_text for _, _, text, _ in ROWS)
    gm_client.post(build_table_url(table, "archive/"), {"to": "restore"})
    assert link in gm_client.get("/tables/").text


def test_row_without_range_takes_next_total_of_die(gm_client, gm):
    table = TableFactory(owner=gm, die="d66", rows=[(11, 16, "Bats")])
    submit_form(gm_client, gm_client.get(build_table_url(table)), text=["Bats", "Rats"])
    assert [row.low for row in table.rows.all()] == [11, 21]
