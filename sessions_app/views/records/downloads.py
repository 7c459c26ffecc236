"""File responses that the GM's and the players' views share."""

from itertools import batched

from django.http import StreamingHttpResponse

from encounters_app.views.http import build_attachment_headers
from sessions_app.domain.recap import Recap
from sessions_app.exporters.markdown_recap import export_recap
from sessions_app.presenters.recap import build_recap_filename

_LINES_PER_CHUNK = 500


def create_markdown_response(recap: Recap) -> StreamingHttpResponse:
    """Return `recap` as a streamed Markdown attachment."""
    parts = export_recap(recap.crawl_name, recap.subtitle, recap.lines, recap.hauls)
    return StreamingHttpResponse(
        map("".join, batched(parts, _LINES_PER_CHUNK, strict=False)),
        headers=build_attachment_headers(build_recap_filename(recap), "text/markdown"),
    )
