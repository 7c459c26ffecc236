from django.db.models import QuerySet
from django.utils import timezone

from crawl_site.models import Invitation, User


def get_unexpired_invitations() -> QuerySet[Invitation]:
    """Return the invitations whose `expires_at` is in the future, newest first."""
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find_valid_invitation(token: str) -> Invitation | None:
    """Return the invitation with `token`, or None if it is missing, expired or revoked."""
    invitation = get_unexpired_invitations().filter(token=token).first()
    return invitation if invitation and _is_authorized(invitation) else None


def _is_authorized(invitation: Invitation) -> bool:
    """Return whether the creator of `invitation` may still grant its role."""
    creator = invitation.created_by
    if not creator:
        # Any account revokes the first-run invitation, even one from `createsuperuser`.
        return not User.objects.exists()
    may_grant_role = creator.is_superuser or invitation.role != Invitation.Role.ADMIN
    return may_grant_role and creator.has_perm("crawl_site.add_invitation")
