from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.http import require_POST

from crawl_site.database.backup import dump_database
from crawl_site.database.backup_files import list_backup_files
from crawl_site.database.errors import describe_operational_error
from crawl_site.database.temporary_files import create_temporary_file


class _TemporaryFileResponse(FileResponse):
    """An attachment that closes `cleanup_stack` once it is sent."""

    block_size = 256 * 1024

    def __init__(self, cleanup_stack: ExitStack, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, as_attachment=True, **kwargs)
        self._cleanup_stack = cleanup_stack

    def close(self) -> None:
        super().close()
        self._cleanup_stack.close()


@require_POST
def download_backup(request: HttpRequest) -> FileResponse:
    """Return the stored backup `name`, or else a new one, if `request.user` is a superuser."""
    if not request.user.is_superuser:
        raise PermissionDenied
    if name := request.POST.get("name"):
        for backup in list_backup_files():
            if backup.path.name == name:
                return FileResponse(backup.path.open("rb"), as_attachment=True)
        raise Http404
    try:
        return _create_backup_response(settings.DATA_DIR)
    except (OSError, DatabaseError) as error:
        if isinstance(error, DatabaseError) and not describe_operational_error(error):
            raise
    return _create_backup_response(None)  # The data directory is full or read-only.


def _create_backup_response(temporary_directory: Path | None) -> FileResponse:
    with ExitStack() as stack:
        path = stack.enter_context(create_temporary_file(temporary_directory))
        dump_database(path)
        filename = f"stretchkeeper-{date.today()}.sqlite3"
        return _TemporaryFileResponse(stack.pop_all(), path.open("rb"), filename=filename)
