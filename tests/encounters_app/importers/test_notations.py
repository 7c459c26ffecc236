"""Markup and data notations: each is either read without its syntax or rejected by name."""

import pytest

from encounters_app.common.errors import InputError
from encounters_app.importers.readings import Reading
from encounters_app.importers.tables import read_tables
from tests.encounters_app.importers.summaries import read_names, read_summaries, read_warnings


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("output\n  [fish]\nfish\n  eel\n  pike", "Line 1: this is a Perchance"),
        ("fish\n  eel\n  pike^3", "Line 3: this is a Perchance"),
        ("Weir\n\n.. list-table::\n\n   * - 1\n     - Eels", "Line 3: .* reStructuredText"),
        ("{| class=wikitable\n|-\n| 1 || Eels\n|}", "MediaWiki"),
        ("[table]\n[tr][td]1[/td][td]Eels[/td][/tr]\n[/table]", "BBCode"),
        ("rows:\n  - text: Eels\n    weight: 2\n  - text: Pike\n    weight: 1", "YAML"),
        ('export const fish = [\n  "Eels",\n  "Pike",\n];', "source code"),
        ('export default [\n  "Eels",\n  "Pike",\n];', "source code"),
        ('Weir\n\n```\n{"name": "Weir", "results": []}\n```', "Line 4: this is JSON within"),
        ("Weir\n1–61d6 eels1\n7–121d4 pike2\n13–202d4 otters1", "Line 2: the ranges run into"),
        ("".join(f"{face} Eel / Elk / Owl\n" for face in range(1, 5)), "side by side"),
    ],
)
def test_read_tables_rejects_unsupported_notation_by_name(source, expected):
    with pytest.raises(InputError, match=expected):
        read_tables(source)
    assert read_tables(source, reading=Reading.LINES)


@pytest.mark.parametrize(
    "source",
    [
        "---\nfoes:\n  - name: Eel\n    weight: 2\n---\n1. Eels\n2. Pike",
        "|d2|Result|\n|---|---|\n|1|Eels|\n|2|Pike|\n\n```js\nconst roll = {\n}\n```",
        "1: Eels\\\\\n2: Pike\\",
        "\\begin{tabular}{ll}\n1 & Eels \\\\ \\addlinespace{2pt}\n2 & Pike \\\\\n\\end{tabular}",
    ],
)
def test_read_tables_ignores_syntax_around_rows(source):
    assert read_summaries(source) == ["d2: 1 Eels / 2 Pike"]


@pytest.mark.parametrize("source", ["70,Eels\n30,Pike", "Eels,70%\nPike,30%"])
def test_read_tables_infers_headerless_percentage_column(source):
    assert read_summaries(source, "t.csv") == ["d100: 1–70 Eels / 71–100 Pike"]
    assert "sums to 100" in read_warnings(source, "t.csv")


@pytest.mark.parametrize("header", ["Zone,Rate,Monster", "Area,Spawn Weight,What"])
def test_read_tables_detects_weights_under_unusual_heading(header):
    source = f"{header}\nFen,70,Eels\nFen,30,Hag\nWood,10,Elk\nWood,90,Owl"
    assert read_summaries(source) == ["d100: 1–70 Eels / 71–100 Hag", "d100: 1–10 Elk / 11–100 Owl"]


def test_read_tables_keeps_pipe_within_braces():
    source = "|d2|Result|\n|-|-|\n|1|{Red|Grey} eels|\n|2|Pike|"
    assert read_summaries(source) == ["d2: 1 {Red|Grey} eels / 2 Pike"]


def test_read_tables_parses_negative_lists_and_en_dash_minus():
    [table] = read_tables("|3dF|Result|\n|-|-|\n|-3, -2|Flood|\n|–1 – 0|Rain|\n|+1, +2, +3|Sun|")
    assert [(row.low, row.high) for row in table.draft.rows] == [(-3, -2), (-1, 0), (1, 3)]


@pytest.mark.parametrize("title", ["", "Uplands\n"])
def test_read_tables_splits_headerless_percentages_by_group(title):
    source = f"{title}Cave,50,Bats\nCAVE,50,Bear\nWood,60,Elk\nWood,40,Owls"
    assert read_names(source) == ["Cave", "Wood"]
    assert read_summaries(source)[1] == "d100: 1–60 Elk / 61–100 Owls"


def test_read_tables_splits_weights_by_repeated_leading_column():
    source = "Shire,Creature,Weight\nAsh,Imps,3\nElm,Elk,1\nAsh,Ogre,1\nElm,Dryad,1"
    assert read_summaries(source) == ["d4: 1–3 Imps / 4 Ogre", "d2: 1 Elk / 2 Dryad"]


def test_read_tables_prefers_result_column_to_repeated_category():
    [summary] = read_summaries("d2,Mood,Encounter\n1,Calm,Eels\n2,Calm,Pike")
    assert summary == "d2: 1 Eels; Mood: Calm / 2 Pike; Mood: Calm"


def test_read_tables_fits_die_to_each_unnumbered_column():
    source = "|Day|Night|\n|-|-|\n|Elk|Owls|\n|Hare|Bats|\n|Boar||"
    assert read_summaries(source) == ["d3: 1 Elk / 2 Hare / 3 Boar", "d2: 1 Owls / 2 Bats"]
