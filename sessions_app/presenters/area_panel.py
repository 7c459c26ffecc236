"""An area's text with its loot, dice, creatures, tables and references to areas as buttons."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from django.urls import reverse
from markupsafe import Markup, escape

from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.row_parser import LINK_PATTERN, Link, split_at_dice
from sessions_app.domain.area_keys import KEY_PATTERN
from sessions_app.domain.area_search import find_area_by_key
from sessions_app.domain.area_text import TextBlock, parse_blocks
from sessions_app.domain.layout import Layout, LayoutArea
from sessions_app.domain.loot_mentions import LootScanner, has_coins
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.ledger import get_taken_sources

_REFERENCE_PATTERN = re.compile(rf"\b(?:area|room)(s)? #?({KEY_PATTERN})\b", re.IGNORECASE)
# Continues a plural reference, as in “areas 2, 3 and 4”.
_NEXT_KEY_PATTERN = re.compile(rf"(?:,? (?:and|or|&) |, )({KEY_PATTERN})\b")
_ACTION_BUTTON = Markup(
    '<button form="{}" formaction="{}" name="target" value="{}" class="{}">{}</button>'
)
_TAKEN_LOOT = Markup('<span class="muted"><s>{}</s> (taken)</span>')
_AREA_BUTTON = Markup(
    '<button type="submit" form="ask" name="area" value="{}" class="link">{}</button>'
)


class _Span(NamedTuple):
    start: int
    end: int
    html: Markup


def render_area_blocks(context: CrawlContext, area: LayoutArea) -> list[TextBlock]:
    """Return the blocks of the text of `area`, with buttons for the dashboard of `context`."""
    if not area.text:
        return []
    sources = get_taken_sources(context.crawl, area.id) if has_coins(area.text) else frozenset()
    return _render_blocks(context.layout, area.id, context.bestiary, context.crawl_id, sources)


def _find_references(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the key of each reference to an area in `text`."""
    for match in _REFERENCE_PATTERN.finditer(text):
        yield *match.span(), match[2]
        end = match.end()
        while match[1] and (next_match := _NEXT_KEY_PATTERN.match(text, end)):
            yield *next_match.span(1), next_match[1]
            end = next_match.end()


@lru_cache(maxsize=64)
def _render_blocks(
    layout: Layout, area_id: int, bestiary: Bestiary, crawl_id: int, taken_sources: frozenset[str]
) -> list[TextBlock]:
    area, loot_scanner = layout.areas[area_id], LootScanner()

    def build_button(form_id: str, action: str, target: str, css_class: str, label: str) -> Markup:
        url = reverse("act", args=[crawl_id, action])
        return _ACTION_BUTTON.format(form_id, url, target, css_class, label)

    def find_spans(text: str) -> Iterator[_Span]:
        # First, so that “2d6 gp” is loot and not just dice.
        for loot in loot_scanner.scan_run(text):
            label = text[loot.start : loot.end]
            html = build_button(
                "act", "take_loot", f"{area_id}:{loot.source}", "inline-dice", label
            )
            is_taken = loot.source in taken_sources
            yield _Span(loot.start, loot.end, _TAKEN_LOOT.format(label) if is_taken else html)
        for match in LINK_PATTERN.finditer(text):
            label = Link(match["target"], match["label"] or "").display_text
            yield _Span(
                *match.span(), build_button("act", "roll_table", match[0], "inline-dice", label)
            )
        for start, end, key in _find_references(text):
            if target := find_area_by_key(layout, key, level_id=area.level_id):
                yield _Span(start, end, _AREA_BUTTON.format(target.id, text[start:end]))
        position = 0
        for segment, is_dice in split_at_dice(text):
            if is_dice:
                button = build_button("act", "roll", segment, "inline-dice", segment)
                yield _Span(position, position + len(segment), button)
            position += len(segment)
        for item in bestiary.match_text(text):
            if not item.has_stat_line:
                start, end = item.mention.start, item.mention.start + len(item.mention.name)
                name, label = item.creature_name, text[start:end]
                yield _Span(start, end, build_button("ask", "creature", name, "link danger", label))

    def render_run(text: str) -> str:
        parts, position = [], 0
        for span in sorted(find_spans(text), key=lambda span: span.start):
            if span.start >= position:
                parts += [escape(text[position : span.start]), span.html]
                position = span.end
        return "".join([*parts, escape(text[position:])])

    return parse_blocks(area.text, render_run)
