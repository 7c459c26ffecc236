import subprocess
import sys

from jinja2 import DictLoader, Environment

from crawl_site.template_cache import TemplateCache
from tests.support.servers import Server

_PRINT_MODULES = """
import sys, django
from crawl_site.lazy_imports import enable_lazy_imports
enable_lazy_imports()
django.setup()
from crawl_site.database.migration import migrate_database
migrate_database()
from crawl_site import asgi
print(*sys.modules)
"""


def test_second_start_imports_no_migration_or_optional_library(data_directory):
    env = Server(data_directory, DJANGO_SETTINGS_MODULE="crawl_site.settings").env
    command = [sys.executable, "-c", _PRINT_MODULES]
    names = subprocess.check_output(command, env=env, text=True).split()
    assert "sessions_app.urls" in names
    assert not [name for name in names if name.startswith("sessions_app.migrations.")]
    assert not {"PIL", "bs4", "icepool", "markdown_it", "openpyxl", "segno"} & set(names)
    deferred_names = {"crawl_site.admin", "encounters_app.domain.row_parser", "sqlparse"}
    assert not deferred_names & set(names)


def render_cached(directory, source, configuration="", **options):
    cache = TemplateCache(directory, configuration)
    environment = Environment(loader=DictLoader({"page": source}), bytecode_cache=cache, **options)
    return environment.get_template("page").render(text="<")


def test_template_cache_recompiles_after_source_or_configuration_changes(tmp_path):
    assert render_cached(tmp_path, "a{{ text }}") == "a<"
    assert render_cached(tmp_path, "b{{ text }}") == "b<"
    assert render_cached(tmp_path, "b{{ text }}", "escaped", autoescape=True) == "b&lt;"


def test_template_cache_ignores_truncated_file_and_unwritable_directory(tmp_path):
    render_cached(tmp_path, "a")
    [path] = tmp_path.iterdir()
    for size in (100, 30, 15, 0):
        path.write_bytes(path.read_bytes()[:size])
        assert render_cached(tmp_path, "a") == "a"
    assert render_cached(path / "cache", "a") == "a"
