"""The time from starting the command to its first page, and that of importing Django's ORM."""

import signal
import subprocess
import sys
import time
from statistics import median
from typing import NamedTuple

from tests.benchmarks.timing import TimedClient
from tests.support.servers import COMMAND


class StartUpResult(NamedTuple):
    start_ms: float
    import_ms: float


def _time_start(server, env):
    command = [*COMMAND, "--no-browser", "--port", str(server.port)]
    start_time = time.perf_counter()
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                try:
                    TimedClient(server.port).send_request("/sign-in/")
                    return (time.perf_counter() - start_time) * 1000
                except ConnectionRefusedError:
                    time.sleep(0.01)
        finally:
            process.send_signal(signal.SIGINT)
    raise AssertionError(f"The server exited with code {process.returncode}.")


def _time_import(env):
    start_time = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import django.db.models"], env=env, check=True)
    return (time.perf_counter() - start_time) * 1000


def measure_start_up(server, *, round_count):
    """Return the medians of `round_count` starts on the data of `server`, which is restarted."""
    env = server.env | {"PYTHONDONTWRITEBYTECODE": ""}
    server.stop()
    _time_start(server, env)  # Compiles the bytecode and the page's templates.
    samples = [(_time_start(server, env), _time_import(env)) for _ in range(round_count)]
    server.start()
    return StartUpResult(*map(median, zip(*samples, strict=True)))
