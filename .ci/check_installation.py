"""Start an installed `stretchkeeper` in an empty directory, and load the sample crawl."""

import os
import re
import subprocess
import sys
import tempfile
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())


def fetch_text(url: str, fields: dict[str, str] | None = None) -> str:
    with opener.open(url, urlencode(fields).encode() if fields else None, timeout=60) as response:
        return response.read().decode()


def check_first_run(join_url: str) -> None:
    token = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', fetch_text(join_url))[0]
    fields = {"csrfmiddlewaretoken": token, "username": "keeper", "password": "ten foot pole"}
    dashboard = fetch_text(join_url, fields)
    assert 'data-done="0"' in dashboard
    paths = re.findall(r'"(/static/[^"]+)"', dashboard + fetch_text(urljoin(join_url, "/admin/")))
    contents = {path: fetch_text(urljoin(join_url, path)) for path in paths}
    assert any("--accent" in text for path, text in contents.items() if path.endswith(".css"))
    print(f"Loaded the sample crawl, the admin and {len(contents)} static files.")


with tempfile.TemporaryDirectory() as data_directory:
    server = subprocess.Popen(
        [sys.argv[1], "--no-browser", "--port", "0"],
        cwd=data_directory,
        env={**os.environ, "STRETCHKEEPER_DATA": data_directory},
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        check_first_run(next(line.strip() for line in server.stdout if "/join/" in line))
    finally:
        server.terminate()
        server.wait()
