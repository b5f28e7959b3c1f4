"""Reading a log checkpoint or a proof, however a shell or an editor saved it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_END, TextIOWrapper
from pathlib import Path
from typing import TypeVar

import msgspec

from fliplog.audit.bounded_json import JsonReader, SizeLimits
from fliplog.errors import UsageError
from fliplog.records.reading.errors import RecordError
from fliplog.records.reading.files import only_file

MAX_VALUE_MEMORY_BYTES = 256 << 20
"""For one value that is read whole. A proof's largest is the stream of its tournament."""

_T = TypeVar("_T")


@contextmanager
def open_saved(path: Path, name: str, max_bytes: int) -> Iterator[JsonReader]:
    """Open a file of JSON. A fault in it becomes a UsageError, which says that it is no `name`."""
    try:
        with only_file(path) as file:
            if file.seek(0, SEEK_END) > max_bytes:
                raise RecordError(f"has over {max_bytes >> 20} MiB.")
            file.seek(0)
            with TextIOWrapper(file, json.detect_encoding(file.peek(4)), newline="\n") as text:
                yield JsonReader(text, SizeLimits(max_bytes, MAX_VALUE_MEMORY_BYTES))
    except RecordError as error:
        raise UsageError(f"{path} {error}") from None
    except ValueError as error:
        raise UsageError(f"{path} is not {name}: {str(error)[:300]}.") from None


def read_saved(path: Path, kind: type[_T], name: str, max_bytes: int) -> _T:
    """Decode a whole file of JSON as a `kind`, which a UsageError calls by `name`."""
    with open_saved(path, name, max_bytes) as reader:
        value = reader.value()
        reader.expect_end()
        return msgspec.convert(value, kind, str_keys=True)
