"""The page on which a GM marks the areas of a level's image."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from encounters_app.common.errors import InputError
from encounters_app.views.http import FORM_METHODS
from sessions_app.forms.map_images import RectanglesForm
from sessions_app.importers.dungeons.images import MAX_IMAGE_BYTES, read_image
from sessions_app.models import Dungeon, MapImage
from sessions_app.presenters.dungeon_layout import build_image_variables
from sessions_app.selectors import access
from sessions_app.services.locking import lock_campaign
from sessions_app.services.map_images import delete_map_image, replace_image_content


@require_http_methods(FORM_METHODS)
@never_cache  # After Back, a cached page would overwrite an area with its old rectangles.
def edit_map_image(request: HttpRequest, pk: int, level_pk: int) -> HttpResponse:
    """Render or change the image of level `level_pk` of dungeon `pk`. 0 stands for no level."""
    dungeon = access.get_campaign_object(request, Dungeon, pk)
    images = dungeon.map_images.defer("content", "player_content")
    image = get_object_or_404(images, level=min(level_pk, access.MAX_ID) or None)
    if request.method != "POST":
        return render(request, "campaigns/map_image.html", build_image_variables(image))
    if "rectangles" in request.POST:
        try:
            with lock_campaign(dungeon.campaign_id):
                area = RectanglesForm(
                    request.POST, image=get_object_or_404(images, pk=image.pk)
                ).save()
        except InputError as error:
            return HttpResponse(str(error), "text/plain; charset=utf-8", status=422)
        return JsonResponse({"id": area.pk, "key": area.key, "title": area.title})
    try:
        messages.success(request, _change_image(request, image))
    except InputError as error:
        messages.error(request, str(error))
    return redirect(request.path) if images.filter(pk=image.pk) else redirect("dungeon", pk)


def _change_image(request: HttpRequest, image: MapImage) -> str:
    action, file = request.POST.get("action"), request.FILES.get("file")
    draft = read_image(file.read(MAX_IMAGE_BYTES + 1)) if file else None
    with lock_campaign(image.dungeon.campaign_id):
        image = get_object_or_404(MapImage, pk=image.pk)
        if action == "remove":
            delete_map_image(image)
            return "Removed the image and its rectangles."
        if action == "remove_player_image":
            replace_image_content(image, None, is_for_players=True)
            return "Players now see parts of your own image."
        if not draft:
            raise InputError("Choose an image first.")
        replace_image_content(image, draft, is_for_players=action == "player_image")
    return "Saved the players’ image." if action == "player_image" else "Replaced the image."
