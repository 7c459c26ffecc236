import io
import re
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from encounters_app.common.errors import InputError
from sessions_app.importers.dungeons.sources import read_dungeon
from tests.support.dungeon_files import build_room_key

FILES = Path(__file__).with_name("dungeon_files")
TITLE_FORMATS = [
    "## {key}. {name}\n{text}",
    "### Room {key} – {name}\n\n{text}",
    "## {name} ({key})\n{text}",
    "#### **{key}) {name}**\n{text}",
    "## 🕯 {key} {name}\n{text}",
    "{key}. {name}\n-----\n{text}",
    "**{key}. {name}.** {text}",
    "**Area {key}:** {name}. {text}",
    "- **{key}. {name}**: {text}",
    "{key}. **{name}** — {text}",
    "{key}. {name}: {text}",
    "{key}) {name} - {text}",
    "Room {key}: {name}\n{text}",
    "{key} {name}\n{text}",
    "[{key}] {name}\n{text}",
    "{key}\n{name}\n{text}",
]
ROOMS = [("1", "Gate Hall"), ("2", "Dry Well"), ("3", "Bone Crypt")]
ROLL_LIST = "Wandering Monsters (d4)\n1. Rats\n2. Bats\n3. 1d4 orcs\n4. A ghoul\n\n"


def list_titles(draft):
    return [area.title for area in draft.areas]


def list_connections(draft):
    return [(item.source_key, item.target_key, item.kind.value) for item in draft.connections]


@pytest.mark.parametrize(
    ("filename", "name", "keys", "last_text"),
    [
        ("headings.md", "The Tallow Works", "1 2 3 4 4a", "Forty feet deep, and dry."),
        ("bold-run-in.md", "Barrow of the Ferry King", "1 2 3 4", "The king, a wight"),
        ("from-pdf.txt", "THE UNDERMILL", "1 2 3 4 5", "Behind the wall waits\n1 Ghoul"),
        ("lettered.md", "Observatory of Moths", "A1 A2 A3 B1", "Crates of star charts"),
        ("rooms.csv", "Sunken Customs House", "1 2 3", 'Locked (DC 15). 300 gp in "seized"'),
    ],
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_read_dungeon_parses_file(filename, name, keys, last_text, encoding, newline):
    content = (FILES / filename).read_text().replace("\n", newline).encode(encoding)
    draft = read_dungeon(content, filename)
    assert (draft.name, [area.key for area in draft.areas]) == (name, keys.split())
    assert draft.areas[-1].text.startswith(last_text)


def test_read_dungeon_keeps_formatting_levels_notes_and_connections():
    draft = read_dungeon((FILES / "headings.md").read_text())
    assert draft.level_names == ["Level 1: The Yard", "Level 2: The Cellars"]
    assert draft.notes.startswith("*An adventure for four")
    assert draft.areas[1].text.startswith("> Six copper vats")
    assert "3. run to area 3.\n\n#### Treasure" in draft.areas[1].text
    assert draft.table_names_by_level == {"": "The Tallow Works: Wandering monsters"}
    assert list_connections(draft) == [
        ("1", "2", "stairs"),
        ("1", "4", "secret"),
        ("3", "4", "stairs"),
    ]


@pytest.mark.parametrize("title_format", TITLE_FORMATS)
@pytest.mark.parametrize(
    "text",
    [
        "Dust lies on the floor.",
        "It is dark.\n\n**4 Goblins** sleep here.",
        "Three levers do this:\n1. open the pit\n2. ring a bell\n3. nothing\n4. flood the room",
        "The urn holds (1d4):\n1. Ash\n2. A Ring\n3. Bees\n4. Teeth",
        "Here wait\n2 Skeletons: AC 13, HD 1\n120 sp lie in a sack.",
    ],
)
def test_read_dungeon_finds_only_rooms_in_each_title_format(title_format, text):
    rooms = [title_format.format(key=key, name=name, text=text) for key, name in ROOMS]
    draft = read_dungeon("\n\n".join(["Old Keep", *rooms]))
    assert [(area.key, area.name) for area in draft.areas] == ROOMS
    assert all(area.text.split() == text.split() for area in draft.areas)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (ROLL_LIST + "1. Gate: A door.\n2. Well: Dry.", ["1. Gate", "2. Well"]),
        ("1. Gate: A door.\n2. Well: Dry.\n\n" + ROLL_LIST, ["1. Gate", "2. Well"]),
        (
            "Rumours\n1. The well is dry.\n2. Orcs live here.\n3. It floods.\n\n"
            "1. Gate\nA door.\n\n2. Well\nDry.",
            ["1. Gate", "2. Well"],
        ),
        (
            "Contents\n1. Gate ..... 3\n2. Well ..... 4\n\n1. Gate\nA door.\n2. Well\nDry.",
            ["1. Gate", "2. Well"],
        ),
        (
            "# Keep\n## 1. Introduction\nOld.\n## 2. The Keep\n### 1. Gate\nA door.\n"
            "### 2. Well\nDry.\n### 3. Pit\nDeep.",
            ["1. Gate", "2. Well", "3. Pit"],
        ),
        (
            "## 1. Gate\nA door.\n## 2. Well\nDry.\n## Appendix A\n### 1. Orc\nBig.\n"
            "### 2. Rat\nSmall.",
            ["1. Gate", "2. Well"],
        ),
        (
            "## 1. Gate\nA door.\n\n**1a. Closet.** Brooms.\n\n## 2. Well\nDry.",
            ["1. Gate", "1a. Closet", "2. Well"],
        ),
        (
            "## 1. Gate\nA door.\n## 3. Pit\nDeep.\n## 2. Well\nDry.",
            ["1. Gate", "3. Pit", "2. Well"],
        ),
        ("A. Gate\nA door.\n\nB. Well\nDry.\n\nC. Pit\nDeep.", ["A. Gate", "B. Well", "C. Pit"]),
        ("## I. Gate\nA door.\n## II. Well\nDry.", ["I. Gate", "II. Well"]),
        ("Area 1-1 – Gate: A door.\nArea 1-2 – Well: Dry.", ["1-1. Gate", "1-2. Well"]),
        ("15 GUARD ROOM. Dust covers the floor.", ["15. GUARD ROOM"]),
        (
            "## 1. Gate\nA door.\n## 2-3. Cells\nBare.\n## 4. Pit\nDeep.",
            ["1. Gate", "2-3. Cells", "4. Pit"],
        ),
        (
            "1. GATE: A door.\n\n2-3. CELLS: Bare.\n\n4. PIT: Deep.",
            ["1. GATE", "2-3. CELLS", "4. PIT"],
        ),
        (
            "# Keep\n## Gatehouse\nA door.\n## Great Hall\nCold.\n## Crypt\nBones.",
            ["1. Gatehouse", "2. Great Hall", "3. Crypt"],
        ),
        (
            "# Keep\n\n| # | Room | Notes |\n|---|---|---|\n| 1 | Gate | A door. |\n"
            "| 2 | Well | Dry. |",
            ["1. Gate", "2. Well"],
        ),
        ("Room\tDescription\n1. Gate\tA door.\n2. Well\tDry.", ["1. Gate", "2. Well"]),
        ("1. Tor\nEine Tür.\n\n2. Brunnen\nTrocken.", ["1. Tor", "2. Brunnen"]),
    ],
)
def test_read_dungeon_separates_rooms_from_other_numbered_text(text, titles):
    assert list_titles(read_dungeon(text)) == titles


