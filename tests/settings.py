"""The production settings, with a temporary data directory.

The tests use SQLite unless TEST_DATABASE_URL names a PostgreSQL server on which they may create
databases. A DATABASE_URL is ignored: it may hold someone's campaigns.
"""

import gc
import os
import tempfile

# With the default threshold, the collector takes a sixth of the time of a migration.
gc.set_threshold(50_000)
_data_directory = tempfile.TemporaryDirectory(prefix="stretchkeeper-tests-")
for _name in [name for name in os.environ if name.startswith("STRETCHKEEPER_")]:
    del os.environ[_name]
os.environ["STRETCHKEEPER_DATA"] = _data_directory.name
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from crawl_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Static files are served from their source directories, without `collectstatic`.
STATIC_ROOT = None
STORAGES["staticfiles"] = {  # noqa: F405
    "BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"
}
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True
if not os.environ["DATABASE_URL"]:
    # pytest-django infers this only for the stock SQLite backend, and names a file for any other.
    DATABASES["default"]["TEST"] = {"NAME": ":memory:"}  # noqa: F405
