"""The browser's side of a patch response, as in static/js/patches.js."""

import json

from sessions_app.views.dashboard.patches import HELD_PARTS_HEADER


class HeldParts:
    """The parts of the latest patch that a dashboard received."""

    def __init__(self):
        self.parts = []

    @property
    def headers(self):
        return {HELD_PARTS_HEADER: " ".join(digest for digest, _ in self.parts) or "none"}

    def apply_patch(self, body):
        """Return the HTML of the patch `body`, which answers a request with `headers`."""
        parts = [self.parts[part] if isinstance(part, int) else part for part in json.loads(body)]
        self.parts = list(dict(parts).items())
        return "".join(text for _, text in parts)
