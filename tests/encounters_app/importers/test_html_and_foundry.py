"""HTML and Foundry VTT sources."""

import json

import pytest

from encounters_app.common.errors import InputError
from encounters_app.importers.tables import read_tables
from tests.encounters_app.importers.summaries import read_names, read_summaries, read_warnings

HTML_TABLE = "<table><tr><td>1<td>Bats<tr><td>2<td>Rats</table>"


@pytest.mark.parametrize(
    "html",
    [
        f"<h2>Cave</h2>{HTML_TABLE}",
        f"<p><b>Cave</b></p>{HTML_TABLE}",
        f"<h2>Cave</h2><table><tr><td>Menu<td>{HTML_TABLE}</table>",
        "<table><caption>Cave</caption><tr><td>1</td><td>Bats</td><tr><td>2<td><p>Rats</table>",
        "<TABLE><TR><TH colspan=2>Cave<TR><TH>d2<TH>Thing<TR><TD>1<TD>Bats<TR><TD>2<TD>Rats",
        "<html><nav><ol><li>A<li>B</ol></nav><h1>Cave</h1><ol><li><p>Bats</p><li>Rats</ol></html>",
        "<h1>Cave</h1><ul><li>Bats</li><!-- <li>Owls --><li><i>Ra</i>ts</li></ul>",
        "<h1>Cave</h1><table><tr><th><th>A<th>B<tr><th>1<td>1<td>Bats<tr><th>2<td>2<td>Rats",
        "<h1>Cave</h1><dl><dt>1</dt><dd>Bats</dd><dt>2</dt><dd>Rats</dd></dl>",
        "<p>Cave<br>1. Bats<br>2. Rats</p>",
    ],
)
def test_read_tables_parses_equivalent_html_layouts(html):
    assert (read_summaries(html), read_names(html)) == (["d2: 1 Bats / 2 Rats"], ["Cave"])


def test_read_tables_repeats_rowspan_cell_in_each_row():
    html = "<table><tr><td>1<td rowspan=2>Bats<tr><td>2<tr><td>3<td>Rats</table>"
    assert read_summaries(html) == ["d3: 1 Bats / 2 Bats / 3 Rats"]


def test_read_tables_separates_footnote_and_list_numbers_from_ranges():
    html = "<table><tr><td>1<sup>2</sup><td>Bats<sup>1</sup><tr><td>2<td><ol><li>Imp<li>Hag</ol>"
    assert read_summaries(html) == ["d2: 1 Bats¹ / 2 1. Imp 2. Hag"]


def test_read_tables_warns_about_nested_html_table():
    assert "inside a cell" in read_warnings(
        f"<table><tr><td>1<td>Imp<tr><td>2<td>Or{HTML_TABLE}</table>"
    )


def build_foundry_table(*results, **fields):
    results_with_ranges = [
        {"range": [face, face], **result} for face, result in enumerate(results, start=1)
    ]
    return {"name": "Forge", "results": results_with_ranges, **fields}


@pytest.mark.parametrize(
    ("result", "text"),
    [
        ({"type": "text", "text": "<b>Imps</b><br>1 < 2"}, "Imps 1 < 2"),
        ({"text": "[[/r 2d4 # count]] @Compendium[srd.beasts.x1]{Imps}"}, "2d4 Imps"),
        ({"text": "[[/gmr 1d4]]{1d4 imps}"}, "1d4 imps"),
        ({"text": "Gone in [[1d6]] minutes"}, "Gone in [[1d6]] minutes"),
        ({"text": "[[/r 1d4]]+1 imps"}, "1d4+1 imps"),
        ({"text": "Takes @Damage[2d6[fire]]"}, "Takes 2d6 fire"),
        ({"type": 2, "text": "Gem", "documentCollection": "world.collectables"}, "Gem"),
        (
            {"text": "Imps", "flags": {"better-rolltables": {"brt-result-custom-quantity": "2d4"}}},
            "2d4 Imps",
        ),
        ({"text": "@Actor[Iron Hound]"}, "Iron Hound"),
        ({"text": "@UUID[RollTable.z9]{Loot}"}, "[[Loot]]"),
        ({"type": 1, "text": "Loot", "documentCollection": "RollTable"}, "[[Loot]]"),
        ({"type": "document", "name": "Old", "documentUuid": "RollTable.f1"}, "[[Forge]]"),
        ({"type": "document", "name": "Stable boy", "documentUuid": "Actor.table"}, "Stable boy"),
    ],
)
def test_read_tables_converts_foundry_result_markup(result, text):
    [table] = read_tables(json.dumps(build_foundry_table(result, _id="f1")))
    assert table.draft.rows[0].text == text


def test_read_tables_keeps_duplicate_foundry_links_on_one_range():
    self_link = {"type": 1, "text": "Forge", "documentCollection": "RollTable", "range": [2, 2]}
    assert read_summaries(
        json.dumps(build_foundry_table({"text": "Imps"}, self_link, self_link))
    ) == ["d2: 1 Imps / 2 [[Forge]] / 2 [[Forge]]"]


def test_read_tables_parses_every_table_in_foundry_pack():
    tables = [build_foundry_table({"text": "Imps"}, name=name) for name in ("A", "B")]
    packs = (
        json.dumps(tables),
        json.dumps({"tables": tables}),
        "\n".join(map(json.dumps, tables)),
    )
    assert [read_names(pack) for pack in packs] == [["A", "B"]] * 3


def test_read_tables_uses_foundry_weights_without_ranges():
    table = {"results": [{"text": "Imps", "weight": 3}, {"text": "Ooze", "weight": 1}]}
    assert read_summaries(json.dumps(table)) == ["d4: 1–3 Imps / 4 Ooze"]


def test_read_tables_warns_about_unsupported_foundry_formula():
    assert "1d2+@luck" in read_warnings(
        json.dumps(build_foundry_table({"text": "Imps"}, formula="1d2+@luck"))
    )


def test_read_tables_warns_about_foundry_id_and_description():
    table = build_foundry_table(
        {"text": "@UUID[Actor.a1B2c3D4e5F6g7H8]"}, description="<p>By night</p>"
    )
    assert "only Foundry’s id" in read_warnings(json.dumps(table))
    assert "By night" in read_warnings(json.dumps(table))


def test_read_tables_marks_rows_once_only_without_replacement():
    [table] = read_tables(json.dumps(build_foundry_table({"text": "Imps"}, replacement=False)))
    assert table.draft.rows[0].is_once_only


INVALID_SOURCES = {
    "nested too deeply": "[" * 100_000,
    "20 deep": "<table><tr><td>" * 5_000,
    "result 2: it has no range": json.dumps(build_foundry_table({"text": "A"}, {"range": None})),
    "only a reference": json.dumps({"formula": "d2", "results": ["a1", "b2"]}),
    "no results": json.dumps({"formula": "d2", "results": []}),
}


@pytest.mark.parametrize("cause", INVALID_SOURCES)
def test_read_tables_rejects_invalid_json_or_html_with_cause(cause):
    with pytest.raises(InputError, match=cause):
        read_tables(INVALID_SOURCES[cause])
