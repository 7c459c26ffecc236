"""The index of the command palette, which is requested when the palette opens."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from sessions_app.selectors import access
from sessions_app.selectors.command_index import build_command_index
from sessions_app.selectors.crawl_context import CrawlContext


@require_safe
@never_cache
def show_command_index(request: HttpRequest, pk: int) -> HttpResponse:
    """Return a control for each area, creature and table that the crawl `pk` can use."""
    context = CrawlContext(access.get_crawl(request, pk), gm_id=request.user.pk)
    variables = {"crawl": context.crawl, "index": build_command_index(context)}
    return render(request, "dashboard/command_index.html", variables)
