"""Creating the listening socket, and running uvicorn on it."""

import errno
import os
import signal
import socket
import sys
from contextlib import suppress
lazy import resource

lazy from uvicorn.config import Config
lazy from uvicorn.server import Server
lazy from uvicorn.supervisors import Multiprocess

_BACKLOG = 2048
_OPEN_FILE_LIMIT = 10_240


def create_listener(port: int, *, is_lan: bool) -> socket.socket:
    """Return a socket that listens on `port`: on all interfaces if `is_lan`, else on loopback.

    Call it before any set-up, so that a port in use fails fast and early connections queue.
    """
    host = "0.0.0.0" if is_lan else "127.0.0.1"
    try:
        listener = socket.create_server((host, port), backlog=_BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(f"Port {port} is in use. Stop what uses it, or choose another with --port.")
        reason = os.strerror(error.errno or 0)
        sys.exit(f"Cannot listen on port {port} ({reason}). Choose another with --port.")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_uvicorn(listener: socket.socket, *, worker_count: int) -> None:
    """Serve `listener` with `worker_count` processes until a stop signal."""
    _raise_open_file_limit()
    config = Config(
        "crawl_site.asgi:application",
        workers=worker_count,
        backlog=_BACKLOG,
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,  # It would contain the players' tokens.
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
    )
    if worker_count > 1:
        _run_workers(config, listener)
    else:
        Server(config).run([listener])


def _run_workers(config: Config, listener: socket.socket) -> None:
    # uvicorn would restart the workers on SIGHUP, and so outlive a closed terminal.
    numbers = [] if sys.platform == "win32" else [signal.SIGHUP]
    handlers = {number: signal.getsignal(number) for number in numbers}
    supervisor = Multiprocess(config, [listener])
    for number, handler in handlers.items():
        signal.signal(number, handler)
    supervisor.run()


def _raise_open_file_limit() -> None:
    """Each stream uses a file descriptor, and the default limit on macOS is 256."""
    if sys.platform != "win32":
        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        is_unlimited = hard_limit == resource.RLIM_INFINITY
        new_limit = _OPEN_FILE_LIMIT if is_unlimited else min(_OPEN_FILE_LIMIT, hard_limit)
        if 0 <= soft_limit < new_limit:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (new_limit, hard_limit))
