"""Names for generated rooms, which have a description and no title."""

import re

_MAX_WORD_COUNT = 5
_ARTICLE = re.compile(r"^(?:an?|the|some|several)\s+", re.IGNORECASE)
_PHRASE_END = re.compile(
    r"^(?:Someone|You|Th(?:is|ere|ese)|It)\b|(?<!ous|ing),|[.;:(“\"]|\s(?:with|in|into|on|to|at|from|under|by|near|and|that|which|is|are|has|have|"
    r"here|against|along|holds?|hides?|lies?|sits?|stands?|runs?|hangs?|covers?|fills?|descends?|"
    r"contains?|containing|depicting|can|locked|filled|(?<!ly )decorated|preserved)\b"
)


def derive_area_name(description: str, default: str) -> str:
    """Return the subject of `description`, such as “Rotten trunk”, or else `default`."""
    subject = _PHRASE_END.split(_ARTICLE.sub("", description.strip()[:200]), maxsplit=1)[0].strip()
    if not 0 < len(subject.split()) <= _MAX_WORD_COUNT or len(subject) > 60:
        return default
    return subject[0].upper() + subject[1:]
