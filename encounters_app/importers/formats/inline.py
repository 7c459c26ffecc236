"""Removal of inline Markdown. Table links are preserved."""

import re
from functools import cache, lru_cache

lazy from markdown_it import MarkdownIt
lazy from markdown_it.token import Token

from encounters_app.common.text import normalize_line
from encounters_app.domain.drafts import MAX_ROW_LENGTH
from encounters_app.domain.row_parser import (
    DICE_PATTERN,
    CreatureCount,
    parse_row_text,
)
from encounters_app.importers.formats.dice_roller import convert_plugin_code

_MARKUP = re.compile(r"[*_`\\<&~]|\]\(|\{\{|==")
_ONLY_BOLD = re.compile(r"\*\*(\w(?:[\w –-]*\w)?)\*\*")
_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol)|a|b|i|u|em|strong|span|font|img|su[bp]|small|center|mark|code)\b|<!--",
    re.IGNORECASE,
)
_HOMEBREWERY = re.compile(r"(?<!\\)\{\{[^\s{}]*+ ?([^{}]*+)\}\}")
_BRACKETED_DICE = re.compile(rf"\[\[(?:/\w+ )?({DICE_PATTERN.pattern})\]\]", re.IGNORECASE)
_TRAILING_MODIFIER = re.compile(rf"{_BRACKETED_DICE.pattern}([+-]\d++)(?![d.]\d)", re.IGNORECASE)
_IMAGE_EMBED = re.compile(
    r"!\[\[[^\[\]]+?\.(?:png|jpe?g|webp|gif|svg)(?:\|[^\[\]]*+)?\]\]", re.IGNORECASE
)


def strip_markdown(text: str) -> str:
    """Return `text` on one line, without inline markup."""
    text = normalize_line(_IMAGE_EMBED.sub("", text) if "![[" in text else text)
    # Text too long for a row is rejected or ignored later, so it is not parsed.
    if not _MARKUP.search(text) or len(text) > 4 * MAX_ROW_LENGTH:
        return text
    return (
        bold[1]
        if (bold := _ONLY_BOLD.fullmatch(text)) and "_" not in text
        else _render_inline(text)
    )


@cache
def _get_parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": 8}).enable("strikethrough")


@lru_cache(maxsize=1024)
def _render_inline(text: str) -> str:
    text = re.sub(r"(?<=\d)\*(?=\d)", r"\\*", _HOMEBREWERY.sub(r"\1", text))
    text = re.sub(r"(?<!\\)==(\w[^=]*+)==", r"\1", text)
    tokens = _get_parser().parseInline(text)[0].children or []
    plain_text = normalize_line("".join(map(_render_token, tokens)))
    return (
        unwrap_dice(plain_text)
        if any(token.type == "code_inline" for token in tokens)
        else plain_text
    )


def _render_token(token: Token) -> str:
    if token.type == "code_inline":
        return convert_plugin_code(token.content)
    if token.type == "html_inline" and (tag := _TAG.match(token.content)):
        return " " if tag[1] else ""
    return "~~" if token.type in ("s_open", "s_close") else token.content


def unwrap_dice(text: str) -> str:
    """Return `text` with “[[1d4]] imps” as “1d4 imps”, if the same dice are still rolled."""
    if "[[" not in text or len(text) > MAX_ROW_LENGTH:
        return text
    text = _TRAILING_MODIFIER.sub(r"[[\1\2]]", text)
    unwrapped = _BRACKETED_DICE.sub(r"\1", text)
    if (leading_dice := _BRACKETED_DICE.match(text)) and text.count("[[") == 1:
        # Only the first count can differ, so the bracketed text need not be parsed too.
        first_part = parse_row_text(unwrapped)[0]
        is_rolled = (
            isinstance(first_part, CreatureCount)
            and first_part.dice is not None
            and first_part.source_text == leading_dice[1]
        )
        return unwrapped if is_rolled else text
    return (
        unwrapped
        if unwrapped != text and _find_rolled_dice(unwrapped) == _find_rolled_dice(text)
        else text
    )


def _find_rolled_dice(text: str) -> list[object]:
    return [
        part.dice for part in parse_row_text(text) if isinstance(part, CreatureCount) and part.dice
    ]
