"""Moves on a stored crawl, made through the services."""

from sessions_app.models import Crawl
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.services import moves
from sessions_app.services.locking import lock_crawl


def make_move(crawl, rule, *args, **kwargs):
    """Apply `rule(builder, *args, **kwargs)` to `crawl`, and return the resulting context."""
    with lock_crawl(crawl) as context:
        moves.apply_move(context, lambda builder: rule(builder, *args, **kwargs))
    return context


def undo_move(crawl):
    """Undo the current move of `crawl`, and return the resulting context."""
    with lock_crawl(crawl) as context:
        moves.undo_move(context)
    return context


def redo_move(crawl):
    """Redo the next move of `crawl`, and return the resulting context."""
    with lock_crawl(crawl) as context:
        moves.redo_move(context)
    return context


def load_context(crawl):
    """Reload `crawl` from the database, and return its context."""
    return CrawlContext(Crawl.objects.get(pk=crawl.pk))
