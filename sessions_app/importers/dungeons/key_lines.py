"""The lines of a room key, each classified by its own text: a keyed title, a heading, or prose."""

import re
from dataclasses import dataclass
from enum import IntEnum

from encounters_app.common.text import normalize_line
from sessions_app.importers.dungeons import vocabulary
from sessions_app.importers.dungeons.drafts import MAX_AREA_NAME_LENGTH

# The `depth` of a heading that has no Markdown marker.
PLAIN_HEADING_DEPTH = 7
LIST_ITEM_PATTERN = re.compile(r"\s*(?:[-*+•●▪◦]|\d{1,3}(?:[-–]\d{1,3})?[.):])\s")
SENTENCE_END_PATTERN = re.compile(r"[.!?:…][\"”’')*_]*$")

_ATX_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+|(?<=##)|(?=[A-Z]))(\S.*)")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})")
ROOM_LABEL = r"(?i:room|area|location|chamber|cave|zone|hex|raum|salle|sala|rm\.?)"
_NUMBER_KEY = r"(?:[A-Z]{1,3}-?|[a-z])?\d{1,4}(?:[-.]\d{1,3})?[A-Za-z]?"
_KEYED_LINE = re.compile(
    rf"(?P<bullet>[-*+•] +)?(?P<bold>\*{{2,3}}|__)?(?:(?P<label>{ROOM_LABEL}) )?[#(\[]?"
    rf"(?P<key>{_NUMBER_KEY}|[IVX]{{2,5}}|[A-Z])(?!\w)"
    r"(?P<separator>\\?[.):\]]{1,2}(?: ?[-–—]+ )?|\s*(?:--?(?=\s)|[–—|·])|\t|(?=[ *_])|$)"
    r"(?![\d/])\s*(?P<rest>.*)"
)
_TRAILING_KEY = re.compile(rf"(.{{1,100}}?) [(\[](?:{ROOM_LABEL} )?#?({_NUMBER_KEY})[)\]]")
_EMPHASIZED_NAME = re.compile(r"(\*{1,3}|_{1,2})([^*_]{1,150})\1(.*)")
_NAME_END = re.compile(r"(?<!\bSt)(?<!\bDr)(?<!\bMr)[.!?](?=\s|$)|:(?=\s|$)|\s(?:--?|–)\s|—|\t")
_CAPITALS = re.compile(r"[A-Z][A-Z'’&, -]{2,60}[A-Z](?= [A-Z][a-z]| \(| A [a-z])")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}\s*\d+$|\]\(#[^)]*\)$|^\[\[#")
_LINK = re.compile(
    r"\[([^\[\]]*)\]\([^()]*\)|\{#[^{}]*\}|</?[a-z][^<>]*>|[*`¶]|__|\\(?=\W)|\[edit\]"
)
_MAX_NAME_WORD_COUNT = 8


class Style(IntEnum):
    """How a keyed title is marked, from the weakest evidence of a room to the strongest."""

    PLAIN = 0
    # “1. **Well.** Text”
    BOLD_NAME = 1
    # “Room 1: Well”
    LABELLED = 2
    # “**1. Well.** Text”
    BOLD = 3
    HEADING = 4


@dataclass
class KeyedTitle:
    key: str
    # Empty if the line has no name, so that `text` is all that follows the key.
    name: str
    text: str
    style: Style
    separator: str


@dataclass
class SourceLine:
    text: str
    is_after_blank: bool = False
    # The text of a heading without its markup, and its depth from 1.
    heading: str = ""
    depth: int = 0
    title: KeyedTitle | None = None

    @property
    def indent(self) -> int:
        return len(self.text.expandtabs(4)) - len(self.text.expandtabs(4).lstrip())


def strip_markup(text: str) -> str:
    """Return `text` as a name: without emphasis, links, tags or enclosing punctuation."""
    return normalize_line(_LINK.sub(lambda match: match[1] or "", text)).strip(" _#.:–—=-")


def parse_lines(texts: list[str]) -> list[SourceLine]:
    """Return the non-blank lines of `texts`. An underline becomes the depth of its heading."""
    lines: list[SourceLine] = []
    is_after_blank, is_in_fence = True, False
    fence_indexes = [index for index, text in enumerate(texts) if text.startswith("```")]
    # An unclosed fence would hide every room after it.
    paired_indexes = set(fence_indexes[: len(fence_indexes) // 2 * 2])
    for index, text in enumerate(texts):
        if not text.strip():
            is_after_blank = True
            continue
        is_in_fence ^= index in paired_indexes
        if is_in_fence:
            lines.append(SourceLine(text, is_after_blank))
        elif not is_after_blank and _UNDERLINE.fullmatch(text) and _can_be_underlined(lines[-1]):
            marker = "#" if text[0] == "=" else "##"
            lines[-1] = parse_line(f"{marker} {lines[-1].text.strip()}", is_after_blank=True)
        else:
            is_after_heading = bool(lines) and 0 < lines[-1].depth < PLAIN_HEADING_DEPTH
            lines.append(parse_line(text, is_after_blank=is_after_blank or is_after_heading))
        is_after_blank = False
    return lines


def parse_line(text: str, *, is_after_blank: bool) -> SourceLine:
    """Return `text` with the heading and the keyed title that it may be."""
    line, content = SourceLine(text, is_after_blank), text.strip()
    if match := _ATX_HEADING.fullmatch(text):
        line.depth, line.heading = len(match[1]), strip_markup(match[2][:1000])
        line.title = _parse_title(line.heading, is_heading=True)
    elif not _CONTENTS_ENTRY.search(content[-200:]):
        line.title = _parse_title(content, is_heading=False)
        if not line.title and _is_plain_heading(content, is_after_blank=is_after_blank):
            line.depth, line.heading = PLAIN_HEADING_DEPTH, strip_markup(content)
    return line


def _can_be_underlined(line: SourceLine) -> bool:
    is_marked = line.text.startswith(("#", "|", ">", "- ", "* ", "---"))
    return line.is_after_blank and len(line.text) < 100 and not (is_marked or line.text[-1] == ".")


def _is_plain_heading(text: str, *, is_after_blank: bool) -> bool:
    if len(text) > 90 or text[0] in "|>" or LIST_ITEM_PATTERN.match(text):
        return False
    name = strip_markup(text)
    if not name[:1].isupper() and not vocabulary.LEVEL_PATTERN.match(name):
        return False
    if text.rstrip("*").endswith(".") and not text.isupper():
        return False
    patterns = (vocabulary.LEVEL_PATTERN, vocabulary.SECTION_PATTERN, vocabulary.ROOM_LIST_PATTERN)
    if ": " in name and not is_after_blank and not vocabulary.LEVEL_PATTERN.match(name):
        return False
    return any(pattern.fullmatch(name) for pattern in patterns) or (
        is_after_blank and name.isupper() and not re.search(r"[\d:]", name)
    )


def _parse_title(text: str, *, is_heading: bool) -> KeyedTitle | None:
    # A heading may start with an emoji.
    match = _KEYED_LINE.fullmatch(re.sub(r"^[^\w(\[]+", "", text) if is_heading else text)
    if not match:
        if is_heading and (match := _TRAILING_KEY.fullmatch(text)):
            die = vocabulary.DIE_PATTERN.fullmatch(match[2])
            return None if die else KeyedTitle(match[2], match[1], "", Style.HEADING, "")
        return None
    key, separator, rest = match["key"], match["separator"].strip(" \\"), match["rest"]
    is_die = vocabulary.DIE_PATTERN.fullmatch(key) and "d" in key
    is_ordinal_or_word = key.isalpha() and not (separator or match["label"])
    if is_die or is_ordinal_or_word or (not separator and rest[:1].islower()):
        return None
    if is_heading:
        name, body = (rest, "") if len(rest) <= MAX_AREA_NAME_LENGTH else split_name(rest)
        return KeyedTitle(key, strip_markup(name), body, Style.HEADING, separator)
    style = Style.LABELLED if match["label"] else Style.PLAIN
    if match["bold"]:
        name, _, body = rest.partition(match["bold"])
        # “**2 Goblins** sleep here” starts with a count.
        if separator or match["label"] or not name:
            style = Style.BOLD
        elif body.lstrip(" ,")[:1].islower():
            return None
        body = body.lstrip(" .:–—-")
        if not (name := strip_markup(name)):
            name, body = split_name(body)
        elif len(name) > MAX_AREA_NAME_LENGTH:
            name, body = "", f"{match['bold']}{rest}"
    elif not (rest or match["label"]):
        return None
    else:
        name, body = split_name(rest)
        if name and _EMPHASIZED_NAME.match(rest):
            style = max(style, Style.BOLD_NAME)
    return KeyedTitle(key, name, body, style, separator + (match["bullet"] or ""))


def split_name(text: str) -> tuple[str, str]:
    """Return the name that starts `text` and the description after it, or "" and `text`."""
    if (match := _EMPHASIZED_NAME.fullmatch(text)) and len(match[2]) <= MAX_AREA_NAME_LENGTH:
        return strip_markup(match[2]), match[3].lstrip(" .:–—-")
    end = _NAME_END.search(text, 0, MAX_AREA_NAME_LENGTH)
    name, body = (text[: end.start()], text[end.end() :].strip()) if end else (text, "")
    if (match := _CAPITALS.match(name)) and not name.isupper():
        return match[0], text[match.end() :].strip()
    words = re.sub(r"\(.*\)", "", name[:MAX_AREA_NAME_LENGTH]).split()
    is_title_case = all(word[0].isupper() or len(word) < 5 for word in words) and not (
        words and words[-1].islower()
    )
    is_sentence = end is not None and end[0] in ".!?"
    max_word_count = _MAX_NAME_WORD_COUNT if is_title_case else 3 if is_sentence else 6
    if len(name) > MAX_AREA_NAME_LENGTH or len(words) > max_word_count or name[:1].islower():
        return "", text
    return strip_markup(name), body
