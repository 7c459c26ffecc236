import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sessions_app.domain.recap import RecapLine
from sessions_app.exporters.markdown_recap import escape_markdown, export_recap


@given(
    st.text("ab1 \n\t.:/|-+*_`~#<>[]()!&;\\=%$^@", min_size=1).filter(str.strip),
    st.sampled_from(["", "09:00"]),
    st.booleans(),
)
@example("12. a", "", False)
@example("---", "", False)
@example("<https://a.example> [a](b) ![a](b) &amp;", "", True)
def test_export_recap_renders_user_text_literally(text, time, is_highlighted):
    line = RecapLine(1, text, None, time, detail=text, is_highlighted=is_highlighted)
    markdown = "".join(export_recap(text, text, [line]))
    html = MarkdownIt().enable(["table", "strikethrough"]).render(markdown)
    page, expected_text = BeautifulSoup(html, "html.parser"), " ".join(text.split())
    tags = ["h1", "p", "em", "h2", "ul", "li", *["strong"] * is_highlighted, "em"]
    assert [tag.name for tag in page.find_all()] == tags
    assert (page.h1.text, page.li.text) == (
        expected_text,
        f"{time} {expected_text} ({expected_text})".strip(),
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[Note]] #tag", r"\[\[Note\]\] \#tag"),
        ("==a== %%b%% $c$ ^d", r"\=\=a\=\= \%\%b\%\% \$c\$ \^d"),
        ("https://a.example www.b.example", r"https\:/\/a\.example www\.b\.example"),
        ("key:: value", r"key\:\: value"),
        ("At 21:30, he said: run. 2d6+1 (or so)!", "At 21:30, he said: run. 2d6+1 (or so)!"),
    ],
)
def test_escape_markdown_escapes_obsidian_syntax_but_not_prose(text, expected):
    assert escape_markdown(text) == expected
