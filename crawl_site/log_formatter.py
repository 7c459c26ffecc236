import logging
import re

from django.core.exceptions import SuspiciousOperation

from crawl_site.database.errors import describe_operational_error

_TOKEN_PATH_PATTERN = re.compile(r"/(p|join)/[^/\s]+")


class RedactingFormatter(logging.Formatter):
    """Removes the secret tokens of players' links and invitations from log records."""

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        if describe_operational_error(error) or isinstance(error, SuspiciousOperation):
            # These are not bugs, so the traceback is omitted.
            message = record.getMessage()
            record = logging.makeLogRecord(
                {"msg": message if str(error) in message else f"{message} ({error})"}
            )
        line = f"{self.formatTime(record)} {super().format(record)}"
        return _TOKEN_PATH_PATTERN.sub(r"/\1/...", line)
