"""The data of the players' pages, looked up by token.

Each function raises `Http404` unless `player_token` gives access to the campaign and the crawl.
"""

from dataclasses import dataclass
from typing import NamedTuple

from sessions_app.models import Campaign
from sessions_app.selectors import access
from sessions_app.selectors.allow_list.timeline import Timeline, get_timeline

# Only a few limits exist, so that viewers share one rendering of a stream. The last is
# the largest that SQL accepts.
LINE_LIMITS = (12, 50, 150, *(400 * 3**exponent for exponent in range(6)), 2**63 - 2)
# The crawl number that selects the campaign's current crawl.
CURRENT_CRAWL = 0

# `dataclass` does not evaluate an alias, so a start does not import the maps.
type _OptionalTimeline = Timeline | None


@dataclass(frozen=True)
class TimelinePage:
    """`timeline` is `None` if no crawl has started. Only the lowest line limit `is_stage`."""

    player_token: str
    crawl_number: int
    campaign_name: str
    timeline: _OptionalTimeline
    next_line_limit: int
    is_stage: bool


class CrawlSummary(NamedTuple):
    number: int
    name: str
    is_finished: bool


@dataclass(frozen=True)
class CrawlListPage:
    player_token: str
    campaign_name: str
    crawls: tuple[CrawlSummary, ...]


def get_timeline_page(player_token: str, *, crawl_number: int, line_limit: int) -> TimelinePage:
    """Return the page of `crawl_number`, or `CURRENT_CRAWL`, with at most `line_limit` lines."""
    if crawl_number == CURRENT_CRAWL:
        campaign = access.get_campaign_by_token(player_token)
        crawl = access.find_current_crawl(campaign)
    else:
        crawl = access.get_player_crawl(player_token, crawl_number)
        campaign = crawl.campaign
    return TimelinePage(
        player_token=player_token,
        crawl_number=crawl_number,
        campaign_name=_get_public_name(campaign),
        timeline=get_timeline(crawl, line_limit=line_limit) if crawl else None,
        next_line_limit=next((limit for limit in LINE_LIMITS if limit > line_limit), line_limit),
        is_stage=line_limit == LINE_LIMITS[0],
    )


def get_crawl_list_page(player_token: str) -> CrawlListPage:
    """Return the crawls that `player_token` gives access to, newest first."""
    campaign = access.get_campaign_by_token(player_token)
    rows = access.get_player_crawls(campaign).values_list(*CrawlSummary._fields)
    return CrawlListPage(
        player_token, _get_public_name(campaign), tuple(CrawlSummary(*row) for row in rows)
    )


def get_stream_campaign_id(player_token: str, *, crawl_number: int) -> int:
    """Return the campaign id for the stream topic of `crawl_number`. It is never sent."""
    if crawl_number == CURRENT_CRAWL:
        return access.get_campaign_by_token(player_token).pk
    return access.get_player_crawl(player_token, crawl_number).campaign_id


def _get_public_name(campaign: Campaign) -> str:
    """A campaign may be named after its first crawl, so it is unnamed until a crawl is public."""
    return campaign.name if campaign.current_crawl_id else "Players’ view"
