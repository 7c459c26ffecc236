"""Every look-up of this app that depends on the user or on a players' token.

A `get_` function for one object raises `Http404` when the object is missing or not accessible.
"""

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Count, Exists, Model, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from sessions_app.models import Campaign, Crawl, Stretch, TrashItem
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter
from sessions_app.selectors.courses import get_expiry_cutoff

MAX_ID = 2**63 - 1

_ACCESSIBLE_CRAWL_QUERY = CompiledQuery(
    lambda: Crawl.objects.filter(
        pk=QueryParameter("crawl_id"),
        campaign__in=get_campaigns_for_user(QueryParameter("user_id")),
    )
)
_ACCESSIBLE_VERSION_QUERY = CompiledQuery(
    lambda: (
        get_campaigns_for_user(QueryParameter("user_id"))
        .filter(pk=QueryParameter("campaign_id"))
        .values_list("version")
    )
)
_CAMPAIGN_BY_TOKEN_QUERY = CompiledQuery(
    lambda: Campaign.objects.filter(
        player_token=QueryParameter("player_token"), is_link_enabled=True
    )
)
_CRAWL_QUERY = CompiledQuery(
    lambda: Crawl.objects.select_related("dungeon").filter(pk=QueryParameter("crawl_id"))
)


def get_campaigns_for_user(user_id: int | QueryParameter | None) -> QuerySet[Campaign]:
    """Return the campaigns of which `user_id` is the owner or a co-GM."""
    shared_ids = Campaign.co_gms.through.objects.filter(user=user_id).values("campaign")
    return Campaign.objects.filter(Q(owner=user_id) | Q(pk__in=shared_ids))


def get_accessible_campaigns(request: HttpRequest) -> QuerySet[Campaign]:
    """Return the campaigns of which `request.user` is the owner or a co-GM."""
    return get_campaigns_for_user(request.user.pk)


def get_campaign(request: HttpRequest, pk: int) -> Campaign:
    """Return the campaign `pk` if `request.user` is its owner or a co-GM."""
    return get_object_or_404(get_accessible_campaigns(request), pk=pk)


def get_owned_campaign(request: HttpRequest, pk: int) -> Campaign:
    """Return the campaign `pk` if `request.user` is its owner."""
    return get_object_or_404(Campaign, pk=pk, owner=request.user.pk)


def is_campaign_owner(request: HttpRequest, campaign: Campaign) -> bool:
    """Return whether `request.user` owns `campaign`."""
    return campaign.owner_id == request.user.pk


def get_co_gm(campaign: Campaign, user_id: int) -> AbstractBaseUser:
    """Return the user `user_id` if they are a co-GM of `campaign`."""
    return get_object_or_404(campaign.co_gms, pk=user_id)


def get_campaign_object[M: Model](request: HttpRequest, model: type[M], pk: int) -> M:
    """Return the `model` row `pk` if its campaign, or its dungeon's, is accessible."""
    path = "campaign" if hasattr(model, "campaign") else "dungeon__campaign"
    return get_object_or_404(model, pk=pk, **{f"{path}__in": get_accessible_campaigns(request)})


def get_crawl(request: HttpRequest, pk: int) -> Crawl:
    """Return the crawl `pk`, with its campaign and dungeon, if its campaign is accessible."""
    crawl = get_object_or_404(Crawl.objects.select_related("campaign", "dungeon"), pk=pk)
    if not is_campaign_owner(request, crawl.campaign):
        get_campaign(request, crawl.campaign_id)
    return crawl


def get_crawl_for_action(request: HttpRequest, pk: int) -> Crawl:
    """Return the accessible crawl `pk` without its relations, which `lock_crawl` loads."""
    crawl = None
    if pk <= MAX_ID:
        crawl = _ACCESSIBLE_CRAWL_QUERY.fetch_first(crawl_id=pk, user_id=request.user.pk)
    if not crawl:
        raise Http404
    return crawl


def find_campaign_version(campaign_id: int, *, user_id: int) -> int | None:
    """Return the version of `campaign_id`, or `None` unless `user_id` is its owner or a co-GM."""
    rows = _ACCESSIBLE_VERSION_QUERY.fetch_rows(campaign_id=campaign_id, user_id=user_id)
    return rows[0][0] if rows else None


def get_campaign_by_token(player_token: str) -> Campaign:
    """Return the campaign with `player_token` if its players' link is enabled."""
    if not (campaign := _CAMPAIGN_BY_TOKEN_QUERY.fetch_first(player_token=player_token)):
        raise Http404
    return campaign


def get_player_crawls(campaign: Campaign) -> QuerySet[Crawl]:
    """Return the crawls of `campaign` that players may see: the current one and those played.

    The name of a crawl with no completed stretch could be a spoiler.
    """
    first_stretch = Stretch.objects.filter(
        crawl=OuterRef("pk"), number=1, move_number__lte=OuterRef("head")
    )
    return campaign.crawls.filter(Exists(first_stretch) | Q(pk=campaign.current_crawl_id))


def get_player_crawl(player_token: str, number: int) -> Crawl:
    """Return the crawl `number`, with its campaign, if `player_token` gives access to it."""
    crawls = get_player_crawls(get_campaign_by_token(player_token))
    return get_object_or_404(crawls.select_related("dungeon"), number=number)


def find_current_crawl(campaign: Campaign) -> Crawl | None:
    """Return the crawl that the players' link of `campaign` shows, or `None` if it has none."""
    if crawl := _CRAWL_QUERY.fetch_first(crawl_id=campaign.current_crawl_id):
        crawl.campaign = campaign
    return crawl


def get_trash_items(request: HttpRequest) -> QuerySet[TrashItem]:
    """Return the unexpired items that `request.user` could have deleted, newest first."""
    condition = Q(owner__in=[request.user.pk]) | Q(campaign__in=get_accessible_campaigns(request))
    if request.user.has_perm("encounters_app.delete_encountertable"):
        condition |= Q(kind=TrashItem.Kind.TABLE, owner=None)
    items = TrashItem.objects.filter(is_discarded=False, deleted_at__gt=get_expiry_cutoff())
    return items.filter(condition)


def get_trash_item(request: HttpRequest, kind: str, object_id: int) -> TrashItem:
    """Return the accessible item that holds the `kind` with `object_id`."""
    if not (item := get_trash_items(request).filter(kind=kind, object_id=object_id).first()):
        raise Http404
    return item


def get_crawls_with_replaced_courses(request: HttpRequest) -> QuerySet[Crawl]:
    """Return the accessible crawls that have restorable courses, with their `course_count`."""
    crawls = Crawl.objects.select_related("campaign").filter(
        campaign__in=get_accessible_campaigns(request),
        replaced_courses__replaced_at__gt=get_expiry_cutoff(),
    )
    return crawls.annotate(course_count=Count("replaced_courses")).order_by("-course_replaced_at")
