"""Caching the output of Jinja macros, most of whose arguments a move leaves as they were."""

from collections.abc import Callable
from functools import cache, lru_cache
from operator import attrgetter
from types import NoneType, SimpleNamespace
from typing import Any


def memoize_macro(
    macro: Callable[..., str], max_result_count: int = 256, **object_attributes: str
) -> Callable[..., str]:
    """Return `macro` with a cache whose key holds all that it can read, so no result is stale.

    A call with an argument that is not a string, number, tuple or `None` bypasses the cache.

    Args:
        macro: A macro of an imported template, which has no access to the render context.
        max_result_count: The size of the cache.
        object_attributes: For each of its leading parameters that takes an object, the names of
            the immutable attributes that it reads, separated by spaces. Any other is undefined.
    """
    name_lists = [names.split() for names in object_attributes.values()]
    getters = [attrgetter(*names) for names in name_lists]
    object_count = len(getters)

    # `typed` distinguishes `Markup` from an equal `str`, which must be escaped.
    @lru_cache(max_result_count, typed=True)
    def render_values(*args: Any, **kwargs: Any) -> str:
        objects = map(_build_namespace, name_lists, args, strict=False)
        return macro(*objects, *args[object_count:], **kwargs)

    def render_macro(*args: Any, **kwargs: Any) -> str:
        values = args[object_count:]
        is_cacheable = all(map(_is_value_type, map(type, (*values, *kwargs.values()))))
        render = render_values if is_cacheable else render_values.__wrapped__
        attributes = [getter(args[index]) for index, getter in enumerate(getters)]
        return render(*attributes, *values, **kwargs)

    return render_macro


def _build_namespace(names: list[str], values: Any) -> SimpleNamespace:
    # `attrgetter` returns a tuple only for several names.
    return SimpleNamespace(zip(names, values if len(names) > 1 else [values], strict=True))


@cache
def _is_value_type(value_type: type) -> bool:
    return issubclass(value_type, str | int | tuple | NoneType)
