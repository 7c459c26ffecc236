import re
from statistics import median

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from sessions_app.views.dashboard.patches import create_patch_response
from tests.benchmarks import datasets
from tests.support.dashboard import HTMX_HEADERS, DashboardClient, build_url
from tests.support.patches import HeldParts
from tests.support.random_play import create_populated_crawl

_ACTIONS = [
    *((name, {}) for name in ("end", "end", "undo", "redo", "torch", "check", "short_rest")),
    *((name, {}) for name in ("end_with_fight", "fight", "no_fight", "next_turn", "end_fight")),
    ("type_dice", {"check": 6}),
    ("note", {"text": 'A "cut" <rope> \\ é\u2028end'}),
    ("note", {"text": "120 gp"}),
    ("party", {"area-all": "Well"}),
    ("effect", {"name": ""}),
]


def _post_action(dashboard, held_parts, action, fields, *, is_stale=False):
    revision = dashboard.context.crawl.revision - is_stale
    return dashboard.client.post(
        dashboard.get_action_url(action),
        {"revision": revision, **fields},
        headers=HTMX_HEADERS | held_parts.headers,
    )


def _extract_board(html):
    board = str(BeautifulSoup(html, "html.parser").select_one("#board"))
    # Each response masks the token anew, and only a full page embeds the map's resource.
    board = re.sub(r'(name="csrfmiddlewaretoken" type="hidden") value="\w+"', r"\1", board)
    return re.sub(r'(?s)<div [^>]*id="map-resource">.*?(?=<p id="map-sharing">)', "", board)


class TestPatchedBoard(TestCase):
    @settings(max_examples=4, deadline=None, derandomize=True)
    @given(
        st.lists(
            st.tuples(st.sampled_from(_ACTIONS), st.sampled_from(["own", "own", "stale", "other"])),
            min_size=8,
            max_size=12,
        )
    )
    def test_patched_board_equals_fresh_load_after_any_actions(self, steps):
        dashboard, held_parts = DashboardClient(create_populated_crawl()), HeldParts()
        for (action, fields), sender in steps:
            if sender == "other":
                dashboard.post_action(action, **fields)
                headers = HTMX_HEADERS | held_parts.headers
                response = dashboard.client.get(
                    build_url("crawl", dashboard.crawl.pk), headers=headers
                )
            else:
                is_stale = sender == "stale"
                response = _post_action(dashboard, held_parts, action, fields, is_stale=is_stale)
            patched_board = _extract_board(held_parts.apply_patch(response.content))
            assert 'id="log"' in patched_board
            assert patched_board == _extract_board(dashboard.open_page().response.text)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(["\n", "\r", "é" * 40, "a" * 119, '"', "\0"]))))
def test_patch_rebuilds_any_text(documents):
    held_parts = HeldParts()
    for text in map("".join, documents):
        digests = [digest for digest, _ in held_parts.parts]
        response = create_patch_response(text, digests, status=200)
        assert held_parts.apply_patch(response.content) == text


@pytest.mark.django_db
def test_end_stretch_response_is_under_six_kilobytes():
    crawl = datasets.create_small_crawl()
    datasets.play_stretches(crawl, 10)
    dashboard, held_parts, byte_counts = DashboardClient(crawl), HeldParts(), []
    for _ in range(15):
        action = "no_fight" if dashboard.state.has_open_encounter else "end"
        response = _post_action(dashboard, held_parts, action, {})
        held_parts.apply_patch(response.content)
        byte_counts.append(len(response.content))
    assert median(byte_counts) <= 6_000
