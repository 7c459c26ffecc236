"""The values of the ledger page."""

from encounters_app.domain.game_systems import OLD_SCHOOL
from sessions_app.domain.loot import Haul
from sessions_app.selectors import ledger
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.game_sessions import GameSession, GameSessionIndex
from sessions_app.selectors.ledger_totals import LedgerTotals

GAME_SESSIONS_PER_PAGE = 6


class LedgerPresenter:
    """Presents the entries of `game_session` in `context`, its page of hauls, and `totals`.

    The pages divide `game_sessions` from the newest. `older_number` and `newer_number` are the
    nearest game sessions on other pages, or 0.
    """

    def __init__(
        self,
        context: CrawlContext,
        game_sessions: GameSessionIndex,
        game_session: GameSession,
        totals: LedgerTotals,
    ) -> None:
        self.game_session_number = number = game_session.number
        self.entries = list(ledger.get_loot_entries(context).filter(game_session.entry_filter))

        last_number = number + (game_sessions.count - number) % GAME_SESSIONS_PER_PAGE
        self.older_number = max(last_number - GAME_SESSIONS_PER_PAGE, 0)
        self.newer_number = last_number + 1 if last_number < game_sessions.count else 0
        numbers = range(self.older_number + 1, last_number + 1)
        hauls = ledger.get_hauls_by_game_session(context, game_sessions, numbers)
        self.hauls = {key: hauls.get(key) or Haul(context.game_system) for key in reversed(numbers)}

        self.crawl_haul = totals.get_crawl_haul(context.crawl_id)
        self.campaign_haul = totals.campaign_haul
        crawls = (crawl_ledger.crawl for crawl_ledger in reversed(totals.ledgers))
        self.other_crawls = [crawl for crawl in crawls if crawl.pk != context.crawl_id]
        self.party_size = len(context.party)
        is_old_school = context.game_system.key == OLD_SCHOOL.key
        self.treasure_xp = self.crawl_haul.unawarded_treasure_xp if is_old_school else 0
