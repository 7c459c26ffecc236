"""Error pages. They read neither the user nor the database, which may be unavailable."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import (
    DisallowedHost,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from crawl_site.database.errors import UNREACHABLE_MESSAGE, describe_operational_error
from encounters_app.views.http import is_htmx

# Fields that the user did not type. The admin's button names start with an underscore.
_HIDDEN_FIELD_PREFIXES = ("csrfmiddlewaretoken", "initial-", "_")
_BUTTON_NAMES = frozenset({"action", "change", "save", "to"})


class PostedField(NamedTuple):
    """One POST value. `is_visible` is true for typed text, which the error page displays."""

    name: str
    value: str
    is_visible: bool


def is_player_request(request: HttpRequest) -> bool:
    """Return whether the path of `request` is under a players' link."""
    return request.path.startswith("/p/")


def render_error(
    request: HttpRequest,
    status: int,
    title: str,
    advice: str,
    *,
    posted_fields: Sequence[PostedField] = (),
    is_retryable: bool = False,
) -> HttpResponse:
    """Return an error page, or for htmx the plain text that the page shows in its banner.

    Args:
        request: The request that failed.
        status: The HTTP status code.
        title: What went wrong, with no final full stop.
        advice: What the user can do about it.
        posted_fields: The form data to put on the page, so that typed text is not lost.
        is_retryable: Whether the page has a button that posts `posted_fields` again.
    """
    if is_htmx(request):
        return HttpResponse(f"{title}. {advice}", "text/plain; charset=utf-8", status)
    context = {
        "title": title,
        "advice": advice,
        "posted_fields": posted_fields,
        "is_retryable": is_retryable,
        "is_player": is_player_request(request),
        "is_link_unknown": is_player_request(request) and status == 404,
    }
    return HttpResponse(render_to_string("errors/error.html", context), status=status)


def handle_bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Return 413 if `exception` is an exceeded upload limit, and 400 otherwise."""
    if isinstance(exception, DisallowedHost):
        advice = "Start it with --lan, or set STRETCHKEEPER_URL to this address."
        return render_error(request, 400, "Stretchkeeper does not answer at this address", advice)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return render_error(request, 413, "That is too large to send", "Send it in smaller parts.")
    advice = "Reload the page and try again."
    return render_error(request, 400, "That request made no sense", advice)


def handle_permission_denied(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Return the 403 response for `request`."""
    return render_error(request, 403, "This door is locked", "Your account may not do that.")


def handle_csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Return 403, with the posted text if `request` is same-origin."""
    advice = "Nothing was changed. Reload the page and try again, with cookies allowed."
    # A cross-origin form must not be able to put text on this site's page.
    origin_host = request.headers.get("Origin", "").partition("://")[2]
    fields = _list_posted_fields(request) if origin_host == request.headers.get("Host") else []
    return render_error(request, 403, "That page had gone stale", advice, posted_fields=fields)


def handle_not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Return the 404 response for `request`, for a player, or for a GM with any posted text."""
    if is_player_request(request):
        advice = "Ask your GM for the present one."
        return render_error(request, 404, "This link leads nowhere", advice)
    advice = "It may have been deleted, or it is not shared with you."
    # Only a request that reached a view has passed the CSRF check.
    fields = _list_posted_fields(request) if request.resolver_match else []
    return render_error(request, 404, "There is nothing here", advice, posted_fields=fields)


def handle_server_error(request: HttpRequest) -> HttpResponse:
    """Return 503 if the exception being handled is a database outage, and 500 otherwise."""
    fields = _list_posted_fields(request)
    cause = describe_operational_error(sys.exception())
    if not cause:
        advice = "The fault is ours, and the server's log has the details."
        return render_error(request, 500, "Something went wrong", advice, posted_fields=fields)
    if request.method != "POST":
        return render_error(request, 503, "That cannot be shown just now", cause)
    # If the connection breaks during COMMIT, the outcome is unknown.
    title = "That may not have been saved" if cause == UNREACHABLE_MESSAGE else "That was not saved"
    return render_error(
        request, 503, title, cause, posted_fields=fields, is_retryable=not request.FILES
    )


def _list_posted_fields(request: HttpRequest) -> list[PostedField]:
    """Return every POST value of `request`, or none if any is a password."""
    if any("password" in name for name in request.POST):
        return []
    return [
        PostedField(name, value, _is_typed_text(name, value))
        for name, values in request.POST.lists()
        for value in values
    ]


def _is_typed_text(name: str, value: str) -> bool:
    is_generated = name in _BUTTON_NAMES or name.startswith(_HIDDEN_FIELD_PREFIXES)
    return bool(value) and not value.isdigit() and not is_generated
