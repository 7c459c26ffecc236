"""Matrices, grouped weights, lists of faces, unusual separators and unusual dice."""

import pytest

from encounters_app.common.errors import InputError
from encounters_app.importers.tables import read_tables
from tests.encounters_app.importers.summaries import read_names, read_summaries


@pytest.mark.parametrize(
    "text",
    [
        "|Monster|Cave|Wood|\n|-|-|-|\n|Bats|1-3|1|\n|Rats|4-6|—|\n|Owls|—|2-6|",
        "|Cave|Wood|Result|\n|-|-|-|\n|01-03|01|Bats|\n|04-06|-|Rats|\n||02-06|Owls|",
        "|Cave|Wood|\n|-|-|\n|1-3 Bats|1 Bats|\n|4-6 Rats|2-6 Owls|",
        "|Terrain|Bats|Rats|Owls|\n|-|-|-|-|\n|Cave|1-3|4-6|—|\n|Wood|1|—|2-6|",
        "Creature,Cave,Wood\nBats,1-3,1\nRats,4-6,\nOwls,,2-6",
        "\tCave\tWood\nOwls\t\t2-6\nBats\t1-3\t1\nRats\t4-6\t",
        "Cave  Wood  Encounter\n1-3   1     Bats\n4-6   —     Rats\n—     2-6   Owls",
        "<table><tr><th>d6<th>Cave<th>Wood<tr><td>Bats<td>1-3<td>1<tr><td>Rats<td>4-6<td>"
        "<tr><td>Owls<td><td>2-6</table>",
    ],
)
def test_read_tables_splits_matrix_into_one_table_per_column(text):
    assert read_summaries(text) == ["d6: 1–3 Bats / 4–6 Rats", "d6: 1 Bats / 2–6 Owls"]
    assert read_names(text, "Hills.txt") == ["Hills: Cave", "Hills: Wood"]


def test_read_tables_groups_weights_by_two_columns():
    rows = ["Day,3,Bats", "Day,1,Rats", "Night,1,Imp", "Night,2,Hag"]
    text = "Region,Time,Weight,Monster\n" + "\n".join(f"Cave,{row}" for row in rows)
    assert read_names(text) == ["Cave: Day", "Cave: Night"]


def test_read_tables_splits_matrix_without_header():
    text = "Bats,1-3,1,—\nRats,4-6,—,1-4\nOwls,—,2-6,—"
    assert read_names(text, "t.csv") == ["t: Column 2", "t: Column 3", "t: Column 4"]


def test_read_tables_converts_running_totals_to_ranges():
    text = "Result,Chance\nBats,.25\nRats,.5\nOwls,.75\nElk,1"
    assert read_summaries(text) == ["d4: 1 Bats / 2 Rats / 3 Owls / 4 Elk"]


@pytest.mark.parametrize("row_format", ["{} {}", "{}\n{}", "{}\t{}", "|{}|{}|"])
def test_read_tables_starts_new_table_after_double_zero(row_format):
    rows = [("d100", "Encounter"), ("01", "1 Bat"), ("02-99", "Rats"), ("00", "Imp")]
    table = "\n".join(row_format.format(*row) for row in rows)
    expected = "d100: 1 1 Bat / 2–99 Rats / 100 Imp"
    assert read_summaries(f"Cave\n{table}\n\nWood\n{table}") == [expected, expected]


def test_read_tables_shares_detail_columns_between_matrix_tables():
    text = "|Day (d4)|Night (d6)|Encounter|No.|\n|1-4|1|Bats|2d4|\n|—|2-5|Imp|1|"
    assert read_summaries(text) == ["d4: 1–4 2d4 Bats", "d6: 1 2d4 Bats / 2–5 1 Imp"]


@pytest.mark.parametrize(
    "text",
    [
        "Region,Weight,Encounter\nCave,3,Bats\nCave,1,Rats\nWood,1,Owls\nWood,2,Elk\nTotal,7",
        "Terrain;Encounter;Weight\nCave;Bats;3\n;Rats;1\nWood;Owls;1\n;Elk;2",
        "Monster,Weight,Biome\nBats,3,Cave\nOwls,1,Wood\nRats,1,Cave\nElk,2,Wood",
        "|Zone|Creature|Odds|\n|Cave|Bats|3/4|\n|Cave|Rats|1/4|\n|Wood|Owls|1/3|\n|Wood|Elk|2/3|",
        "Haunt,Result,Chance\nCave,Bats,0.75\nCave,Rats,0.25\nWood,Owls,1/3\nWood,Elk,2/3",
    ],
)
def test_read_tables_splits_weights_by_grouping_column(text):
    assert read_summaries(text) == ["d4: 1–3 Bats / 4 Rats", "d3: 1 Owls / 2–3 Elk"]
    assert read_names(text) == ["Cave", "Wood"]


