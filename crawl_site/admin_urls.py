"""The admin's URLs. Its classes are discovered here, so that no start waits for them."""

from django.contrib import admin

admin.autodiscover()
urlpatterns = admin.site.get_urls()
