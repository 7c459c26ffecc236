"""The entry point of the dungeon importer: pasted text or file content in, a draft out."""

import re
from pathlib import PurePath

lazy from bs4 import BeautifulSoup
lazy from markdownify import MarkdownConverter

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line, remove_unprintable
from encounters_app.importers.formats import detection
from encounters_app.importers.formats.delimited import read_delimited
from encounters_app.importers.formats.markdown import split_pipe_cells
from encounters_app.importers.formats.plain_text import DECLARED_DELIMITER_PATTERN, MARKDOWN_PATTERN
from encounters_app.importers.formats.workbook import read_workbook
from encounters_app.importers.limits import validate_size
from sessions_app.domain.area_keys import MAX_KEY_LENGTH
from sessions_app.importers.dungeons.drafts import (
    MAX_AREA_NAME_LENGTH,
    MAX_AREA_TEXT_LENGTH,
    DungeonDraft,
    validate_notes_length,
)
from sessions_app.importers.dungeons.generators import read_generator_json
from sessions_app.importers.dungeons.images import find_media_type
from sessions_app.importers.dungeons.key_lines import strip_markup
from sessions_app.importers.dungeons.outline import Outline, Section, read_outline
from sessions_app.importers.dungeons.room_keys import build_draft
from sessions_app.importers.dungeons.sheets import find_delimiter, read_rows, read_sheets

MAX_KEY_LINES = 100_000
MAX_HTML_TAGS = 60_000
_UNSUPPORTED_SIGNATURES = {
    b"%PDF": "This is a PDF. Select the room key in it, copy it and paste the text.",
    b"{\\rtf": "This is an RTF document. Copy the room key from it and paste the text.",
    b"\xd0\xcf\x11\xe0": "This is an old or locked Office file. Paste its room key as text.",
    b"GIF8": "This is a GIF. Save the map as PNG, JPEG or WebP.",
}
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n|[ -].*\n){1,60}?)---\n")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xa0": " "})
_PIPE_TABLE = re.compile(r"((?:^\|.*\n?){3,})", re.MULTILINE)
# The parents that the start of each tag closes.
_IMPLICITLY_CLOSED_TAGS = {
    "li": ["li"],
    "td": ["td", "th"],
    "th": ["td", "th"],
    "tr": ["td", "th", "tr"],
}
_HIDDEN_TAGS = ["head", "script", "style", "svg", "nav", "footer", "noscript", "img", "button"]


def read_dungeon(source: bytes | str, filename: str = "") -> DungeonDraft:
    """Return the dungeon in `source`. `filename` gives a format hint and the default name.

    Raises:
        InputError: `source` is not a dungeon, is malformed, or exceeds a limit.
    """
    path, warnings = PurePath(filename), []
    if isinstance(source, bytes):
        _validate_signature(source)
        validate_size(len(source))
        if source.startswith(detection.ZIP_SIGNATURE):
            outline = read_sheets(read_workbook(source, _clean_text))
            return build_draft(outline, get_default_name(filename))
        decoded = detection.decode_text(source)
        if source and not (decoded.original_encoding or "").startswith("utf"):
            warnings.append("The file is not UTF-8. If its letters look wrong, save it as UTF-8.")
        source = decoded.unicode_markup or ""
    else:
        validate_size(len(source))
    if "\x00" in source:
        raise InputError("This holds NUL bytes, so it is not a room key. Save it as UTF-8 text.")
    if not (text := detection.unwrap_text(source)).strip():
        raise InputError("This is empty, so it has no areas.")
    if path.suffix.lower() == ".json" or detection.JSON_PATTERN.match(text):
        draft = read_generator_json(text)
        _clean_generated_draft(draft, get_default_name(filename))
    else:
        draft = build_draft(_read_text(text, path.suffix.lower()), get_default_name(filename))
    draft.warnings += warnings
    return draft


def get_default_name(filename: str) -> str:
    """Return the name of a dungeon that has none but `filename`."""
    name = normalize_line(re.sub(r"[_-]", " ", PurePath(filename).stem))[:MAX_AREA_NAME_LENGTH]
    return name[:1].upper() + name[1:] or "Imported dungeon"


def _validate_signature(content: bytes) -> None:
    if find_media_type(content):
        raise InputError("This is an image. Upload it under Import a dungeon, and mark its areas.")
    if content.startswith(detection.ZIP_SIGNATURE) and b"word/document.xml" in content:
        raise InputError("This is a Word document. Copy the room key from it and paste the text.")
    for signature, message in _UNSUPPORTED_SIGNATURES.items():
        if content.startswith(signature):
            raise InputError(message)


