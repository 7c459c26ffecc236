from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import Group, Permission
from django.test import Client
from django.utils import timezone

from crawl_site.models import TABLE_EDITORS_GROUP, Invitation, User
from crawl_site.services.invitations import accept_invitation, get_or_create_first_run_invitation
from sessions_app.models import Campaign
from tests.support.factories import UserFactory

pytestmark = [pytest.mark.django_db, pytest.mark.database]
PASSWORD = "ten foot pole"


@pytest.fixture
def superuser():
    return UserFactory(is_staff=True, is_superuser=True)


@pytest.fixture
def user():
    return User.objects.create_user("existing", password=PASSWORD)


def post_join_form(invitation, username="invited", password=PASSWORD):
    return Client().post(invitation.get_join_path(), {"username": username, "password": password})


def sign_in(client, password, ip_address="127.0.0.1", username="existing", **extra_fields):
    fields = {"username": username, "password": password, **extra_fields}
    return client.post("/sign-in/", fields, REMOTE_ADDR=ip_address)


def test_first_run_invitation_creates_one_admin_with_sample_crawl():
    invitation = get_or_create_first_run_invitation()
    assert get_or_create_first_run_invitation() == invitation
    assert post_join_form(invitation).url == f"/crawls/{Campaign.objects.get().current_crawl_id}/"
    assert post_join_form(invitation, "second").status_code == 404
    admin = User.objects.get()
    assert admin.is_superuser
    assert admin.check_password(PASSWORD)
    assert get_or_create_first_run_invitation() is None


def test_join_rejects_first_run_invitation_when_account_exists():
    invitation = get_or_create_first_run_invitation()
    UserFactory()
    assert post_join_form(invitation).status_code == 404


def test_accept_invitation_rejects_second_use(superuser):
    invitation = Invitation.objects.create(created_by=superuser)
    assert accept_invitation(invitation, User(username="first"))
    assert accept_invitation(invitation, User(username="second")) is None
    assert not User.objects.filter(username="second").exists()


@pytest.mark.parametrize(
    ("role", "expected"),
    [("gm", (False, False, 0)), ("table_editor", (True, False, 1)), ("admin", (True, True, 0))],
)
def test_invitation_from_admin_grants_role(client, superuser, settings, role, expected):
    settings.LAN_URL = "http://gm-laptop.local:8000"
    client.force_login(superuser)
    response = client.post("/admin/crawl_site/invitation/add/", {"role": role}, follow=True)
    invitation = Invitation.objects.get()
    assert settings.LAN_URL + invitation.get_join_path() in response.text
    post_join_form(invitation)
    user = User.objects.get(username="invited")
    assert (user.is_staff, user.is_superuser, user.groups.count()) == expected


def test_join_rejects_invitation_when_expired_or_creator_unauthorized(superuser):
    expired = Invitation.objects.create(created_by=superuser, expires_at=timezone.now())
    inviter = UserFactory(is_staff=True)
    inviter.user_permissions.add(Permission.objects.get(codename="add_invitation"))
    for invitation in (
        expired,
        Invitation.objects.create(created_by=UserFactory(is_superuser=True, is_active=False)),
        Invitation.objects.create(created_by=UserFactory(is_staff=True)),
        Invitation.objects.create(created_by=inviter, role=Invitation.Role.ADMIN),
    ):
        assert post_join_form(invitation).status_code == 404
    assert post_join_form(Invitation.objects.create(created_by=inviter)).status_code == 302


@pytest.mark.parametrize(
    ("username", "password", "message"),
    [
        ("EXISTING", PASSWORD, "already has that username"),
        ("two words", PASSWORD, "valid username"),
        ("nul\0", PASSWORD, "Null characters"),
        ("invited", "short", "too short"),
        ("invited", "password", "too common"),
    ],
)
def test_join_keeps_invitation_when_form_is_invalid(superuser, user, username, password, message):
    invitation = Invitation.objects.create(created_by=superuser)
    response = post_join_form(invitation, username, password)
    assert response.status_code == 422
    assert message in response.text
    assert post_join_form(invitation).status_code == 302


def test_sign_in_locks_out_only_failing_ip_address_until_cooloff(client, user):
    other_ip_address = "127.0.0.2"
    statuses = [sign_in(client, "guess", other_ip_address).status_code for _ in range(5)]
    assert statuses == [422, 422, 422, 422, 429]
    response = sign_in(client, PASSWORD, other_ip_address)
    assert "Wait 5 minutes" in response.text
    assert response["Retry-After"] == "300"
    assert sign_in(Client(), PASSWORD).status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=6))
    assert sign_in(client, PASSWORD, other_ip_address).status_code == 302


def test_sign_in_ignores_failures_for_other_usernames(client, user):
    for index in range(6):
        sign_in(client, "guess", username=f"other{index}")
    assert sign_in(client, PASSWORD).status_code == 302


@pytest.mark.parametrize("username", ["nul\0", "x" * 5000, ""], ids=["null", "long", "empty"])
def test_sign_in_rejects_malformed_username(client, username):
    assert sign_in(client, "guess", username=username).status_code == 422


def test_sign_in_ignores_external_next_url(client, user):
    assert sign_in(client, PASSWORD, next="https://example.org/").url == "/"


def test_admin_login_redirects_to_sign_in(client):
    assert client.get("/admin/login/?next=/admin/").url == "/sign-in/?next=/admin/"


def test_password_change_invalidates_other_sessions(client, user):
    other_client = Client()
    sign_in(client, PASSWORD)
    sign_in(other_client, PASSWORD)
    fields = {"new_password1": "iron spikes", "new_password2": "iron spikes"}
    assert client.post("/account/", {"old_password": "guess", **fields}).status_code == 422
    assert client.post("/account/", {"old_password": PASSWORD, **fields}).status_code == 302
    assert client.get("/account/").status_code == 200
    assert other_client.get("/account/").status_code == 302
    assert sign_in(other_client, "iron spikes").status_code == 302


def test_table_editors_group_grants_only_table_permissions(client, superuser, user):
    client.force_login(superuser)
    group = Group.objects.get(name=TABLE_EDITORS_GROUP)
    fields = {"username": user.username, "is_active": "on", "groups": group.pk}
    client.post(f"/admin/crawl_site/user/{user.pk}/change/", fields)
    assert {name.split(".")[0] for name in user.get_all_permissions()} == {"encounters_app"}
    assert user.has_perm("encounters_app.change_encountertable")
    client.force_login(user)
    assert client.get("/admin/").status_code == 200
    for path in ["crawl_site/user", "crawl_site/invitation", "auth/group"]:
        assert client.get(f"/admin/{path}/").status_code == 403
    assert client.post("/backup/").status_code == 403


def test_delete_user_cascades_to_campaigns(client, superuser):
    post_join_form(Invitation.objects.create(created_by=superuser))
    client.force_login(superuser)
    user = User.objects.get(username="invited")
    client.post(f"/admin/crawl_site/user/{user.pk}/delete/", {"post": "yes"})
    assert (list(User.objects.all()), Campaign.objects.count()) == ([superuser], 0)
