"""The operating system's signals that stop the server."""

import signal
import sys
import threading


def treat_hangup_as_termination() -> None:
    """Make SIGHUP, which a closing terminal sends, act as SIGTERM unless `nohup` ignores it."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def raise_interrupt_on_termination() -> None:
    """Make every stop signal raise `KeyboardInterrupt`, so that `finally` blocks run."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
    treat_hangup_as_termination()
