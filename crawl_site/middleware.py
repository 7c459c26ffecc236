from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib import auth
from django.contrib.auth.middleware import AuthenticationMiddleware, LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers
from django.utils.crypto import constant_time_compare
from django.utils.functional import SimpleLazyObject
from django_htmx.http import HttpResponseClientRedirect

from crawl_site.selectors.users import find_active_user
from crawl_site.views.errors import is_player_request
from encounters_app.views.http import is_htmx

type Handler = Callable[[HttpRequest], HttpResponse]


class Utf8RequestMiddleware:
    """Ignores the request's charset, since some codecs decode to text that cannot be stored."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        request.encoding = "utf-8"
        return self.get_response(request)


class PrivacyHeadersMiddleware:
    """Keeps pages out of search engines and shared caches, and cookies off players' pages."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.setdefault("Cache-Control", "private, no-cache")
        response.setdefault("X-Robots-Tag", "noindex, nofollow")
        # Otherwise Back shows the cached partial that htmx last fetched from the same URL.
        patch_vary_headers(response, ["HX-Request"])
        if is_player_request(request):
            response.cookies.clear()
            response["Referrer-Policy"] = "no-referrer"
        return response


class UserMiddleware(AuthenticationMiddleware):
    """Reads the user of a valid session with a compiled query. Django handles every other case."""

    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        request.user = SimpleLazyObject(lambda: _get_user(request))  # type: ignore[assignment]


def _get_user(request: HttpRequest) -> object:
    session = request.session
    if (user_id := session.get(auth.SESSION_KEY)) and (user := find_active_user(int(user_id))):
        session_hash = session.get(auth.HASH_SESSION_KEY, "")
        if constant_time_compare(session_hash, user.get_session_auth_hash()):
            return user
    return auth.get_user(request)


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Redirects to sign-in with `next` set to the user's page, never to a form's action URL."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        next_url = request.get_full_path()
        if is_htmx(request) or request.method not in ("GET", "HEAD"):
            page_url = request.headers.get("HX-Current-URL") or request.headers.get("Referer")
            next_url = _strip_origin(page_url or "/")
        response = redirect_to_login(next_url)
        # htmx would follow a 302 and swap the sign-in page into its target.
        return HttpResponseClientRedirect(response.url) if is_htmx(request) else response


def _strip_origin(url: str) -> str:
    try:
        return urlsplit(url)._replace(scheme="", netloc="").geturl()
    except ValueError:
        return "/"
