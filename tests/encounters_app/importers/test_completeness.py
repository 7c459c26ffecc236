"""Every non-blank line of a text is in a row, a name, a header or a warning."""

import re
from itertools import count

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from encounters_app.common.errors import InputError
from encounters_app.importers.readings import Reading
from encounters_app.importers.tables import read_tables

# Each line gets a unique {word}. {number} counts up within a block.
LINE_FORMATS = [
    "{number}. {word}", "{number} {word}", "{number}) {word}", "{number}.3 {word}s", "2 {word}s",
    "1d4 big {word}s", "{word}", "and {word}", "- {word}", "    - {word}", "{word}:", "{word} (d4)",
    "{word}, Level 1", "{word} (hp", "20) {word}", "*{word}.", "Note: {word}", "Page 3 {word}",
    "1-in-6 {word} per turn", "Roll on {word}", "{number},{word}", "{number}\t{word}", "{word},",
    "{number} & {word}", "|{number}|{word}|", "|{word}|", "|—|{word}|", "1,4,8 {word}",
    "|{word}|{number}|{number}-9|", "### {word}", "## {number}. {word}", "# {word}", "> {word}",
    "`dice: [[{word}]]`", "!import-table-item --T --{word} --1 --",
]  # fmt: skip
HEADERS = [
    "",
    "",
    "d6 Encounter",
    "d6,Result",
    "|d6|Result|",
    "|Monster|Day|Night|",
    "Result,Weight",
]
blocks = st.tuples(st.sampled_from(HEADERS), st.sampled_from(LINE_FORMATS), st.integers(1, 4))


def build_lines(block_specs):
    """Return the lines of `block_specs`, each with its unique word or an empty string."""
    lines, words = [], (f"Zq{chr(97 + index // 26)}{chr(97 + index % 26)}x" for index in count())
    for index, (header, line_format, line_count) in enumerate(block_specs):
        lines += [(header, "")] if header or index % 2 else []
        for number, word in zip(range(1, line_count + 1), words, strict=False):
            lines.append((line_format.format(number=number, word=word), word))
    return lines


def list_reported_line_numbers(warnings):
    """Return the line numbers in spans such as “and 9 more (14–22)” and “line 3 “Map” to 7”."""
    spans = re.findall(r"more \((\d+)–?(\d*)\)", warnings)
    spans += re.findall(r"line (\d+) “[^”]*” to (\d+)", warnings)
    return {number for low, high in spans for number in range(int(low), int(high or low) + 1)}


def has_subheading(text, lines_below):
    """Return whether `text` is a heading that encloses a deeper one, which names the table."""
    levels = [line.index(" ") for line, _ in [(text, ""), *lines_below] if line.startswith("#")]
    return text.startswith("#") and len(levels) > 1 and levels[0] < levels[1]


@settings(max_examples=settings().max_examples * 4)
@given(
    st.lists(blocks, min_size=1, max_size=5),
    st.sampled_from(Reading),
    st.sampled_from(["", "t.csv"]),
)
def test_read_tables_accounts_for_every_line(block_specs, reading, filename):
    lines = build_lines(block_specs)
    source = "\n".join(text for text, _ in lines)
    try:
        tables = read_tables(source, filename, reading=reading)
    except InputError:
        assume(False)
    warnings = " ".join(warning for table in tables for warning in table.warnings)
    texts = [
        text
        for table in tables
        for text in (table.draft.name, *(row.text for row in table.draft.rows))
    ]
    output, reported_numbers = " ".join([warnings, *texts]), list_reported_line_numbers(warnings)
    missing_lines = [
        text
        for number, (text, word) in enumerate(lines, start=1)
        if word not in output
        and number not in reported_numbers
        and not has_subheading(text, lines[number:])
    ]
    assert not missing_lines, source
