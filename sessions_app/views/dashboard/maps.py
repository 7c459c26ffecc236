"""The parts of the dashboard's map that are requested apart from the board."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from encounters_app.views.http import parse_id
from sessions_app.domain.area_search import suggest_areas
from sessions_app.models import Dungeon, MapImage
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.presenters.maps import MapPresenter, render_map_resource
from sessions_app.selectors import access
from sessions_app.selectors.area_history import get_area_history
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.layouts import load_layout

# For a URL that holds a digest of its content.
_cache_privately = cache_control(private=True, max_age=24 * 60 * 60)
_IMAGE_TYPES = {b"\x89P": "image/png", b"\xff\xd8": "image/jpeg", b"RI": "image/webp"}


@require_safe
def show_map_resource(request: HttpRequest, pk: int) -> HttpResponse:
    """Return the drawings and the list of areas of the dungeon `pk`."""
    dungeon = access.get_campaign_object(request, Dungeon, pk)
    return HttpResponse(render_map_resource(load_layout(pk, dungeon.campaign)).html)


@require_safe
@_cache_privately
def show_map_image(request: HttpRequest, pk: int, digest: str) -> HttpResponse:
    """Return the GM's image with `digest` of the dungeon `pk`."""
    images = MapImage.objects.filter(dungeon=access.get_campaign_object(request, Dungeon, pk))
    content = bytes(images.filter(digest=digest).values_list("content", flat=True).first() or b"")
    if content[:2] not in _IMAGE_TYPES:
        raise Http404
    return HttpResponse(content, content_type=_IMAGE_TYPES[content[:2]])


@require_safe
@never_cache
def show_area_history(request: HttpRequest, pk: int) -> HttpResponse:
    """Return what happened in the query parameter `area`, as the crawl `pk` shows it."""
    context = CrawlContext(access.get_crawl(request, pk))
    area = context.layout.get_area(parse_id(request.GET.get("area", "")))
    is_all = "all" in request.GET
    histories = get_area_history(context, area.id, includes_earlier_visits=is_all) if area else []
    variables = {"crawl": context.crawl, "histories": histories}
    return render(request, "dashboard/area_history.html", variables)


@require_safe
@never_cache
def list_area_suggestions(request: HttpRequest, pk: int) -> HttpResponse:
    """Return the options for the query parameter `text` in an area field of the crawl `pk`."""
    presenter = MapPresenter(CrawlContext(access.get_crawl(request, pk)))
    field_name, text = request.GET.get("field"), request.GET.get("text", "")[:MAX_NAME_LENGTH]
    area_ids = {f"area-{member.id}": member.area_id for member in presenter.context.party}
    origin = presenter.party_area
    if field_name in area_ids:
        origin = presenter.layout.get_area(area_ids[field_name])
    level_id = origin.level_id if origin else None
    variables = {"suggestions": suggest_areas(presenter.layout, text.strip(), level_id=level_id)}
    return render(request, "dashboard/area_suggestions.html", variables)
