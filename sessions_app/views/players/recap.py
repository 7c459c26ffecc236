"""The recap page at the players' link."""

from django.http import HttpRequest, HttpResponseBase

from sessions_app.forms.records import is_markdown_requested, parse_recap_query
from sessions_app.presenters.recap import RecapNavigation
from sessions_app.selectors.allow_list.recap import get_recap_by_token
from sessions_app.views.players.responses import allow_anonymous_read, render_player_page
from sessions_app.views.records.downloads import create_markdown_response


@allow_anonymous_read
def show_recap(request: HttpRequest, player_token: str, number: int) -> HttpResponseBase:
    """Return the players' recap of crawl `number` at `player_token`, as a page or Markdown."""
    recap = get_recap_by_token(player_token, parse_recap_query(request.GET), crawl_number=number)
    if is_markdown_requested(request.GET):
        return create_markdown_response(recap)
    variables = {
        "recap": recap,
        "navigation": RecapNavigation(recap),
        "player_token": player_token,
        "crawl_number": number,
    }
    return render_player_page("players/recap.html", variables)
