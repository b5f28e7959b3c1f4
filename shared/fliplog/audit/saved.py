"""Reading a checkpoint or a proof, however a shell or an editor saved it."""

from pathlib import Path
from typing import TypeVar

import msgspec

from fliplog.errors import UsageError
from fliplog.records.reading.errors import RecordError
from fliplog.records.reading.files import read_text

_T = TypeVar("_T")


def read_saved(path: Path, kind: type[_T], name: str, most_bytes: int) -> _T:
    """Decode a file of JSON as a `kind`, which a UsageError calls by `name`."""
    try:
        return msgspec.json.decode(read_text(path, most_bytes), type=kind)
    except RecordError as error:
        raise UsageError(f"{path} {error}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not {name}: {str(error)[:300]}.") from None
