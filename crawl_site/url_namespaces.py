"""URL namespaces whose modules load on first use."""

from django.urls import URLResolver
from django.urls.resolvers import RoutePattern


class _DeferredResolver(URLResolver):
    def _populate(self) -> None:
        """The root resolver calls this, but `reverse` builds its own tables for a namespace."""


def include_namespace(route: str, module_name: str, namespace: str) -> URLResolver:
    """Like `path(route, include((module_name, namespace)))`, but defer importing the module."""
    return _DeferredResolver(RoutePattern(route), module_name, {}, namespace, namespace)
