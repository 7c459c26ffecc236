"""Repairs of text from a PDF or a web page: page numbers, running headers and wrapped lines."""

import re
from collections import Counter
from itertools import pairwise

from sessions_app.importers.dungeons.key_lines import (
    LIST_ITEM_PATTERN,
    ROOM_LABEL,
    SENTENCE_END_PATTERN,
    SourceLine,
    parse_line,
)
from sessions_app.importers.dungeons.vocabulary import LEVEL_NOUN

_PAGE_NUMBER = re.compile(
    r"(?i)[-–—~\[ ]*(?:page |p\. ?)?\d{1,3}(?: ?(?:of|/) ?\d{1,3})?[-–—~\] ]*"
)
_EDGE_NUMBER = re.compile(r"(?i)^\d{1,3}\b(?![.):])|(?:\bpage )?\b\d{1,3}$")
_NUMBERED_HEADING = re.compile(rf"(?i)(?:^{ROOM_LABEL}|\b{LEVEL_NOUN}) \d+$")
_BULLET = re.compile(r"^(\s*)[•●▪◦]\s*")
_LABELLED_LINE = re.compile(r"[A-Z][\w’' ]{1,24}:\s|(?:HP|AC|HD)\b")
_BARE_KEY = re.compile(r"[A-Z]?\d{1,3}[a-z]?[.)]?")
_BARE_NAME = re.compile(r"[A-Z][^\d.:]{1,35}")
_MAX_WRAP_WIDTH = 130


def join_bare_keys(texts: list[str]) -> list[str]:
    """Join each key that is alone on a line of `texts` to the next line, but not a page number."""
    indexes = [index for index, text in enumerate(texts) if text.strip()]
    pairs = [pair for pair in pairwise(indexes) if _BARE_KEY.fullmatch(texts[pair[0]].strip())]
    if not pairs:
        return texts
    titles = (parse_line(texts[index], is_after_blank=True).title for index in indexes)
    has_other_keys = sum(bool(title and title.separator) for title in titles) >= len(pairs)
    # A running header follows every page number, but each key has its own name.
    names = {texts[index] for _, index in pairs if _BARE_NAME.fullmatch(texts[index].strip())}
    are_pages = has_other_keys and len(names) < max(3, len(pairs))
    texts, joined_indexes = list(texts), set()
    for key_index, index in pairs:
        key, text = texts[key_index].strip(), texts[index].strip()
        if text[0].isupper() and not (are_pages and key.isdecimal()):
            texts[index] = f"Area {key.rstrip('.)')}. {text}"
            joined_indexes.add(key_index)
    return [text for index, text in enumerate(texts) if index not in joined_indexes]


def remove_page_headers(texts: list[str]) -> tuple[list[str], list[str]]:
    """Return `texts` without page numbers and running headers, and the lines that were removed."""
    indexes = [index for index, text in enumerate(texts) if text.strip()]
    stripped = [texts[index].strip() for index in indexes]
    numbers = {
        position for position, text in enumerate(stripped) if _PAGE_NUMBER.fullmatch(text[:30])
    }
    labels = [_get_header_label(text[:100]) for text in stripped]
    neighbors = {
        other
        for position in numbers
        for other in (position - 1, position + 1)
        if 0 <= other < len(labels) and other not in numbers
    }
    counts = Counter(labels[position] for position in neighbors)
    removed = numbers | {
        position
        for position in neighbors
        if counts[labels[position]] > 1
        and len(stripped[position]) < 80
        and not stripped[position].endswith(".")
    }
    # The document's title, repeated with or without a page number.
    first_title = parse_line(stripped[0], is_after_blank=True).title if stripped else None
    if not (first_title and first_title.key == "1"):
        removed |= {index for index, label in enumerate(labels) if label and label == labels[0]}
    removed -= {0} - numbers
    removed_indexes = {indexes[position] for position in removed}
    kept_texts = [text for index, text in enumerate(texts) if index not in removed_indexes]
    return kept_texts, [stripped[position] for position in sorted(removed)]


def _get_header_label(text: str) -> str:
    """Return `text` without a page number, which “Level 2” and “Room 3” do not have."""
    if not _NUMBERED_HEADING.search(text):
        text = _EDGE_NUMBER.sub("", text)
    return text.strip(" |•·–—-").casefold()


def find_wrap_width(lines: list[SourceLine]) -> int | None:
    """Return the length of a full line of `lines`, or None if they are not wrapped."""
    lengths = sorted(len(line.text) for line in lines)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    has_continuation = any(line.text[0].islower() and not line.is_after_blank for line in lines)
    return width if width <= _MAX_WRAP_WIDTH and has_continuation else None


def format_lines(lines: list[SourceLine], *, wrap_width: int | None, is_markdown: bool) -> str:
    """Return `lines` as Markdown, in which a paragraph wrapped at `wrap_width` is one line."""
    parts: list[str] = []
    is_quote = False
    for previous, line in zip([None, *lines], lines, strict=False):
        text = line.text if is_markdown else _BULLET.sub(r"\1- ", line.text)
        if not is_markdown and not LIST_ITEM_PATTERN.match(text):
            text = text.lstrip()  # An indented paragraph would be a code block.
        is_joined = (
            previous
            and wrap_width
            and _is_continuation(previous, line, wrap_width, is_markdown=is_markdown)
            # A quote is shown to players, so only the rest of its sentence joins it.
            and (not is_quote or (_is_unfinished(previous) and text.lstrip()[0].islower()))
        )
        is_quote = is_quote if is_joined else text.lstrip().startswith(">")
        if not previous:
            parts.append(text.lstrip())
        elif is_joined:
            is_hyphenated = re.search(r"[a-z]-$", parts[-1][-2:]) and text.lstrip()[0].islower()
            if is_hyphenated and not re.search(
                r"(?:\d|-|\bhalf|\bself|\bwell)\w*-$", parts[-1][-12:]
            ):
                parts[-1] = parts[-1][:-1]
            parts.append(" " * (not is_hyphenated) + text.lstrip())
        else:
            parts.append(("\n\n" if line.is_after_blank else "\n") + text)
    return "".join(parts)


def _is_unfinished(line: SourceLine) -> bool:
    return not SENTENCE_END_PATTERN.search(line.text[-5:])


def _is_continuation(
    previous: SourceLine, line: SourceLine, wrap_width: int, *, is_markdown: bool
) -> bool:
    text = line.text.lstrip()
    if previous.depth or line.depth or text[0] in "|>#`<•●▪◦" or previous.text[0] in "|`<":
        return False
    is_unfinished = _is_unfinished(previous)
    if line.is_after_blank:  # A page break can interrupt a sentence.
        return is_unfinished and text[0].islower() and not is_markdown
    is_full = len(previous.text) > 0.7 * wrap_width
    if LIST_ITEM_PATTERN.match(text):
        is_reference = previous.text.casefold().endswith((" room", " area"))
        return is_reference or (text[0] == "+" and not is_markdown and is_unfinished)
    if text[0].islower():
        return True
    return is_full and not (_LABELLED_LINE.match(text) or text[0] == "*" or "\t" in text)
