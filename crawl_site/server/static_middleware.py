"""Serving the collected static files."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware


class _DeferredFile:
    def __init__(self, build_file: Callable[[], Any]) -> None:
        self._build_file = build_file

    @cached_property
    def get_response(self) -> Any:
        return self._build_file().get_response


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    """Builds a file's headers on its first request, and omits those that a browser does not use.

    It precedes `SecurityMiddleware`, whose other headers concern only documents.
    """

    def get_static_file(self, path: str, url: str, stat_cache: Any = None) -> Any:
        build_file = partial(super().get_static_file, path, url, stat_cache)
        # Without `stat_cache`, the caller expects an exception if the file is missing.
        return _DeferredFile(build_file) if stat_cache else build_file()

    def serve(self, static_file: Any, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = super().serve(static_file, request)
        response["X-Content-Type-Options"] = "nosniff"
        if "immutable" in response.get("Cache-Control", ""):
            del response["ETag"], response["Last-Modified"]
            response["Cache-Control"] = "max-age=31536000,immutable"
            # A module is always UTF-8, and any other file takes the page's encoding.
            if content_type := response.get("Content-Type"):
                response["Content-Type"] = content_type.partition(";")[0]
        return response
