"""The share panel: the players' link and the settings of the players' page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
lazy import segno

from encounters_app.views.http import get_form_data, is_htmx
from sessions_app.forms.sharing import SharingForm
from sessions_app.presenters.site_url import get_site_url, is_loopback_url
from sessions_app.selectors import access


@require_http_methods(["GET", "POST"])
@never_cache
def edit_sharing(request: HttpRequest, pk: int) -> HttpResponse:
    """Apply a posted change to the campaign `pk` and return its share panel (a dialog for htmx)."""
    campaign = access.get_campaign(request, pk)
    is_dialog = is_htmx(request)
    form = SharingForm(get_form_data(request))
    if form.is_valid():
        form.apply_change(campaign)
        if not is_dialog:
            return redirect("share", pk)
    player_url = get_site_url(request) + reverse("players", args=[campaign.player_token])
    template_context = {
        "campaign": campaign,
        "form": form,
        "player_url": player_url,
        "qr_svg": segno.make(player_url, mask=0).svg_inline(omitsize=True, light="#fff", border=3),
        "is_loopback": is_loopback_url(player_url),
    }
    template_name = "dashboard/dialogs/share.html" if is_dialog else "dashboard/share_page.html"
    return render(request, template_name, template_context, status=422 if form.errors else 200)
