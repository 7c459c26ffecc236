from django.contrib.auth.models import Group
from django.db import transaction

from crawl_site.models import TABLE_EDITORS_GROUP, Invitation, User
from crawl_site.selectors.invitations import get_unexpired_invitations
from sessions_app.models import Crawl
from sessions_app.services.samples import create_sample_campaign


def get_or_create_first_run_invitation() -> Invitation | None:
    """Return the invitation for the first account, or None once an account exists."""
    if User.objects.exists():
        return None
    existing = get_unexpired_invitations().last()
    return existing or Invitation.objects.create(role=Invitation.Role.ADMIN)


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> Crawl | None:
    """Delete `invitation`, and save the unsaved `user` with its role and a sample campaign.

    Returns:
        The sample crawl, or None if a concurrent request accepted `invitation` first.
    """
    deleted_count, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted_count:
        return None
    user.is_superuser = invitation.role == Invitation.Role.ADMIN
    user.is_staff = invitation.role != Invitation.Role.GM
    user.save()
    if invitation.role == Invitation.Role.TABLE_EDITOR:
        user.groups.add(Group.objects.get(name=TABLE_EDITORS_GROUP))
    return create_sample_campaign(user)
