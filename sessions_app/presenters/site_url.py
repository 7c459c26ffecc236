"""The base URL of links that are given to other people."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


def get_site_url(request: HttpRequest) -> str:
    """Return the public URL, else the LAN URL, else that of `request`, with no trailing slash."""
    return settings.PUBLIC_URL or settings.LAN_URL or request.build_absolute_uri("/").rstrip("/")


def is_loopback_url(url: str) -> bool:
    """Return whether `url` is reachable only from this computer."""
    return urlsplit(url).hostname in _LOOPBACK_HOSTS
