"""The Markdown of an area. It has no raw HTML and no images, and it keeps line breaks."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from html import escape
from typing import NamedTuple
from zlib import crc32

lazy from markdown_it import MarkdownIt
lazy from markdown_it.token import Token

_QUOTE_END_PATTERN = re.compile(r"(?<![^\r\n])[ \t]*>[^\r\n]*+(?=(?>\r\n?|\n)(?![ \t]*>))")


class TextBlock(NamedTuple):
    """A top-level block as `html` and as plain `text`. A block quote `is_read_aloud`."""

    html: str
    text: str
    is_read_aloud: bool

    @property
    def digest(self) -> str:
        return f"{crc32(self.text.encode()):x}"


def render_markdown(text: str) -> str:
    """Return `text` as HTML that is safe to embed, for an element with the class `markdown`."""
    return "".join(
        f"<blockquote>{block.html}</blockquote>" if block.is_read_aloud else block.html
        for block in parse_blocks(text)
    )


def parse_blocks(text: str, render_run: Callable[[str], str] = escape) -> list[TextBlock]:
    """Return the blocks of `text`. `render_run` converts each run of text outside links to HTML.

    The `html` of a read-aloud block omits its `blockquote` element.
    """
    parser, blocks = _get_parser(), []
    # In Markdown a line without “>” continues the quote above it, which would show it to players.
    text = _QUOTE_END_PATTERN.sub("\\g<0>\n", text)
    for tokens in _split_blocks(parser.parse(text)):
        plain_text = "\n".join(_get_plain_text(token) for token in tokens if token.content)
        for token in tokens:
            _prepare_token(token, render_run)
        is_read_aloud = tokens[0].type == "blockquote_open"
        html = parser.renderer.render(tokens[1:-1] if is_read_aloud else tokens, parser.options, {})
        blocks.append(TextBlock(html, plain_text, is_read_aloud))
    return blocks


@cache
def _get_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "breaks": True, "maxNesting": 20})
    # Indentation, underlines and “[label]: text” occur in plain text without meaning markup.
    return parser.disable(["image", "code", "lheading", "reference"])


def _split_blocks(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = 0
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting <= 0:
            yield tokens[start : index + 1]
            start = index + 1


def _get_plain_text(token: Token) -> str:
    children = token.children or [token]
    return "".join("\n" if child.type.endswith("break") else child.content for child in children)


def _prepare_token(token: Token, render_run: Callable[[str], str]) -> None:
    # The content security policy forbids the inline style of an aligned table column.
    token.attrs.pop("style", None)
    if token.type.startswith("heading"):
        token.tag = "h4"
    link_depth = 0
    for child in token.children or ():
        if child.tag == "a":
            link_depth += child.nesting
        elif child.type == "text" and not link_depth:
            child.type, child.content = "html_inline", render_run(child.content)
