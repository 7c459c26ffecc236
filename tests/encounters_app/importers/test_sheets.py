"""CSV, TSV and xlsx sources, and the interpretation of their columns."""

import io
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from encounters_app.common.errors import InputError
from encounters_app.importers.tables import read_tables
from tests.encounters_app.importers.summaries import read_names, read_summaries, read_warnings

EXPECTED_D6 = ["d6: 1–2 Bats / 3–5 Rats / 6 Ogre"]
EXPECTED_TWO_TABLES = ["d2: 1 Bats / 2 Rats", "d2: 1 Owls / 2 Elk"]


def build_workbook(cells):
    workbook = openpyxl.Workbook()
    for coordinate, value in cells.items():
        workbook.active[coordinate] = value
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("filename", ["", "cave.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "1-2,Bats\n3-5,Rats\n6,Ogre",
        "sep=;\nROLL;RESULT\n1-2;Bats\n3-5;Rats\n6,0;Ogre",
        "Cave,,\n,,\n,d6,Thing\n,1-2,Bats\n,,\n,3-5,Rats\n,6.0,Ogre\n,,",
        'Encounter, Range\nBats, "1-2"\nRats, \'3-5\nOgre, 6',
        "Wurf\tBegegnung\n1-2\tBats\n3-5\tRats\n6\tOgre",
        "From,To,Text\n1,2,Bats\n3,5,Rats\n6,,Ogre",
        "1,2,Bats\n3,5,Rats\n6,6,Ogre",
        "d6,,Result\n1,2,Bats\n3,5,Rats\n6,,Ogre",
        ",d6,Result\n0,1-2,Bats\n1,3-5,Rats\n2,6,Ogre",
        "Weight,Name\n2,Bats\n3,Rats\n1,Ogre\n0,Unused",
        "Monster,Odds\nBats,1/3\nRats,1/2\nOgre,1/6",
        "d6,Result\nJan-02,Bats\n05. Mär,Rats\n6,Ogre",
        "d6,Result\n1/2/2024,Bats\n03.05.2024,Rats\n6,Ogre",
        "d6,Result\n45293,Bats\n2024-05-03 00:00:00,Rats\n6,Ogre",
        "d6,Result\n1-2,Bats\nd6,Result\n3-5,Rats\n6,Ogre\nTotal,6",
        "d6|Result\n1-2|Bats\n3-5|Rats\n6|Ogre",
        '"1-2 Bats"\n"3-5 Rats"\n"6 Ogre"',
    ],
)
def test_read_tables_parses_equivalent_delimited_layouts(text, filename):
    assert read_summaries(text.encode(), filename) == EXPECTED_D6


@pytest.mark.parametrize(
    ("text", "expected_names"),
    [
        ("d2,Day,Night\n1,Bats,Owls\n2,Rats,Elk", ["t: Day", "t: Night"]),
        ("d2,Levels 1-4,Levels 5+\n1,Bats,Owls\n2,Rats,Elk", ["t: Levels 1-4", "t: Levels 5+"]),
        ("Forest,Swamp\nBats,Owls\nRats,Elk", ["t: Forest", "t: Swamp"]),
        ("Cave\nd2,Result\n1,Bats\n2,Rats\n\nWood\nd2,Result\n1,Owls\n2,Elk", ["Cave", "Wood"]),
        ("Cave\n1,Bats\n2,Rats\nWood\n1,Owls\n2,Elk", ["Cave", "Wood"]),
        ("Cave,,,Wood\nd2,Result,,d2,Result\n1,Bats,,1,Owls\n2,Rats,,2,Elk", ["Cave", "Wood"]),
        ("Table,Roll,Result\nCave,1,Bats\nWood,1,Owls\nCave,2,Rats\nWood,2,Elk", ["Cave", "Wood"]),
    ],
)
def test_read_tables_splits_sheet_with_multiple_tables(text, expected_names):
    assert (read_summaries(text, "t.csv"), read_names(text, "t.csv")) == (
        EXPECTED_TWO_TABLES,
        expected_names,
    )


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("d2,Monster,HD,Notes\n1,Bats,1,Shy\n2,Ogre,4,", "1 Bats; HD: 1; Shy / 2 Ogre; HD: 4"),
        ("d2,No.,Monster,CR\n1,2d4,Bats,4-Jan\n2,-,Ogre,2", "1 2d4 Bats (CR 1/4) / 2 Ogre (CR 2)"),
        ("Monster,Number\nBats,1\nOgre,2", "1 1 Bats / 2 2 Ogre"),
        ("Bats,2d4\nOgre,1", "1 2d4 Bats / 2 1 Ogre"),
        ("#,Monster,Qty\n1,Bats,1-2\n2,Ogre,3-4", "1 1-2 Bats / 2 3-4 Ogre"),
        ("d2,Result\n1,Bats\n,and rats\n2,", "1 Bats and rats / 2 —"),
        ('d2,Result\n1,"Bats\nand rats"\n2,Beetle, Fire', "1 Bats and rats / 2 Beetle, Fire"),
        ('1\t"Go" on a sign\n2\tOgre', '1 "Go" on a sign / 2 Ogre'),
    ],
)
def test_read_tables_merges_detail_columns_into_row_text(text, rows):
    assert read_summaries(text, "t.csv") == [f"d2: {rows}"]


