"""Audits of a page with axe, and for horizontal overflow."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import (
    click_button,
    press_keys,
)

# Each color scheme uses a different viewport, so two passes cover both themes and both layouts.
VIEWPORTS = {"dark": {"width": 1366, "height": 768}, "light": {"width": 360, "height": 740}}
AXE_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
LONG_NAME = "Sir Reginald Fortescue-Montmorency the Unready of Llanfairpwllgwyngyllgogerych"
AUDIT_SCRIPT = """async ([selector, tags]) => {
    document.querySelectorAll("details").forEach((details) => (details.open = true));
    // axe cannot compute contrast over a gradient, so expose the background color.
    document.querySelectorAll(".scroll-y, #party, #area-notes, .cell")
        .forEach((element) => (element.style.backgroundImage = "none"));
    const root = document.querySelector(selector) ?? document;
    const options = { runOnly: tags, resultTypes: ["violations"], selectors: false };
    const { violations } = await axe.run(root, options);
    const overflowing = [...document.querySelectorAll("html, dialog[open]")]
        .filter((element) => element.scrollWidth > element.clientWidth);
    const canvas = document.createElement("canvas").getContext("2d");
    const clipped = [...root.querySelectorAll("input[placeholder]")].filter((input) => {
        const { font, paddingLeft, paddingRight } = getComputedStyle(input);
        canvas.font = font;
        const width = input.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
        return input.clientWidth && canvas.measureText(input.placeholder).width > width + 1;
    });
    return [
        ...clipped.map((input) => `the placeholder “${input.placeholder}” is clipped`),
        ...violations.flatMap(({ id, nodes }) =>
            nodes.map((node) => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`)),
        ...overflowing.map((element) => `${element.tagName} overflows horizontally`),
    ];
}"""


class Auditor:
    """Collects the accessibility violations of `page` in `violations`."""

    def __init__(self, page, server):
        self.page, self.server, self.violations = page, server, []
        self._cdp_session = page.context.new_cdp_session(page)

    def audit_page(self, label, selector="dialog[open]"):
        """Audit the element that matches `selector`, or the whole document if none does."""
        if not self.page.evaluate("'axe' in window"):
            # Unlike `evaluate`, this lets the browser reuse the compiled script on the next page.
            self._cdp_session.send("Runtime.evaluate", {"expression": Axe().axe_script})
        # Starting with the current viewport saves a layout of the whole page.
        current_size = self.page.viewport_size
        for scheme, viewport in sorted(VIEWPORTS.items(), key=lambda item: item[1] != current_size):
            self.page.emulate_media(color_scheme=scheme)
            self.page.set_viewport_size(viewport)
            violations = self.page.evaluate(AUDIT_SCRIPT, [selector, AXE_TAGS])
            self.violations += [f"{label}, {scheme}: {item}" for item in violations]

    def audit_paths(self, *paths, status=200):
        for path in paths:
            assert self.page.goto(self.server.url + path).status == status, path
            self.audit_page(path)

    def audit_dialogs(self, *button_names):
        for name in button_names:
            click_button(self.page, name)
            expect(self.page.get_by_role("dialog")).to_be_visible()
            self.audit_page(name)
            press_keys(self.page, "Escape")
