"""Lists, Markdown and text copied from a PDF."""

import pytest

from encounters_app.common.errors import InputError
from encounters_app.importers.tables import read_tables
from tests.encounters_app.importers.summaries import read_names, read_summaries, read_warnings

EXPECTED_D6 = ["d6: 1–2 Bats / 3–5 2d4 rats / 6 Ogre"]
EXPECTED_D3 = ["d3: 1 Bats / 2 2d4 rats / 3 Ogre"]
EXPECTED_D4 = ["d4: 1 Bats / 2 Rats / 3 Owls / 4 Ogre"]


@pytest.mark.parametrize(
    "text",
    [
        "1-2 Bats\n3-5 2d4 rats\n6 Ogre",
        "1–2. Bats\r\n3—5. 2d4 rats\r\n6. Ogre\r\n",
        "1 - 2: Bats\r3 to 5: 2d4 rats\r6: Ogre",
        "(1-2) Bats\n\n(3-5) 2d4 rats\n\n(6) Ogre",
        "[1-2] Bats\n[3-5] 2d4 rats\n[6] Ogre",
        "1,2: Bats\n3,4,5: 2d4 rats\n6: Ogre",
        "- **1-2:** Bats\n- **3-5:** 2d4 rats\n- **6:** Ogre",
        "• 1‑2 Bats\n• 3‑5 2d4 rats\n• 6 Ogre",
        "1-2 - Bats\n3-5 - 2d4 rats\n6 - Ogre",
        "Roll 1d6:\n2 or less Bats\n3-5 2d4 rats\n6+ Ogre",
        "d6\nEncounter\n1-2\nBats\n3-5\n2d4 rats\n6\nOgre",
        "6 Ogre\n3-5 2d4 rats\n1-2 Bats",
        "D6\u00a0Result\n01-02\u00a0Bats\n03-05\u00a02d4 rats\n06\u00a0Ogre",
        "Roll 1-2: Bats\nRoll 3-5: 2d4 rats\nRoll 6: Ogre",
        "- On a 1-2, Bats\n- On a 3-5, 2d4 rats\n- On a 6, Ogre",
        "1%-2%: Bats\n3%-5%: 2d4 rats\n6: Ogre",
        "Cave (d6): 1-2 Bats; 3-5 2d4 rats; 6 Ogre",
        "### 1-2: Bats\n### 3-5: 2d4 rats\n### 6: Ogre",
        "|d6|1-2|3-5|6|\n|-|-|-|-|\n|Result|Bats|2d4 rats|Ogre|",
        "|d6|Result|\n|2-|Bats ![[bat.png]]|\n|3-5[^1]|2d4 rats|\n|Nat 6|Ogre|",
        "d6 Result\n01–\n02 Bats\n03–\n05 2d4 rats\n06 Ogre",
        "1-2\n\nBats\n\n3-5\n\n2d4 rats\n\n6\n\nOgre",
        "1-2.\tBats\n3-5.\t2d4 rats\n6.\tOgre",
        "d6 | Result\n1-2 | Bats\n3-5 | 2d4 rats\n6 | Ogre",
        "|1-2|Bats|\n|-|-|\n|3-5|2d4 rats|\n|6|Ogre|",
        "|d6|Result|\n\n|-|-|\n\n|1-2|Bats|\n\n|3-5|2d4 rats|\n\n|6|Ogre|",
        "| Result | d6 |\n|-|-|\n| *Bats* | 1-2 |\n| 2d4 [rats](http://x) | 3-5 |\n| Ogre | 6",
        "+---+---+\n| d6 | Result |\n+===+===+\n| 1-2 | Bats |\n+---+---+\n| 3-5 | 2d4 rats |\n| 6 | Ogre |",  # noqa: E501
        "```\nd6    Result\n--    ------\n1-2   Bats\n3-5   2d4 rats\n6     Ogre\n```",
        "{{wide\n##### Cave\n| d6 | Result |\n|:-:|:-|\n| 1-2 | {{pen Bats}} |\n}}\n\\page\n"
        "| d6 | Result |\n|:-:|:-|\n| 3-5 | 2d4<br>rats |\n| 6 | Ogre |",
        "| dice: 1d6 | Result |\n|-|-|\n| 1,2 | Bats |\n| 3-5 | `dice: 2d4` rats |\n| 6 | Ogre |",
        "# Cave\n<table><tr><td>1-2<td>Bats<tr><td>3-5<td>2d4 rats<tr><td>6<td>Ogre</table>",
    ],
)
def test_read_tables_parses_equivalent_text_layouts_without_warnings(text):
    assert (read_summaries(text), read_warnings(text)) == (EXPECTED_D6, "")


