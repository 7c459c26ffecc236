"""Submits a page's form through the Django test client, with the values a browser would send."""

import re
from collections import defaultdict

from bs4 import BeautifulSoup

TABLE_FORM_SELECTOR = "form.import, form[data-confirm-unsaved], #encountertable_form"


def get_form_fields(response, selector=TABLE_FORM_SELECTOR):
    """Return the values of the form at `selector` in `response`, as a list for each field name."""
    page = BeautifulSoup(response.text, "html.parser")
    form = page.select_one(selector)
    fields = defaultdict(list)
    for control in form.select("input[name], textarea[name], select[name]"):
        input_type = control.get("type")
        is_unchecked = input_type == "checkbox" and not control.has_attr("checked")
        if control.name == "select":
            value = (control.select_one("[selected]") or control.option)["value"]
        elif control.name == "textarea":
            value = re.sub(r"\r?\n", "\r\n", control.text.removeprefix("\n"))
        elif input_type in ("file", "submit") or is_unchecked:
            continue
        else:
            value = control.get("value", "on" if input_type == "checkbox" else "")
        fields[control["name"]].append(value)
    return dict(fields)


def submit_form(client, response, changes=(), **overrides):
    """Post the form in `response` with `changes` and `overrides`, and return the new response."""
    fields = get_form_fields(response) | dict(changes) | overrides
    return client.post(response.wsgi_request.get_full_path(), fields)


def get_row_summaries(table):
    """Return the stored rows of `table` as strings such as "1–3 Bats"."""
    return [f"{row.to_row().range_text} {row.text}" for row in table.rows.all()]
