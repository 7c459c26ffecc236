"""Real-time lights, the alert and the timeline's preview."""

import re

from playwright.sync_api import expect

from tests.support.accessibility import Auditor
from tests.support.browser import (
    PHONE_VIEWPORT,
    click_button,
    create_crawl,
    get_button,
    open_dashboard,
    open_timeline,
    press_keys,
    submit_dialog,
)


def test_real_time_torch_counts_down_and_goes_out_on_both_pages(gm, gm_page, server, page_factory):
    dials = {"has_alert": True, "preset": "old_school"}
    crawl = create_crawl(gm, campaign__torch_mode="real_time", dials_json=dials)
    player_page = page_factory(viewport=PHONE_VIEWPORT)
    # The device's clock is an hour ahead of the server's.
    player_page.add_init_script("{ const now = Date.now; Date.now = () => now() + 3600000; }")
    pages = [open_dashboard(gm_page, server, crawl), open_timeline(player_page, server, crawl)]
    press_keys(gm_page, "t")
    click_button(gm_page, "Raise the alert")
    for page in pages:
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"^59:\d\d$"))
    auditor = Auditor(gm_page, server)
    auditor.audit_page("real time", "#timers")
    gm_page.locator("#timers .text-button").click()
    submit_dialog(gm_page, "Save", remaining_duration="0:01")
    for page in pages:
        expect(page.locator("main")).to_contain_text("went out")
    gm_page.goto(f"{server.url}/dungeons/{crawl.dungeon_id}/")
    gm_page.get_by_text("Paste a timeline").click()
    gm_page.get_by_label("One event a line").fill("30 min: a bell\nevery hour: a patrol")
    expect(gm_page.locator("#timeline-preview li")).to_have_count(2)
    auditor.audit_page("timeline", "#events")
    get_button(gm_page, "Add events").click()
    expect(gm_page.locator("#events")).to_contain_text("Planned 2 events.")
    assert not auditor.violations
