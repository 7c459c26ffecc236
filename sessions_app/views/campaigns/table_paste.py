"""Pasting a table into any table field of an edit form, without losing that form's values."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from encounters_app.presenters.import_preview import ImportPreview
from sessions_app.forms.preparation import EditForm
from sessions_app.forms.table_paste import TablePasteForm
from sessions_app.selectors.access import is_campaign_owner
from sessions_app.services.table_assignment import assign_table


def paste_into_field(
    request: HttpRequest, form_class: type[EditForm], field_name: str, variables: dict[str, Any]
) -> HttpResponse:
    """Import a table and assign it to `field_name` of `variables["instance"]`.

    A link returns to `variables["return_url"]`. A button of the edit form posts that form's values,
    which each request of the import resubmits, and returns to `form_class` filled with them.
    """
    instance = variables["instance"]
    unbound_form = form_class(instance=instance)
    if field_name not in unbound_form.table_field_names:
        raise Http404
    edit_data = _get_edit_data(request)
    form = TablePasteForm(
        request.POST,
        request.FILES,
        instance=instance,
        field_name=field_name,
        is_owner=is_campaign_owner(request, variables["campaign"]),
        instance_name=edit_data.get("name", ""),
    )
    label = str(unbound_form[field_name].label)
    if tables := form.save_selected():
        for name, table in tables.items():
            assign_table(instance, name, table)
            field = unbound_form[name]
            edit_data[name] = edit_data[field.html_initial_name] = str(table.pk)
            messages.success(request, f"“{table}” is now the {field.label.lower()} of {instance}.")
    elif "cancel" not in request.POST:
        hidden_fields = {"edit_data": edit_data.urlencode()}
        preview = ImportPreview(form, is_for_dungeon=True, hidden_fields=hidden_fields)
        variables |= {
            "preview": preview,
            "label": label,
            "current_table": getattr(instance, field_name),
        }
        return render(request, "campaigns/paste_table.html", variables, status=preview.status_code)
    if "name" not in edit_data:
        return redirect(variables["return_url"])
    variables["form"] = form_class(edit_data, instance=instance)
    return render(request, "campaigns/edit.html", variables)


def _get_edit_data(request: HttpRequest) -> QueryDict:
    """Return a mutable copy of the edit form's values, which is empty after following a link."""
    if "edit_data" in request.POST:
        return QueryDict(request.POST["edit_data"], mutable=True)
    data = request.POST.copy()
    data.pop("csrfmiddlewaretoken", None)
    return data
