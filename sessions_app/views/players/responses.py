"""What all players' views share: anonymous, read-only access, and rendering with no request."""

from collections.abc import Callable, Mapping

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

type View = Callable[..., HttpResponseBase]


def allow_anonymous_read(view: View) -> View:
    """Return `view`, decorated to need no account, accept only GET and HEAD, and not be cached."""
    # CSRF-exempt so that a POST gets status 405 and no CSRF cookie.
    return login_not_required(csrf_exempt(never_cache(require_safe(view))))


def render_player_page(template_name: str, template_context: Mapping[str, object]) -> HttpResponse:
    """Render `template_name` with only `template_context`, so it cannot read a user or session."""
    return HttpResponse(render_to_string(template_name, template_context))
