"""Headers, redirects and error pages that apply to every view."""

import logging

import pytest
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.test import Client
from django.urls import path

from crawl_site import urls
from crawl_site.log_formatter import RedactingFormatter
from crawl_site.urls import handler400, handler403, handler404, handler500  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.urls(__name__)]
HTMX_HEADERS = {"HX-Request": "true", "HX-Current-URL": "http://testserver/crawls/7/?tab=log"}

urlpatterns = [
    path("p/TOKEN/form/", login_not_required(lambda request: HttpResponse(get_token(request)))),
    path("p/TOKEN/broken/", login_not_required(lambda request: 1 / 0)),
    *urls.urlpatterns,
]


def test_response_sets_csp_and_cache_headers(client):
    response = client.get("/sign-in/")
    assert set(response["Content-Security-Policy"].split("; ")) == {
        "default-src 'self'",
        "img-src 'self' data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    }
    assert "HX-Request" in response["Vary"]
    assert "private" in response["Cache-Control"]


def test_player_response_omits_cookies_and_disables_referrer(client):
    response = client.get("/p/TOKEN/form/")
    assert not response.cookies
    assert response["Referrer-Policy"] == "no-referrer"
    assert "noindex" in response["X-Robots-Tag"]


def test_log_formatter_redacts_tokens(caplog):
    Client(raise_request_exception=False).get("/p/TOKEN/broken/")
    output = RedactingFormatter().format(caplog.records[0])
    assert "/p/.../broken/" in output
    assert "ZeroDivisionError" in output
    assert "/p/TOKEN" not in output
    assert "KEY" not in RedactingFormatter().format(logging.makeLogRecord({"msg": "/join/KEY/"}))


def test_sign_in_redirect_sets_next_to_current_page(client):
    expected = "/sign-in/?next=/crawls/7/%3Ftab%3Dlog"
    assert client.post("/account/", headers=HTMX_HEADERS)["HX-Redirect"] == expected
    referer = HTMX_HEADERS["HX-Current-URL"]
    assert client.post("/account/", headers={"Referer": referer}).url == expected
    assert client.get("/account/").url == "/sign-in/?next=/account/"


@pytest.mark.parametrize(
    ("url", "headers", "status", "message"),
    [
        ("/nowhere/", {}, 404, "There is nothing here"),
        ("/p/old-link/", {}, 404, "Ask your GM"),
        ("/sign-in/", {"Host": "elsewhere.test"}, 400, "set STRETCHKEEPER_URL"),
        ("/p/TOKEN/broken/", {}, 500, "Something went wrong"),
    ],
)
def test_error_renders_html_or_plain_text_for_htmx(url, headers, status, message):
    client = Client(raise_request_exception=False)
    for extra_headers, media_type in [({}, "text/html"), (HTMX_HEADERS, "text/plain")]:
        response = client.get(url, headers=headers | extra_headers)
        assert response.status_code == status
        assert response["Content-Type"].split(";")[0] == media_type
        assert message in response.text


@pytest.mark.parametrize(("host", "is_echoed"), [("testserver", True), ("elsewhere.test", False)])
def test_csrf_failure_echoes_text_only_for_same_origin(host, is_echoed):
    headers = {"Origin": f"http://{host}", "Host": "testserver"}
    response = Client(enforce_csrf_checks=True).post("/account/", {"a": "<b>old"}, headers=headers)
    assert response.status_code == 403
    assert ("&lt;b&gt;old" in response.text) == is_echoed


@pytest.mark.parametrize(
    ("url", "name", "is_echoed"),
    [("/edit/area/7/", "notes", True), ("/change/area/7/", "to", False), ("/x/", "notes", False)],
)
def test_not_found_echoes_text_posted_to_deleted_object(gm_client, url, name, is_echoed):
    response = gm_client.post(url, {name: "A dry well"})
    assert response.status_code == 404
    assert ("A dry well" in response.text) == is_echoed


def test_server_error_omits_posted_password():
    fields = {"password": "ten foot pole"}
    response = Client(raise_request_exception=False).post("/p/TOKEN/broken/", fields)
    assert response.status_code == 500
    assert "ten foot pole" not in response.text


def test_post_rejects_oversized_form(client, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    response = client.post("/sign-in/", {"username": "x" * 200})
    assert response.status_code == 413
    assert "too large" in response.text


def test_health_check_allows_anonymous_user(client):
    assert client.get("/health/").text == "ok\n"
