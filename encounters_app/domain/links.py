"""Links between tables: finding them in rows, formatting them, and changing their targets."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from encounters_app.domain.drafts import TableDraft, get_name_key, strip_link_syntax
from encounters_app.domain.row_parser import LINK_PATTERN, Link, parse_row_text
from encounters_app.domain.tables import Row

# “[[Library/Vermin]]” refers to the library's table even if the GM owns one of that name.
LIBRARY_PREFIX = "Library/"


def find_links(rows: Iterable[Row]) -> set[Link]:
    """Return the links in the text and the sequel of `rows`."""
    return find_text_links(text for row in rows for text in (row.text, row.sequel))


def find_text_links(texts: Iterable[str]) -> set[Link]:
    """Return the links in `texts`."""
    matches = (match for text in texts for match in LINK_PATTERN.finditer(text))
    return {link for match in matches if (link := _parse_link(match[0]))}


def format_link(name: str, label: str = "") -> str:
    """Return the markup of a link to the table `name`, with an optional `label`."""
    target = strip_link_syntax(name)
    if not _parse_link(f"[[{target}]]"):
        target = f"#{target}"  # A link to a table named “d6” must not parse as dice.
    return f"[[{target}|{label}]]" if label else f"[[{target}]]"


def retarget_links(row: Row, get_new_name: Callable[[Link], str | None]) -> Row:
    """Return `row` with each link pointing to `get_new_name(link)`, unless that is None.

    The result is the same object as `row` if no link changes.
    """
    return row.replace_text(
        retarget_text_links(row.text, get_new_name), retarget_text_links(row.sequel, get_new_name)
    )


def retarget_text_links(text: str, get_new_name: Callable[[Link], str | None]) -> str:
    """Return `text` with each link pointing to `get_new_name(link)`, unless that is None."""

    def rewrite_link(match: re.Match[str]) -> str:
        link = _parse_link(match[0])
        return format_link(name, link.label) if link and (name := get_new_name(link)) else match[0]

    return LINK_PATTERN.sub(rewrite_link, text)


def rename_draft_links(draft: TableDraft, new_names: Mapping[str, str]) -> TableDraft:
    """Return `draft` with its links retargeted by `new_names`, which maps old keys to names."""
    if not new_names:
        return draft
    get_new_name = partial(find_new_name, new_names)
    return replace(draft, rows=[retarget_links(row, get_new_name) for row in draft.rows])


def find_new_name(new_names: Mapping[str, str], link: Link) -> str | None:
    """Return the name that `new_names`, which maps old keys to names, has for `link`, or None."""
    keys = map(get_name_key, link.candidate_names)
    return next((new_names[key] for key in keys if key in new_names), None)


def _parse_link(markup: str) -> Link | None:
    """Return None if the double brackets in `markup` contain dice rather than a table's name."""
    return next((part for part in parse_row_text(markup) if isinstance(part, Link)), None)