@pytest.mark.parametrize(
    "text",
    [
        "Region,%,Result\nCave,30,Bats\nCave,20,Rats\nWood,40,Owls\nWood,10,Elk",
        "Result,Weight,Type\nBats,3,Beast\nRats,1,Beast\nImp,1,Fiend\nHag,2,Fiend",
        "Monster,Level,Weight\nBats,1,3\nRats,1,1\nImp,2,1\nHag,2,2",
    ],
)
def test_read_tables_keeps_one_table_when_column_is_a_detail(text):
    assert len(read_tables(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "|d6|Result|\n|-|-|\n|1,4,6|Bats|\n|2-3, 5|Rats|",
        'Roll,Result\n"1, 4, 6",Bats\n"2, 3 or 5",Rats',
        "1,4,6 Bats\n2,3,5 Rats",
        "1, 4, 6: Bats\n2-3, 5: Rats",
        "1,4,6\tBats\n2,3,5\tRats",
    ],
)
def test_read_tables_repeats_row_for_each_listed_range(text):
    assert read_summaries(text) == ["d6: 1 Bats / 2–3 Rats / 4 Bats / 5 Rats / 6 Bats"]


@pytest.mark.parametrize(
    "text",
    [
        "1-2 & Bats\n3 & Rats & mice\n4 & Imp",
        "d4&Result\n1-2&Bats\n3&Rats & mice\n4&Imp",
        "\\begin{tabular}{|c|l|}\n\\hline\n\\textbf{d4} & \\textbf{Result} \\\\ \\hline\n"
        "1--2 & \\emph{Bats} \\\\\n\\hline\n3 & Rats \\& mice \\\\\n4 & Imp\n\\end{tabular}",
        "1 & 2: Bats\n3: Rats & mice\n4: Imp",
        "1-2 Bats,\n3 Rats & mice,\n4 Imp",
        '"1-2 Bats";;\n3 Rats & mice;;\n4 Imp;;',
        "1-2,Bats,\n3,Rats & mice,\n4,Imp,",
    ],
)
def test_read_tables_removes_separators_from_row_text(text):
    assert read_summaries(text) == ["d4: 1–2 Bats / 3 Rats & mice / 4 Imp"]


@pytest.mark.parametrize(
    "text",
    [
        "|4dF|Result|\n|-4 to -2|Bad|\n|-1 to +1|Even|\n|+2 to +4|Good|",
        "Mood (4df)\n-4 to -2: Bad\n-1 to +1: Even\n+2 to +4: Good",
        "4dF,Result\n-2 or less,Bad\n-1–1,Even\n2+,Good",
        "|Roll|Result|\n|−4–−2|Bad|\n|−1–1|Even|\n|2–4|Good|",
    ],
)
def test_read_tables_converts_fate_dice(text):
    assert read_summaries(text) == ["4d3-8: -4–-2 Bad / -1–1 Even / 2–4 Good"]
    assert read_tables(text)[0].draft.to_table().die.outcome_counts[0] == 19


@pytest.mark.parametrize("die", ["1d6!", "dice: 1d6!", "`dice: 2d6!!i`"])
def test_read_tables_rejects_exploding_die(die):
    with pytest.raises(InputError, match="exploding"):
        read_tables(f"|{die}|Result|\n|-|-|\n|1-5|Bats|\n|7+|Rats|")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Ogre (hp\n20) and a dog\n2. Bats", "d2: 1 Ogre (hp 20) and a dog / 2 Bats"),
        ("1) Ogre (hp\n20)\n2) Bats", "d2: 1 Ogre (hp 20) / 2 Bats"),
        ("1 Bats\n2 A pit (DC\n20).", "d2: 1 Bats / 2 A pit (DC 20)."),
        ("1) Ogre (asleep\n2) Bats", "d2: 1 Ogre (asleep / 2 Bats"),
        ("1.Bats\n2.3 stirges\n3.Imp", "d3: 1 Bats / 2 3 stirges / 3 Imp"),
        ("1.2 ogres\n2.3 stirges", "d2: 1 2 ogres / 2 3 stirges"),
        ("1. Smoke,\n2.5 miles off\n2. Imp", "d2: 1 Smoke, 2.5 miles off / 2 Imp"),
        ("1  Bats\n2\tRats\n3\tImp", "d3: 1 Bats / 2 Rats / 3 Imp"),
        ("1 check per hour\n1. Bats\n2. Imp", "d2: 1 Bats / 2 Imp"),
    ],
)
def test_read_tables_resolves_ambiguous_number_from_neighboring_lines(text, expected):
    assert read_summaries(text) == [expected]
