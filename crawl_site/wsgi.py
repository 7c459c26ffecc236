"""The WSGI application. On its own, as under `runserver`, it serves no event streams."""

import os

import django
from django.core.handlers.wsgi import WSGIHandler

from crawl_site.server.static_files import collect_static_files

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crawl_site.settings")
django.setup(set_prefix=False)
# WhiteNoise scans the collected files once, when the handler is constructed.
collect_static_files()
application = WSGIHandler()
