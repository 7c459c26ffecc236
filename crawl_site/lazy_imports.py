"""Lazy imports for whole packages, so that a process loads only the modules that it uses.

`sys.set_lazy_imports` cannot be limited in this way: its filter also disables the explicit
`lazy import` statements of the standard library.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

# None of their modules imports another for a side effect. Those of `django.db.models` do: they
# register lookups.
_PACKAGE_PREFIXES = (
    *("crawl_site.", "sessions_app.", "encounters_app."),
    *("django.contrib.", "django.core.", "django.db.backends.", "django.db.migrations."),
    *("django.http.", "django.middleware.", "django.template.", "django.utils.", "django.views."),
    *("a2wsgi.", "environ.", "jinja2.", "uvicorn.", "whitenoise."),
)
# Their `__init__.py` only re-exports names, of which we use few.
_LAZY_PACKAGES = frozenset({"a2wsgi", "django.views.generic", "uvicorn"})


class _UniversalContainer:
    def __contains__(self, _: object) -> bool:
        return True


class _LazyImportLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__lazy_modules__"] = _UniversalContainer()
        super().exec_module(module)


class _LazyImportFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_lazy_package = name in _LAZY_PACKAGES
        if not (is_lazy_package or name.startswith(_PACKAGE_PREFIXES)):
            return None
        spec = PathFinder.find_spec(name, path, target)
        if (
            spec
            and type(spec.loader) is SourceFileLoader
            and (is_lazy_package or not spec.loader.is_package(name))
        ):
            spec.loader = _LazyImportLoader(name, spec.loader.path)
        return spec


_FINDER = _LazyImportFinder()


def enable_lazy_imports() -> None:
    """Make the top-level imports lazy in each module of `_PACKAGE_PREFIXES` that loads later.

    Our `__init__.py` files stay eager, so an import that registers a model or an admin goes there.
    """
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
