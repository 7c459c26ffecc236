import pytest

from tests.support.factories import UserFactory


@pytest.mark.django_db
@pytest.mark.parametrize("change", ["deactivate", "delete", "set password"])
def test_session_ends_when_account_changes(client, change):
    client.force_login(user := UserFactory())
    assert client.get("/account/").status_code == 200
    if change == "deactivate":
        user.is_active = False
    elif change == "set password":
        user.set_password("another password")
    user.delete() if change == "delete" else user.save()
    assert client.get("/account/").url == "/sign-in/?next=/account/"