@pytest.mark.parametrize(
    "text",
    [
        "1. Bats\n1. 2d4 rats\n1. Ogre",
        "1.Bats\n2. 2d4 rats\n3.Ogre",
        "1. Bats 2. 2d4 rats 3. Ogre",
        "1.Bats\n2.2d4 rats\n3.Ogre",
        "d3\n1\n2\n3\nEncounter\nBats\n2d4 rats\nOgre",
        "```csv\n1,Bats\n2,2d4 rats\n3*,Ogre\n```",
        "- Bats\n- 2d4 rats\n- Ogre",
        "○ Bats\n■ 2d4 rats\n- [X] Ogre",
        "\uf0b7\tBats\n\uf0b7\t2d4 rats\n\uf0b7\tOgre",
        "Cave:\nBats\n2d4 rats\nOgre",
        "Bats\n\n2d4 rats\n\nOgre\n",
        "d3 Cave dwellers\nBats\n2d4 rats\nOgre",
        "| Things |\n|-|\n| Bats |\n| 2d4 rats |\n| Ogre |",
        "100 Cave Encounters\n\n1. Bats\n2. 2d4 rats\n3. Ogre",
        "1. Bats\n2. 2d4\n   rats\n3. Ogre\n\nUse these sparingly.",
        "1 Bats\n2 2d4 rats\n3 Ogre\n58",
        "1 Bats\n2 2d4 rats\nPage 12\n3 Ogre",
        "## Notes\n- Buy snacks\n- Ask about the map\n## Cave\n1. Bats\n2. 2d4 rats\n3. Ogre",
        "1. Bats\n2. 2d4 rats\n3. Ogre\n\n| STR | DEX |\n|-|-|\n| 19 (+4) | 8 (-1) |",
    ],
)
def test_read_tables_parses_equivalent_list_layouts(text):
    assert read_summaries(text) == EXPECTED_D3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 Bats 3 Owls\n2 Rats 4 Ogre", EXPECTED_D4),
        ("## 1. Bats\nThey bite.\n## 2. Rats", ["d2: 1 Bats: They bite. / 2 Rats"]),
        ("## 1. Cave\n- A\n- B\n## 2. Wood\n- C\n- D", ["d2: 1 A / 2 B", "d2: 1 C / 2 D"]),
        ("|d2|Result|\n|1|`dice: 1d4|avg`+1 bats|\n|2|^|", ["d2: 1 1d4+1 bats / 2 1d4+1 bats"]),
        ("|Roll|Result|\n|4 or less|Bats|\n|5-6|Rats|", ["d6: 1–4 Bats / 5–6 Rats"]),
        (
            "1 Ghoul,\nAC 6, HD 2, MV 90, ML 9\n2 Rats",
            ["d2: 1 Ghoul, AC 6, HD 2, MV 90, ML 9 / 2 Rats"],
        ),
        ("Bats 1-2\nRats 3-5\nOgre 6", ["d6: 1–2 Bats / 3–5 Rats / 6 Ogre"]),
        ("Bats (70%)\nRats (30%)", ["d100: 1–70 Bats / 71–100 Rats"]),
        ("1. 1-4 Bats\n2. 2-8 Rats", ["d2: 1 1-4 Bats / 2 2-8 Rats"]),
        ("d2 Bats\nd4 Rats\nd6 Owls", ["d3: 1 d2 Bats / 2 d4 Rats / 3 d6 Owls"]),
        ("|2d6 + level|Result|\n|2-9|Bats|\n|10+|Rats|", ["2d6: 2–9 Bats / 10–12 Rats"]),
        ("1 Bats\n3 Owls\n2 Rats\n4 Ogre", EXPECTED_D4),
        ("|d4|Result|d4|Result|\n|-|-|-|-|\n|1|Bats|2|Rats|\n|3|Owls|4|Ogre|", EXPECTED_D4),
        ("|1|Bats|3|Owls|\n|2|Rats|4|Ogre|", EXPECTED_D4),
        ("## Common\n1 Bats\n2 Rats\n## Rare\n3 Owls\n4 Ogre", EXPECTED_D4),
        ("2 goblins\n3 wolves\nA ghost", ["d3: 1 2 goblins / 2 3 wolves / 3 A ghost"]),
        ("Beetle, Fire\nRat, Giant", ["d2: 1 Beetle, Fire / 2 Rat, Giant"]),
        ("1 - Bats\n2 - 5 rats\n3 - Ogre", ["d3: 1 Bats / 2 5 rats / 3 Ogre"]),
        ("1 Bats and\n2 rats\n2 Owls\n3 Ogre", ["d3: 1 Bats and 2 rats / 2 Owls / 3 Ogre"]),
        ("d2 Result\n1 Bats\n2 A pit\n3 feet deep", ["d2: 1 Bats / 2 A pit 3 feet deep"]),
        (
            "1 Bats\n2 Rats\n3 Owls in\n1 hour\n4 Ogre",
            [EXPECTED_D4[0].replace("Owls", "Owls in 1 hour")],
        ),
        ("1\n3 goblins\n2\n1 ogre", ["d2: 1 3 goblins / 2 1 ogre"]),
        ("1. Bats\n   1. Red\n   2. Grey\n2. Ogre", ["d2: 1 Bats 1. Red 2. Grey / 2 Ogre"]),
        ("1 Bats\n2 Rats\n2 Rats\n3 Ogre", ["d3: 1 Bats / 2 Rats / 2 Rats / 3 Ogre"]),
        ("1-2 Bats\n5 Rats\n6 Ogre", ["d6: 1–2 Bats / 5 Rats / 6 Ogre"]),
        ("2-6 Bats\n7-12 Rats", ["2d6: 2–6 Bats / 7–12 Rats"]),
        ("11-16 Bats\n21-66 Rats", ["d66: 11–16 Bats / 21–66 Rats"]),
        ("01-99 Bats\n00 Rats", ["d100: 1–99 Bats / 100 Rats"]),
        ("d10 Result\n1-9 Bats\n0 Rats", ["d10: 1–9 Bats / 10 Rats"]),
        ("d100 Result\n00-49 Bats\n50-99 Rats", ["d100-1: 0–49 Bats / 50–99 Rats"]),
        ("1. 2d6*10 gp or 1d4*5 gp\n2. Ogre", ["d2: 1 2d6*10 gp or 1d4*5 gp / 2 Ogre"]),
        ("|d2|Result|\n|-|-|\n|1|[[A|b]]|\n|2|Bats|asleep|", ["d2: 1 [[A|b]] / 2 Bats, asleep"]),
        (
            "d2  Monster    No.\n1   Giant bat  2d4\n2   Ogre       1",
            ["d2: 1 2d4 Giant bat / 2 1 Ogre"],
        ),
        (
            "Cave\nd2 Encounter\n1 Bats\n2 Rats in\nwalls\nWood\n2d2 Encounter\n2-3 Owls\n4 Elk",
            ["d2: 1 Bats / 2 Rats in walls", "2d2: 2–3 Owls / 4 Elk"],
        ),
    ],
)
def test_read_tables_distinguishes_row_numbers_from_other_numbers(text, expected):
    assert read_summaries(text) == expected


