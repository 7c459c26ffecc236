"""The log records of a check."""

from encounters_app.domain.dice import Roll
from sessions_app.domain.log import LogKind, LogRecord
from sessions_app.domain.state import Check, EncounterStatus
lazy from encounters_app.domain.stat_lines import remove_stat_lines

UNNAMED_ENCOUNTER_TEXT = "An encounter"


def get_check_subject(prefix: str, check: Check, completed_stretch_count: int) -> str:
    """Return the subject of a log record of `check`, rolled at `completed_stretch_count`.

    `prefix` is one of the stored values "check", "omen", "foe" and "avoided".
    """
    return f"{prefix}:{completed_stretch_count}.{check.ordinal}"


def build_public_text(text: str) -> str:
    """Return the `public_text` that omits the stat lines of `text`, or "" if it has none."""
    public_text = remove_stat_lines(text)
    return "" if public_text == text.strip() else public_text or UNNAMED_ENCOUNTER_TEXT


def build_check_log_records(check: Check | None, completed_stretch_count: int) -> list[LogRecord]:
    """Return the log records that describe `check`, rolled at `completed_stretch_count`."""
    if not check:
        return []
    records: list[LogRecord] = []

    def add_record(
        prefix: str, kind: LogKind, text: str, *rolls: Roll | None, detail: str = ""
    ) -> None:
        record = LogRecord(
            kind,
            text,
            completed_stretch_count,
            check.stretch,
            subject=get_check_subject(prefix, check, completed_stretch_count),
            detail=detail,
            rolls=tuple(filter(None, rolls)),
            public_text="" if kind is LogKind.CHECK else build_public_text(text),
        )
        records.append(record)

    if paranormal := check.paranormal:
        result = paranormal.result
        kind = LogKind.CHECK if paranormal.is_quiet else LogKind.PARANORMAL
        text = result.text or "Paranormal activity"
        add_record("omen", kind, text, check.roll, *result.rolls, paranormal.encounter_roll)
    if encounter := check.encounter:
        result = encounter.result
        rolls = (None if paranormal else check.roll, *result.rolls, *encounter.extra_rolls)
        rating = result.rating.label if result.rating else ""
        details = [encounter.area_name, ", ".join(encounter.character_names), rating]
        text = result.text or UNNAMED_ENCOUNTER_TEXT
        add_record("foe", LogKind.ENCOUNTER, text, *rolls, detail=" · ".join(filter(None, details)))
        if encounter.status is EncounterStatus.AVOIDED:
            add_record("avoided", LogKind.SETTING, "No fight")
    if not records:
        total = f" {check.roll.total}" if check.roll else ""
        add_record("check", LogKind.CHECK, f"{check.label}{total}: nothing", check.roll)
    return records
