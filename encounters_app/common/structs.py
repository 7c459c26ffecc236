"""The base class of values that are stored as JSON."""

import msgspec


class StoredStruct(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An immutable value whose JSON keys are part of the storage format.

    A new field needs a default. A renamed field keeps its key through `field(name=...)`.
    """