def test_read_tables_parses_vertically_centered_row_number():
    first, second = "A carter with a broken wheel, who asks", "for help."
    text = f"d3 Encounter\n{first}\n1\n{second}\n2 Bats.\n{first}\n3\n{second}"
    assert read_summaries(text) == [f"d3: 1 {first} {second} / 2 Bats. / 3 {first} {second}"]


def test_read_tables_warns_when_header_lists_terrains():
    assert "several columns" in read_warnings("d2 Forest Swamp\n1 Elk Frogs\n2 Bear Hag")


def test_read_tables_covers_all_rows_of_66_line_list():
    [table] = read_tables("\n".join(f"{n}. Thing" for n in range(1, 67)))
    assert set(range(1, 67)) <= set(table.draft.to_table().totals)


@pytest.mark.parametrize(
    ("text", "expected_reference"),
    [
        ("1 Bats\n2 Rats\nPage 12\n3 Ogre", "line 3 “Page 12”"),
        ("d4 Result\n1-2 Bats\nThe Deep Book\nd4 Result\n3-4 Rats", "line 3 “The Deep Book”"),
        ("1. Bats\n2. Rats\n\nUse these sparingly.", "line 4 “Use these sparingly.”"),
        ("Roll when they rest.\n|d2|Result|\n|1|Bats|\n|2|Rats|", "line 1 “Roll when they rest.”"),
        ("- Snacks\n- Map\n# Cave\n1. Bats\n2. Rats", "line 1 “Snacks”"),
        ("|d2|Result|\n|1|Bats|\n|2|Rats|\n|* at night||", "line 4 “* at night”"),
    ],
)
def test_read_tables_reports_ignored_lines(text, expected_reference):
    assert expected_reference in read_warnings(text).partition("Left out")[2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No table"),
        ("1Bats1d8\n2Rats1d6\n3Ogre1", "Line 1.*run into the text"),
        ("|d2|Kind|d2|Result|\n|1|A|1|Bats|\n|||2|Rats|\n|2|B|1|Imp|\n|||2|Hag|", "second roll"),
        pytest.param("Bats\n" * 200_000, "Line 2001.*2,000 rows", id="a huge list"),
        pytest.param("1,Bats\n" * 20_000, "Line 2001.*2,000 rows", id="a huge sheet"),
        ("d4,Encounter", "No table"),
        ("1. Bats 1. Owls\n2. Rats 2. Elk", "interleaved"),
        ("1\n2\n3\nBats\nRats", "3 ranges come first"),
        ("Just a sentence.", "No table"),
        ("1 Bats 1 Owls\n2 Rats 2 Elk\n3 Ogre 3 Bear", "Line 1.*interleaved"),
        ("1 Bats\n1 Owls\n2 Rats\n2 Elk\n3 Ogre\n3 Bear", "interleaved"),
        ("1-2 Bats\n1-3 Owls\n3-4 Rats\n4-5 Elk\n5-6 Ogre\n6 Bear", "interleaved"),
        ("d2 Level 1 Level 2\n1 Bats Owls\n2 Rats Elk", "interleaved"),
        ("|d6/d6|1-3|4-6|\n|-|-|-|\n|1-3|Bats|Owls|\n|4-6|Rats|Elk|", "matrix"),
        ("01-30 01-10 Bats\n31-60 11-20 Rats\n61-00 21-00 Owls", "matrix"),
        ("Monster Cave Wood\nBats 1-3 1-2\nRats 4-5 3-4\nOwls 6 5-6", "matrix"),
        ("|d6|Result|\n|-|-|\n|1-2|Bats|\n|3-x|Rats|\n|6|Ogre|", "Line 4: “3-x”"),
        ("|d6|Result|\n|-|-|\n|5-2|Bats|", "Line 3.*backwards"),
        ("1. Bats\n2. " + "x" * 2001, "Line 2.*2,000 characters"),
    ],
)
def test_read_tables_rejects_invalid_text_with_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_tables(text)