@pytest.mark.parametrize(
    "text",
    [
        "Cellars:\n1. Wine store\n2. Well: something glints below",
        "Room,Name,Level,Notes\n1.0,Wine store,Cellars,\n2,Well,Cellars,something glints below",
    ],
)
def test_read_dungeon_parses_short_list_under_level(text):
    assert [(area.title, area.level, area.text) for area in read_dungeon(text).areas] == [
        ("1. Wine store", "Cellars", ""),
        ("2. Well", "Cellars", "something glints below"),
    ]


def test_read_dungeon_resolves_repeated_keys_and_tables_by_level():
    draft = read_dungeon(
        "Old Keep\n\nLEVEL ONE\n\n1. GATE: A door leads to room 2.\n\n"
        "2. WELL: Stairs descend to room 1 on level 2.\n\n"
        f"LEVEL TWO\n\n{ROLL_LIST}1. CRYPT: A secret door opens into 2.\n\n"
        "2. VAULT: Gold."
    )
    assert [area.key for area in draft.areas] == ["1", "2", "L2/1", "L2/2"]
    assert [area.stored_key for area in draft.areas] == ["1", "2", "1", "2"]
    assert list_connections(draft) == [
        ("1", "2", "door"),
        ("2", "L2/1", "stairs"),
        ("L2/1", "L2/2", "secret"),
    ]
    assert list(draft.table_names_by_level) == ["LEVEL TWO"]
    assert [row.text for row in draft.tables[0].rows] == ["Rats", "Bats", "1d4 orcs", "A ghoul"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Exits:** 2 (door), 3 (secret)", [("1", "2", "door"), ("1", "3", "secret")]),
        ("Tunnels lead to areas 2 and 3.", [("1", "2", "open"), ("1", "3", "open")]),
        ("Tunnels lead to area 2 and area 3.", [("1", "2", "open"), ("1", "3", "open")]),
        ("A door leads to area 2, and area 3 is far.", [("1", "2", "door")]),
        ("The rope drops 40' to area 2.", [("1", "2", "stairs")]),
        ("The east door (to 3) is locked.", [("1", "3", "door")]),
        ("The passage narrows to 3 feet.", []),
        ("The door opens on 2 goblins.", []),
        ("The key to the door to room 3 lies here.", []),
        ("They flee through the door to area 2.", []),
    ],
)
def test_read_dungeon_connects_only_stated_passages(text, expected):
    draft = read_dungeon(f"## 1. Gate\n{text}\n## 2. Well\nDry.\n## 3. Pit\nDeep.")
    assert list_connections(draft) == expected


