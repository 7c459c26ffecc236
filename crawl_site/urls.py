from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.generic import RedirectView

from crawl_site.url_namespaces import include_namespace
from crawl_site.views import accounts, backups, errors, health
from sessions_app import urls as session_urls

_redirect_to_sign_in = RedirectView.as_view(pattern_name="sign_in", query_string=True)

urlpatterns = [
    *session_urls.urlpatterns,
    include_namespace("tables/", "encounters_app.urls.tables", "tables"),
    include_namespace("bestiary/", "encounters_app.urls.bestiary", "bestiary"),
    path("sign-in/", accounts.SignInView.as_view(), name="sign_in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign_out"),
    path("join/<slug:token>/", accounts.create_account, name="join"),
    path("account/", accounts.edit_account, name="account"),
    path("health/", health.check_health, name="health"),
    path("backup/", backups.download_backup, name="backup"),
    # Overrides the admin's login view, so that only one view checks passwords.
    path("admin/login/", login_not_required(_redirect_to_sign_in)),
    include_namespace("admin/", "crawl_site.admin_urls", "admin"),
]

handler400 = errors.handle_bad_request
handler403 = errors.handle_permission_denied
handler404 = errors.handle_not_found
handler500 = errors.handle_server_error
