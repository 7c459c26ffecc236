"""Navigation of a recap's page, and the name of its Markdown file."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.utils.text import slugify

from sessions_app.domain.recap import Recap
from sessions_app.forms.records import ALL_GAME_SESSIONS


@dataclass(frozen=True)
class RecapNavigation:
    """Builds the links from `recap` to its other game sessions, pages, versions and formats."""

    recap: Recap

    @property
    def game_session_numbers(self) -> list[int]:
        """The first, the latest, every twentieth, and those within ten of the selected one."""
        latest = self.recap.latest_game_session_number
        selected = self.recap.game_session_number or latest
        nearby = range(max(1, selected - 10), min(latest, selected + 10) + 1)
        return sorted({1, *nearby, *range(20, latest, 20), latest})

    def build_query_string(self, **overrides: object) -> str:
        """Return the query string of the recap's first page, with the parameters `overrides`."""
        session = self.recap.game_session_number or ALL_GAME_SESSIONS
        return f"?{urlencode({'session': session, 'version': self.recap.version, **overrides})}"


def build_recap_filename(recap: Recap) -> str:
    """Return the name of the Markdown file of `recap`."""
    scope = f"session {recap.game_session_number}" if recap.game_session_number else "whole"
    return slugify(f"{recap.crawl_name} {scope} {recap.version}", allow_unicode=True) + ".md"
