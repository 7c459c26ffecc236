"""Form fields for durations and times of day."""

import re
from collections.abc import Callable
from typing import Any

from django import forms

from encounters_app.common.errors import InputError
from sessions_app.domain.clock import parse_time_of_day
from sessions_app.domain.durations import Duration, parse_duration


def _parse_optional[T](parse: Callable[[str], T], value: object) -> T | None:
    text = forms.CharField(max_length=40, required=False).clean(value)
    try:
        return parse(text) if text else None
    except InputError as error:
        raise forms.ValidationError(str(error)) from error


class DurationField(forms.Field):
    """Cleans to a `Duration`, or None when empty."""

    def to_python(self, value: Any) -> Duration | None:
        return _parse_optional(parse_duration, value)


class DurationTextField(DurationField):
    """Validates a duration and cleans to its source text, whose dice are rolled later."""

    def clean(self, value: Any) -> str:
        return str(value).strip() if super().clean(value) else ""


class RealTimeField(forms.Field):
    """Cleans to a `Duration`, or None. A bare number is minutes, and 12:30 has 30 seconds."""

    def to_python(self, value: Any) -> Duration | None:
        text = re.sub(r"^([0-9]+):([0-5][0-9])$", r"\1 min \2 s", str(value or "").strip())
        return _parse_optional(parse_duration, re.sub(r"^[0-9.,]+$", r"\g<0> min", text))


class TimeOfDayField(forms.Field):
    """Cleans to minutes after midnight, or None when empty."""

    def prepare_value(self, value: Any) -> Any:
        return f"{value // 60:02}:{value % 60:02}" if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        return _parse_optional(parse_time_of_day, self.prepare_value(value))
