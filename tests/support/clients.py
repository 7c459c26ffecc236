"""Plain HTTP clients for a real server, always on loopback."""

from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support.servers import create_session_cookie

CSRF_TOKEN = "t" * 32


class HttpClient:
    """A client of `server`. Passing `user` signs it in, and needs `Server.use_database()`."""

    def __init__(self, server, user=None):
        self.server = server
        self.headers = {}
        if user:
            name, value = create_session_cookie(user)
            self.headers["Cookie"] = f"{name}={value}; csrftoken={CSRF_TOKEN}"

    def get(self, path, **headers):
        return self._send_request("GET", path, None, headers)

    def post(self, path, *, is_htmx=True, **fields):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        if is_htmx:
            headers["HX-Request"] = "true"
        body = urlencode({"csrfmiddlewaretoken": CSRF_TOKEN} | fields)
        return self._send_request("POST", path, body, headers)

    def upload_file(self, path, content):
        file = SimpleUploadedFile("upload", content)
        body = encode_multipart(BOUNDARY, {"csrfmiddlewaretoken": CSRF_TOKEN, "file": file})
        return self._send_request("POST", path, body, {"Content-Type": MULTIPART_CONTENT})

    def open_stream(self, path):
        return EventStream(self.connect(), path, self.headers)

    def connect(self):
        return HTTPConnection("127.0.0.1", self.server.port, timeout=60)

    def _send_request(self, method, path, body, headers):
        with closing(self.connect()) as connection:
            connection.request(method, path, body, self.headers | headers)
            response = connection.getresponse()
            content = response.read()
        text = content.decode(errors="replace")
        return SimpleNamespace(
            status=response.status, headers=response.headers, content=content, text=text
        )


class EventStream(closing):
    """An open stream of server-sent events."""

    def __init__(self, connection, path, headers):
        super().__init__(connection)
        connection.request("GET", path, headers=headers | {"Accept": "text/event-stream"})
        self.response = connection.getresponse()
        assert self.response.status == 200

    def __enter__(self):
        return self

    def wait_for_text(self, text):
        """Return the next line that contains `text`. Fail at the third ping."""
        ping_count = 0
        for line in self.response:
            if text in line.decode():
                return line.decode()
            ping_count += line == b"event: ping\n"
            assert ping_count < 3, f"Timed out waiting for {text!r}"
        raise AssertionError(f"The stream ended without {text!r}")