def test_read_dungeon_drops_callout_markers_and_site_navigation():
    text = "> [!quote] Read aloud\n> Dark.\n\n> [!warning]- Trap\n> A pit."
    draft = read_dungeon(f"Home\nBlog\nOld Keep\n\n## 1. Gate\n{text}\n## 2. Well\nDry.")
    assert (draft.name, draft.areas[0].text) == ("Old Keep", "> Dark.\n\n> **Trap**\n> A pit.")


def test_read_dungeon_repairs_pdf_text():
    draft = read_dungeon(
        "Old Keep\n\n1. GATE: The ﬂoor of this long chamber is cov-\n"
        "ered with straw, under which lies the\n"
        "\nPage 3 of 9\nOld Keep\n\nkey that opens the iron chest in room\n"
        "2. It is bent.\n\n2. WELL: Dry."
    )
    assert draft.areas[0].text == (
        "The floor of this long chamber is covered with straw, under which lies the key that "
        "opens the iron chest in room 2. It is bent."
    )
    assert "“Page 3 of 9”, “Old Keep”" in draft.warnings[0]


def test_read_dungeon_converts_html():
    draft = read_dungeon(
        "<html><head><title>Blog</title></head><body><nav>1. Home</nav><h1>Old Keep</h1>"
        "<h2>Encounters</h2><table><tr><td>d2<td>Who<tr><td>1<td>Rats<tr><td>2<td>Bats</table>"
        "<h2>1. Gate</h2><blockquote>Two\n"
        "<b>iron</b> doors.</blockquote><ol><li>Push<li>Pull</ol>"
        "<h2>2. Well</h2><p>Dry &amp; deep.<p>Cold.<script>x()</script></body></html>"
    )
    assert (draft.name, list_titles(draft)) == ("Old Keep", ["1. Gate", "2. Well"])
    assert [area.text for area in draft.areas] == [
        "> Two **iron** doors.\n\n1. Push\n2. Pull",
        "Dry & deep.\n\nCold.",
    ]
    assert [row.text for row in draft.tables[0].rows] == ["Rats", "Bats"]


def test_read_dungeon_reads_workbook_sheets_as_levels_and_tables():
    workbook, output = openpyxl.Workbook(), io.BytesIO()
    header = ["Key", "Name", "Read aloud", "Description", "Treasure"]
    sheets = {
        "Tower": [header, [1, "Gate", "Two doors.", "Locked.\n\nRusty.", "5 gp"]],
        "Caves": [header, [1.0, "Pool"]],
        "Caves encounters": [["d2", "Encounter"], [1, "Rats"], [2, "Bats"]],
    }
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(output)
    draft = read_dungeon(output.getvalue(), "old_keep.xlsx")
    assert [(area.level, area.title) for area in draft.areas] == [
        ("Tower", "1. Gate"),
        ("Caves", "1. Pool"),
    ]
    assert draft.areas[0].text == "> Two doors.\n\nLocked.\n\nRusty.\n\n**Treasure:** 5 gp"
    assert draft.table_names_by_level == {"Caves": "Old keep: Caves encounters"}


