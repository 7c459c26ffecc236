"""Django settings, configured by the optional environment variables in docs/hosting.md."""

from datetime import timedelta
from pathlib import Path

import environ
import platformdirs
import tzlocal
from django.utils.csp import CSP

from crawl_site.data_directory import create_data_directory, get_or_create_secret_key
from crawl_site.database.config import build_database_config
from crawl_site.generic_classes import enable_type_arguments
from crawl_site.server.addresses import LAN_URL_VARIABLE, list_allowed_hosts, normalize_public_url

enable_type_arguments()
env = environ.Env()

_PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel has templates/ and static/ inside this package; a checkout has them beside it.
_ASSET_DIR = _PACKAGE_DIR.parent if (_PACKAGE_DIR.parent / "manage.py").exists() else _PACKAGE_DIR

_data_path = env.str("STRETCHKEEPER_DATA", "") or platformdirs.user_data_dir("stretchkeeper", False)
DATA_DIR = Path(_data_path).expanduser().absolute()
create_data_directory(DATA_DIR)
SECRET_KEY = env.str("STRETCHKEEPER_SECRET_KEY", "") or get_or_create_secret_key(DATA_DIR)

# Both are without a trailing slash, and empty when unset.
PUBLIC_URL = normalize_public_url(env.str("STRETCHKEEPER_URL", ""))
LAN_URL = env.str(LAN_URL_VARIABLE, "")
ALLOWED_HOSTS = list_allowed_hosts(PUBLIC_URL, LAN_URL)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # The domain's owner decides on HSTS subdomains and preload; the TLS proxy redirects to https.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

INSTALLED_APPS = [
    "crawl_site",
    "sessions_app",
    "encounters_app",
    "django.contrib.admin.apps.SimpleAdminConfig",  # See admin_urls.py.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
]
MIDDLEWARE = [
    "crawl_site.server.static_middleware.StaticFilesMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "crawl_site.middleware.Utf8RequestMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "crawl_site.middleware.PrivacyHeadersMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "crawl_site.middleware.UserMiddleware",
    "crawl_site.middleware.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
WSGI_APPLICATION = "crawl_site.wsgi.application"
CSRF_FAILURE_VIEW = "crawl_site.views.errors.handle_csrf_failure"
ROOT_URLCONF = "crawl_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_ASSET_DIR / "templates"],
        "OPTIONS": {"environment": "crawl_site.templating.create_environment"},
    },
    {
        # Only the admin uses Django's own template language.
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSET_DIR / "templates" / "admin_site"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    },
]

DATABASES = {"default": build_database_config(env.str("DATABASE_URL", ""), DATA_DIR)}

AUTH_USER_MODEL = "crawl_site.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "/"
# Cookies ignore ports, so the default name would collide with other projects on this machine.
SESSION_ENGINE = "crawl_site.session_store"
SESSION_COOKIE_NAME = "stretchkeeper_session"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60

# Keyed by both, so that failures from another IP address cannot lock the GM out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_CALLABLE = "crawl_site.views.accounts.handle_lockout"

# The import preview posts a 5 MB file, its rows as text, and six fields per table.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 4_000

USE_I18N = False
try:
    TIME_ZONE = tzlocal.get_localzone_name() or "UTC"
except LookupError:  # The system configures no time zone, or conflicting ones.
    TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "collected-static"
STATICFILES_DIRS = [_ASSET_DIR / "static"]
WHITENOISE_ALLOW_ALL_ORIGINS = False
STORAGES = {"staticfiles": {"BACKEND": "crawl_site.server.static_files.HashedStaticFilesStorage"}}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"class": "crawl_site.log_formatter.RedactingFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "redacting"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Omit 4xx responses, such as a 404 or an invalid form.
        "django.request": {"level": "ERROR"},
        "django.server": {"handlers": ["console"], "level": "INFO", "propagate": False},
        "django": {"handlers": [], "level": "WARNING"},
        # Its warnings include the submitted username, which is sometimes a password.
        "axes": {"level": "ERROR"},
    },
}
