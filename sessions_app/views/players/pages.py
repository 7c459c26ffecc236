"""The players' timeline, its event stream, and the list of crawls."""

from django.http import HttpRequest, HttpResponse
from markupsafe import Markup

from sessions_app.selectors.allow_list.pages import (
    CURRENT_CRAWL,
    LINE_LIMITS,
    get_crawl_list_page,
    get_stream_campaign_id,
    get_timeline_page,
)
from sessions_app.streams import (
    PLAYER_AUDIENCE,
    compute_message_digest,
    create_stream_response,
    render_timeline,
)
from sessions_app.views.players.responses import allow_anonymous_read, render_player_page


@allow_anonymous_read
def show_timeline(
    request: HttpRequest, player_token: str, number: int = CURRENT_CRAWL
) -> HttpResponse:
    """Render the timeline of the crawl `number` in the campaign of `player_token`."""
    page = get_timeline_page(player_token, crawl_number=number, line_limit=_get_line_limit(request))
    html = render_timeline(page)
    digest = compute_message_digest(html.encode())
    return render_player_page(
        "players/page.html", {"page": page, "timeline_html": Markup(html), "digest": digest}
    )


@allow_anonymous_read
def open_stream(
    request: HttpRequest, player_token: str, number: int = CURRENT_CRAWL
) -> HttpResponse:
    """Subscribe to the timeline of the crawl `number` in the campaign of `player_token`."""
    campaign_id = get_stream_campaign_id(player_token, crawl_number=number)
    return create_stream_response(
        PLAYER_AUDIENCE, campaign_id, player_token, number, _get_line_limit(request)
    )


@allow_anonymous_read
def list_crawls(request: HttpRequest, player_token: str) -> HttpResponse:
    """Render the list of crawls that `player_token` gives access to."""
    return render_player_page("players/crawls.html", {"page": get_crawl_list_page(player_token)})


def _get_line_limit(request: HttpRequest) -> int:
    """Return the query parameter `lines` if it is in `LINE_LIMITS`, else the lowest limit."""
    requested_limit = request.GET.get("lines")
    return next((limit for limit in LINE_LIMITS if str(limit) == requested_limit), LINE_LIMITS[0])
