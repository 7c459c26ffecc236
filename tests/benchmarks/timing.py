"""A timed HTTP client, the baseline server, and a store of timing samples."""

import gzip
import socket
import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager
from http.client import HTTPConnection
from statistics import median
from time import perf_counter
from urllib.parse import urlencode

from tests.support.clients import CSRF_TOKEN, HttpClient


class TimedClient:
    """A keep-alive client with gzip. `elapsed_ms` and `text` describe the last response."""

    def __init__(self, port, headers=None):
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {"Accept-Encoding": "gzip", **(headers or {})}

    @classmethod
    def create_for_user(cls, server, user):
        """Return a client that is signed in to `server` as `user`."""
        return cls(server.port, HttpClient(server, user).headers)

    def send_request(self, path, form=None, *, is_htmx=False, headers=()):
        """POST `form` to `path`, or GET it if `form` is None, and return the response text."""
        headers = dict(headers) | ({"HX-Request": "true"} if is_htmx else {})
        body = None
        if form is not None:
            body = urlencode({"csrfmiddlewaretoken": CSRF_TOKEN, **form}, doseq=True).encode()
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        return self.send_body(path, body, headers)

    def send_body(self, path, body, headers):
        """Like `send_request`, for an encoded `body` and additional `headers`."""
        start_time = perf_counter()
        self.connection.request("POST" if body else "GET", path, body, self.headers | headers)
        response = self.connection.getresponse()
        content = response.read()
        self.elapsed_ms = (perf_counter() - start_time) * 1000
        is_compressed = response.getheader("Content-Encoding") == "gzip"
        content = gzip.decompress(content) if is_compressed else content
        self.text = content.decode(errors="replace")  # A download may be binary.
        assert response.status in (200, 302), f"{path}: {response.status}\n{self.text[-2000:]}"
        return self.text


class Baseline:
    """Response times of an empty view. Bursts are its best case, so ratios are overestimated."""

    def __init__(self, port):
        self.port, self.samples = port, []

    def collect_samples(self):
        """Time a burst of 30 requests."""
        client = TimedClient(self.port)
        for _ in range(30):
            client.send_request("/")
            self.samples.append(client.elapsed_ms)

    @property
    def median_ms(self):
        return median(self.samples)


@contextmanager
def run_baseline_server():
    """Run `baseline_app` under uvicorn, and yield its `Baseline`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # Nagle's algorithm would delay each response body by 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        command = [sys.executable, "-m", "uvicorn", "tests.benchmarks.baseline_app:application"]
        options = ["--fd", str(listener.fileno()), "--log-level", "error", "--lifespan", "off"]
        process = subprocess.Popen([*command, *options], pass_fds=[listener.fileno()])
        try:
            yield Baseline(listener.getsockname()[1])
        finally:
            process.terminate()
            process.wait()


class Timings:
    """Durations in milliseconds, by operation and then by case."""

    def __init__(self):
        self.samples = defaultdict(lambda: defaultdict(list))
        self.move_response_sizes = []  # In bytes, uncompressed.

    def add_sample(self, operation, case, elapsed_ms):
        """Record that `operation` took `elapsed_ms` in `case`."""
        self.samples[operation][case].append(elapsed_ms)

    @contextmanager
    def time_block(self, operation, case):
        """Record the duration of the `with` block as a sample of `operation` in `case`."""
        start_time = perf_counter()
        yield
        self.add_sample(operation, case, (perf_counter() - start_time) * 1000)

    def get_median(self, operation, case):
        """Return the median milliseconds of `operation` in `case`."""
        return median(self.samples[operation][case])

    def get_operations(self, cases):
        """Return the sorted operations that were timed in exactly `cases`."""
        return sorted(name for name, by_case in self.samples.items() if set(by_case) == set(cases))
