"""Query-string forms of the log, recap and print pages. Field names are query parameters."""

from functools import lru_cache
from typing import Any

from django import forms
from django.http import Http404, QueryDict
from markupsafe import Markup

from sessions_app.domain.clock import STRETCHES_PER_DAY
from sessions_app.domain.log import LogKind
from sessions_app.domain.recap import RecapQuery
from sessions_app.models.crawls import MAX_STRETCHES
from sessions_app.selectors.game_sessions import GameSession, GameSessionIndex, LogKey
from sessions_app.selectors.log_search import LogQuery

MAX_SEARCH_TERMS = 12
MAX_PRINTED_STRETCHES = 7 * STRETCHES_PER_DAY
# The value of the `session` parameter that selects the whole crawl.
ALL_GAME_SESSIONS = "all"

# By value of the `kind` parameter: the option's label and the log kinds that it selects.
_KIND_FILTERS: dict[str, tuple[str, list[LogKind]]] = {
    "": ("Every kind", []),
    "encounters": ("Encounters and fights", [LogKind.ENCOUNTER, LogKind.FIGHT]),
    "combat": ("Steps of fights", [LogKind.COMBAT]),
    "omens": ("Paranormal activity", [LogKind.PARANORMAL]),
    "events": ("Events", [LogKind.EVENT]),
    "loot": ("Loot", [LogKind.LOOT]),
    "visits": ("Published areas", [LogKind.VISIT]),
    "notes": ("Notes", [LogKind.NOTE]),
    "results": ("Rolls and results", [LogKind.RESULT, LogKind.ROLL]),
    "lights": ("Lights and effects", [LogKind.TIMER, LogKind.RAN_OUT]),
    "rests": ("Rests", [LogKind.REST]),
    "checks": ("Quiet checks", [LogKind.CHECK]),
    "settings": ("Dials and rulings", [LogKind.SETTING, LogKind.START, LogKind.GAME_SESSION]),
}


class GameSessionForm(forms.Form):
    """`session` cleans to one of `game_sessions`, or to None if it is empty."""

    session = forms.IntegerField(label="Game session", required=False)

    def __init__(self, data: QueryDict, game_sessions: GameSessionIndex) -> None:
        super().__init__(data)
        self.game_sessions = game_sessions

    def clean_session(self) -> GameSession | None:
        if (number := self.cleaned_data["session"]) is None:
            return None
        if not (game_session := self.game_sessions.get_by_number(number)):
            raise forms.ValidationError("There is no such game session.")
        return game_session

    @property
    def session_options(self) -> Markup:
        return _render_options(self.game_sessions.count, (self["session"].value() or "")[:10])


class LogSearchForm(GameSessionForm):
    q = forms.CharField(label="Search", max_length=200, required=False, widget=forms.SearchInput)
    kind = forms.ChoiceField(
        choices=[(value, label) for value, (label, _) in _KIND_FILTERS.items()], required=False
    )
    seen = forms.ChoiceField(
        label="Players",
        choices=[("", "Shown or secret"), ("shown", "Shown"), ("secret", "Secret")],
        required=False,
    )
    start = forms.RegexField(
        r"^[0-9]{1,9}-[0-9]{1,18}$",
        required=False,
        error_messages={"invalid": "That is not a place in the log."},
    )

    def clean_q(self) -> list[str]:
        terms: list[str] = self.cleaned_data["q"].split()
        if len(terms) > MAX_SEARCH_TERMS:
            raise forms.ValidationError(f"Search for at most {MAX_SEARCH_TERMS} words.")
        return terms

    def build_query(self) -> LogQuery:
        """Return the cleaned data as a `LogQuery`."""
        data = self.cleaned_data
        return LogQuery(
            terms=data["q"],
            kinds=_KIND_FILTERS[data["kind"]][1],
            is_public=data["seen"] == "shown" if data["seen"] else None,
            game_session=data["session"],
            start_key=LogKey(*map(int, data["start"].split("-"))) if data["start"] else None,
        )


class PrintRangeForm(GameSessionForm):
    """`first` and `last` take precedence over `session`."""

    first = forms.IntegerField(
        label="Or from stretch", min_value=1, max_value=MAX_STRETCHES, required=False
    )
    last = forms.IntegerField(label="To", min_value=1, max_value=MAX_STRETCHES, required=False)

    def clean(self) -> dict[str, Any]:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", f"This comes before stretch {first:,}.")
        elif first and last and last - first >= MAX_PRINTED_STRETCHES:
            self.add_error(
                "last", f"At most {MAX_PRINTED_STRETCHES:,} stretches (a week) print at once."
            )
        return self.cleaned_data


class _RecapForm(forms.Form):
    session = forms.IntegerField(min_value=1, max_value=MAX_STRETCHES, required=False)
    # A page number and not a `LogKey`, because players must not see entry ids.
    page = forms.IntegerField(min_value=1, max_value=100_000, required=False)


def format_log_key(key: LogKey) -> str:
    """Return `key` as a value of the `start` parameter of `LogSearchForm`."""
    return f"{key.completed_stretch_count}-{key.entry_id}"


def is_markdown_requested(parameters: QueryDict) -> bool:
    """Return whether the query `parameters` ask for a recap as a Markdown file."""
    return parameters.get("format") == "md"


def parse_recap_query(parameters: QueryDict) -> RecapQuery:
    """Return the query `parameters` as a `RecapQuery`, or raise `Http404` if they are invalid."""
    is_whole_crawl = parameters.get("session") == ALL_GAME_SESSIONS
    form = _RecapForm({"page": parameters.get("page")} if is_whole_crawl else parameters)
    if not form.is_valid():
        raise Http404
    page_number = None if is_markdown_requested(parameters) else form.cleaned_data["page"] or 1
    return RecapQuery(form.cleaned_data["session"], is_whole_crawl, page_number)


@lru_cache(maxsize=64)
def _render_options(game_session_count: int, selected_value: str) -> Markup:
    """A `Select` widget renders a template per option, which is slow for hundreds of them."""
    option = Markup('<option value="{0}"{1}>Game session {0}</option>')
    return Markup().join(
        option.format(number, " selected" * (str(number) == selected_value))
        for number in range(game_session_count, 0, -1)
    )
