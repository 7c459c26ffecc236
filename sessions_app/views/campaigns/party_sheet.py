"""The party sheet of a campaign."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from encounters_app.views.http import FORM_METHODS
from sessions_app.forms.bulk_add import CharactersForm
from sessions_app.forms.party_sheet import SheetRowForm, build_row_forms
from sessions_app.selectors import access
from sessions_app.services.preparation import lock_instance


@require_http_methods(FORM_METHODS)
@never_cache  # After Back, a cached form would post outdated hidden initial values.
def edit_party_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    """Render the party sheet of campaign `pk`, or save its posted grid and then its pasted text."""
    campaign = access.get_campaign(request, pk)
    paste_form = CharactersForm(parent=campaign, use_required_attribute=False)
    if request.method != "POST":
        row_forms = build_row_forms(campaign)
    else:
        if request.POST.get("names", "").strip():
            paste_form = CharactersForm(request.POST, parent=campaign, use_required_attribute=False)
        with lock_instance(campaign):
            row_forms = build_row_forms(campaign, request.POST)
            is_saved = _save_forms([*row_forms, paste_form])
        if is_saved:
            message = paste_form.get_success_message() if paste_form.is_bound else "Saved."
            messages.success(request, message)
            return redirect("party_sheet", pk)
    variables = {"campaign": campaign, "row_forms": row_forms, "paste_form": paste_form}
    # A crawl becomes the current one only when play begins.
    crawl_ids = campaign.crawls.order_by("pk").values_list("pk", flat=True)
    variables["crawl_id"] = campaign.current_crawl_id or crawl_ids.last()
    status = 422 if request.method == "POST" else 200
    return render(request, "campaigns/party_sheet.html", variables, status=status)


@transaction.atomic
def _save_forms(forms: list[SheetRowForm | CharactersForm]) -> bool:
    """Save all bound `forms` or none. Each is validated against what the earlier ones saved."""
    is_valid = True
    for form in forms:
        if form.is_valid():
            form.save()
        elif form.is_bound:
            is_valid = False
    transaction.set_rollback(not is_valid)
    return is_valid