def _clean_text(text: str) -> str:
    lines = remove_unprintable(text.replace("_x000D_", "")).translate(_LIGATURES).splitlines()
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def _clean_generated_draft(draft: DungeonDraft, default_name: str) -> None:
    draft.name = normalize_line(draft.name)[:MAX_AREA_NAME_LENGTH] or default_name
    draft.notes = _clean_text(draft.notes)
    validate_notes_length(draft.notes)
    for area in draft.areas:
        area.name, area.text = normalize_line(area.name) or "Room", _clean_text(area.text)
        is_key_valid = len(area.key) <= MAX_KEY_LENGTH and area.key.isprintable()
        if not is_key_valid or len(area.text) > MAX_AREA_TEXT_LENGTH:
            raise InputError(
                f"An area has a key of at most {MAX_KEY_LENGTH} printable characters, and at most "
                f"{MAX_AREA_TEXT_LENGTH:,} of text. “{area.name}” does not."
            )


def _read_text(text: str, suffix: str) -> Outline:
    if text.count("\n") > MAX_KEY_LINES:
        raise InputError(f"This has more than {MAX_KEY_LINES:,} lines, the limit for a room key.")
    name, metadata = "", ""
    if detection.is_html(text, suffix):
        name, text = _convert_html(text)
    elif outline := _read_delimited_text(text, is_sheet=suffix in (".csv", ".tsv", ".tab")):
        return outline
    text = _clean_text(text)
    if match := _FRONT_MATTER.match(text):
        text, metadata = text[match.end() :], match[1].strip()
        title = re.search(r"(?im)^(?:title|name): *(.+)", metadata)
        name = title[1].strip("\"'") if title else ""
    outline = read_outline(text)
    if len(outline.rooms) < 3 and len((table_outline := _read_pipe_tables(text)).rooms) > len(
        outline.rooms
    ):
        outline = table_outline
    if metadata:
        outline.sections.append(Section(None, "", f"```\n{metadata}\n```"))
    outline.name = outline.name or normalize_line(name)[:MAX_AREA_NAME_LENGTH]
    return outline


def _read_delimited_text(text: str, *, is_sheet: bool) -> Outline | None:
    delimiter = None
    if declared := DECLARED_DELIMITER_PATTERN.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    elif is_sheet or not MARKDOWN_PATTERN.search(text):
        delimiter = find_delimiter(text, is_sheet=is_sheet)
    if not delimiter:
        return None
    outline = read_sheets([read_delimited(text, delimiter, lambda cell: _clean_text(cell).strip())])
    return outline if outline.rooms else None


def _read_pipe_tables(text: str) -> Outline:
    """Return the outline of Markdown `text` whose rooms are the rows of tables."""
    outline, heading = Outline(), ""
    headings_by_table: list[tuple[str, Outline]] = []
    if title := re.match(r"# (.{1,120})\n", text):
        outline.name, text = strip_markup(title[1]), text[title.end() :]
    for index, part in enumerate(_PIPE_TABLE.split(text)):
        rows = [
            [re.sub(r"<br ?/?>", "\n", cell).strip() for cell in split_pipe_cells(line)]
            for line in part.splitlines()
            if index % 2 and line.strip("|-: ")
        ]
        table = read_rows(rows, needs_header=True)
        if table.rooms:
            outline.sections += table.sections
            headings_by_table.append((heading, table))
        elif index % 2 and outline.sections and outline.sections[-1].key is None:
            outline.sections[-1].text += f"\n\n{part.strip()}"
        elif part.strip():
            headings = re.findall(r"(?m)^#+ (.*)", part)
            heading = strip_markup(headings[-1])[:MAX_AREA_NAME_LENGTH] if headings else heading
            outline.sections.append(Section(None, "", part.strip()))
    for heading, table in headings_by_table if len(headings_by_table) > 1 else []:
        for room in table.rooms:
            room.level = room.level or heading or None
    return outline


def _convert_html(html: str) -> tuple[str, str]:
    """Return the title of the page `html`, and its content as Markdown."""
    if html.count("<") > MAX_HTML_TAGS:
        raise InputError(f"This page has more than {MAX_HTML_TAGS:,} tags. Copy only its room key.")
    soup = BeautifulSoup(html, "html.parser")
    title = soup.title.get_text() if soup.title else ""
    for tag in soup(_HIDDEN_TAGS):
        tag.extract()
    # The parser nests an item or a cell inside the one before it if that has no end tag.
    for tag in soup(list(_IMPLICITLY_CLOSED_TAGS)):
        while tag.parent and tag.parent.name in _IMPLICITLY_CLOSED_TAGS[tag.name]:
            tag.parent.insert_after(tag)
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        strip=["a"],
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
    )
    try:
        return title, converter.convert_soup(soup)
    except RecursionError as error:
        raise InputError("This page nests its tags too deeply. Copy its text instead.") from error
