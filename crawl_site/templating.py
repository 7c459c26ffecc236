"""The Jinja environment, which renders every page except the admin's."""

from functools import lru_cache
from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.contrib.messages.storage.base import Message
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import SafeData
from django_htmx.jinja import htmx_script
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from crawl_site.template_cache import TemplateCache
from crawl_site.template_macros import memoize_macro
from encounters_app.common.text import format_count, format_percent
from sessions_app.domain.area_text import render_markdown
from sessions_app.domain.clock import format_duration
from sessions_app.domain.text_dice import split_at_faces

_OPTIONS: dict[str, Any] = {
    "undefined": StrictUndefined,
    "trim_blocks": True,
    "lstrip_blocks": True,
}


def create_environment(**options: Any) -> Environment:
    """Return an environment with Django's `options`, in which an undefined name is an error."""
    environment = Environment(**options | _OPTIONS)
    environment.globals.update(
        url=_reverse_url, static=static, htmx_script=htmx_script, get_messages=_list_messages
    )
    environment.globals["memoize_macro"] = memoize_macro
    environment.filters.update(
        format_count=format_count, format_duration=format_duration, format_percent=format_percent
    )
    environment.filters["render_markdown"] = lambda text: Markup(render_markdown(text))
    environment.filters["split_at_faces"] = split_at_faces
    # Jinja's own checksum covers only the source, and an upgrade may change these.
    configuration = repr((sorted(environment.filters), _OPTIONS, environment.autoescape))
    environment.bytecode_cache = TemplateCache(settings.DATA_DIR / "template-cache", configuration)
    return environment


def _list_messages(request: HttpRequest) -> list[Message]:
    """Return the messages of `request` as plain text. The admin's are HTML."""
    messages = list(get_messages(request))
    for message in messages:
        if isinstance(message.message, SafeData):
            message.message = Markup(message.message).striptags()
    return messages


@lru_cache(maxsize=4096)
def _reverse_url(name: str, *args: object) -> str:
    return reverse(name, args=args)
