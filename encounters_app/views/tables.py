"""Listing, test-rolling, exporting, copying, archiving and deleting tables."""

from random import Random

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import RestrictedError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain import table_rolls
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.row_parser import Link
from encounters_app.domain.tables import Table
from encounters_app.exporters.tables import export_csv, export_markdown
from encounters_app.forms.party import PartyForm
from encounters_app.presenters.tables import describe_uses
from encounters_app.selectors.access import get_owned_table, get_readable_table, get_readable_tables
from encounters_app.selectors.creature_access import load_user_bestiary
from encounters_app.selectors.links import find_linked_table, find_linking_tables
from encounters_app.selectors.matches import match_table
from encounters_app.selectors.tables import get_table_list
from encounters_app.services import tables as table_services
from encounters_app.views.http import FORM_METHODS, build_attachment_headers, is_htmx

TABLES_PER_PAGE = 100
MAX_QUERY_LENGTH = 200
_EXPORT_FORMATS = {"md": (export_markdown, "text/markdown"), "csv": (export_csv, "text/csv")}


@require_safe
def list_tables(request: HttpRequest) -> HttpResponse:
    """Render one page of the readable tables that match the query of `request`."""
    query = normalize_line(request.GET.get("q", ""))[:MAX_QUERY_LENGTH]
    is_archived = bool(request.GET.get("archived"))
    tables = get_table_list(request.user.pk, query=query, is_archived=is_archived)
    page = Paginator(tables, TABLES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "query": query,
        "is_archived": is_archived,
        "archived_count": get_readable_tables(request.user.pk).filter(is_archived=True).count(),
    }
    return render(request, "tables/list.html", context)


@require_safe
def roll_table(request: HttpRequest, pk: int) -> HttpResponse:
    """Render a test roll on table `pk`, for the party and dial in the query of `request`."""
    table = get_readable_table(request, pk)
    party_form = PartyForm(request.GET)
    difficulty = Rating.__members__.get(request.GET.get("dial", "").upper(), Rating.DEADLY)
    bestiary = load_user_bestiary(request, table)

    def find_table(source: Table, link: Link) -> Table | None:
        target = find_linked_table(source, link)
        return match_table(target, bestiary) if target else None

    outcome = table_rolls.roll_table(
        match_table(table.to_table(), bestiary),
        party_form.build_row_filter(difficulty),
        Random(),
        find_table,
    )
    context = {"table": table, "result": outcome and outcome[0], "party_form": party_form}
    template_name = "tables/roll_result.html" if is_htmx(request) else "tables/roll.html"
    return render(request, template_name, context, status=200 if party_form.is_valid() else 422)


@require_safe
def export_table(request: HttpRequest, pk: int, suffix: str) -> HttpResponse:
    """Return table `pk` as an attachment in the format of `suffix`."""
    table = get_readable_table(request, pk)
    if suffix not in _EXPORT_FORMATS:
        raise Http404
    export_draft, media_type = _EXPORT_FORMATS[suffix]
    filename = f"{slugify(table.name, allow_unicode=True) or 'table'}.{suffix}"
    return HttpResponse(
        export_draft(table.to_draft()),
        headers=build_attachment_headers(filename, media_type),
    )


@require_POST
def copy_table(request: HttpRequest, pk: int) -> HttpResponse:
    """Copy table `pk` for the user of `request`, and redirect to the copy."""
    original = get_readable_table(request, pk)
    try:
        table = table_services.copy_table(original, owner_id=request.user.pk)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("tables:edit", pk)
    messages.success(request, "This is your own copy, to change as you like.")
    return redirect("tables:edit", table.pk)


@require_POST
def archive_table(request: HttpRequest, pk: int) -> HttpResponse:
    """Archive table `pk`, or restore it if the posted field `to` is "restore"."""
    table = get_owned_table(request, pk)
    is_archived = request.POST.get("to") != "restore"
    table_services.set_tables_archived([table], is_archived=is_archived)
    return redirect("tables:edit", pk)


@require_http_methods(FORM_METHODS)
def delete_table(request: HttpRequest, pk: int) -> HttpResponse:
    """Render a confirmation, or on POST move table `pk` to the trash unless it is in use."""
    table = get_owned_table(request, pk)
    status, linking_tables = 200, find_linking_tables([table])[table]
    # The button on a table's page deletes at once, unless there are links to warn about.
    if request.method == "POST" and not (linking_tables and "if_unlinked" in request.POST):
        try:
            table_services.delete_tables([table])
        except RestrictedError:
            status = 409
        else:
            message = f"Deleted “{table}”. It stays in the trash for 30 days."
            messages.success(request, message, extra_tags=f"undo table {pk}")
            return redirect("tables:list")
    context = {
        "table": table,
        "uses": describe_uses(table),
        "linking_tables": linking_tables,
    }
    return render(request, "tables/delete.html", context, status=status)
