"""The image of the players' map."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from sessions_app.selectors.allow_list.map_images import get_public_image
from sessions_app.views.players.responses import allow_anonymous_read


@allow_anonymous_read
def show_map_image(
    request: HttpRequest, player_token: str, number: int, index: int
) -> HttpResponse:
    """Return what is public now of the level `index` in the crawl `number` of `player_token`."""
    content = get_public_image(player_token, crawl_number=number, level_index=index)
    if content is None:
        return HttpResponse(status=HTTPStatus.TOO_MANY_REQUESTS, headers={"Retry-After": "1"})
    return HttpResponse(content, content_type="image/webp")
