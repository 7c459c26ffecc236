from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from crawl_site.database.backup_files import get_backup_directory, list_backup_files
from crawl_site.forms.accounts import ChangePasswordForm, NewAccountForm, SignInForm
from crawl_site.models import User
from crawl_site.selectors.invitations import find_valid_invitation
from crawl_site.services.invitations import accept_invitation
from crawl_site.views.errors import render_error
from encounters_app.views.http import FORM_METHODS, get_form_data


class SignInView(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    http_method_names = ["get", "head", "post"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_accounts=User.objects.exists(), **kwargs)

    def form_invalid(self, form: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(form=form), status=422)


def handle_lockout(request: HttpRequest, *_: object) -> HttpResponse:
    """Return the 429 response that axes sends when `request` is locked out."""
    cooloff_seconds = settings.AXES_COOLOFF_TIME.seconds
    advice = f"Wait {cooloff_seconds // 60} minutes, then try again."
    response = render_error(request, 429, "Too many wrong passwords", advice)
    response["Retry-After"] = cooloff_seconds
    return response


@login_not_required
@sensitive_post_parameters()
@require_http_methods(FORM_METHODS)
def create_account(request: HttpRequest, token: str) -> HttpResponse:
    """Show or submit the sign-up form of the invitation with `token`."""
    invitation = find_valid_invitation(token)
    if not invitation:
        return _render_invalid_invitation(request)
    form = NewAccountForm(get_form_data(request))
    if not form.is_valid():
        context = {"form": form, "is_first_run": invitation.is_first_run}
        return render(request, "accounts/join.html", context, status=422 if form.errors else 200)
    user = form.save(commit=False)
    user.set_password(form.cleaned_data["password"])
    crawl = accept_invitation(invitation, user)
    if not crawl:
        return _render_invalid_invitation(request)
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("crawl", crawl.pk)


def _render_invalid_invitation(request: HttpRequest) -> HttpResponse:
    advice = "If you made an account with it, sign in. If not, ask the admin for a new one."
    return render_error(request, 404, "This link has been used, or has expired", advice)


@sensitive_post_parameters()
@require_http_methods(FORM_METHODS)
def edit_account(request: HttpRequest) -> HttpResponse:
    """Show the account page of `request.user`, or submit its password form."""
    user = cast(User, request.user)
    form = ChangePasswordForm(user, get_form_data(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and other devices are signed out.")
        return redirect("account")
    status = 422 if form.errors else 200
    context = {
        "form": form,
        "backups": list_backup_files() if user.is_superuser else [],
        "backup_directory": get_backup_directory(),
        "has_scheduled_backups": connection.vendor == "sqlite",
    }
    return render(request, "accounts/account.html", context, status=status)
