"""Correcting the creatures that are matched in a table's rows."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from encounters_app.forms.bestiary import CorrectionForm
from encounters_app.selectors import creature_access
from encounters_app.services.matches import correct_match


@require_POST
def save_correction(request: HttpRequest, pk: int, change: str) -> HttpResponse:
    """Apply `change`, which is “set”, “remove” or “reset”, to the posted match of table `pk`."""
    table = creature_access.get_correctable_table(request, pk)
    url = reverse("tables:edit", args=[pk], query=request.GET)
    form = CorrectionForm(request.POST)
    target = form.cleaned_data["target"] if form.is_valid() else "0:"
    row_id, _, written_name = target.partition(":")
    if not (row := table.rows.filter(pk=row_id).first()):
        messages.error(request, "That row is no longer in the table.")
        return redirect(url)
    # An added creature has no automatic match to suppress.
    creature_name = "" if change == "remove" and written_name else None
    if change == "set":
        name = form.cleaned_data["creature"]
        if not (creature := creature_access.load_user_bestiary(request, table).find_creature(name)):
            messages.error(request, f"The bestiary has no creature named “{name}”.")
            return redirect(url)
        creature_name = creature.name
    correct_match(row, written_name=written_name, creature_name=creature_name)
    return redirect(f"{url}#creatures")