def test_read_tables_splits_columns_of_switched_grid():
    text = "d2,Vestry,Nave\n1,Bats,Owls\n2,Rats,Elk"
    assert "“Nave”" in read_warnings(text)
    assert [len(read_tables(text, switched_grid_indexes=indexes)) for indexes in ([], [0])] == [
        1,
        2,
    ]


def test_read_tables_converts_percentages_to_ranges():
    assert read_summaries("Result,%\nBats,62.5%\nRats,37.5%") == ["d200: 1–125 Bats / 126–200 Rats"]


def test_read_tables_parses_zero_as_100_on_d100():
    assert read_summaries("d100,Result\nJan-50,Bats\n51-99,Rats\n0,Ogre") == [
        "d100: 1–50 Bats / 51–99 Rats / 100 Ogre"
    ]


def test_read_tables_finds_workbook_table_at_any_offset():
    rows = {"C900": date(2025, 2, 1), "D900": "Bats", "C901": "3-5", "D901": "Rats"}
    assert read_summaries(build_workbook({**rows, "C902": 6.0, "D902": "Ogre"})) == EXPECTED_D6


def build_archive(**members):
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "/"), content)
    return buffer.getvalue()


INVALID_SOURCES = {
    "Line 3.*quotation": 'd6,Result\n1,Bats\n2,"Rats\n3,Ogre',
    "Line 3.*“lots” is not a number": "Result,Weight\nBats,1\nRats,lots",
    "5 MB": "x" * (5 * 2**20 + 1),
    "2,000 rows": "".join(f"{n},Bats\n" for n in range(1, 2002)),
    "Line 2001.*2,000 rows": "Bats\n" * 2001,
    "500 tables": "d2,Result\n1,Bats\n2,Rats\n" * 501,
    "200 columns": "d2,Result\n1" + ",x" * 300,
    "Unpacked.*5 MB": build_archive(xl_big=" " * (6 * 2**20)),
    "not an xlsx": build_archive(word_document="text"),
    "damaged": build_workbook({"A1": 1})[:900],
    "limit": build_workbook({"A1": 1, "B1": "Bats", "XFD1048576": "far"}),
    "PDF": b"%PDF-1.7",
    "not text": b"\x89PNG\r\n\x1a\n\x00\x00",
}


@pytest.mark.parametrize("cause", INVALID_SOURCES)
def test_read_tables_rejects_invalid_or_oversized_file_with_cause(cause):
    with pytest.raises(InputError, match=cause):
        read_tables(INVALID_SOURCES[cause])


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ("1,000 500", "d1500: 1–1000 Bats / 1001–1500 Rats"),
        ("1,500 0,500", "d4: 1–3 Bats / 4 Rats"),
        ("1,5 1", "d5: 1–3 Bats / 4–5 Rats"),
    ],
)
def test_comma_in_weight_separates_thousands_or_decimals(weights, expected):
    source = "Result\tWeight\nBats\t{}\nRats\t{}".format(*weights.split())
    assert read_summaries(source) == [expected]


def test_json_records_accept_float_bounds_and_report_unread_fields():
    source = '[{"min": 1.0, "max": 2.0, "text": "Bats", "cr": 1}, {"min": 3.0, "text": "Rats"}]'
    assert read_summaries(source) == ["d3: 1–2 Bats / 3 Rats"]
    assert "left out: “cr”" in read_warnings(source)
