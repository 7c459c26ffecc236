"""The recap page of a signed-in GM."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from sessions_app.domain.recap import RecapVersion
from sessions_app.forms.records import is_markdown_requested, parse_recap_query
from sessions_app.presenters.recap import RecapNavigation
from sessions_app.selectors.access import get_crawl
from sessions_app.selectors.allow_list.recap import get_player_recap
from sessions_app.selectors.gm_recap import get_gm_recap
from sessions_app.views.records.downloads import create_markdown_response


@require_safe
def show_recap(request: HttpRequest, pk: int) -> HttpResponseBase:
    """Return either version of the recap of crawl `pk`, as a page or a Markdown file."""
    crawl = get_crawl(request, pk)
    is_player_version = request.GET.get("version") == RecapVersion.PLAYERS
    get_recap = get_player_recap if is_player_version else get_gm_recap
    recap = get_recap(crawl, parse_recap_query(request.GET))
    if is_markdown_requested(request.GET):
        return create_markdown_response(recap)
    variables = {"crawl": crawl, "recap": recap, "navigation": RecapNavigation(recap)}
    return render(request, "records/recap.html", variables)
