"""Printable tracking sheets: a blank one, and that of a crawl."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from sessions_app.domain.routes import list_exits
from sessions_app.forms.records import PrintRangeForm
from sessions_app.presenters.maps import draw_levels
from sessions_app.presenters.print_sheet import (
    build_blank_sheet_variables,
    build_crawl_sheet_variables,
)
from sessions_app.selectors.access import get_crawl
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import get_game_sessions


@require_safe
def show_blank_sheet(request: HttpRequest) -> HttpResponse:
    """Render an empty tracking sheet."""
    return render(request, "records/blank_sheet.html", build_blank_sheet_variables())


@require_safe
def show_crawl_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    """Render the sheet of crawl `pk`: for an invalid range, the default one with status 422."""
    context = CrawlContext(get_crawl(request, pk))
    form = PrintRangeForm(request.GET, get_game_sessions(context))
    variables = build_crawl_sheet_variables(context, form)
    variables |= {"levels": draw_levels(context.layout), "list_exits": list_exits}
    return render(
        request, "records/crawl_sheet.html", variables, status=422 if form.errors else 200
    )
