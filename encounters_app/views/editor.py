"""Creating a table, and editing one row by row or as text. Library tables are read-only here."""

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.difficulty import Rating
from encounters_app.domain.game_systems import BESTIARY_LABELS
from encounters_app.domain.tables import Row, Table
from encounters_app.forms.party import PartyForm
from encounters_app.forms.table_editor import TableEditorForm
from encounters_app.forms.table_text import TableTextForm
from encounters_app.models import EncounterTable
from encounters_app.presenters.matches import TableMatches
from encounters_app.presenters.tables import TableOdds, collect_warnings
from encounters_app.selectors.access import get_owned_table, get_readable_table
from encounters_app.selectors.bestiary import load_bestiary
from encounters_app.selectors.creature_access import can_edit_library, get_bestiary_mode
from encounters_app.selectors.matches import match_table
from encounters_app.services.table_writes import StaleTableError
from encounters_app.services.tables import save_table
from encounters_app.views.http import FORM_METHODS, get_form_data

# A d100 table fits on one page, and a page stays below DATA_UPLOAD_MAX_NUMBER_FIELDS.
ROWS_PER_PAGE = 100


@require_http_methods(FORM_METHODS)
def create_table(request: HttpRequest) -> HttpResponse:
    """Render an empty editor, or save the table posted in `request` for its user."""
    form = TableEditorForm(get_form_data(request))
    saved_table, status = _save_form(request, form, None)
    if saved_table:
        return redirect("tables:edit", saved_table.pk)
    context = {"form": form, "ratings": list(Rating), "odds": None}
    return render(request, "tables/new.html", context, status=status)


@require_http_methods(FORM_METHODS)
def edit_table(request: HttpRequest, pk: int) -> HttpResponse:
    """Render one page of table `pk` with its odds and matches, or save the posted rows."""
    get_table = get_owned_table if request.method == "POST" else get_readable_table
    stored_table = get_table(request, pk)
    bestiary_mode = get_bestiary_mode(request, stored_table)
    bestiary = load_bestiary(request.user.pk, bestiary_mode)
    table = match_table(stored_table.to_table(), bestiary)
    query = normalize_line(request.GET.get("q", ""))
    page = _get_row_page(table, query, request.GET.get("page"))
    form = TableEditorForm(get_form_data(request), table=stored_table, page_rows=page)
    saved_table, status = _save_form(request, form, stored_table)
    if saved_table:
        return redirect(request.get_full_path())
    party_form = PartyForm(request.GET)
    context = {
        "table": stored_table,
        "form": form,
        "page": page,
        "query": query,
        "party_form": party_form,
        "ratings": list(Rating),
        "odds": TableOdds(table, party_form.build_row_filter),
        "warnings": collect_warnings(table),
        "matches": TableMatches(table.id, page, bestiary),
        "can_correct": bool(stored_table.owner_id) or can_edit_library(request),
        "bestiary_mode": bestiary_mode,
        "bestiary_labels": BESTIARY_LABELS,
    }
    return render(request, "tables/detail.html", context, status=status)


@require_http_methods(FORM_METHODS)
def edit_table_text(request: HttpRequest, pk: int) -> HttpResponse:
    """Render table `pk` as importable text, or replace its rows with the posted text."""
    table = get_owned_table(request, pk)
    form = TableTextForm(table.to_draft(), get_form_data(request), version=table.version)
    status = 422
    # The user must see the parser's notes once before the text is saved.
    if not (form.is_valid() and form.has_new_notes):
        saved_table, status = _save_form(request, form, table)
        if saved_table:
            return redirect("tables:edit", saved_table.pk)
    return render(request, "tables/text.html", {"table": table, "form": form}, status=status)


def _get_row_page(table: Table, query: str, page_number: str | None) -> Page[Row]:
    query = query.casefold()
    rows = [row for row in table.rows if query in f"{row.text} {row.sequel}".casefold()]
    return Paginator(rows, ROWS_PER_PAGE).get_page(page_number)


def _save_form(
    request: HttpRequest, form: TableEditorForm | TableTextForm, existing: EncounterTable | None
) -> tuple[EncounterTable | None, int]:
    """Save `form` if it is valid. Return the table, or None and the status for rendering `form`."""
    if not form.is_valid():
        return None, 422 if form.is_bound else 200
    version = form.cleaned_data["version"]
    try:
        table = save_table(form.draft, owner_id=request.user.pk, existing=existing, version=version)
    except StaleTableError as error:
        form.add_input_error(error)
        # With the current version, the next submission overwrites the concurrent change.
        form.set_bound_value("version", existing.version if existing else "")
        return None, 409
    except InputError as error:
        form.add_input_error(error)
        return None, 422
    messages.success(request, f"Saved “{table}”.")
    return table, 200
