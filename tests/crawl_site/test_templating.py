from types import SimpleNamespace

import pytest
from django.template import engines
from jinja2 import UndefinedError
from markupsafe import Markup


@pytest.mark.parametrize(
    "source",
    [
        "{{ missing }}",
        "{{ crawl.missing }}",
        "{% if missing %}{% endif %}",
        "{% for item in crawl.missing %}{% endfor %}",
    ],
)
def test_render_rejects_undefined_name(source):
    with pytest.raises(UndefinedError, match="missing"):
        engines["jinja2"].from_string(source).render({"crawl": object()})


def test_every_template_compiles():
    environment = engines["jinja2"].env
    names = environment.list_templates(filter_func=lambda name: not name.startswith("admin_site/"))
    assert "errors/error.html" in [environment.get_template(name).name for name in names]


def _build_memoized_macro(body):
    source = (
        f"{{% macro _render(item, label) %}}{body}{{% endmacro %}}"
        "{% set render = memoize_macro(_render, item='name') %}"
    )
    return engines["jinja2"].env.from_string(source).module.render


def test_memoized_macro_follows_changed_arguments():
    render = _build_memoized_macro("{{ item.name }} {{ label }}")
    item, label = SimpleNamespace(name="Odo"), ["a"]
    assert render(item, Markup("<b>")) == "Odo <b>"
    assert render(item, "<b>") == "Odo &lt;b&gt;"
    item.name = "Issa"
    assert render(item, "<b>") == "Issa &lt;b&gt;"
    assert "a" in render(item, label)
    label[0] = "z"
    assert "z" in render(item, label)


def test_memoized_macro_rejects_undeclared_attribute():
    with pytest.raises(UndefinedError, match="level"):
        _build_memoized_macro("{{ item.level }}")(SimpleNamespace(name="Odo", level=1), "")
