"""Reading a log checkpoint or a proof, however a shell or an editor saved it."""

import json
from io import SEEK_END, TextIOWrapper
from pathlib import Path
from typing import TypeVar

import msgspec

from fliplog.audit.bounded_json import SizeLimits, decode_bounded
from fliplog.errors import UsageError
from fliplog.records.reading.errors import RecordError
from fliplog.records.reading.files import only_file

MAX_MEMORY_BYTES = 768 << 20
"""For a file's values. Those of the largest proof take a little more than the file does."""

_T = TypeVar("_T")


def read_saved(
    path: Path, kind: type[_T], name: str, max_bytes: int, max_memory: int = MAX_MEMORY_BYTES
) -> _T:
    """Decode a file of JSON as a `kind`, which a UsageError calls by `name`."""
    try:
        with only_file(path) as file:
            if file.seek(0, SEEK_END) > max_bytes:
                raise RecordError(f"has over {max_bytes >> 20} MiB.")
            file.seek(0)
            with TextIOWrapper(file, json.detect_encoding(file.peek(4)), newline="") as text:
                value = decode_bounded(text, SizeLimits(max_bytes, max_memory))
        return msgspec.convert(value, kind, str_keys=True)
    except RecordError as error:
        raise UsageError(f"{path} {error}") from None
    except ValueError as error:
        raise UsageError(f"{path} is not {name}: {str(error)[:300]}.") from None
