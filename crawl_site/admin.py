from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.timesince import timeuntil

from crawl_site.forms.users import LAST_ADMIN_MESSAGE, UserChangeForm
from crawl_site.models import TABLE_EDITORS_GROUP, Invitation, User
from crawl_site.selectors.users import is_last_admin_among
from sessions_app.presenters.site_url import get_site_url, is_loopback_url


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    form = UserChangeForm
    list_display = ["username", "is_active", "is_staff", "is_superuser", "last_login"]
    search_fields = ["username"]
    readonly_fields = ["last_login", "date_joined"]
    # Django's two-list widget has invalid ARIA attributes.
    filter_horizontal = ()
    fieldsets = [
        (None, {"fields": ["username", "password", "last_login", "date_joined"]}),
        ("Permissions", {"fields": ["is_active", "is_staff", "is_superuser", "groups"]}),
    ]

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """List only the users: Django lists every note, and the admin may be their player."""
        _, counts, missing_permissions, protected = super().get_deleted_objects(objs, request)
        descriptions = [f"{user}, with all that they own" for user in objs]
        if is_last_admin_among([user.pk for user in objs]):
            protected = [*protected, LAST_ADMIN_MESSAGE]
        return descriptions, counts, missing_permissions, protected

    def response_change(self, request: HttpRequest, obj: User) -> HttpResponse:
        response = super().response_change(request, obj)
        # An admin who removed their own rights can no longer open the list of users.
        return redirect("account") if obj == request.user and not obj.is_superuser else response

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        # Both roles need `is_staff` to open the admin.
        user = form.instance
        if user.is_superuser or user.groups.filter(name=TABLE_EDITORS_GROUP).exists():
            User.objects.filter(pk=user.pk).update(is_staff=True)


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    fields = ["note", "role"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        # The first-run invitation is invalid once an admin exists.
        return super().get_queryset(request).exclude(created_by=None)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        site_url = get_site_url(request)
        heading = "One-time link"
        if is_loopback_url(site_url):
            heading += " (on this computer only, unless started with --lan)"

        @admin.display(description=heading)
        def get_join_url(invitation: Invitation) -> str:
            return site_url + invitation.get_join_path()

        return ["__str__", "role", get_join_url, "format_remaining_time"]

    @admin.display(description="Time left")
    def format_remaining_time(self, invitation: Invitation) -> str:
        is_expired = invitation.expires_at <= timezone.now()
        return "Expired" if is_expired else timeuntil(invitation.expires_at)

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        obj.created_by_id = request.user.pk
        super().save_model(request, obj, form, change)
