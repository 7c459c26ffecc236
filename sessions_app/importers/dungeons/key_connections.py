"""The connections that the text of a room key states, such as “A stair leads north to area 2”."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sessions_app.domain.geometry import ConnectionKind
from sessions_app.importers.dungeons.drafts import AreaDraft, ConnectionDraft, DungeonDraft
from sessions_app.importers.dungeons.key_tables import find_level

_KEY = r"(?:[A-Z]{1,3}-?)?\d{1,4}(?:[-.]\d{1,3})?[a-z]?\b"
_LABEL = r"(?i:(?:area|room|location|chamber)s? #?|#)"
_UNIT = r"(?! ?(?:['’%/×]|-?(?:feet|foot|ft|m|x|gp|sp|cp|hp)\b))"
# A bare number is a key only if no noun follows it, as one does in “opens on 3 goblins”.
_BARE_KEY_END = r"(?=\s*(?:$|[.,;:)(]|(?:and|or|via|through|on|by|below|above)\b))"
_KEYS = rf"{_KEY}(?:(?:, |,? (?:and|or|&) ){_LABEL}?{_KEY}{_UNIT}{_BARE_KEY_END})*"
_REFERENCE = re.compile(
    rf"(?:\b(?i:to|into|onto|on|with|towards?|joins?|reaches)|→|->) (?:the [\w’' ]{{1,30}}\()?"
    rf"(?:{_LABEL}(?P<labelled>{_KEYS}|[A-Z]\b)|(?<!with )(?P<bare>{_KEYS}){_UNIT}{_BARE_KEY_END})"
)
_EXIT_LIST = re.compile(r"(?i)[\s>-]*(?:exits?|connections?|connects to|leads to|doors?): ?(.*)")
_LISTED_KEY = re.compile(rf"(?<!DC )(?<![\w+]){_KEY}{_UNIT}(?! [a-z]+s\b)")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_KIND_PATTERNS = {
    ConnectionKind.SECRET: re.compile(r"(?i)\b(?:secret|hidden|concealed|illusory)\b"),
    ConnectionKind.STAIRS: re.compile(
        r"(?i)\b(?:stair\w*|steps|ladder|shaft|chute|ramp|drops|descends|ascends)\b"
    ),
    ConnectionKind.DOOR: re.compile(r"(?i)(?:doors?|\bgates?|\bportcullis|\bhatch)\b"),
    ConnectionKind.OPEN: re.compile(
        r"(?i)\b(?:passage\w*|corridors?|tunnels?|arch(?:way)?s?|hallways?|doorways?|openings?"
        r"|exits?|crawl\w+|bridge|path|way|leads?|leading|connect\w+|opens)\b"
    ),
}
_NEGATION = re.compile(r"(?i)\b(?:no|not|never|once|used to|keys?|flees?|retreats?|runs? away)\b")


def find_connections(draft: DungeonDraft) -> list[ConnectionDraft]:
    """Return a connection for each pair of areas of `draft` that their text joins."""
    areas_by_key = defaultdict(list)
    for area in draft.areas:
        areas_by_key[area.stored_key.casefold()].append(area)
    level_names = draft.level_names
    kinds = list(_KIND_PATTERNS)
    connections: dict[frozenset[str], ConnectionDraft] = {}
    for area in draft.areas:
        for key, kind, sentence in _find_references(area.text):
            target = _select_target(
                area, areas_by_key.get(key.casefold(), []), sentence, level_names
            )
            if target and target is not area:
                ends = frozenset((area.key, target.key))
                if ends not in connections or kinds.index(kind) < kinds.index(
                    connections[ends].kind
                ):
                    connections[ends] = ConnectionDraft(area.key, target.key, kind)
    return list(connections.values())


def _select_target(
    source: AreaDraft, candidates: list[AreaDraft], sentence: str, level_names: list[str | None]
) -> AreaDraft | None:
    if len(candidates) == 1:
        return candidates[0]
    level = candidates and (find_level(sentence, level_names) or source.level)
    return next((area for area in candidates if area.level == level), None)


def _find_references(text: str) -> Iterator[tuple[str, ConnectionKind, str]]:
    """Yield the key, the kind and the sentence of each passage that `text` describes."""
    for sentence in _SENTENCE_END.split(re.sub(r"[*_\[\]]|(?<=\])\([^()]*\)", "", text)):
        if exits := _EXIT_LIST.fullmatch(sentence):
            for item in re.split(r",(?![^()]{0,80}\))", exits[1]):
                kind = _find_kind(item) or ConnectionKind.OPEN
                yield from ((key, kind, item) for key in _LISTED_KEY.findall(item))
            continue
        start, previous_kind = 0, None
        for match in _REFERENCE.finditer(sentence):
            clause, start = sentence[start : match.start()], match.end()
            previous_kind = _find_kind(clause) or (previous_kind if len(clause) < 25 else None)
            if previous_kind and not _NEGATION.search(clause):
                keys = match["labelled"] or match["bare"]
                yield from (
                    (key, previous_kind, sentence) for key in re.findall(_KEY, keys) or [keys]
                )


def _find_kind(text: str) -> ConnectionKind | None:
    kinds = [kind for kind, pattern in _KIND_PATTERNS.items() if pattern.search(text)]
    return kinds[0] if kinds and (kinds != [ConnectionKind.SECRET] or len(text) < 25) else None