def test_read_tables_derives_names_from_headings_or_filename():
    rows = "\n1. Bats\n2. Rats\n"
    assert read_names(f"# Cave\n## Encounters{rows}# Wood\n## Encounters{rows}") == [
        "Cave: Encounters",
        "Wood: Encounters",
    ]
    assert read_names(f"# Cave\n**Day**{rows}\n**Night**{rows}") == ["Cave: Day", "Cave: Night"]
    assert read_names(f"Cave\n===={rows}\n{rows}") == ["Cave", "Cave (2)"]
    assert read_names(rows, "old_mill.txt") == ["old mill"]


def test_read_tables_names_tables_after_grouping_column():
    text = "Level,d4,Monster\n1,1-2,Bats\n1,3-4,Rats\n2,1-3,Ogre\n2,4,Troll"
    assert read_summaries(text) == ["d4: 1–2 Bats / 3–4 Rats", "d4: 1–3 Ogre / 4 Troll"]
    assert read_names(text) == ["Level 1", "Level 2"]


def test_read_tables_excludes_average_cr_column_from_xp():
    [table] = read_tables("d2\tEncounter\tAvg. CR\n1\t2d4 rats\t2\n2\tOgre (CR 2)\t2")
    assert [row.minimum_xp for row in table.draft.rows] == [0, 450]


def test_read_tables_resolves_block_id_link_to_table_name():
    text = "# Cave\n1. `dice: [[Note#^small]]`\n2. Ogre\n# Vermin\n1. Bats\n2. Rats\n\n^small"
    assert read_summaries(text)[0] == "d2: 1 [[Vermin]] / 2 Ogre"


def test_read_tables_parses_trailing_difficulty_rating():
    [table] = read_tables("1. Bats (Trivial)\n2. Ogre [deadly]")
    assert [(row.text, row.rating) for row in table.draft.rows] == [("Bats", 1), ("Ogre", 3)]


def test_read_tables_skips_front_matter_without_warning():
    [table] = read_tables("---\ntags:\n  - cave\n  - prep\n---\n1. Bats\n2. Rats")
    assert [row.text for row in table.draft.rows] == ["Bats", "Rats"]
    assert not table.warnings


@pytest.mark.parametrize("text", ["#dnd #a/b\n\n1: Bats\n2: Rats", "---\n1: Bats\n2: Rats\n---"])
def test_read_tables_skips_tags_and_horizontal_rules_without_warning(text):
    (table,) = read_tables(text.encode(), "Cave.md")
    rows = [row.text for row in table.draft.rows]
    assert (table.draft.name, rows, table.warnings) == ("Cave", ["Bats", "Rats"], [])
