"""The dashboard. Every response holds the current state: the full page, or fragments for htmx."""

from collections.abc import Set
from itertools import chain

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from encounters_app.common.errors import InputError
from encounters_app.views.http import get_form_data, is_htmx, parse_id
from sessions_app import streams
from sessions_app.forms.actions.base import ActionForm
from sessions_app.forms.actions.registry import ACTION_FORMS
from sessions_app.models import Crawl
from sessions_app.presenters.dashboard import DashboardPresenter
from sessions_app.presenters.maps import MapPresenter
from sessions_app.selectors import access
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.services.locking import lock_crawl
from sessions_app.services.moves import StaleRevisionError, validate_revision
from sessions_app.services.receipts import claim_idempotency_key
from sessions_app.views.dashboard.patches import HELD_PARTS_HEADER, create_patch_response

# Fragments are named after the ids of their elements in dashboard/fragments.html.
_ALL_FRAGMENTS = frozenset({"board", "dialog", "lists"})
_DEFAULT_FRAGMENTS = frozenset({"board", "dialog"})


class _InvalidFormError(Exception):
    """Rolls back the transaction when the action's form fails validation."""


@require_safe
@never_cache
def show_dashboard(request: HttpRequest, pk: int) -> HttpResponse:
    """Return the dashboard of the crawl `pk`. An htmx refresh leaves an open dialog in place."""
    return _render_dashboard(request, _load_context(request, pk), fragments={"board", "lists"})


@require_http_methods(["GET", "POST"])
@never_cache
def handle_action(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    """Return the dialog of the action `name` on GET, or perform it on the crawl `pk` on POST."""
    if request.method == "GET":
        return _render_dialog(request, _load_context(request, pk), name)
    crawl = access.get_crawl_for_action(request, pk)
    try:
        form = _perform_action(request, crawl, name)
    except (InputError, _InvalidFormError) as error:
        if "X-Autosave" in request.headers:
            return HttpResponse(str(error), "text/plain; charset=utf-8", status=422)
        return _render_error(request, _load_context(request, pk), name, error)
    next_name, next_form = (form and form.get_next_dialog()) or ("", None)
    if not is_htmx(request):
        return redirect("act", pk, next_name) if next_form else redirect("crawl", pk)
    if not form:
        return _render_dashboard(request, _load_context(request, pk), fragments=_ALL_FRAGMENTS)
    return _render_dashboard(
        request,
        form.context,
        form=next_form,
        action_name=next_name,
        status_message=form.status_message,
        follows_party=form.has_moved_party,
    )


@require_POST
def preview_action(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    """Return the preview text for the posted fields of the action `name` on the crawl `pk`."""
    try:
        text = _build_form(request, _load_context(request, pk), name).preview_text
    except InputError:
        text = ""
    return render(request, "dashboard/dialogs/preview.html", {"text": text})


@require_safe
def stream_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    """Subscribe the requesting GM to the versions of the campaign `pk`."""
    campaign = access.get_campaign(request, pk)
    return streams.create_stream_response(streams.GM_AUDIENCE, campaign.pk, request.user.pk)


def _perform_action(request: HttpRequest, crawl: Crawl, name: str) -> ActionForm | None:
    """Perform the action `name` and return its form, or None if `request` was already applied."""
    with lock_crawl(crawl, gm_id=request.user.pk) as context:
        key = request.headers.get("Idempotency-Key")
        if key and not claim_idempotency_key(key):
            return None
        if _get_form_class(name).requires_current_revision:
            validate_revision(context, request.POST.get("revision", ""))
        form = _build_form(request, context, name)
        if not form.is_valid():
            raise _InvalidFormError(" ".join(map(str, chain(*form.errors.values()))))
        form.perform_action()
    return form


def _render_dialog(request: HttpRequest, context: CrawlContext, name: str) -> HttpResponse:
    try:
        form = _build_form(request, context, name)
    except InputError as error:
        return _render_dashboard(request, context, status=422, error_message=str(error))
    if not form.title:
        return redirect("crawl", context.crawl_id)
    return _render_dashboard(request, context, fragments={"dialog"}, form=form, action_name=name)


def _render_error(
    request: HttpRequest, context: CrawlContext, name: str, error: Exception
) -> HttpResponse:
    """Render `error` in the action's dialog with the submitted values, or else as a banner."""
    status = 409 if isinstance(error, StaleRevisionError) else 422
    try:
        form = _build_form(request, context, name)
    except InputError as target_error:
        return _render_dashboard(request, context, status=status, error_message=str(target_error))
    if not form.title:
        return _render_dashboard(request, context, status=status, error_message=str(error))
    if isinstance(error, InputError):
        form.full_clean()
        form.add_error(error.field if error.field in form.fields else None, str(error))
    return _render_dashboard(request, context, status=status, form=form, action_name=name)


def _load_context(request: HttpRequest, pk: int) -> CrawlContext:
    return CrawlContext(access.get_crawl(request, pk), gm_id=request.user.pk)


def _get_form_class(name: str) -> type[ActionForm]:
    if name not in ACTION_FORMS:
        raise Http404
    return ACTION_FORMS[name]


def _build_form(request: HttpRequest, context: CrawlContext, name: str) -> ActionForm:
    data = get_form_data(request)
    target = (data or request.GET).get("target", "")
    return _get_form_class(name)(data, context=context, target=target)


def _get_csrf_token(request: HttpRequest) -> str:
    token = get_token(request)
    if request.method == "POST":
        # The request proved its cookie. Setting it again would make the next read of
        # `document.cookie`, in site.js, a blocking call to another process.
        request.META["CSRF_COOKIE_NEEDS_UPDATE"] = False
    return token


def _render_dashboard(
    request: HttpRequest,
    context: CrawlContext,
    *,
    fragments: Set[str] = _DEFAULT_FRAGMENTS,
    status: int = 200,
    form: ActionForm | None = None,
    action_name: str = "",
    status_message: str = "",
    error_message: str = "",
    follows_party: bool = False,
) -> HttpResponse:
    selection = "" if follows_party else request.GET.get("area", request.headers.get("X-Area", ""))
    is_full_page = not is_htmx(request)
    template_context = {
        "is_full_page": is_full_page,
        "fragments": _ALL_FRAGMENTS if is_full_page else fragments,
        "context": context,
        "state": context.state,
        "crawl": context.crawl,
        "clock": context.clock,
        "presenter": DashboardPresenter(context),
        "map": MapPresenter(context, parse_id(selection)),
        # Django's lazy `csrf_token` would mask the secret again for each of the page's forms.
        "masked_token": _get_csrf_token(request),
        "form": form,
        "action_name": action_name,
        "status_message": status_message,
        "error_message": error_message,
    }
    template_name = "dashboard/page.html" if is_full_page else "dashboard/fragments.html"
    html = render_to_string(template_name, template_context, request)
    held_digests = request.headers.get(HELD_PARTS_HEADER, "").split()
    if held_digests and "board" in fragments:
        return create_patch_response(html, held_digests, status=status)
    return HttpResponse(html, status=status)
