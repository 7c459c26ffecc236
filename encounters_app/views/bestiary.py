"""Searching the bestiary, reading a stat block, and generating a table."""

from random import Random

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from encounters_app.common.errors import InputError
from encounters_app.domain.bestiary import Source
from encounters_app.domain.difficulty import compute_party_budget
from encounters_app.domain.drafts import TableDraft, find_unused_name
from encounters_app.domain.table_generator import generate_rows
from encounters_app.forms.bestiary import GenerateTableForm, SearchForm
from encounters_app.selectors import creature_access
from encounters_app.selectors.tables import get_tables_by_key
from encounters_app.services.tables import save_table
from encounters_app.views.http import FORM_METHODS, get_form_data, is_htmx

CREATURES_PER_PAGE = 100


@require_safe
def list_creatures(request: HttpRequest) -> HttpResponse:
    """Render one page of the readable creatures that match the query of `request`."""
    form = SearchForm(request.GET, entries=creature_access.list_readable_entries(request))
    page = Paginator(form.find_entries(), CREATURES_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "bestiary/list.html", {"form": form, "page": page})


@require_safe
def show_creature(request: HttpRequest, source: str, identifier: str) -> HttpResponse:
    """Render the creature `identifier` of `source`, as a page or as a card for htmx."""
    entry = creature_access.get_readable_entry(request, source, identifier)
    is_editable = entry.source is Source.OWN or (
        entry.source is Source.LIBRARY and creature_access.can_edit_library(request)
    )
    template_name = "bestiary/creature_card.html" if is_htmx(request) else "bestiary/detail.html"
    return render(request, template_name, {"entry": entry, "is_editable": is_editable})


@require_http_methods(FORM_METHODS)
def generate_table(request: HttpRequest) -> HttpResponse:
    """Render the generator form, or save the table that the posted `request` describes."""
    bestiary = creature_access.load_user_bestiary(request)
    form = GenerateTableForm(get_form_data(request), bestiary=bestiary)
    if form.is_valid():
        data = form.cleaned_data
        budget = compute_party_budget([data["level"]] * data["characters"])
        assert budget
        try:
            rows, missing_ratings = generate_rows(
                bestiary, data["die"], data["creature_types"], budget, Random()
            )
            name = find_unused_name(data["name"], get_tables_by_key(request.user.pk))
            table = save_table(TableDraft(name, data["die"], rows), owner_id=request.user.pk)
        except InputError as error:
            form.add_error(error.field, str(error))
        else:
            messages.success(request, f"Generated “{table}”. Change any row as you like.")
            for rating in missing_ratings:
                messages.warning(request, f"No creature of those types makes a {rating.label} row.")
            party = {key: data[key] for key in ("characters", "level")}
            return redirect(reverse("tables:edit", args=[table.pk], query=party))
    context = {"form": form, "has_srd": bestiary.has_srd}
    return render(request, "bestiary/generate.html", context, status=422 if form.errors else 200)
