"""The msgspec type of a model's rows, derived from its fields."""

from datetime import date, datetime
from functools import cache
from typing import Annotated, Any

import msgspec
from django.db.backends.base.operations import BaseDatabaseOperations
from django.db.models import Field

from sessions_app.services.archive.specs import ModelSpec, Row

# By `Field.get_internal_type()`. Integer fields are in `INTEGER_RANGES`.
FIELD_TYPES: dict[str, Any] = {
    "BinaryField": bytes,
    "BooleanField": bool,
    "CharField": str,
    "DateField": date,
    "DateTimeField": Annotated[datetime, msgspec.Meta(tz=True)],
    "FloatField": float,
    "ForeignKey": int,
    "JSONField": msgspec.Raw,
    "OneToOneField": int,
    "SlugField": str,
    "TextField": str,
}
INTEGER_RANGES = BaseDatabaseOperations.integer_field_ranges


def decode_row(spec: ModelSpec, content: bytes, *, is_portable: bool) -> Row:
    """Return the row of `spec` in the JSON `content`. JSON fields stay `msgspec.Raw`.

    If `is_portable`, the content is untrusted: local and unknown fields are errors, and so are
    values that do not fit their column on every supported database.

    Raises:
        msgspec.DecodeError: `content` is not such a row.
    """
    values = msgspec.structs.asdict(_build_decoder(spec, is_portable).decode(content))
    return {name: value for name, value in values.items() if value is not msgspec.UNSET}


def is_required(column: Field[Any, Any]) -> bool:
    """Return whether `column` has no value to use when a row omits it."""
    return not (column.has_default() or column.null or column.blank)


@cache
def _build_decoder(spec: ModelSpec, is_portable: bool) -> msgspec.json.Decoder[Any]:
    fields = [
        (
            column.name,
            _get_value_type(column, is_constrained=is_portable),
            msgspec.NODEFAULT if is_required(column) or column.primary_key else msgspec.UNSET,
        )
        for column in spec.get_stored_fields(is_portable=is_portable)
    ]
    return msgspec.json.Decoder(
        msgspec.defstruct("Row", fields, kw_only=True, forbid_unknown_fields=is_portable)
    )


def _get_value_type(column: Field[Any, Any], *, is_constrained: bool) -> Any:
    internal_type = column.get_internal_type()
    value_type: Any = int if internal_type in INTEGER_RANGES else FIELD_TYPES[internal_type]
    if is_constrained and internal_type in INTEGER_RANGES:
        minimum, maximum = INTEGER_RANGES[internal_type]
        value_type = Annotated[int, msgspec.Meta(ge=minimum, le=maximum)]
    elif is_constrained and internal_type == "CharField":
        value_type = Annotated[str, msgspec.Meta(max_length=column.max_length)]
    return value_type | None if column.null and value_type is not msgspec.Raw else value_type
