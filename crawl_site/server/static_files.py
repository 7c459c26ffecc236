"""Hashed, compressed static files, collected into the data directory when they change."""

import hashlib
import logging
import shutil
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

from crawl_site.data_directory import STARTUP_LOCK_FILENAME, hold_file_lock
from crawl_site.server.bundling import bundle_script, bundle_style_sheet
from crawl_site.server.minification import minify_file

logger = logging.getLogger(__name__)

# Editor files, and files that dependencies ship but no page loads.
_IGNORE_PATTERNS = [".*", "*~", "htmax-*", "htmx-4*", "htmx-2.js", "hx-*", "htmx-2-compat*"]
_IGNORE_PATTERNS += ["select2", "jquery.js", "xregexp.js"]
_BUNDLERS = frozendict(
    {
        "css/dashboard-page.css": bundle_style_sheet,
        "css/players-page.css": bundle_style_sheet,
        "js/dashboard.js": bundle_script,
        "js/players.js": bundle_script,
    }
)


class HashedStaticFilesStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Also rewrites the relative imports of ES modules (no cycles), bundles and minifies."""

    support_js_module_import_aggregation = True
    # Each level of nested imports can need one pass.
    max_post_process_passes = 20

    def stored_name(self, name: str) -> str:
        return name if _is_serving_sources() else str(super().stored_name(name))

    def compress_files(self, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        hashed_paths = set(paths) & set(self.hashed_files.values())
        # Brotli on the admin's files would add seconds to the first start.
        hashed_paths = {path for path in hashed_paths if not path.startswith("admin/")}
        for name, bundle_file in _BUNDLERS.items():
            bundle_path = Path(self.path(self.hashed_files[name]))
            bundle_path.write_text(bundle_file(bundle_path))
        for path in hashed_paths:
            if ".min." not in path:
                minify_file(Path(self.path(path)))
        yield from super().compress_files(hashed_paths)


@cache  # The command calls it, and then `wsgi.py` in the same process.
def collect_static_files() -> None:
    """Run `collectstatic`, unless no source file has changed since its last run.

    If the data directory is full or read-only, this process serves the source files instead.
    """
    if _is_serving_sources():
        return
    fingerprint_path = Path(settings.STATIC_ROOT) / ".collected"
    fingerprint = _compute_fingerprint()
    with hold_file_lock(settings.DATA_DIR / STARTUP_LOCK_FILENAME):
        if fingerprint_path.exists() and fingerprint_path.read_text() == fingerprint:
            return
        # Not `--clear`, which first parses a manifest that a killed start may have truncated.
        shutil.rmtree(settings.STATIC_ROOT, ignore_errors=True)
        try:
            call_command(
                "collectstatic", interactive=False, verbosity=0, ignore_patterns=_IGNORE_PATTERNS
            )
            fingerprint_path.write_text(fingerprint)
        except OSError as error:
            logger.warning("Cannot write to %s (%s).", settings.DATA_DIR, error.strerror)
            shutil.rmtree(settings.STATIC_ROOT, ignore_errors=True)
            settings.WHITENOISE_USE_FINDERS = True


def _is_serving_sources() -> bool:
    return bool(getattr(settings, "WHITENOISE_USE_FINDERS", False))


def _compute_fingerprint() -> str:
    file_stats = sorted(
        (name, Path(storage.path(name)).stat())
        for finder in get_finders()
        for name, storage in finder.list(_IGNORE_PATTERNS)
    )
    summary = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in file_stats]
    return hashlib.sha256(repr(summary).encode()).hexdigest()
