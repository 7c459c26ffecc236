"""The admin's pages for accounts, and password resets."""

from importlib import import_module

import pytest
from django.contrib.admin import site as admin_site
from django.core.management import call_command
from django.test import Client

from crawl_site.forms.users import LAST_ADMIN_MESSAGE
from crawl_site.models import Invitation, User
from tests.support.factories import UserFactory

USERS_URL = "/admin/crawl_site/user/"
OLD_PASSWORD, NEW_PASSWORD = "ten foot pole", "twelve iron spikes"


@pytest.fixture
def admin(db, client):
    admin = UserFactory(username="o'dell", is_staff=True, is_superuser=True)
    client.force_login(admin)
    return admin


@pytest.mark.parametrize("flag", ["is_active", "is_superuser"])
def test_only_active_admin_cannot_clear_own_flag(client, admin, flag):
    UserFactory(is_superuser=True, is_active=False)
    fields = {"username": "admin", "is_active": "on", "is_staff": "on", "is_superuser": "on"}
    del fields[flag]
    assert LAST_ADMIN_MESSAGE in client.post(f"{USERS_URL}{admin.pk}/change/", fields).text
    assert User.objects.filter(pk=admin.pk, is_active=True, is_superuser=True).exists()


def test_last_admins_cannot_be_deleted(client, admin):
    assert LAST_ADMIN_MESSAGE in client.post(f"{USERS_URL}{admin.pk}/delete/", {"post": "y"}).text
    other = UserFactory(is_superuser=True)
    fields = {"action": "delete_selected", "_selected_action": [admin.pk, other.pk], "post": "y"}
    assert LAST_ADMIN_MESSAGE in client.post(USERS_URL, fields).text
    assert User.objects.count() == 2
    client.post(f"{USERS_URL}{other.pk}/delete/", {"post": "y"})
    assert list(User.objects.all()) == [admin]


def test_admin_resigning_sees_plain_text_message(client, admin):
    UserFactory(is_superuser=True)
    fields = {"username": "former", "is_active": "on"}
    response = client.post(f"{USERS_URL}{admin.pk}/change/", fields, follow=True)
    assert response.redirect_chain == [("/account/", 302)]
    assert "The user “former” was changed successfully." in response.text


@pytest.mark.parametrize("method", ["command", "admin", "account", "admin's own form"])
def test_password_reset_ends_only_that_users_lockout(client, admin, monkeypatch, method):
    def sign_in(username, password):
        return Client().post("/sign-in/", {"username": username, "password": password}).status_code

    user = User.objects.create_user("locked", password=OLD_PASSWORD, is_staff=True)
    for username in ["locked", "other"] * 5:
        sign_in(username, "guess")
    user.save()
    assert sign_in("locked", OLD_PASSWORD) == 429
    if method == "command":
        monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
        call_command("changepassword", "locked")
    elif method == "admin":
        fields = dict.fromkeys(["password1", "password2"], NEW_PASSWORD)
        client.post(f"{USERS_URL}{user.pk}/password/", fields | {"usable_password": "true"})
    else:
        client.force_login(user)
        fields = dict.fromkeys(["new_password1", "new_password2"], NEW_PASSWORD)
        url = "/account/" if method == "account" else "/admin/password_change/"
        client.post(url, fields | {"old_password": OLD_PASSWORD})
    assert (sign_in("locked", NEW_PASSWORD), sign_in("other", "guess")) == (302, 429)


def test_admin_passes_system_checks_once_discovered():
    import_module("crawl_site.admin_urls")
    assert admin_site.is_registered(Invitation)
    assert admin_site.check(None) == []
