"""Titles, headers, rules and footnotes around a table's rows, none of which is a row."""

import pytest

from encounters_app.common.errors import InputError
from encounters_app.importers.tables import read_tables
from tests.encounters_app.importers.summaries import read_names, read_summaries, read_warnings

ROWS = ["2d4 goblins, arguing", "A porter", "Stirges, asleep", "Dripping water"]
EXPECTED = ["d4: 1 2d4 goblins, arguing / 2 A porter / 3 Stirges, asleep / 4 Dripping water"]
ROW_FORMATS = ["{0}. {1}", "{0} {1}", "{0}) {1}", "{0} - {1}", "- {1}", "{1}", "{0}\t{1}"]


def format_rows(row_format):
    return "\n".join(row_format.format(number, row) for number, row in enumerate(ROWS, 1))


@pytest.mark.parametrize("row_format", ROW_FORMATS)
@pytest.mark.parametrize("filename", ["", "t.txt"])
@pytest.mark.parametrize(
    "title",
    [
        "Wandering Monsters, Level 1 (d4)",
        "Encounters, Night",
        "Day, Night (1d4)",
        "Mine; Events (d4)",
    ],
)
def test_read_tables_keeps_delimiter_in_list_title(title, row_format, filename):
    text = f"{title}\n{format_rows(row_format)}"
    assert (read_summaries(text, filename), read_names(text, filename)) == (EXPECTED, [title])


@pytest.mark.parametrize("row_format", ROW_FORMATS)
@pytest.mark.parametrize(
    "rule",
    [
        "1-in-6 chance every two turns",
        "2 in 6 chance per hour",
        "1-2 on a d6, checked each watch",
        "(1:6 chance each turn)",
        "15% chance per hour",
        "1 in 6 chance",
        "Check every 3 turns",
        "### Check once per watch",
        "### The lower cistern is flooded",
    ],
)
def test_read_tables_reports_rule_between_title_and_rows(rule, row_format):
    text = f"Cistern\n{rule}\n{format_rows(row_format)}"
    assert (read_summaries(text), read_names(text)) == (EXPECTED, ["Cistern"])
    assert rule.strip("# ") in read_warnings(text)


@pytest.mark.parametrize("row_format", ROW_FORMATS)
@pytest.mark.parametrize(
    "footnote", ["*Has the key.", "† Only at night, and\nnever twice.", "Note: reroll by day."]
)
def test_read_tables_reports_footnote_below_rows(footnote, row_format):
    text = f"Cistern (d4)\n{format_rows(row_format)}\n{footnote}"
    assert read_summaries(text) == EXPECTED
    assert footnote[:12] in read_warnings(text)


@pytest.mark.parametrize(
    ("row", "footnote"),
    [("Imp*", "* Has the key"), ("Imp1", "1 Has the key."), ("Imp¹", "1 Has the key.")],
)
def test_read_tables_matches_footnote_with_mark_in_row(row, footnote):
    text = f"d3 Encounter\n1 Bats\n2 {row}\n3 Ogre\n{footnote}"
    assert read_summaries(text) == [f"d3: 1 Bats / 2 {row} / 3 Ogre"]


@pytest.mark.parametrize(
    "header",
    [
        "D8 CREATURE\nMET QUANTITY",
        "Number\nd8 Monster Appearing",
        "Die Wandering Number\nRoll Monster Appearing",
        "1d8\nRoll Encounter",
        "Roll\n(1d8) Encounter",
        "d8\nCreature\nNo. Appearing",
    ],
)
def test_read_tables_skips_header_of_several_lines(header):
    text = f"Ropewalk\n{header}\n1–5 Weevils 2d6\n6–8 Eel 1"
    assert read_summaries(text) == ["d8: 1–5 Weevils 2d6 / 6–8 Eel 1"]
    assert read_names(text) == ["Ropewalk"]


def test_read_tables_splits_unmarked_lists_at_titles_with_descriptions():
    text = "d2 Noises\n### By day\nDrips\nSteps\n\nd3 Smells\n### By night\nTar\nSmoke\nRot"
    assert read_summaries(text) == ["d2: 1 Drips / 2 Steps", "d3: 1 Tar / 2 Smoke / 3 Rot"]
    assert read_names(text) == ["d2 Noises", "d3 Smells"]


def test_read_tables_imports_unmarked_list_with_die_beside_numbered_list():
    text = "# Cave\n1. Bats\n2. Rats\n# Loft (d2)\nOwls\nDust"
    assert read_summaries(text) == ["d2: 1 Bats / 2 Rats", "d2: 1 Owls / 2 Dust"]


@pytest.mark.parametrize("filename", ["", "cave.csv"])
@pytest.mark.parametrize(
    "comment",
    ["# Exported from a tool, 2025-03-01", "# Version: 2\n# Source: notes", "// Generated,,"],
)
@pytest.mark.parametrize("rows", ["d2,Result\n1,Bats\n2,Rats", "1;Bats\n2;Rats"])
def test_read_tables_reports_comment_above_delimited_text(comment, rows, filename):
    [table] = read_tables(f"{comment}\n{rows}", filename)
    assert (table.draft.name, len(table.draft.rows)) == ("cave" if filename else "Pasted table", 2)
    assert "line 1" in table.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "D6 CELLAR D8 LOFT\n1–3 Bats 1–2 Owls\n4–6 Rats 3–5 Dust\n6–8 Cats",
        "d4 Encounter d8 Encounter\n1 Bats 1–2 Owls\n2 Rats 3–5 Dust\n3 Imp 6–8 Cats\n4 Hag",
        "d6 Encounter d6 Encounter\n1-2 Wolves 1-3 frogs\n3-6 Bear 4-6 hag",
        "1 Bats 1–2 Owls\n2 Rats 3–4 Dust\n3 Imp 5–6 Cats\n4 Hag\n5 Elk\n6 Ogre",
        "Cellar Loft\n— Pigeons 1–6 Pigeons\n1–9 Rats 7–10 Rats\n10–15 Imps 11–14 Imps\n"
        "— Cats 15–18 Cats\n16–20 Hag 19–20 Hag",
    ],
)
def test_read_tables_rejects_text_tables_side_by_side(text):
    with pytest.raises(InputError, match="side by side"):
        read_tables(text)
