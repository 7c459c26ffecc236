from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from crawl_site.models import User


@login_not_required
@require_safe
def check_health(request: HttpRequest) -> HttpResponse:
    """Return 200 if a database query succeeds, and 503 otherwise."""
    try:
        User.objects.exists()
    except DatabaseError:
        return HttpResponse("no database\n", "text/plain", 503)
    return HttpResponse("ok\n", "text/plain")
