import pytest
from django.contrib.sessions.backends import db

from crawl_site.session_store import SessionStore


@pytest.mark.django_db
@pytest.mark.parametrize(("expiry_seconds", "expected"), [(60, "Odo"), (-1, None)])
def test_store_loads_django_session_until_expiry(expiry_seconds, expected):
    session = db.SessionStore()
    session["name"] = "Odo"
    session.set_expiry(expiry_seconds)
    session.save()
    store = SessionStore(session.session_key)
    assert store.get("name") == expected
    assert store.session_key == (expected and session.session_key)
