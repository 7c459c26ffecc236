"""Measurements in Chromium: key-to-player latency and page weight."""

import shutil
from statistics import median
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from tests.support.browser import (
    LAPTOP_VIEWPORT,
    PHONE_VIEWPORT,
    open_dashboard,
    open_timeline,
    press_keys,
)
from tests.support.servers import create_session_cookie

_NOW = "performance.timeOrigin + performance.now()"
_KEY_LISTENER = f"addEventListener('keydown', () => window.pressedAt = {_NOW}, true)"
# The stretch count, or in a fight the current combatant.
_TURN_OBSERVER = f"""new MutationObserver(() => window.changedAt = {_NOW}).observe(
    document.getElementById('timeline'),
    {{ subtree: true, attributeFilter: ['data-done', 'aria-current'] }})"""


class BrowserResult(NamedTuple):
    latency_ms: float
    dashboard_kb: float
    player_page_kb: float


def measure_browser(server, crawl, *, key_press_count):
    """Return the page weights of `crawl` and the median latency of `key_press_count` moves."""
    cookie_name, cookie_value = create_session_cookie(crawl.campaign.owner)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        gm_page = browser.new_page(viewport=LAPTOP_VIEWPORT)
        gm_page.context.add_cookies(
            [{"name": cookie_name, "value": cookie_value, "url": server.url}]
        )
        player_page = browser.new_page(viewport=PHONE_VIEWPORT)
        dashboard_kb = _measure_page_weight(gm_page, open_dashboard, server, crawl)
        player_page_kb = _measure_page_weight(player_page, open_timeline, server, crawl)
        gm_page.evaluate(_KEY_LISTENER)
        player_page.evaluate(_TURN_OBSERVER)
        latencies = [_measure_latency(gm_page, player_page) for _ in range(key_press_count)]
        browser.close()
    return BrowserResult(median(latencies), dashboard_kb, player_page_kb)


def _measure_page_weight(page, open_page, server, crawl):
    """Return the kilobytes of headers, bodies and the stream's first message, with no cache."""
    byte_counts = {}
    cdp_session = page.context.new_cdp_session(page)
    cdp_session.send("Network.enable")

    def record_chunk(event):
        request_id = event["requestId"]
        byte_counts[request_id] = byte_counts.get(request_id, 0) + event["dataLength"]

    def record_total(event):
        byte_counts[event["requestId"]] = event["encodedDataLength"]

    cdp_session.on("Network.dataReceived", record_chunk)
    cdp_session.on("Network.loadingFinished", record_total)
    open_page(page, server, crawl)
    page.wait_for_timeout(500)
    cdp_session.detach()
    return sum(byte_counts.values()) / 1000


def _measure_latency(gm_page, player_page):
    if gm_page.locator("#encounter").count():
        press_keys(gm_page, "x")
    # Fixed pauses, because polling either page would add to the latency.
    gm_page.wait_for_timeout(200)
    gm_page.keyboard.press("n")
    gm_page.wait_for_timeout(200)
    press_time = gm_page.evaluate("window.pressedAt")
    player_page.wait_for_function("time => window.changedAt > time", arg=press_time)
    return player_page.evaluate("window.changedAt") - press_time
