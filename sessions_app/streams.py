"""Topics of the event streams. A view checks access and names a topic; `crawl_site` sends it."""

from hashlib import sha256

from django.http import Http404, HttpResponse
from django.template.loader import render_to_string

from sessions_app.selectors.access import find_campaign_version
from sessions_app.selectors.allow_list.pages import TimelinePage, get_timeline_page

TOPIC_HEADER = "X-Stream-Topic"
GM_AUDIENCE = "gm"
PLAYER_AUDIENCE = "players"
# Delimits the panels of players/timeline.html. Escaped text cannot contain it.
PANEL_SEPARATOR = "<!--|-->"


def create_stream_response(audience: str, campaign_id: int, *arguments: object) -> HttpResponse:
    """Return a response that makes the gateway subscribe the client to a topic.

    Args:
        audience: `GM_AUDIENCE` or `PLAYER_AUDIENCE`.
        campaign_id: The campaign whose version triggers `render_topic`.
        arguments: For a GM, the user id. For players, the token, crawl number and line limit.
    """
    topic = ":".join(map(str, (audience, campaign_id, *arguments)))
    return HttpResponse(content_type="text/event-stream", headers={TOPIC_HEADER: topic})


def parse_campaign_id(topic: str) -> int:
    """Return the id of the campaign that `topic` belongs to."""
    return int(topic.split(":")[1])


def render_topic(topic: str) -> str | None:
    """Return the current message of `topic`, or `None` if its subscribers have lost access."""
    audience, campaign_id, *arguments = topic.split(":")
    if audience == GM_AUDIENCE:
        # A dashboard receives only the version, and fetches the page with its own session.
        version = find_campaign_version(int(campaign_id), user_id=int(arguments[0]))
        return None if version is None else str(version)
    player_token, crawl_number, line_limit = arguments
    try:
        page = get_timeline_page(
            player_token, crawl_number=int(crawl_number), line_limit=int(line_limit)
        )
    except Http404:
        return None
    return render_timeline(page)


def render_timeline(page: TimelinePage) -> str:
    """Return the HTML of `page` that the players' page embeds and their stream sends."""
    return render_to_string("players/timeline.html", {"page": page})


def compute_message_digest(content: bytes) -> str:
    """Return the digest by which a client names the message `content` that it already holds."""
    return sha256(content).hexdigest()[:24]
