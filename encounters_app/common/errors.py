"""The error for input that a user can correct."""


class InputError(ValueError):
    """Invalid input. The message is shown to the user, beside the form field `field` if set."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
