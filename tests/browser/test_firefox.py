"""A smoke test in a second browser engine, driven through Marionette."""

import shutil

import pytest
lazy from marionette_driver import By, Wait
lazy from marionette_driver.marionette import Marionette

from tests.support.servers import create_session_cookie

FIREFOX_PATH = shutil.which("firefox-esr") or shutil.which("firefox")
# Marionette's profile turns off updates and telemetry. Without DNS, only the server is reachable.
PREFERENCES = {
    "app.normandy.enabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}
# Safari does not focus a clicked button, so the field neither blurs nor fires `change` first.
KEEP_FOCUS_SCRIPT = """
    document.addEventListener("mousedown", (event) => event.preventDefault(), true);
    document.addEventListener("click", () => {
        document.documentElement.dataset.focusedId = document.activeElement.id;
    }, true);
"""

pytestmark = pytest.mark.skipif(not FIREFOX_PATH, reason="Firefox is not on PATH.")


@pytest.fixture
def firefox(tmp_path, monkeypatch):
    # With this variable, Firefox obeys the profile, which disables its remote settings.
    monkeypatch.setenv("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")
    driver = Marionette(
        bin=FIREFOX_PATH,
        port=0,
        headless=True,
        prefs=PREFERENCES,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=900)
        yield driver
    finally:
        driver.cleanup()


def wait_for_text(firefox, selector, text):
    script = "return document.querySelector(arguments[0])?.textContent ?? ''"
    Wait(firefox, timeout=20).until(
        lambda _: text in firefox.execute_script(script, [selector]),
        message=f"{selector} does not contain {text!r}",
    )


def test_firefox_saves_focused_note_on_end_stretch_and_updates_players(server, gm, crawl, firefox):
    firefox.navigate(f"{server.url}/p/{crawl.campaign.player_token}/")
    wait_for_text(firefox, "#connection", "Live")
    players_window = firefox.current_window_handle
    name, value = create_session_cookie(gm)
    firefox.add_cookie({"name": name, "value": value, "path": "/"})
    firefox.switch_to_window(firefox.open(type="window", focus=True)["handle"])
    firefox.navigate(f"{server.url}/crawls/{crawl.pk}/")
    wait_for_text(firefox, "#connection", "Live")

    firefox.execute_script(KEEP_FOCUS_SCRIPT)
    firefox.find_element(By.ID, "note-text").send_keys("The door is warm")
    firefox.find_element(By.XPATH, "//button[contains(., 'End stretch')]").click()
    wait_for_text(firefox, "body:not([data-busy]) #clock[data-done='1']", ":")
    assert firefox.find_elements(By.CSS_SELECTOR, "html[data-focused-id='note-text']")
    note = crawl.log_entries.get(text="The door is warm")
    assert note.completed_stretch_count == 0

    firefox.switch_to_window(players_window)
    wait_for_text(firefox, "#clock[data-done='1']", ":")
    assert "The door is warm" not in firefox.page_source
