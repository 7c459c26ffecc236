"""The GM's overrides of whether players see a timer, an event or an interrupted rest."""

from collections.abc import Sequence
from functools import cache

from sessions_app.domain.context import Visibility
from sessions_app.models import VisibilityOverride
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter


def load_visibility_overrides(crawl_id: int, subjects: Sequence[str]) -> dict[str, Visibility]:
    """Return the overrides that `crawl_id` has for `subjects`, keyed by subject."""
    if not subjects:
        return {}
    values = {f"subject_{index}": subject for index, subject in enumerate(subjects)}
    rows = _get_overrides_query(len(subjects)).fetch_rows(crawl_id=crawl_id, **values)
    return {subject: Visibility(is_public, public_text) for subject, is_public, public_text in rows}


@cache
def _get_overrides_query(subject_count: int) -> CompiledQuery[VisibilityOverride]:
    return CompiledQuery(
        lambda: VisibilityOverride.objects.filter(
            crawl=QueryParameter("crawl_id"),
            subject__in=[QueryParameter(f"subject_{index}") for index in range(subject_count)],
        ).values_list("subject", "is_public", "public_text")
    )
