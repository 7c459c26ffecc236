"""The `SESSION_ENGINE`: Django's database sessions, read with a compiled query."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

_SESSION_QUERY = CompiledQuery(lambda: Session.objects.filter(pk=QueryParameter("session_key")))


# The class's name is part of the salt that signs the stored sessions.
class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        session = _SESSION_QUERY.fetch_first(session_key=self.session_key)
        if session and session.expire_date > timezone.now():
            return session
        self._session_key = None
        return None
