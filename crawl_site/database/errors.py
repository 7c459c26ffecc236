"""User-facing messages for database errors that come from the environment, not from a bug."""

from django.db import InterfaceError, OperationalError

LOCKED_MESSAGE = "The database is locked by another program. Try again in a moment."
DISK_FULL_MESSAGE = "The server's disk is full or failing. Free some space on it, then try again."
READ_ONLY_MESSAGE = (
    "The server's disk is full or read-only. Free some space or correct the permissions, "
    "then try again."
)
UNREACHABLE_MESSAGE = "The server cannot reach its database. Try again in a moment."

_MESSAGES_BY_SQLITE_CODE = frozendict(
    BUSY=LOCKED_MESSAGE,
    LOCKED=LOCKED_MESSAGE,
    FULL=DISK_FULL_MESSAGE,
    IOERR=DISK_FULL_MESSAGE,
    READONLY=READ_ONLY_MESSAGE,
    CANTOPEN=READ_ONLY_MESSAGE,
)
_MESSAGES_BY_SQLSTATE = frozendict(
    {
        "55P03": LOCKED_MESSAGE,  # lock_not_available
        "40P01": LOCKED_MESSAGE,  # deadlock_detected
        "57014": LOCKED_MESSAGE,  # query_canceled
        "53100": DISK_FULL_MESSAGE,  # disk_full
        "25006": READ_ONLY_MESSAGE,  # read_only_sql_transaction
    }
)


def describe_operational_error(error: BaseException | None) -> str | None:
    """Return the message for `error`, or None unless it is a lock, disk or connection failure."""
    driver_error = error and (error.__cause__ or error)
    if error_name := getattr(driver_error, "sqlite_errorname", None):
        return _MESSAGES_BY_SQLITE_CODE.get(error_name.split("_")[1])
    if not hasattr(driver_error, "sqlstate"):
        return None
    default = UNREACHABLE_MESSAGE if isinstance(error, OperationalError | InterfaceError) else None
    return _MESSAGES_BY_SQLSTATE.get(getattr(driver_error, "sqlstate", ""), default)
