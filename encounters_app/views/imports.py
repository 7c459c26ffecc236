"""The import page."""

from collections.abc import Iterable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from encounters_app.common.text import format_list
from encounters_app.forms.table_import import ImportForm
from encounters_app.models import EncounterTable
from encounters_app.presenters.import_preview import ImportPreview
from encounters_app.views.http import FORM_METHODS


@require_http_methods(FORM_METHODS)
def import_tables(request: HttpRequest) -> HttpResponse:
    """Render a preview of the tables in `request`, or save them once they are confirmed."""
    form = ImportForm(request.POST, request.FILES, owner_id=request.user.pk)
    if tables := list(form.save().values()):
        add_import_message(request, tables)
        if len(tables) == 1:
            return redirect("tables:edit", tables[0].pk)
        return redirect("tables:list")
    preview = ImportPreview(form)
    return render(request, "tables/import.html", {"preview": preview}, status=preview.status_code)


def add_import_message(request: HttpRequest, tables: Iterable[EncounterTable]) -> None:
    """Add a success message that names `tables` to `request`."""
    messages.success(request, f"Imported {format_list(f'“{table}”' for table in tables)}.")
