"""The ledger page, with its edits and its CSV file."""

from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_safe

from encounters_app.common.errors import InputError
from encounters_app.views.http import build_attachment_headers, parse_id
from sessions_app.exporters.ledger_csv import export_ledger
from sessions_app.forms.ledger import AddLootForm, EditLootForm
from sessions_app.forms.records import GameSessionForm
from sessions_app.models import LogEntry
from sessions_app.presenters.ledger import LedgerPresenter
from sessions_app.selectors.access import get_campaign, get_crawl
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import (
    GameSession,
    GameSessionIndex,
    LogKey,
    get_game_sessions,
)
from sessions_app.selectors.ledger import (
    get_campaign_ledger_rows,
    get_ledger_rows,
    get_loot_entries,
)
from sessions_app.services import ledger
from sessions_app.services.ledger_checkpoints import load_ledger_totals
from sessions_app.services.locking import lock_crawl


@require_http_methods(["GET", "POST"])
def handle_ledger(request: HttpRequest, pk: int) -> HttpResponse:
    """Render one game session of the ledger of crawl `pk`, or apply the posted change to it.

    With `format=csv`, the game session is a CSV attachment.
    """
    crawl = get_crawl(request, pk)
    if request.method == "GET" and request.GET.get("format") == "csv":
        return _download_game_session(request, CrawlContext(crawl))
    if request.method == "GET":
        return _render_ledger(request, CrawlContext(crawl))
    try:
        with lock_crawl(crawl) as context:
            game_session = _get_game_session(request, context, get_game_sessions(context))
            _apply_change(request, context, game_session)
    except InputError as error:
        return _render_ledger(request, CrawlContext(crawl), error)
    return redirect(f"{reverse('ledger', args=[pk])}?session={game_session.number}")


@require_safe
def download_ledger(request: HttpRequest, pk: int) -> HttpResponse:
    """Return the ledger of all crawls of the campaign `pk` as a CSV attachment."""
    campaign = get_campaign(request, pk)
    content = export_ledger(get_campaign_ledger_rows(campaign), campaign.system)
    return _create_csv_response(content, f"{campaign.name} ledger")


def _download_game_session(request: HttpRequest, context: CrawlContext) -> HttpResponse:
    game_sessions = get_game_sessions(context)
    number = _get_game_session(request, context, game_sessions).number
    rows = get_ledger_rows(context, game_sessions, range(number, number + 1))
    content = export_ledger(rows, context.game_system)
    return _create_csv_response(content, f"{context.crawl.name} session {number} ledger")


def _create_csv_response(content: str, title: str) -> HttpResponse:
    filename = slugify(title, allow_unicode=True) + ".csv"
    return HttpResponse(content, headers=build_attachment_headers(filename, "text/csv"))


def _apply_change(request: HttpRequest, context: CrawlContext, game_session: GameSession) -> None:
    data = request.POST
    if "award" in data:
        ledger.award_treasure_xp(context, game_session)
    elif name := next((name for name in ("show", "hide") if name in data), None):
        entry = _get_entry(context, data.get(name, ""))
        ledger.set_secret_visibility(context, entry, is_public=name == "show")
    elif "delete" in data:
        entry = _get_entry(context, data.get("delete", ""))
        messages.success(request, f"Deleted “{entry.text}”.")
        entry.delete()
    elif "edit" in request.GET:
        entry = _get_entry(context, request.GET.get("edit", ""))
        ledger.update_loot(context, entry, **_clean_form(_build_edit_form(request, entry)))
    else:
        ledger.add_session_loot(context, game_session, **_clean_form(AddLootForm(data)))


def _render_ledger(
    request: HttpRequest, context: CrawlContext, error: InputError | None = None
) -> HttpResponse:
    entry = _get_entry(context, request.GET.get("edit", "")) if "edit" in request.GET else None
    add_form = AddLootForm(request.POST if "text" in request.POST else None)
    edit_form = _build_edit_form(request, entry) if entry else None
    form = edit_form or add_form
    if error and not form.is_bound:
        messages.error(request, str(error))
    elif error and form.is_valid():
        form.add_error("text", str(error))
    game_sessions = get_game_sessions(context)
    game_session = _get_game_session(request, context, game_sessions)
    totals = load_ledger_totals(context.crawl.campaign)
    variables = {
        "crawl": context.crawl,
        "presenter": LedgerPresenter(context, game_sessions, game_session, totals),
        "add_form": add_form,
        "edit_form": edit_form,
        "edited_entry": entry,
    }
    return render(request, "records/ledger.html", variables, status=422 if error else 200)


def _build_edit_form(request: HttpRequest, entry: LogEntry) -> EditLootForm:
    initial = {"text": entry.text, "area_name": entry.loot.area_name}
    return EditLootForm(request.POST or None, initial=initial)


def _clean_form(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError("The form is invalid.")
    return form.cleaned_data


def _get_game_session(
    request: HttpRequest, context: CrawlContext, game_sessions: GameSessionIndex
) -> GameSession:
    form = GameSessionForm(request.GET, game_sessions)
    if not form.is_valid():
        raise Http404
    if "edit" in request.GET:
        key = LogKey.from_entry(_get_entry(context, request.GET.get("edit", "")))
        game_session = game_sessions.get_by_number(game_sessions.get_number(key))
        return game_session or game_sessions.last_played
    return form.cleaned_data["session"] or game_sessions.last_played


def _get_entry(context: CrawlContext, value: str) -> LogEntry:
    return get_object_or_404(get_loot_entries(context), pk=parse_id(value))
