"""Request and response functions that the views of every app share."""

from django.http import HttpRequest, QueryDict
from django.utils.http import content_disposition_header

FORM_METHODS = ["GET", "HEAD", "POST"]


def is_htmx(request: HttpRequest) -> bool:
    """Return whether htmx sent `request`; False if django-htmx's middleware has not run."""
    return bool(getattr(request, "htmx", False))


def get_form_data(request: HttpRequest) -> QueryDict | None:
    """Return the body of a POST `request`, or None, which leaves a form unbound."""
    return request.POST if request.method == "POST" else None


def parse_id(text: str) -> int:
    """Return `text` as a primary key, or 0, which no row has, if it is not one."""
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def build_attachment_headers(filename: str, media_type: str) -> dict[str, str]:
    """Return the headers of a UTF-8 download of `media_type` that is saved as `filename`."""
    return {
        "Content-Type": f"{media_type}; charset=utf-8",
        "Content-Disposition": content_disposition_header(True, filename) or "",
    }
