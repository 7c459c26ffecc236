"""Downloading a campaign as a file, and uploading one."""

from tempfile import TemporaryFile
from typing import cast

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from encounters_app.common.errors import InputError
from sessions_app.selectors import access
from sessions_app.services.archive.exporting import export_campaign
from sessions_app.services.archive.file_format import FILE_SUFFIX, MEGABYTE
from sessions_app.services.archive.importing import MAX_UPLOAD_BYTES, import_campaign


@require_safe
def download_campaign(request: HttpRequest, pk: int) -> FileResponse:
    """Send campaign `pk` as a file. Only its owner may, since it contains the owner's tables."""
    campaign = access.get_owned_campaign(request, pk)
    # Spooled to disk, so that a slow download holds no database snapshot.
    output = TemporaryFile()  # noqa: SIM115 (The response closes it.)
    try:
        export_campaign(campaign.pk, output)
    except BaseException:
        output.close()
        raise
    output.seek(0)
    filename = (slugify(campaign.name, allow_unicode=True) or "campaign") + FILE_SUFFIX
    return FileResponse(output, as_attachment=True, filename=filename)


@require_POST
def upload_campaign(request: HttpRequest) -> HttpResponse:
    """Import the posted `file` as a new campaign, and redirect to that."""
    try:
        if not (upload := request.FILES.get("file")):
            raise InputError("Choose a campaign file to import.")
        if (upload.size or 0) > MAX_UPLOAD_BYTES:
            raise InputError(
                f"“{upload.name}” is too large: the limit is {MAX_UPLOAD_BYTES // MEGABYTE} MB. "
                "An admin can import it with the import_campaign command."
            )
        owner_id = cast(int, request.user.pk)
        result = import_campaign(upload, filename=str(upload.name), owner_id=owner_id)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("home")
    messages.success(request, result.message)
    return redirect("campaign", result.campaign.pk)
