from django.core.exceptions import ValidationError

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import clean_table_die


def validate_table_die(text: str) -> None:
    """Raise `ValidationError` unless `text` is dice notation that a table can use."""
    try:
        clean_table_die(text)
    except InputError as error:
        raise ValidationError(str(error)) from error