def test_read_dungeon_splits_overlong_area_and_renames_duplicate_key():
    draft = read_dungeon(f"## 1. Gate\n{'word ' * 5000}\n## 2. Well\nDry.\n## 2. Pit\nDeep.")
    assert list_titles(draft) == ["1. Gate", "Gate (part 2)", "2. Well", "2-2. Pit"]
    assert sum(area.text.count("word") for area in draft.areas) == 5000
    assert len(draft.warnings) == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("# Shopping\n\nRope and oil.", "No keyed areas"),
        ("# Soup\n\n1. Chop the onions.\n2. Boil the water.\n3. Serve it hot.", "No keyed areas"),
        ("| d2 | Encounter |\n|---|---|\n| 1 | Rats |\n| 2 | Cave bats |", "No keyed areas"),
        ("Name,Level\nOdo,3\nIssa,2", "No keyed areas"),
        ('{"name": "Rats", "results": []}', "This JSON has no rooms"),
        (b"", "empty"),
        (b"%PDF-1.7", "This is a PDF"),
        (b"\x01\x00\x00\x02\x00\x00\x00", "NUL"),
        (b"x" * (5 * 2**20 + 1), "5 MB"),
        (build_room_key(2001), "more than 2,000 areas"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_read_dungeon_refuses_other_content_by_name(source, message):
    with pytest.raises(InputError, match=message):
        read_dungeon(source)


LINE_FORMATS = [
    *(
        text.replace("{name}", "Hall {word}a").replace("{text}", "{word}b")
        for text in TITLE_FORMATS
    ),
    *[
        "{word}",
        "# {word}",
        "## Appendix {word}",
        "## Level {key}: {word}",
        "> {word}",
        "",
        "{key}",
    ],
    *["| {key} | {word} |", "Wandering monsters {word}", "- {word}", "```", "---", "{key}. {word}"],
]


@given(st.lists(st.tuples(st.sampled_from(LINE_FORMATS), st.integers(1, 4)), max_size=14))
def test_read_dungeon_keeps_every_word(lines):
    text = "\n".join(
        line_format.format(key=key, word=f"Zq{index}x")
        for index, (line_format, key) in enumerate(lines)
    )
    with suppress(InputError):
        draft = read_dungeon(text)
        words = re.findall(r"Zq\w+", text)
        assert set(re.findall(r"Zq\w+", repr(draft))) >= set(words)
        assert len({area.key for area in draft.areas}) == len(draft.areas)


@given(st.text('Room 12a.:#*|,;"\t\n()-<>', max_size=60), st.sampled_from(["", "a.csv", "a.html"]))
def test_read_dungeon_accepts_or_refuses_arbitrary_text(text, filename):
    with suppress(InputError):
        assert all(area.name for area in read_dungeon(f"Room,Name\n{text}", filename).areas)
    with suppress(InputError):
        assert all(area.name for area in read_dungeon(text, filename).areas)


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
@pytest.mark.parametrize("title_format", TITLE_FORMATS[9:15])
def test_room_after_jump_in_keys_is_area_or_warning(title_format, separator):
    rooms = (
        title_format.format(key=key, name=name, text="The room is dark.")
        for key, name in [*ROOMS, ("24", "Vault")]
    )
    draft = read_dungeon(separator.join(rooms))
    is_area = "24. Vault" in list_titles(draft)
    assert is_area != any("“24. Vault” was left inside area 3" in text for text in draft.warnings)
    assert is_area or separator == "\n" or title_format.startswith("{key} ")


def test_wrapped_key_does_not_join_next_sentence_to_read_aloud_text():
    lines = [
        "> The gate hangs from one hinge, and the wind that comes through it smells of",
        "wet ash and old smoke. Two statues of kneeling kings flank the dark passage.",
        "A pit trap opens under the first character who walks between the statues of",
        "the kings.",
    ]
    area = read_dungeon("\n".join(["1. Gate", *lines, "", "2. Hall", "Empty."])).areas[0]
    assert area.text.splitlines() == [" ".join(lines[:2]), " ".join(lines[2:])]


@pytest.mark.parametrize("titles", ["Room 1|Room 2|Room 3", "1 Cell|2 Hall|3 Cell"])
def test_room_titles_like_first_line_are_not_page_headers(titles):
    draft = read_dungeon("".join(f"{title}\nThe door is open.\n\n" for title in titles.split("|")))
    assert [area.key for area in draft.areas] == ["1", "2", "3"]


def test_level_headings_like_first_line_are_not_page_headers():
    draft = read_dungeon("Level 1\n1. Gate\n2. Well\n\nLevel 2\n3. Crypt\n4. Vault")
    assert (draft.level_names, draft.warnings) == (["Level 1", "Level 2"], [])


def test_markdown_table_of_rooms_keeps_labelled_link():
    draft = read_dungeon("| Room | Name | Text |\n|---|---|---|\n| 1 | Gate | [[Vermin|Rats]] |")
    assert draft.areas[0].text == "[[Vermin|Rats]]"


@pytest.mark.parametrize("template", ["```markdown\n{}\n{}\n```", "{}\n```\n{}"])
def test_enclosing_or_unclosed_code_fence_hides_no_room(template):
    draft = read_dungeon(template.format("## 1. Gate\nA door.", "## 2. Well\nA pit."))
    assert list_titles(draft) == ["1. Gate", "2. Well"]
