"""Restoring replaced moves from the dashboard."""

from tests.support.accessibility import Auditor
from tests.support.browser import click_button, expect_stretch_count, press_keys


def test_restore_button_and_course_list_swap_courses(dashboard_page, server):
    auditor = Auditor(dashboard_page, server)
    press_keys(dashboard_page, *"nnnzzn")
    click_button(dashboard_page, "Restore")
    expect_stretch_count(dashboard_page, 3)
    press_keys(dashboard_page, *"zzzs")
    auditor.audit_page("notice", "#log")
    click_button(dashboard_page, "All replaced courses")
    auditor.audit_page("list")
    dashboard_page.locator("#courses button").last.click()
    expect_stretch_count(dashboard_page, 2)
    assert not auditor.violations
