"""The choice between reading text as delimited columns and reading it as a document of lists."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.importers.formats.delimited import read_delimited, split_records
from encounters_app.importers.formats.document import build_grids
from encounters_app.importers.formats.latex import convert_ampersand_tables
from encounters_app.importers.formats.markdown import parse_markdown_blocks
from encounters_app.importers.formats.text_lines import BULLET_SYMBOLS, parse_text_line
from encounters_app.importers.formats.unsupported import reject_unsupported_notation
from encounters_app.importers.grid import Grid, Line
from encounters_app.importers.headings import ColumnRole, are_variant_labels, classify_heading
from encounters_app.importers.numbering import parse_weight
from encounters_app.importers.ranges import are_consecutive, expand_ranges, parse_range
from encounters_app.importers.readings import Reading, select_reading

MARKDOWN_PATTERN = re.compile(r"^(?:#{1,6} |[> ]*+\|)", re.MULTILINE)
DECLARED_DELIMITER_PATTERN = re.compile(r'"?sep=([,;|\t])"?(?=\n)')
_COMMENT = re.compile(r'"?(?:#++|//) ?([^\W\d].*)')
_METADATA = re.compile(r"(?i)export|generat|creat(?:ed|or)|download|saved|version|\d{4}|://|: ")
_QUOTED_LINE = re.compile(r'^"((?:[^"]|"")*+)"$', re.MULTILINE)
_TRAILING_DELIMITERS = re.compile(r"(?<![,; \t])[ \t]*+[,;][,; \t]*+$", re.MULTILINE)
_LIST_NUMBER = re.compile(r"\d+[.:)] ")
_COLUMN_GAP = re.compile(r"(?<=\S) {2,}+(?=\S)")
_RULE_LINE = re.compile(r"^(?:[-= ]{4,}+|```\w*+)$", re.MULTILINE)
_SAMPLE_LENGTH = 20_000
_SAMPLE_LINE_COUNT = 60


def read_plain_text(text: str, reading: Reading, *, is_sheet: bool) -> Iterator[Grid]:
    """Return the grids in `text` under `reading`.

    `is_sheet` means that the file suffix declares CSV or TSV, so columns need less evidence.
    """
    if reading in (Reading.LINES, Reading.NUMBERED):
        text = _unwrap_single_column(text, is_sheet=is_sheet)
        return build_grids(parse_markdown_blocks(text, has_columns=False), reading)
    is_forced = reading is Reading.COLUMNS
    if not is_forced:
        reject_unsupported_notation(text)
    comments, body = _split_leading_comments(text)
    delimiter, alternative = "", None
    if declared := DECLARED_DELIMITER_PATTERN.match(text):
        body, delimiter = text[declared.end() :], declared[1]
    elif is_sheet or not MARKDOWN_PATTERN.search(body):
        delimiter, alternative = _select_delimiter(body, is_sheet=is_sheet, is_forced=is_forced)
    if delimiter:
        grids = [read_delimited(body, delimiter)]
        _attach_comments(grids[0], comments, is_sheet=is_sheet)
    else:
        converted_text = convert_ampersand_tables(text, is_forced=is_forced)
        if not converted_text and "|" not in text and (is_forced or _has_aligned_columns(text)):
            return iter([_read_aligned_columns(text)])
        text = converted_text or _unwrap_single_column(text, is_sheet=is_sheet)
        if is_sheet and comments and not converted_text:
            text = _split_leading_comments(text)[1]
        grids = list(build_grids(parse_markdown_blocks(text), reading))
        if is_sheet and grids and not converted_text:
            _attach_comments(grids[0], comments, is_sheet=True)
    for grid in grids:
        grid.alternative_reading = grid.alternative_reading or alternative
    return iter(grids)


def _split_leading_comments(text: str) -> tuple[list[Line], str]:
    """Return the comment lines that start `text`, and `text` with those lines blank."""
    comments = []
    lines = text.split("\n", _SAMPLE_LINE_COUNT)
    for index, line in enumerate(lines[:-1]):
        match = _COMMENT.fullmatch(line)
        # “# Appearing” is a column heading.
        if match and classify_heading(re.split("[,;\t]", line)[0]) is not ColumnRole.NUMBER:
            comments.append(Line(index + 1, [normalize_line(match[1]).rstrip(',; "')]))
            lines[index] = ""
        elif line.strip(",;\t #"):
            break
    return comments, "\n".join(lines) if comments else text


def _attach_comments(grid: Grid, comments: list[Line], *, is_sheet: bool) -> None:
    """Report `comments` as ignored. In pasted text, one that is no metadata is a heading."""
    titles = [line for line in comments if not (is_sheet or _METADATA.search(line.cells[0]))][:1]
    grid.name = titles[0].cells[0] if titles else grid.name
    grid.ignored_lines += [line for line in comments if line not in titles]


def _has_aligned_columns(text: str) -> bool:
    """Return whether runs of spaces split a header and its rows into three or more cells."""
    lines = _RULE_LINE.sub("", text[:_SAMPLE_LENGTH]).split("\n")[:_SAMPLE_LINE_COUNT]
    rows = [_COLUMN_GAP.split(line.strip()) for line in lines if line.strip()]
    rows = list(dropwhile(lambda cells: len(cells) == 1, rows[:3])) + rows[3:]
    return (
        len(rows) > 2
        and len(rows[0]) > 2
        and not (parse_range(rows[0][0]) or MARKDOWN_PATTERN.search(text))
        and all(len(cells) == len(rows[0]) for cells in rows)
    )


def _read_aligned_columns(text: str) -> Grid:
    text, separator_count = _COLUMN_GAP.subn("\t", _RULE_LINE.sub("", text))
    if not separator_count:
        raise InputError(
            "No columns were found. Separate them with tabs, commas, semicolons, “|”, “&” "
            "or two spaces."
        )
    return read_delimited(text, "\t")


def _unwrap_single_column(text: str, *, is_sheet: bool) -> str:
    """Return `text` without the trailing delimiters and the quoting of a one-column sheet."""
    lines = [line for line in text[:_SAMPLE_LENGTH].split("\n") if line.strip()]
    delimited_count = sum(line.rstrip().endswith((",", ";")) for line in lines)
    has_trailing_delimiters = delimited_count > 1 and delimited_count * 5 >= len(lines) * 3
    if has_trailing_delimiters:
        text = _TRAILING_DELIMITERS.sub("", text)
    if not (is_sheet or has_trailing_delimiters or text.startswith('"')):
        return text

    return _QUOTED_LINE.sub(lambda match: match[1].replace('""', '"').replace("\n", " "), text)


def _select_delimiter(text: str, *, is_sheet: bool, is_forced: bool) -> tuple[str, Reading | None]:
    """Return the delimiter of `text`, empty if it is a list, and a reading with a close score."""
    samples = {delimiter: read_sample(text, delimiter) for delimiter in "\t;," if delimiter in text}
    counts = {delimiter: _count_table_rows(rows) for delimiter, rows in samples.items()}
    if not counts:
        return "", None
    delimiter = max(counts, key=counts.__getitem__)
    table_row_count, uniform_row_count = counts[delimiter]
    if not (
        table_row_count or (uniform_row_count and (is_sheet or is_forced or delimiter == "\t"))
    ):
        return "", None
    if is_forced or delimiter == "\t":
        return delimiter, None
    list_reading, list_score = _score_list_reading(text, samples[delimiter])
    column_score = _score_column_reading(text, samples[delimiter], delimiter) + 0.3 * is_sheet
    best, alternative = select_reading({Reading.COLUMNS: column_score, list_reading: list_score})
    return delimiter if best is Reading.COLUMNS else "", alternative


def read_sample(text: str, delimiter: str) -> list[list[str]]:
    """Return the cells of the first non-empty records of `text`, split at `delimiter`."""
    rows = []
    with suppress(InputError):
        for record in split_records(text[:_SAMPLE_LENGTH], delimiter, skipinitialspace=True):
            if any(cells := [normalize_line(cell) for cell in record.cells]):
                rows.append(cells)
            if len(rows) > 3 * _SAMPLE_LINE_COUNT:
                break
    return rows


def _select_split_rows(rows: list[list[str]]) -> list[list[str]]:
    """Return the non-empty cells of those `rows` that have several, other than after a bullet."""
    nonempty_rows = ([cell for cell in cells if cell] for cells in rows)
    return [
        cells for cells in nonempty_rows if len(cells) > 1 and cells[0] not in f"{BULLET_SYMBOLS}-*"
    ]


def _count_range_rows(split_rows: list[list[str]]) -> int:
    # “1,2: Bats” is one row for two faces.
    return sum(
        bool(parse_range(cells[0])) and not _LIST_NUMBER.match(cells[-1]) for cells in split_rows
    )


def _count_table_rows(rows: list[list[str]]) -> tuple[int, int]:
    """Count the `rows` that have a range or are under a header, and those of the usual width."""
    split_rows = _select_split_rows(rows)
    range_count = _count_range_rows(split_rows)
    has_header = any(map(_is_possible_header, split_rows[:5])) and all(
        len(row) > 1 for row in rows[-1:] if len(split_rows) == 1
    )
    has_weights = len(split_rows) >= max(len(rows) - 1, 3) and any(
        all(map(parse_weight, cells)) for cells in zip(*split_rows, strict=False)
    )
    table_row_count = range_count * (range_count * 3 > len(rows)) + len(split_rows) * (
        has_header or (has_weights and not range_count)
    )
    is_mostly_split = len(split_rows) * 4 > len(rows) * 3 - 4
    uniform_row_count = max(Counter(map(len, split_rows)).values(), default=0)
    return table_row_count, uniform_row_count * is_mostly_split


def _is_possible_header(cells: list[str]) -> bool:
    has_known_heading = any(
        classify_heading(cell) in (ColumnRole.RESULT, ColumnRole.WEIGHT) for cell in cells
    )
    return all(len(cell) < 30 for cell in cells) and (
        has_known_heading or are_variant_labels(cells)
    )


def _score_column_reading(text: str, rows: list[list[str]], delimiter: str) -> float:
    """Return the share of `rows` that `delimiter` splits, less if it is spaced like punctuation."""
    split_rows = _select_split_rows(rows)
    if _count_range_rows(split_rows) * 3 > len(rows):
        return 1.2
    unquoted_text = re.sub(r'"[^"]*+"', "x", text[:_SAMPLE_LENGTH])
    followers = re.findall(rf"^[^{delimiter}\n]*+{delimiter}(.?)", unquoted_text, re.MULTILINE)
    spaced_share = followers.count(" ") / max(len(followers), 1)
    has_known_headings = any(
        sum(classify_heading(cell) is not ColumnRole.UNKNOWN for cell in cells) > 1
        for cells in split_rows[:5]
    )
    split_share = sum(len(cells) > 1 for cells in rows) / len(rows)
    return split_share - 0.7 * spaced_share + 0.5 * has_known_headings


def _score_list_reading(text: str, rows: list[list[str]]) -> tuple[Reading, float]:
    """Return the kind of list that `text` would be, and a score that rises with its markers."""
    raw_lines = filter(
        None, map(str.strip, text.split("\n", _SAMPLE_LINE_COUNT)[:_SAMPLE_LINE_COUNT])
    )
    lines = [parse_text_line(0, line[:80], indent=0, is_after_blank=False) for line in raw_lines]
    ranges = [line.roll_range for line in lines if line.roll_range]
    faces = sorted(expand_ranges(ranges))
    # In “1,4 Bats” above “2,3 Rats”, the commas separate faces, each of which occurs once.
    if (
        len(ranges) * 2 > len(rows[:_SAMPLE_LINE_COUNT])
        and any("," in line.range_text for line in lines)
        and are_consecutive(faces)
    ):
        return Reading.NUMBERED, 2
    marked_count = sum(bool(line.is_bullet or line.roll_range) for line in lines)
    reading = Reading.NUMBERED if len(ranges) * 2 >= len(lines) else Reading.LINES
    return reading, 0.4 + 0.5 * marked_count / max(len(lines), 1)
