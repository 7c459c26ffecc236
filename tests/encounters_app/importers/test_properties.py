"""Exports round-trip through the importer, and invalid input raises only `InputError`."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.drafts import TableDraft, clean_draft, get_name_key
from encounters_app.domain.tables import Row
from encounters_app.exporters.tables import export_csv, export_markdown
from encounters_app.importers.tables import read_tables

SAMPLES = [path.read_bytes() for path in sorted((Path(__file__).parent / "files").iterdir())]
FRAGMENTS = [
    *"|\\`*_<>&~{}[]()#=+-@'\",;:^%! ", "[[", "]]", "[[A|b]]", "[[1d4]]", "`dice: 1d4`", "1", "2-3",
    "00", "d6", "2d4", "Bats", "Result", "Table", "(Deadly)", "é", "—", "<table>", "<!--", "&amp;",
    "==", "──", "│", "---", "1/4", "2-Jan",
]  # fmt: skip
cell_texts = (
    st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join) | st.text(max_size=12)
).map(normalize_line)


@st.composite
def generate_drafts(draw):
    die = draw(st.sampled_from(["d6", "d20", "d100", "2d6", "d66", "d12+d8", "d6-3", "4d6kh3"]))
    totals = st.sampled_from(TableDraft("", die, []).to_table().totals)
    row = st.builds(
        lambda bounds, *fields: Row(*sorted(bounds), *fields),
        st.tuples(totals, totals),
        cell_texts.filter(bool),
        st.none() | st.sampled_from(Rating),
        st.booleans(),
        st.none() | st.integers(0, 6),
        cell_texts,
    )
    name = draw(cell_texts)
    assume(get_name_key(name))
    return clean_draft(TableDraft(name, die, draw(st.lists(row, min_size=1, max_size=6))))


def get_draft_values(draft):
    return draft.name, draft.die, [astuple(row) for row in draft.rows]


@pytest.mark.parametrize(("export", "filename"), [(export_markdown, "t.md"), (export_csv, "t.csv")])
@settings(max_examples=settings().max_examples * 2)
@given(draft=generate_drafts())
def test_export_round_trips_any_draft(export, filename, draft):
    [table] = read_tables(export(draft).encode(), filename)
    assert get_draft_values(table.draft) == get_draft_values(draft)
    assert not table.notes


@pytest.mark.parametrize("export", [export_markdown, export_csv])
@pytest.mark.parametrize(
    "texts",
    [
        ["1-2", "3-5", "6-8", "9-12"],
        ["1", "2", "3", "4"],
        ["1-2 rats", "3-5 bats", "6-8 owls", "9-12 elk"],
        ["Jan 5", "Jun 7", "Aug 9", "Oct 31"],
    ],
)
def test_export_round_trips_results_that_resemble_ranges(export, texts):
    rows = [Row(face, face, text, sequel=text) for face, text in enumerate(texts, 1)]
    draft = TableDraft("How many", "d4", rows)
    [table] = read_tables(export(draft))
    assert get_draft_values(table.draft) == get_draft_values(draft)


@given(generate_drafts())
def test_export_csv_writes_no_formula_or_date_cell(draft):
    cells = [cell for line in csv.reader(io.StringIO(export_csv(draft))) for cell in line]
    assert not any(re.match(r"[=+@-]|\d+[-/.]\d+$", cell) for cell in cells)


def export_text_cell(text):
    exported = export_csv(TableDraft("Omens", "d2", [Row(1, 2, text)]))
    [table] = read_tables(exported.encode(), "t.csv")
    assert table.draft.rows[0].text == text
    return list(csv.reader(io.StringIO(exported)))[1][1]


@pytest.mark.parametrize("text", ["Jan 5", "3 March 1492", "9 pm", "1e5", "TRUE", "50%"])
def test_export_csv_escapes_date_number_and_boolean_text(text):
    assert export_text_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["2 marauders", "Mare", "2d4", "3 eels", "March hare"])
def test_export_csv_leaves_ordinary_text_unescaped(text):
    assert export_text_cell(text) == text


def assert_parsed_or_rejected(source, filename):
    with suppress(InputError):
        for table in read_tables(source, filename):
            assert get_draft_values(clean_draft(table.draft)) == get_draft_values(table.draft)
            assert all(table.warnings)


filenames = st.sampled_from(["", "t.csv", "t.json", "t.html"])
LAYOUT_FRAGMENTS = [
    "\n",
    "\n",
    "\n\n",
    "\t",
    "\n1. ",
    "\n2 ",
    "\n|",
    "<td>",
    "<tr>",
    "<li>",
    "Weight",
    "To",
]


@settings(max_examples=settings().max_examples * 3)
@given(
    st.binary()
    | st.text()
    | st.lists(st.sampled_from(FRAGMENTS + LAYOUT_FRAGMENTS * 3), min_size=8).map("".join),
    filenames,
)
def test_read_tables_parses_or_rejects_arbitrary_input(source, filename):
    assert_parsed_or_rejected(source, filename)


@settings(max_examples=settings().max_examples * 3)
@given(st.sampled_from(SAMPLES), st.randoms(use_true_random=True), filenames)
def test_read_tables_parses_or_rejects_corrupted_file(sample, rng, filename):
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(sample) + 1)
        patch = rng.choice(["", *FRAGMENTS, *LAYOUT_FRAGMENTS]).encode()
        sample = sample[:start] + patch + sample[start + rng.choice([0, 1, 4, 20]) :]
    assert_parsed_or_rejected(sample, filename)
