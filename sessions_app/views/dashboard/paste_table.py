"""Importing or selecting a dungeon's table during a crawl."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from encounters_app.presenters.import_preview import ImportPreview
from encounters_app.views.http import FORM_METHODS
from sessions_app.forms.preparation import NIGHT_FIELD_PREFIX
from sessions_app.forms.table_choice import TableChoiceForm
from sessions_app.forms.table_paste import TablePasteForm
from sessions_app.selectors.access import get_crawl, is_campaign_owner
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.services.table_assignment import assign_table


@require_http_methods(FORM_METHODS)
def paste_table(request: HttpRequest, pk: int) -> HttpResponse:
    """Render the paste page, or assign a pasted or chosen table to the dungeon of crawl `pk`."""
    crawl = get_crawl(request, pk)
    campaign, dungeon = crawl.campaign, crawl.dungeon
    is_paranormal = request.GET.get("use") == "omens"
    field_name = "paranormal_table" if is_paranormal else "table"
    # The new table replaces the one that applies now.
    night_field_name = NIGHT_FIELD_PREFIX + field_name
    if getattr(dungeon, f"{night_field_name}_id") and not CrawlContext(crawl).is_daytime():
        field_name = night_field_name
    import_form = TablePasteForm(
        request.POST,
        request.FILES,
        instance=dungeon,
        field_name=field_name,
        is_owner=is_campaign_owner(request, campaign),
    )
    choice_form = TableChoiceForm(request.POST, owner_id=campaign.owner_id)
    tables = (
        {field_name: choice_form.cleaned_data["table"]}
        if choice_form.is_valid()
        else import_form.save_selected()
    )
    if tables:
        for name, table in tables.items():
            assign_table(dungeon, name, table)
        return redirect("crawl", crawl.pk)
    preview = ImportPreview(import_form, is_for_dungeon=True)
    context = {
        "crawl": crawl,
        "preview": preview,
        "choice_form": choice_form,
        "is_paranormal": is_paranormal,
        "current_table": getattr(dungeon, field_name),
    }
    status = 422 if choice_form.errors else preview.status_code
    return render(request, "dashboard/paste_table.html", context, status=status)
