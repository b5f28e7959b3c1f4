"""The base of every value that is written as JSON."""

from msgspec import Struct


class JsonStruct(Struct, frozen=True, gc=False, rename="camel"):
    """An immutable value that is camelCase in JSON. Unknown keys are ignored on reading."""
