"""The log page: newest entries first, with search, filters and visibility buttons."""

from itertools import groupby
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from encounters_app.views.http import is_htmx, parse_id
from sessions_app.forms.records import LogSearchForm, format_log_key
from sessions_app.presenters.dashboard import DashboardPresenter
from sessions_app.selectors.access import get_crawl
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import LogKey, get_game_sessions
from sessions_app.selectors.log import get_past_entries
from sessions_app.selectors.log_search import LogPage, search_log
from sessions_app.services.locking import lock_crawl
from sessions_app.services.visibility import set_entry_visibility


@require_safe
def show_log(request: HttpRequest, pk: int) -> HttpResponse:
    """Render one page of the log of crawl `pk`, grouped by game session."""
    context = CrawlContext(get_crawl(request, pk))
    game_sessions = get_game_sessions(context)
    form = LogSearchForm(request.GET, game_sessions)
    page = search_log(context, form.build_query()) if form.is_valid() else LogPage([])
    groups = groupby(page.entries, lambda entry: game_sessions.get_number(LogKey.from_entry(entry)))
    variables = {
        "crawl": context.crawl,
        "form": form,
        "presenter": DashboardPresenter(context),
        "entries_by_game_session": {number: list(entries) for number, entries in groups},
        "next_page_url": page.next_key and _build_query_string(request, page.next_key),
        "search_query": _build_query_string(request),
    }
    return render(request, "records/log.html", variables, status=422 if form.errors else 200)


@require_POST
def change_entry_visibility(request: HttpRequest, pk: int) -> HttpResponse:
    """Show or hide the entry of crawl `pk` whose id is in the posted field `show` or `hide`."""
    is_public = "show" in request.POST
    entry_id = parse_id(request.POST.get("show" if is_public else "hide", ""))
    with lock_crawl(get_crawl(request, pk)) as context:
        entry = get_object_or_404(get_past_entries(context), pk=entry_id)
        set_entry_visibility(context, entry, is_public=is_public)
    if is_htmx(request):
        variables = {"entry": entry, "presenter": DashboardPresenter(context)}
        return render(request, "records/visibility_button.html", variables)
    query_string = _build_query_string(request, LogKey.from_entry(entry))
    return redirect(reverse("log", args=[pk]) + query_string)


def _build_query_string(request: HttpRequest, start_key: LogKey | None = None) -> str:
    """Return the search of `request` as a query string, from `start_key` or the newest entry."""
    parameters = request.GET.dict() | {"start": format_log_key(start_key) if start_key else ""}
    query = urlencode({name: value for name, value in parameters.items() if value})
    return f"?{query}" if query else ""
